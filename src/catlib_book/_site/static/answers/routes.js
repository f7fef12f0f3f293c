// The route that the reader has chosen, which is the whole course until they choose.
/** @import { Course } from "./types.js" */
import { say } from "../messages.js";
import { element, withCode } from "../dom.js";
import { address, leadsTo } from "./address.js";
import * as store from "./store.js";

const ENTRY = "setting/route";

/** @param {Course} course */
export const chosenRoute = ({ routes }) =>
  routes.find(({ id }) => id === store.load(ENTRY).route) ?? routes[routes.length - 1];

/** @param {Course} course */
export function routeChoice(course) {
  const labels = course.routes.map(({ id, title }) => {
    const radio = element("input", { type: "radio", name: "route" });
    radio.addEventListener("change", () => store.update(ENTRY, { route: id }));
    store.watch(() => (radio.checked = chosenRoute(course).id === id));
    return element("label", {}, radio, title);
  });
  const legend = element("legend", {}, say("Your route"));
  return element("fieldset", { class: "catlib-routes" }, legend, ...labels);
}

/**
 * Offer each route on the front page, and say at the end of a chapter where the route goes on.
 * @param {Course} course
 */
export function showRoutes(course) {
  for (const { id, pages } of course.routes) {
    const start = element("a", { href: address(pages[0]), class: "catlib-button" });
    start.addEventListener("click", () => store.update(ENTRY, { route: id }));
    store.watch(() => {
      const isChosen = store.load(ENTRY).route === id;
      start.textContent = isChosen ? `✓ ${say("Your route")}` : say("Start this route");
    });
    document.querySelector(`[data-route="${id}"]`)?.append(start);
  }

  const here = course.chapters.findIndex(({ page }) => leadsTo(location.href, page));
  const route = chosenRoute(course);
  if (here < 0 || route.pages.length === course.chapters.length) return;
  const next = course.chapters.slice(here + 1).find(({ page }) => route.pages.includes(page));
  const { exercises, page } = course.chapters[here];
  const own = exercises.filter(({ id }) => route.exercises.includes(id));
  const line = () => {
    const values = { route: route.title, first: own[0]?.number, last: own.at(-1)?.number ?? "" };
    const standing = route.pages.includes(page)
      ? say("On your route, “{route}”, do exercises {first} to {last}.", values)
      : say("This chapter is not on your route, “{route}”.", values);
    const onward = next
      ? [
          say("Next on it:"),
          " ",
          element("a", { href: address(next.page) }, ...withCode(next.title)),
        ]
      : [element("a", { href: address("book/progress.html") }, say("See your progress"))];
    return element("p", { class: "catlib-on-screen catlib-route-line" }, standing, " ", ...onward);
  };
  const time = route.times[route.pages.indexOf(page)];
  if (time) document.querySelector(".catlib-time")?.firstChild?.replaceWith(`${time} `);
  document.querySelector(".catlib-time")?.after(line());
  document.querySelector("article.bd-article")?.append(line());
}
