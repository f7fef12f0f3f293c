// Rank the book's sections by BM25, favouring the one that is named for the query or teaches it.
/** @import { Section } from "./types.js" */
import { isHangul, withoutParticles } from "./hangul.js";
import { citedBy } from "./numbers.js";
import { COMPOUND, joinedKey, keyOf, keysOf, linksOf, piecesOf, wordsOf } from "./words.js";

const [SATURATION, LENGTH_PENALTY] = [1.5, 0.5]; // BM25's k1 and b
const HEADING_REPEATS = 4;
const FAVOUR = { teaches: 2, inHeading: 1.5, isTitle: 2, isTerm: 3 };
const WEAKEST_SHARE = 1 / 30;

/** @type {Section[]} */
const SECTIONS = JSON.parse(document.getElementById("catlib-sections")?.textContent ?? "[]");
const ENTRIES = SECTIONS.map((section) => {
  const title = section.numbered.reduce(
    (text, { number }) => text.replace(number, ""),
    section.title,
  );
  const labels = [title, ...section.terms, ...section.names, ...section.wordings].map(wordsOf);
  const headings = new Set(labels.flatMap((words) => [...keysOf(words), joinedKey(words)]));
  const passages = section.passages.map(({ text }) => [
    ...keysOf(wordsOf(text)),
    ...(text.match(COMPOUND) ?? []).map(wordsOf).map(joinedKey),
  ]);
  const counts = new Map([...headings].map((key) => [key, HEADING_REPEATS]));
  for (const key of passages.flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
  return { section, headings, passages, counts, length: passages.flat().length };
});
const MEAN_LENGTH = ENTRIES.reduce((sum, entry) => sum + entry.length, 0) / ENTRIES.length;
const BOOK = SECTIONS.flatMap(({ passages }) => passages.map(({ text }) => text)).join(" ");
const NOUNS = SECTIONS.flatMap(({ terms }) => terms.flatMap(wordsOf)).filter(isHangul);

/** @param {string} key */
function rarity(key) {
  const holders = ENTRIES.filter(({ counts }) => counts.has(key)).length;
  return holders && Math.log(1 + (ENTRIES.length - holders + 0.5) / (holders + 0.5));
}

/**
 * Replace a word that the book lacks by one that it begins, or that is one slip of the hand away.
 * @param {string} word
 */
function nearestInBook(word) {
  if (word.length < 4 || isHangul(word) || rarity(keyOf(word))) return word;
  const known = [...new Set(wordsOf(BOOK))];
  /** @param {string} w */
  const shortened = (w) => [w, ...[...w].map((_, i) => w.slice(0, i) + w.slice(i + 1))];
  const slips = new Set(word.length > 5 ? shortened(word) : []);
  return (
    known.find((other) => other.startsWith(word)) ??
    known.find((other) => shortened(other).some((variant) => slips.has(variant))) ??
    word
  );
}

/**
 * Return how much of a word some keys hold. A long Korean word's last pair may be a particle's.
 * @param {string[]} pieces
 * @param {{ has: (key: string) => boolean }} keys
 */
function shareOf(pieces, keys) {
  const needed =
    pieces.length > 1 && !keys.has(pieces[pieces.length - 1]) ? pieces.slice(0, -1) : pieces;
  const share = needed.filter((key) => keys.has(key)).length / needed.length;
  return share < 0.5 ? 0 : share;
}

/**
 * Return the sections that hold the query's words, best first, each with its best passage.
 * @param {string} query
 */
export function search(query) {
  const bare = withoutParticles(query.normalize(), BOOK, NOUNS);
  // Where the book knows "k-means" as one thing, neither "k" nor "means" is wanted alone.
  const fused = bare.replace(COMPOUND, (compound) => {
    const word = wordsOf(compound).join("");
    return rarity(keyOf(word)) ? word : compound;
  });
  const typed = wordsOf(fused);
  const words = typed.map(nearestInBook);
  const [pieces, whole] = [words.map(piecesOf), joinedKey(words)];
  const keys = pieces.flat();
  const weights = new Map([...linksOf(words), whole].map((key) => [key, key ? rarity(key) : 0]));
  for (const word of pieces) for (const key of word) weights.set(key, rarity(key) / word.length);
  /** @param {(key: string) => number} strength */
  const total = (strength) => [...weights].reduce((sum, [key, w]) => sum + w * strength(key), 0);
  /** @param {string} label */
  const isQuery = (label) => joinedKey(wordsOf(label)) === whole;

  const scored = ENTRIES.map(({ section, headings, passages, counts, length }) => {
    const half = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / MEAN_LENGTH);
    const bm25 = total((key) => 1 - half / ((counts.get(key) ?? 0) + half));
    const share = counts.has(whole)
      ? 1
      : pieces.reduce((sum, word) => sum + shareOf(word, counts), 0) / words.length;
    const favour =
      (section.teaches ? FAVOUR.teaches : 1) *
      (pieces.every((word) => shareOf(word, headings) === 1) ? FAVOUR.inHeading : 1) *
      (isQuery(section.title) ? FAVOUR.isTitle : 1) *
      ([...section.terms, ...section.wordings].some(isQuery) ? FAVOUR.isTerm : 1);

    const merits = section.passages.map(({ code, defines }, i) =>
      defines.some(isQuery) ? Infinity : total((k) => +passages[i].includes(k)) * (code ? 0.6 : 1),
    );
    const best = Math.max(0, ...merits);
    const title = wordsOf(section.title);
    const titleKeys = [...keysOf(title), joinedKey(title)];
    return {
      section,
      passage: section.passages.at(best ? merits.indexOf(best) : 0),
      startsAtHeading:
        !best || section.wordings.length > 0 || keys.every((key) => titleKeys.includes(key)),
      hasEveryWord: share === 1,
      score: bm25 * favour * share ** 2 || 0,
    };
  }).sort((a, b) => b.score - a.score);

  const cited = citedBy(bare, SECTIONS);
  const others = scored.filter(
    ({ section, score }) =>
      score > WEAKEST_SHARE * scored[0].score && !cited.some((each) => each.section === section),
  );
  return {
    results: [...cited, ...others],
    wanted: { keys: new Set(weights.keys()), korean: words.filter(isHangul) },
    sought: cited.length || words.join() === typed.join() ? query : words.join(" "),
  };
}
