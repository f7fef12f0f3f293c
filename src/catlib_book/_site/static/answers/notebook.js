// Download a notebook whose links lead back to this site, with the reader's answers in its cells.
/** @import { ChapterData, Exercise } from "./types.js" */
/** @import { Python } from "./python.js" */
/** @typedef {{ cells: { id: string, source: string | string[], metadata: object }[] }} Notebook */
import { say } from "../messages.js";
import { answerTo, isNumber } from "./box.js";
import { edits } from "./cells/edits.js";
import { button, element, saveJson } from "../dom.js";
import { address } from "./address.js";

const SERVED_AT = "http://127.0.0.1:8613/"; // as in _site/download.py

/**
 * @param {ChapterData} chapter
 * @param {Python} python
 */
export function offerNotebook(chapter, python) {
  const link = document.querySelector(".catlib-download a[download]");
  if (!(link instanceof HTMLAnchorElement) || !link.download.endsWith(".ipynb")) return;
  const download = async (/** @type {HTMLElement} */ pressed) => {
    const waiting = element(
      "span",
      { class: "catlib-note", role: "status" },
      ` ${say("Preparing…")}`,
    );
    pressed.after(waiting);
    const text = await (await fetch(link.href)).text();
    const notebook = JSON.parse(text.replaceAll(SERVED_AT, address("")));
    saveJson(link.download, withEdits(await withAnswers(notebook, chapter, python)));
    waiting.remove();
  };
  link.addEventListener("click", (event) => {
    event.preventDefault();
    void download(link);
  });
  const label = link.download.startsWith("project")
    ? say("Download this project with my answers")
    : say("Download this chapter with my answers");
  const offer = button(label, () => download(offer));
  const progress = element("a", { href: address("book/progress.html") }, say("See your progress"));
  const last = [...document.querySelectorAll(".catlib-answer, .catlib-tick")].at(-1);
  last?.after(element("p", { class: "catlib-controls" }, offer, progress));
}

/**
 * @param {Notebook} notebook
 * @param {ChapterData} chapter
 * @param {Python} python
 */
async function withAnswers(notebook, { exercises, supplies }, python) {
  const answers = exercises.map(answerTo);
  if (!answers.some(({ code }) => code.trim())) return notebook;
  const filled = await python
    .perform({ call: "with_answers", notebook, answers, chapter: supplies })
    .catch(() => undefined);
  return /** @type {Notebook} */ (filled?.notebook) ?? asTyped(notebook, answers);
}

/** @param {Notebook} notebook */
function withEdits(notebook) {
  const edited = edits();
  for (const cell of notebook.cells.filter(({ id }) => id in edited)) {
    cell.source = edited[cell.id];
    cell.metadata = { tags: ["raises-exception"] }; // so that Run All goes on past it
  }
  return notebook;
}

/**
 * Without Python, the work can still be taken away.
 * @param {Notebook} notebook
 * @param {(Exercise & { code: string })[]} answers
 */
function asTyped(notebook, answers) {
  for (const cell of notebook.cells) {
    const answer = answers.find((answer) => answer.cell === cell.id && answer.code.trim());
    if (!answer) continue;
    const code =
      isNumber(answer) && !/[=\n]/.test(answer.code) ? `answer = ${answer.code}` : answer.code;
    cell.source = [cell.source]
      .flat()
      .join("")
      .replace(answer.starter, () => code);
  }
  return notebook;
}
