// Where the reader stands: a count beside each chapter in the sidebar, and a page of its own.
/** @import { Chapter, Course, Route } from "./types.js" */
import { say } from "../messages.js";
import { element, withCode } from "../dom.js";
import { address, leadsTo } from "./address.js";
import { chosenRoute, routeChoice } from "./routes.js";
import * as store from "./store.js";
import { mark } from "./verdict.js";

/** @param {{ id: string }[]} exercises */
const countDone = (exercises) =>
  exercises.filter(({ id }) => store.statusOf(id) === "passed").length;

/** @param {Chapter[]} chapters */
export function showProgressInSidebar(chapters) {
  for (const link of document.querySelectorAll(".bd-docs-nav a")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    const exercises = chapters.find(({ page }) => leadsTo(link.href, page))?.exercises;
    if (!exercises) continue;
    const badge = link.appendChild(element("span", { class: "catlib-count", role: "img" }));
    store.watch((changed) => {
      if (changed && !exercises.some(({ id }) => id === changed)) return;
      const done = countDone(exercises);
      badge.hidden = exercises.every(({ id }) => store.statusOf(id) === "not attempted");
      badge.textContent = `${done === exercises.length ? "✓ " : ""}${done}/${exercises.length}`;
      badge.setAttribute(
        "aria-label",
        say("{done} of {all} exercises done", { done, all: exercises.length }),
      );
    });
  }
}

/**
 * @param {Element} place
 * @param {Course} course
 */
export function showProgress(place, course) {
  const [standing, list] = [element("div"), element("div")];
  place.replaceChildren(routeChoice(course), standing, list);
  store.watch(() => {
    const route = chosenRoute(course);
    const next = nextExercise(course);
    const counts = {
      done: countDone(route.exercises.map((id) => ({ id }))),
      all: route.exercises.length,
    };
    standing.replaceChildren(
      element("p", {}, say("You have done {done} of the {all} exercises.", counts)),
      tryNext(course),
    );
    const folds = [...list.querySelectorAll("details")];
    const open = new Map(folds.map((fold) => [fold.dataset.first, fold.open]));
    const draw = (/** @type {Chapter} */ chapter) =>
      drawChapter(
        chapter,
        open.get(chapter.exercises[0].id) ?? chapter.exercises.some(({ id }) => id === next?.id),
      );
    const [own, others] = divided(course.chapters, route);
    const heading = element("p", { class: "catlib-aside" }, say("Not on your route"));
    list.replaceChildren(
      ...own.map(draw),
      ...(others.length ? [heading] : []),
      ...others.map(draw),
    );
  });
}

/**
 * Return the chapters with the route's exercises, and then with the rest.
 * @param {Chapter[]} chapters
 * @param {Route} route
 */
const divided = (chapters, route) =>
  [true, false].map((isOnIt) =>
    chapters
      .map((chapter) => ({
        ...chapter,
        exercises: chapter.exercises.filter(({ id }) => route.exercises.includes(id) === isOnIt),
      }))
      .filter(({ exercises }) => exercises.length),
  );

/** @param {Course} course */
export function tryNext(course) {
  const next = nextExercise(course);
  const words = next
    ? [`${say("Try next:")} `, exerciseLink(next.chapter, next)]
    : [say("That is all of them. Well done.")];
  return element("p", { class: "catlib-next" }, ...words);
}

/**
 * Carry on in the chapter that was last worked on, since a reader may have skipped earlier ones.
 * @param {Course} course
 */
function nextExercise(course) {
  const all = divided(course.chapters, chosenRoute(course))[0].flatMap((chapter) =>
    chapter.exercises.map((exercise) => ({
      ...exercise,
      chapter,
      saved: exercise.id === course.taster ? 0 : store.load(exercise.id).saved,
    })),
  );
  const latest = all.reduce((one, other) => (other.saved > one.saved ? other : one));
  const onward = all.slice(all.findIndex(({ chapter }) => chapter === latest.chapter));
  return [latest, ...onward, ...all].find(({ id }) => store.statusOf(id) !== "passed");
}

/**
 * @param {Chapter} chapter
 * @param {boolean} open
 */
function drawChapter(chapter, open) {
  const { title, exercises } = chapter;
  const done = countDone(exercises);
  const bar = element("progress", {
    value: `${done}`,
    max: `${exercises.length}`,
    "aria-hidden": "true",
  });
  const items = exercises.map((exercise) => {
    const status = store.statusOf(exercise.id);
    const begun = store.load(exercise.id).code ? say("begun") : "";
    const words = {
      passed: exercise.checked ? say("passed") : say("ticked off"),
      failed: say("not right yet"),
      "not attempted": begun,
    };
    const remark = element("span", { class: "catlib-note" }, words[status]);
    return element(
      "li",
      {},
      mark(status),
      element("span", {}, exerciseLink(chapter, exercise), " ", remark),
    );
  });
  return element(
    "details",
    { "data-first": exercises[0].id, ...(open ? { open: "" } : {}) },
    element(
      "summary",
      {},
      element("span", {}, title),
      bar,
      element("span", {}, say("{done} of {all}", { done, all: exercises.length })),
    ),
    element("ul", {}, ...items),
  );
}

/**
 * @param {Chapter} chapter
 * @param {Chapter["exercises"][number]} exercise
 */
function exerciseLink({ page }, { id, number, title }) {
  return element("a", { href: address(`${page}#${id}`) }, `${number} `, ...withCode(title));
}
