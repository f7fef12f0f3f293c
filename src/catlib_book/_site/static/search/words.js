// Reduce text to the keys that are compared, so that "Huffman's trees" meets "Huffman tree".
/* global Stemmer, stopwords -- Sphinx's, from language_data.js */
import { LETTER, bigramsOf, isHangul } from "./hangul.js";

export const WORD = new RegExp(String.raw`[가-힣]+|(?:${LETTER}|\p{N})+(?:\.\d+)?`, "gu");
export const COMPOUND = new RegExp(`${LETTER}+(?:[-_]${LETTER}+)+`, "gu");
const NEGATION = /\b(?:ca|wo|do|does|did|is|are)n['’]?t\b/g; // ignored, as "not" is
const IGNORED = new Set([...stopwords, ..."an can do does how i my s what when why".split(" ")]);
const STEMMER = new Stemmer();
const KNOWN_KEYS = new Map([["max", "maximum"]]);

/**
 * Return the words of a text that are worth comparing, in small letters.
 * @param {string} text
 */
export function wordsOf(text) {
  const words = text.toLowerCase().replace(NEGATION, "").match(WORD) ?? [];
  return words.filter((word) => !IGNORED.has(word));
}

/**
 * Return a word's stem, which is the same for its British and American spellings.
 * @param {string} word
 */
export function keyOf(word) {
  let key = KNOWN_KEYS.get(word);
  if (key === undefined) {
    const american = word.replace(/(...)is(e|ing|ation)/, "$1iz$2").replace(/(...)our/, "$1or");
    key = STEMMER.stemWord(american);
    KNOWN_KEYS.set(word, key);
  }
  return key;
}

/**
 * Return one key for several words, so that "log-sum-exp" meets "logsumexp".
 * @param {string[]} words
 */
export function joinedKey(words) {
  return words.slice(0, -1).join("") + keyOf(words.at(-1) ?? "");
}

/**
 * Return the keys that stand for one word: its stem, or in Korean its pairs of syllables.
 * @param {string} word
 */
export function piecesOf(word) {
  return isHangul(word) ? bigramsOf(word) : [keyOf(word)];
}

/**
 * Return a key for each two words in a row, which rewards a phrase.
 * @param {string[]} words
 */
export function linksOf(words) {
  return words
    .slice(1)
    .map((word, i) =>
      isHangul(words[i] + word) ? words[i].slice(-1) + word[0] : joinedKey([words[i], word]),
    );
}

/**
 * Return every key that finds these words. A Korean word may be one syllable and a particle.
 * @param {string[]} words
 */
export function keysOf(words) {
  const openings = words.filter((word) => word.length > 1 && isHangul(word)).map((word) => word[0]);
  return [...words.flatMap(piecesOf), ...linksOf(words), ...openings];
}
