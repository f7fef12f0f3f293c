// What is due. Only events are stored, and FSRS works the schedule out from them each time, so two
// copies of a reader's work are merged by taking the events of both.
/** @import { Course, Item } from "../types.js" */
import * as store from "../store.js";

const DAY = 86_400_000;
const MINUTES_A_SITTING = 10;
/** @type {Record<string, import("ts-fsrs").Grade | undefined>} */
const GRADES = { missed: 1, hard: 2, knew: 3, solved: 4 };

/**
 * Return what the reader has answered or passed.
 * @param {Course} course
 * @returns {Item[]}
 */
export function enrolled({ chapters }) {
  const logOf = (/** @type {string} */ id) => store.load(`review/${id}`).log ?? [];
  return chapters
    .flatMap((chapter) => [
      ...chapter.prompts.map((id) => ({ id, chapter, log: logOf(id) })),
      ...chapter.exercises
        .filter(({ id, review }) => review && store.statusOf(id) === "passed")
        .map((exercise) => {
          const { id } = exercise;
          /** @type {Item["log"]} */
          const log = logOf(id).length ? logOf(id) : [[store.load(id).saved, "solved"]];
          return { id, chapter, exercise, log };
        }),
    ])
    .filter(({ log }) => log.length);
}

/** @param {Item} item */
export function isDropped({ log }) {
  const count = (/** @type {string} */ kind) => log.filter(([, event]) => event === kind).length;
  return count("dropped") > count("restored"); // whatever the clock said
}

/**
 * @param {Item} item
 * @param {string} event
 */
export function record({ id, log }, event) {
  const entry = `review/${id}`;
  if (!store.load(entry).log) store.update(entry, { log });
  store.note(entry, event);
}

/**
 * Return a function that lists what is due today, most urgent first, and says when more will be.
 * @param {Course} course
 */
export async function loadSchedule(course) {
  const response = await fetch(new URL(`../${course.sources.scheduler}`, import.meta.url));
  // Not every host knows that a .mjs file is a script.
  const script = new Blob([await response.arrayBuffer()], { type: "text/javascript" });
  /** @type {typeof import("ts-fsrs")} */
  const { createEmptyCard, fsrs } = await import(URL.createObjectURL(script));
  const scheduler = fsrs({ enable_short_term: false, maximum_interval: 365 });

  /** @param {Item} item */
  function standing(item) {
    // An event in the future was stamped by a wrong clock, and must not put the item off.
    const past = item.log.filter(([time, e]) => GRADES[e] && 0 <= time && time < Date.now() + DAY);
    past.sort(([one], [other]) => one - other);
    let card = createEmptyCard(past[0]?.[0] ?? 0);
    for (const [time, event] of past) card = scheduler.next(card, time, GRADES[event] ?? 1).card;
    const lateness = (Date.now() - +card.due) / Math.max(1, card.scheduled_days);
    return { item, due: +card.due, lateness, wasMissed: past.at(-1)?.[1] === "missed" };
  }

  return () => {
    const midnight = new Date().setHours(24, 0, 0, 0);
    const all = enrolled(course)
      .filter((item) => !isDropped(item))
      .map(standing);
    const due = all.filter(({ due }) => due < midnight);
    due.sort((a, b) => +b.wasMissed - +a.wasMissed || b.lateness - a.lateness);
    const next = Math.min(...all.filter(({ due }) => due >= midnight).map(({ due }) => due));
    return { due: due.map(({ item }) => item), next };
  };
}

/** @param {Item} item */
export const minutesFor = ({ exercise }) =>
  exercise ? exercise.stars * (exercise.review === "function" ? 3 : 1.5) : 0.5;

/**
 * Return as much as fits one sitting, however much has piled up.
 * @param {Item[]} due
 */
export function sitting(due) {
  let minutes = 0;
  return due.filter((item) => {
    const fits = minutes + minutesFor(item) <= MINUTES_A_SITTING;
    if (fits) minutes += minutesFor(item);
    return fits;
  });
}
