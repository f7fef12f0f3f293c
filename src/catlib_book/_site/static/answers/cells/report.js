// What the page says of a cell's output: whose it is, or why there is none.
/** @import { Result } from "./runs.js" */
import { say } from "../../messages.js";
import { element, withCode } from "../../dom.js";

export const IN_JUPYTER = say(
  "To run it, take the notebook from the link under the chapter's title and open it in Jupyter, or type `catlib-book study`.",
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
  const edited = result.from.filter((cell) => cell in result.edits);
  const earlier = edited.filter((cell) => cell !== id).at(-1);
  const toEdit = earlier ? [linkTo(earlier, say("Go to that edit."))] : [];
  if (result.error) {
    const { cell, text, hint } = result.error;
    const evidence = element("div", { class: "catlib-evidence" }, text);
    if (cell !== id) {
      const words = say("The error is in an earlier cell, which this one needs.");
      return [
        line(words, " ", linkTo(cell, say("Go to that cell."))),
        evidence,
        line(...withCode(hint)),
      ];
    }
    // The usual advice would blame this cell.
    if (earlier && !edited.includes(id)) {
      const words = say("This cell is the book's, but does not work with your earlier edit.");
      return [line(words, " ", ...toEdit), evidence];
    }
    return [line(say("This cell raised an error.")), evidence, line(...withCode(hint))];
  }
  if (hasFailed(result)) return [line(result.details[0][1], " ", say("Your edits are safe."))];
  if (!result.printed && !result.value) return [line(say("It ran, and has no output."))];
  if (earlier) return [line(say("Your output, which depends on an earlier edit."), " ", ...toEdit)];
  return [
    line(edited.length ? say("Your output, from your edit:") : say("Run just now, in this page:")),
  ];
}

/**
 * @param {string} cell
 * @param {string} words
 */
const linkTo = (cell, words) => element("a", { href: `#cell-${cell}` }, words);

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
