/** @import { ChapterData, Course } from "./types.js" */
import { keepOnDisk } from "./backup.js";
import { Box } from "./box.js";
import { addCells } from "./cells/cell.js";
import { loadEditor } from "./editor.js";
import { offerNotebook } from "./notebook.js";
import { address } from "./address.js";
import { showProgress, showProgressInSidebar, tryNext } from "./progress.js";
import { Python } from "./python.js";
import { showDue } from "./review/due.js";
import { rememberPrompts } from "./review/prompts.js";
import { showRoutes } from "./routes.js";
import * as store from "./store.js";
import { addTick } from "./tick.js";
import { transferControls } from "./transfer.js";

export async function main() {
  const response = await fetch(new URL("course.json", import.meta.url), {
    cache: "no-cache",
    signal: AbortSignal.timeout(30_000),
  });
  /** @type {Course} */
  const course = { ...(await response.json()), ...globalThis.catlibEdition?.outline };
  if (globalThis.catlibEdition) course.sources.messages = address("messages.json");
  const file = response.headers.get("Catlib-Work"); // only `catlib-book read` sends it
  if (file) await keepOnDisk(new URL("../../work", import.meta.url).href, decodeURIComponent(file));
  showProgressInSidebar(course.chapters);

  const progress = document.querySelector(".catlib-progress");
  if (progress) showProgress(progress, course);
  showRoutes(course);
  const onward = document.querySelector(".catlib-carry-on");
  store.watch(() => store.loadAll().size && onward?.replaceChildren(tryNext(course)));
  rememberPrompts();
  for (const place of document.querySelectorAll(".catlib-due")) showDue(place, course);
  document.querySelector(".catlib-transfer")?.replaceChildren(transferControls(course.chapters));

  const data = document.getElementById("catlib-chapter")?.textContent;
  const chapter = data ? JSON.parse(data) : { exercises: [], supplies: {} };
  const python = new Python(course.sources, course.lacking);
  if (data) await addBoxes(chapter, course, python);
  offerNotebook(chapter, python);

  const review = document.querySelector(".catlib-review");
  if (review) await (await import("./review/session.js")).showReview(review, course, python);
}

/**
 * @param {ChapterData} chapter
 * @param {Course} course
 * @param {Python} python
 */
async function addBoxes(chapter, course, python) {
  const makeEditor = await loadEditor(new URL(course.sources.editor, import.meta.url));
  const target = document.querySelector(":target");
  const before = target?.getBoundingClientRect().top;

  for (const exercise of chapter.exercises) {
    const place = document.querySelector(`[data-exercise="${exercise.id}"]`);
    if (place instanceof HTMLElement) new Box(place, exercise, chapter, python, makeEditor);
    else addTick(exercise);
  }
  addCells(course, makeEditor);

  // The boxes above a linked exercise have changed height, and Safari does not allow for that.
  if (target && before !== undefined && before >= 0 && before < innerHeight) {
    const moved = target.getBoundingClientRect().top - before;
    if (moved) scrollBy({ top: moved, behavior: "instant" });
  }
}
