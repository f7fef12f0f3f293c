// What the page says of a cell's output: whose it is, or why there is none.
/** @import { Result } from "./runs.js" */
import { say } from "../../messages.js";
import { element, withCode } from "../../dom.js";

export const IN_JUPYTER = say(
  "To run it, download this notebook from the top of the page and open it in Jupyter, or type `catlib-book study`.",
);

/** @param {(Node | string)[]} children */
export const line = (...children) => element("p", {}, ...children);

/** @param {Result} result */
export const hasFailed = (result) => Boolean(result.error) || result.status === "undecided";

/**
 * @param {string} id
 * @param {Result} result
 */
export function describe(id, result) {
  if (result.error) {
    const { cell, text, hint } = result.error;
    const other = document.querySelector(`[data-cell="${CSS.escape(cell)}"]`);
    const link = element("a", { href: `#cell-${cell}` }, say("Go to that cell."));
    const heading =
      cell === id || !other
        ? line(say("This cell raised an error."))
        : line(say("The error is in an earlier cell, which this one needs."), " ", link);
    return [heading, element("div", { class: "catlib-evidence" }, text), line(...withCode(hint))];
  }
  if (hasFailed(result)) return [line(result.details[0][1], " ", say("Your edits are safe."))];
  const isOwn = result.from.some((cell) => cell in result.edits);
  if (!result.printed && !result.value) return [line(say("It ran, and has no output."))];
  return [line(isOwn ? say("Your output, from your edit:") : say("Run just now, in this page:"))];
}

/** @param {{ isPicture: boolean, canRun: boolean }} cell */
export function outOfDate({ isPicture, canRun }) {
  if (canRun) return say("Out of date: the code has changed since this output was made.");
  return isPicture
    ? say(
        "Out of date: this picture shows the book's code, and not your edit. Only Jupyter can draw it again. The notebook that you download has your edits.",
      )
    : say(
        "Out of date: this output is from the book's code, and not your edit. Only Jupyter can make it again. The notebook that you download has your edits.",
      );
}
