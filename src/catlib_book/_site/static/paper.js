// What paper needs in place of sliders and folds. Both a printed page and the PDF use this.
// Nothing is moved: all that is added has the class catlib-paper, so that it can be taken out.
import { say } from "./messages.js";

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function forPaper(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = `catlib-paper ${className}`;
  element.append(...children);
  return element;
}

/**
 * @param {Element} target
 * @param {(Node | string)[]} children
 */
export function paperLink(target, ...children) {
  const link = forPaper("a", "", ...children);
  link.setAttribute("href", `#${target.id}`);
  return link;
}

/** @param {Element | null} element */
const copyOfContents = (element) => [...(element?.cloneNode(true).childNodes ?? [])];

/**
 * Follow each slider with the frames that its cell names.
 * @param {Element} article
 */
export function layOutFrames(article) {
  for (const slider of article.querySelectorAll(".catlib-slider")) {
    const all = [...slider.querySelectorAll(".frame")];
    const frames = all.flatMap((frame, position) => {
      if (!slider.closest(`.print-frame-${position}`)) return [];
      const picture = /** @type {Element} */ (frame.closest("svg")?.cloneNode(true));
      picture.querySelectorAll(".frame").forEach((copy, other) => {
        if (other === position) copy.removeAttribute("style");
        else copy.remove();
      });
      return forPaper(
        "div",
        "",
        picture,
        forPaper("p", "", frame.getAttribute("data-readout") ?? ""),
      );
    });
    const counts = { shown: frames.length, all: all.length };
    const share =
      frames.length < all.length
        ? say("{shown} of the slider’s {all} frames", counts)
        : say("All the slider’s {all} frames", counts);
    const note = forPaper("small", "", share);
    slider.after(forPaper("div", "catlib-frames", ...frames, note));
  }
}

/**
 * Folded code that shows nothing is there for what it defines, so the reader needs it.
 * @param {Element} article
 */
export function unfoldDefinitions(article) {
  // A served page gives every cell places for what Run reports.
  const silent = ".cell:not(:has(> :not(.hide, .catlib-report, .catlib-live)))";
  for (const code of article.querySelectorAll(`${silent} > .hide:not([open]) > .cell_input`)) {
    code.parentElement?.after(forPaper("div", "cell_input", ...copyOfContents(code)));
  }
}

/**
 * Return the hints and the replies of a page, and leave a link where each belongs.
 * @param {Element} article
 */
export function gatherHelp(article) {
  const number = article.querySelector("h1")?.dataset.number;
  const replies = [...article.querySelectorAll(".question")].map((question, i) =>
    repliesTo(question, `${number ? `${number}.` : ""}${i + 1}`),
  );
  return [
    ...replies,
    ...[...article.querySelectorAll(".recall")].map((recall, i) =>
      answerTo(recall, `${number}.${i + 1}`),
    ),
    ...[...article.querySelectorAll(".exercise:has(.catlib-hint)")].map(hintsFor),
  ];
}

/**
 * @param {Element} question
 * @param {string} number
 */
function repliesTo(question, number) {
  const title = say("Question {number}", { number });
  const name = forPaper("span", "", title, " · ");
  name.id = `question-${number}`;
  question.querySelector(".admonition-title")?.prepend(name);
  const replies = [...question.querySelectorAll(".catlib-option")].map((option) =>
    unfolded(option, option.querySelector(".catlib-letter")),
  );
  const entry = helpEntry(name, [title], replies);
  question.append(forPaper("p", "catlib-onward", paperLink(entry, say("Replies"))));
  return entry;
}

/**
 * @param {Element} recall
 * @param {string} number
 */
function answerTo(recall, number) {
  const name = forPaper("span", "", ` ${number}`);
  name.id = `recall-${number}`;
  const title = recall.querySelector(".admonition-title");
  title?.append(name);
  const answer = copyOfContents(recall.querySelector(".catlib-hint > div"));
  const entry = helpEntry(name, [title?.textContent ?? ""], [forPaper("div", "", ...answer)]);
  recall.append(forPaper("p", "catlib-onward", paperLink(entry, say("Answer"))));
  return entry;
}

/** @param {Element} exercise */
function hintsFor(exercise) {
  const hints = [...exercise.querySelectorAll(".catlib-hint")];
  const name = copyOfContents(exercise.querySelector(".admonition-title"));
  const ladder = hints.map((hint) => unfolded(hint, hint.querySelector("summary")));
  // What an exercise shows only after the reader has made a guess.
  const withheld = [...exercise.querySelectorAll(".sd-dropdown")].map((fold, i) => {
    const title = fold.querySelector(".sd-summary-text")?.textContent ?? "";
    const copy = forPaper(
      "div",
      "",
      forPaper("b", "", title),
      ...copyOfContents(fold.lastElementChild),
    );
    copy.id = `withheld-${exercise.id}-${i}`;
    fold.before(forPaper("p", "catlib-withheld", paperLink(copy, title)));
    return copy;
  });
  const entry = helpEntry(exercise, name, [...withheld, ...ladder]);
  const link = paperLink(entry, hints.length > 1 ? say("Hints") : say("Hint"));
  hints[0].before(forPaper("p", "catlib-onward", link));
  return entry;
}

/**
 * @param {Element} fold
 * @param {Element | null} label
 */
function unfolded(fold, label) {
  const body = forPaper("div", "", ...copyOfContents(fold.lastElementChild));
  return forPaper("div", "catlib-unfolded", forPaper("b", "", label?.textContent ?? ""), body);
}

/**
 * @param {Element} source
 * @param {(Node | string)[]} name
 * @param {Element[]} parts
 */
function helpEntry(source, name, parts) {
  const heading = forPaper("p", "catlib-help-title", paperLink(source, ...name));
  const entry = forPaper("div", "catlib-help", heading, ...parts);
  entry.id = `help-${source.id}`;
  return entry;
}
