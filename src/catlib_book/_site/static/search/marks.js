// Mark the words that were searched for, in the section to which a result has led.
import { LETTER, anySpacing, isHangul } from "./hangul.js";

const IN_WORD = String.raw`${LETTER}|\p{N}`;

/**
 * Return a pattern that captures any of the words, and the longest where several would do.
 * @param {string[]} words Letters, digits and the signs that join them.
 */
export function patternFor(words) {
  const choices = [...new Set(words)]
    .filter((word) => /^[\p{L}\p{N}._-]+$/u.test(word))
    .sort((a, b) => b.length - a.length)
    .map((word) =>
      isHangul(word)
        ? anySpacing(word)
        : `(?<!${IN_WORD})${word.replaceAll(".", "\\.")}(?!${IN_WORD})`,
    );
  return new RegExp(`(${choices.join("|") || "(?!)"})`, "u");
}

/**
 * @param {Element} root
 * @param {string[]} words
 */
export function markWords(root, words) {
  const pattern = patternFor(words);
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts) {
    const pieces = text.data.split(pattern);
    const untouchable = ".math, svg, textarea, [contenteditable], details";
    if (pieces.length === 1 || text.parentElement?.closest(untouchable)) continue;
    /** @param {string} textContent */
    const marked = (textContent) =>
      Object.assign(document.createElement("mark"), { className: "catlib-found", textContent });
    text.replaceWith(...pieces.map((piece, i) => (i % 2 ? marked(piece) : piece)));
  }
}

export function markWordsFromAddress() {
  const words = new URLSearchParams(location.search).get("mark");
  const target = words && document.getElementById(decodeURIComponent(location.hash.slice(1)));
  const section = target && target.closest("dl.py, .exercise, section:not(#exercise-content)");
  if (words && section) markWords(section, words.split(" "));

  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    for (const mark of document.querySelectorAll(".bd-article mark.catlib-found")) {
      mark.replaceWith(...mark.childNodes);
    }
  });
}
