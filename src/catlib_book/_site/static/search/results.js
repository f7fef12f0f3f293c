// Show the results for the query in the address, each with an excerpt in which it is marked.
/** @import { Passage, Wanted } from "./types.js" */
import { element } from "../dom.js";
import { say } from "../messages.js";
import { isHangul, stretchesIn } from "./hangul.js";
import { markWords, patternFor } from "./marks.js";
import { search } from "./ranking.js";
import { COMPOUND, WORD, joinedKey, wordsOf } from "./words.js";
import { typeset } from "../drawn.js";

const MOST_RESULTS = 30;
const [WORDS_BEFORE, WORDS_IN_EXCERPT] = [12, 42];
const FORMULA = /(\\\([^]*?\\\))/;
const PIECE = /(?:\\\([^]*?\\\)|\S)+/g; // a formula is never cut, though it holds spaces

/**
 * Return the words of a text that match the query, as they are written there.
 * @param {string} text
 * @param {Wanted} wanted
 */
const matchesIn = (text, { keys, korean }) => {
  const words = text.split(FORMULA).flatMap((part, i) => (i % 2 ? [] : (part.match(WORD) ?? [])));
  const compounds = text.match(COMPOUND) ?? [];
  const isSought = (/** @type {string} */ written) =>
    written.length > 1 &&
    !isHangul(written) &&
    wordsOf(written).length &&
    keys.has(joinedKey(wordsOf(written)));
  const stretches = korean.flatMap((word) => stretchesIn(text, word));
  return [...[...compounds, ...words].filter(isSought), ...stretches];
};

/**
 * @param {Passage} passage
 * @param {Wanted} wanted
 * @param {string[]} aliases Of these, one that matches is shown if the passage has no match.
 */
const excerpt = ({ text, code }, wanted, aliases) => {
  const matches = matchesIn(text, wanted);
  const pieces = text.match(PIECE) ?? [];
  const prose = pieces
    .map((piece) =>
      piece
        .split(FORMULA)
        .filter((_, i) => i % 2 === 0)
        .join("·"),
    )
    .join(" ");
  const first =
    prose.slice(0, Math.max(0, prose.search(patternFor(matches)))).split(" ").length - 1;
  const start = Math.max(0, Math.min(first - WORDS_BEFORE, pieces.length - WORDS_IN_EXCERPT));
  const shown = pieces.slice(start, start + WORDS_IN_EXCERPT);
  if (start + shown.length < pieces.length) shown.push("…");
  if (start > 0) shown.unshift("…");
  const alias = matches.length ? undefined : aliases.find((a) => matchesIn(a, wanted).length);
  if (alias) shown.unshift(alias, "·");
  const parts = shown.join(" ").split(FORMULA);
  const content = parts.map((part, i) => (i % 2 ? element("span", { class: "math" }, part) : part));
  const paragraph = element("p", { class: code ? "code mathjax_ignore" : "" }, ...content);
  markWords(paragraph, alias ? matchesIn(alias, wanted) : matches);
  return paragraph;
};

const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
const field = document.querySelector(".bd-search-container input");
if (field instanceof HTMLInputElement) {
  field.value = query;
  if (!query) field.focus();
}

const { results, wanted, sought } = search(query);
const items = results.slice(0, MOST_RESULTS).map(({ section, passage, startsAtHeading }) => {
  const aliases = [...section.terms, ...section.wordings];
  const texts = [section.title, ...aliases, ...section.passages.map(({ text }) => text)];
  const mark = [...new Set(texts.flatMap((text) => matchesIn(text, wanted)))].join(" ");
  const anchor = (startsAtHeading ? section : (passage ?? section)).anchor;
  const href = `${section.page}?${new URLSearchParams({ mark })}#${anchor}`;
  return element(
    "li",
    {},
    element("a", { href }, section.title),
    element("small", {}, section.place),
    ...(passage ? [excerpt(passage, wanted, aliases)] : []),
  );
});
document.getElementById("search-results")?.append(...items);

const describe = () => {
  const values = { query, sought, count: items.length };
  if (!results.length)
    return say("Nothing was found for “{query}”. Try another word or spelling.", values);
  if (sought !== query)
    return say("The book does not have “{query}”. These are for “{sought}”.", values);
  if (!results.some(({ hasEveryWord }) => hasEveryWord)) {
    return say("No section has every word of “{query}”. These come closest.", values);
  }
  if (results.length > items.length) return say("The best {count} results for “{query}”.", values);
  return items.length === 1
    ? say("1 result for “{query}”.", values)
    : say("{count} results for “{query}”.", values);
};
if (query) document.getElementById("search-status")?.append(describe());
void typeset(items); // it may have started before they were here
