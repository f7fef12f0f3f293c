// Say where a page may end, in the cases that a style sheet cannot tell apart.
import { forPaper } from "../../_site/static/paper.js";

const SHORT_LISTING = 8; // lines
const SHORT_CODE = 24; // characters
const THREE_LINES = 75; // pixels, with room for a tall formula
const FIFTH_OF_A_PAGE = 190; // pixels
const QUARTER_OF_A_PAGE = 240; // pixels
const JOINED = 270; // pixels of code and output that may move to the next page together

/** @param {Element} stanza */
const isBrief = (stanza) => stanza.textContent.trim().split("\n").length < 3;

/**
 * Let a listing break only between its statements, and tell the style sheet how wide it is.
 * @param {HTMLElement} listing
 */
export function fitListing(listing) {
  const lines = listing.textContent.trimEnd().split("\n");
  listing.style.setProperty("--columns", `${Math.max(1, ...lines.map((line) => line.length))}`);
  if (lines.length <= SHORT_LISTING) listing.style.breakInside = "avoid";
  // Pygments closes its tags at the end of each line.
  const stanzas = listing.innerHTML.split(/\n\n+/).map((markup) => {
    const stanza = forPaper("div", "stanza");
    stanza.innerHTML = markup;
    return stanza;
  });
  stanzas.slice(1).forEach((stanza, i) => {
    const isInsideBlock = stanza.textContent.startsWith(" ");
    const isStub =
      (i === 0 && isBrief(stanzas[0])) || (stanza === stanzas.at(-1) && isBrief(stanza));
    if (isInsideBlock || isStub) stanza.style.breakBefore = "avoid";
  });
  listing.replaceChildren(...stanzas);
}

/** @type {(selector: string) => HTMLElement[]} */
const all = (selector) => Array.from(document.querySelectorAll(selector));

/**
 * Whatever may not break goes to the next page whole, and can leave a gap as tall as itself.
 * So only short things are kept whole, or together.
 * Call this when the formulas and the fonts have given everything its size.
 */
export function placeBreaks() {
  for (const code of all("code")) {
    if (code.textContent.length <= SHORT_CODE) code.style.whiteSpace = "nowrap";
  }
  // All is measured before anything is changed, so that the book is laid out only once.
  // Chromium would split a paragraph of three lines, and leave one of them alone.
  const short = all("p").filter((paragraph) => paragraph.offsetHeight <= THREE_LINES);
  const long = [
    ...all(".stanza, .exercise, .catlib-help").filter((e) => e.offsetHeight > FIFTH_OF_A_PAGE),
    ...all(".admonition, table, .catlib-table").filter((e) => e.offsetHeight > QUARTER_OF_A_PAGE),
  ];
  const joints = all(".cell_input:has(+ .cell_output, + figure)").filter(
    (code) => tail(code) + head(/** @type {HTMLElement} */ (code.nextElementSibling)) > JOINED,
  );
  for (const paragraph of short) paragraph.style.breakInside = "avoid";
  for (const block of long) block.style.breakInside = "auto";
  for (const code of joints) code.style.breakAfter = "auto";
}

/**
 * Even with keep-all, a line may end between a bracket or a sign and the Korean particle after it.
 * @param {Element} book
 */
export function joinParticles(book) {
  const texts = document.createTreeWalker(book, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = /** @type {Text} */ (texts.currentNode);
    if (!/[가-힣]/.test(text.data) || text.parentElement?.closest("pre, code, .math")) continue;
    const last = text.previousSibling?.textContent?.at(-1) ?? " ";
    text.data = (last + text.data).replace(/(?<=[)\]”’%⟩])(?=[가-힣])/g, "\u2060").slice(1);
  }
}

/**
 * About how much of a listing would follow its output to the next page.
 * @param {HTMLElement} code
 */
const tail = (code) => Math.min(code.offsetHeight, FIFTH_OF_A_PAGE * 0.7);

/**
 * About how much of an output must fit for it to start on a page.
 * @param {HTMLElement} output
 */
function head(output) {
  const isWhole = output.matches("figure") || output.offsetHeight <= QUARTER_OF_A_PAGE;
  return isWhole ? output.offsetHeight : THREE_LINES;
}
