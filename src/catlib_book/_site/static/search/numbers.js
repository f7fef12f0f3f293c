// Find the exercise or figure that a query cites, as in "Figure 4.2", "ex14.7" or just "14.7".
/** @import { Section } from "./types.js" */
import { isHangul } from "./hangul.js";
import { wordsOf } from "./words.js";

const NUMBER = /(?:(?<![a-z])p)?\d+\.\d+/;

/**
 * Beside other words a number must have its kind, or "temperature 1.5" would cite an exercise.
 * @param {string} query
 * @param {Section[]} sections
 */
export function citedBy(query, sections) {
  const typed = query.toLowerCase().match(NUMBER)?.[0];
  if (!typed) return [];
  const words = wordsOf(query.toLowerCase().replace(NUMBER, " "));
  /** @param {string} kind */
  const isNamed = (kind) =>
    words.some(
      (word) => word.length > 1 && (isHangul(word) ? kind.includes(word) : kind.startsWith(word)),
    );

  const all = sections.flatMap((section) => section.numbered.map((each) => ({ section, ...each })));
  const ofKind = all.filter(({ kinds }) => !words.length || kinds.some(isNamed));
  const exact = ofKind.filter(({ number }) => number.toLowerCase() === typed);
  const cited = exact.length ? exact : ofKind.filter(({ number }) => number === `P${typed}`);
  return cited
    .map(({ section, anchor }) => ({
      section,
      passage: section.passages.find((each) => each.anchor === anchor) ?? section.passages.at(0),
      startsAtHeading: anchor === section.anchor,
      hasEveryWord: true,
    }))
    .sort((a, b) => +b.startsAtHeading - +a.startsAtHeading);
}
