// One item of a review, cut out of its chapter's page. Nothing here writes to a saved answer.
/** @import { ChapterData, Item, MakeEditor } from "../types.js" */
/** @import { Python } from "../python.js" */
/** @typedef {{ python: Python, makeEditor: MakeEditor, done: (event: string) => void }} Tools */
import { say } from "../../messages.js";
import { button, element, withCode } from "../../dom.js";
import { typeset } from "../../drawn.js";
import { address } from "../address.js";
import { Box } from "../box.js";
import * as store from "../store.js";
import { askWhetherKnown, onChoice } from "./prompts.js";

/** @type {Map<string, Document>} */
const pages = new Map();

/**
 * @param {Item} item
 * @param {Tools} tools
 * @returns {Promise<Element[]>}
 */
export async function drawItem(item, tools) {
  const url = address(item.chapter.page);
  if (!pages.has(url)) {
    const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    pages.set(url, new DOMParser().parseFromString(await response.text(), "text/html"));
  }
  const page = /** @type {Document} */ (pages.get(url));
  const { id } = item;
  const part = copyOf(page, `[data-question="${id}"], [data-recall="${id}"], [id="${id}"]`, url);
  if (item.exercise) return drawExercise(item, part, page, tools);
  if (part.hasAttribute("data-recall")) askWhetherKnown(part, tools.done);
  else {
    shuffleOptions(part);
    onChoice(part, (_, isRight) => tools.done(isRight ? "knew" : "missed"));
  }
  return [part];
}

/**
 * @param {Document} page
 * @param {string} selector
 * @param {string} url
 */
function copyOf(page, selector, url) {
  const part = page.querySelector(selector);
  if (!part) throw new Error(say("its chapter no longer has it"));
  const copy = document.importNode(part, true);
  for (const link of copy.querySelectorAll("a[href]"))
    link.setAttribute("href", new URL(link.getAttribute("href") ?? "", url).href);
  for (const link of copy.querySelectorAll("a")) link.target = "_blank"; // the sitting goes on
  return copy;
}

/** @param {Element} question */
function shuffleOptions(question) {
  const options = [...question.querySelectorAll(".catlib-option")];
  [..."ABCDEFGH".slice(0, options.length)].forEach((letter) => {
    const [option] = options.splice(Math.floor(Math.random() * options.length), 1);
    option.querySelector(".catlib-letter")?.replaceChildren(letter);
    question.append(option);
  });
}

/**
 * @param {Item} item
 * @param {Element} statement
 * @param {Document} page
 * @param {Tools} tools
 */
async function drawExercise({ id, exercise: kind, log }, statement, page, tools) {
  /** @type {ChapterData} */
  const chapter = JSON.parse(page.getElementById("catlib-chapter")?.textContent ?? "");
  const original = /** @type {ChapterData["exercises"][0]} */ (
    chapter.exercises.find((exercise) => exercise.id === id)
  );
  const exercise = { ...original, entry: `review/${id}` };
  const working = element("p");
  let solution = [...statement.querySelectorAll('a[href*="/solutions/"]')].at(-1)?.parentElement;
  if (kind?.review === "fresh") {
    const seed = Math.abs(Math.round(log.at(-1)?.[0] ?? 0)) % 1e9; // the same after a reload
    const fresh = await tools.python.perform({ call: "fresh_numbers", id, seed });
    if (!fresh?.statement) throw new Error(say("Python crashed."));
    const title = statement.querySelector(".admonition-title") ?? "";
    statement.replaceChildren(title, element("p", {}, ...withFormulas(fresh.statement)));
    solution = element("p", {}, ...withFormulas(fresh.working ?? ""));
    Object.assign(exercise, { checkedAs: `${id}@${seed}`, supplies: {} });
  }
  solution?.remove();

  const place = element("div", { class: "catlib-answer", "data-exercise": id });
  new Box(place, exercise, chapter, tools.python, tools.makeEditor);
  let hadHelp = store.load(exercise.entry).verdict?.status === "failed";
  const finish = (/** @type {string} */ event) => {
    if (document.activeElement === giveUp) working.focus();
    giveUp.hidden = true;
    if (!working.hasChildNodes()) working.append(...(solution?.childNodes ?? []));
    void typeset(working.querySelectorAll(".math"));
    tools.done(event);
  };
  const giveUp = button(say("Show me how"), () => finish("missed"));
  working.tabIndex = -1;
  statement.addEventListener("toggle", () => (hadHelp = true), { capture: true });
  place.addEventListener("verdict", (event) => {
    const status = /** @type {CustomEvent} */ (event).detail;
    hadHelp ||= status === "failed";
    if (status === "passed") finish(hadHelp ? "hard" : "knew");
  });
  return [statement, place, giveUp, working];
}

/** @param {string} text in which `$` encloses TeX */
const withFormulas = (text) =>
  text
    .split(/\$(.+?)\$/)
    .flatMap((part, i) =>
      i % 2 ? element("span", { class: "math" }, `\\(${part}\\)`) : withCode(part),
    );
