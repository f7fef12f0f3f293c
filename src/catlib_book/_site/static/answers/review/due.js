// The line that says how much is due for review.
/** @import { Course, Item } from "../types.js" */
import { say } from "../../messages.js";
import { element } from "../../dom.js";
import { address } from "../address.js";
import * as store from "../store.js";
import { enrolled, loadSchedule } from "./schedule.js";

/** @param {{ due: Item[], next: number }} standing */
export function inWords({ due, next }) {
  if (due.length === 1) return say("1 item is due for review.");
  if (due.length) return say("{n} items are due for review.", { n: due.length });
  if (next === Infinity) return say("Nothing is due for review yet.");
  const date = new Date(next).toLocaleDateString(document.documentElement.lang, {
    dateStyle: "long",
  });
  return say("Nothing is due for review until {date}.", { date });
}

/**
 * A newcomer is told nothing, and fetches nothing.
 * @param {Element} place
 * @param {Course} course
 */
export function showDue(place, course) {
  /** @type {ReturnType<typeof loadSchedule> | undefined} */
  let loading;
  store.watch(async () => {
    if (!enrolled(course).length) return place.replaceChildren();
    const standing = (await (loading ??= loadSchedule(course)).catch(() => undefined))?.();
    const link = element("a", { href: address("book/review.html") }, say("Review"));
    place.replaceChildren(...(standing ? [inWords(standing), " "] : []), link);
  });
}
