/** @import { Outcome } from "./types.js" */
import { say } from "../messages.js";
import { element, withCode } from "../dom.js";

/** @type {Record<Outcome["status"], [mark: string, words: string]>} */
export const HEADLINES = {
  passed: ["✓", say("Correct")],
  failed: ["✗", say("Not right yet")],
  "not attempted": ["○", say("Not attempted yet")],
  undecided: ["…", say("No verdict yet")],
};

export const UNSAVED = say(
  "This browser refuses to store your work, so it will be lost when you leave the page. To keep your answers, download this chapter with the button after its last exercise.",
);

export const NO_PYTHON = say(
  "This copy of the book was built with no network, so it has no Python. Your work is saved. Connect, run `catlib-book read` or `make read` again, and reload this page.",
);

/** @param {Outcome["status"]} status */
export function mark(status) {
  const attributes = { class: "catlib-mark", "data-status": status, "aria-hidden": "true" };
  return element("span", attributes, HEADLINES[status][0]);
}

/** @param {Outcome} verdict */
export function drawVerdict({ status, details, hint, printed }) {
  const rows = printed ? [...details, [say("Output"), printed.trimEnd()]] : details;
  const advice =
    hint || (status === "not attempted" ? say("Put your answer in place of the `...` first.") : "");
  return [
    element("p", { class: "catlib-headline" }, mark(status), " ", HEADLINES[status][1]),
    ...rows.flatMap(([label, text]) => [
      element("p", { class: "catlib-label" }, label),
      element("div", { class: "catlib-evidence" }, text),
    ]),
    ...(advice ? [element("p", { class: "catlib-advice" }, ...withCode(advice))] : []),
  ];
}
