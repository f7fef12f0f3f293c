// The review page: about ten minutes of what is due, one item at a time.
/** @import { Course, Item } from "../types.js" */
/** @import { Python } from "../python.js" */
import { say } from "../../messages.js";
import { button, element, withCode } from "../../dom.js";
import { typeset } from "../../drawn.js";
import { address } from "../address.js";
import { willBeLost } from "../backup.js";
import { loadEditor } from "../editor.js";
import * as store from "../store.js";
import { inWords } from "./due.js";
import { drawItem } from "./items.js";
import { enrolled, isDropped, loadSchedule, minutesFor, record, sitting } from "./schedule.js";

/**
 * @param {Element} place
 * @param {Course} course
 * @param {Python} python
 */
export async function showReview(place, course, python) {
  const [standing, makeEditor] = await Promise.all([
    loadSchedule(course),
    loadEditor(new URL(`../${course.sources.editor}`, import.meta.url)),
  ]);
  const count = element("p", { role: "status" });
  const stage = element("div", { class: "catlib-stage", tabindex: "-1" });
  const restore = button("", () => {
    for (const item of enrolled(course).filter(isDropped)) record(item, "restored");
    location.reload();
  });
  place.replaceChildren(count, stage, restore);
  store.watch((id) => {
    const n = enrolled(course).filter(isDropped).length;
    restore.hidden = !n;
    restore.textContent = say("Bring back what I dropped ({n})", { n });
    const now = standing();
    count.dataset.due = `${now.due.length}`;
    const lost = id && willBeLost(id) ? ` ${say("This browser refuses to store your work.")}` : "";
    if (count.textContent !== inWords(now) + lost) count.textContent = inWords(now) + lost;
  });

  /** @type {Set<string>} */
  const seen = new Set();
  const waiting = () => standing().due.filter(({ id }) => !seen.has(id));
  for (let items = sitting(waiting()); items.length; items = sitting(waiting())) {
    for (const [place, item] of items.entries()) {
      const minutes = Math.ceil(items.slice(place).reduce((sum, i) => sum + minutesFor(i), 0));
      const values = { n: place + 1, all: items.length, minutes };
      await ask(item, say("{n} of {all}, about {minutes} min to go", values));
      seen.add(item.id);
      stage.focus({ preventScroll: true });
      count.scrollIntoView({ block: "nearest" });
    }
    stage.replaceChildren(element("p", {}, say("That is enough for one day.")));
    if (waiting().length)
      await new Promise((go) => stage.append(button(say("Do more"), () => go(0))));
  }

  /**
   * Resolve when the reader moves on. Only their first outcome is recorded.
   * @param {Item} item
   * @param {string} position
   */
  function ask(item, position) {
    return new Promise((moveOn) => {
      let isDone = false;
      const leave = () => {
        if (isDone)
          store.update(`review/${item.id}`, {
            code: undefined,
            verdict: undefined,
            history: undefined,
          });
        moveOn(0);
      };
      const next = button(say("Skip"), leave);
      const drop = button(say("Never ask this again"), () => {
        record(item, "dropped");
        leave();
      });
      const done = (/** @type {string} */ event) => {
        if (!isDone) record(item, event);
        isDone = true;
        next.textContent = say("Next");
        next.classList.add("catlib-primary");
        if (body.querySelector("[data-recall]")) leave();
      };
      const { page, title } = item.chapter;
      const from = element("a", { href: address(page), target: "_blank" }, ...withCode(title));
      const body = element("div", {}, element("p", {}, say("Loading…")));
      stage.replaceChildren(
        element("p", { class: "catlib-note" }, position, " · ", from),
        body,
        element("p", { class: "catlib-controls" }, next, drop),
      );
      const load = () =>
        drawItem(item, { python, makeEditor, done }).then(
          async (parts) => {
            body.replaceChildren(...parts);
            await typeset(body.querySelectorAll(".math"));
          },
          ({ message: reason }) => {
            const text = say("This one did not load: {reason}.", { reason });
            body.replaceChildren(element("p", {}, text), button(say("Try again"), load));
          },
        );
      void load();
    });
  }
}
