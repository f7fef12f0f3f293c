// The earlier answers in a box, or the earlier edits of a cell.
/** @import { Version } from "./types.js" */
import { say } from "../messages.js";
import { button, element } from "../dom.js";
import * as store from "./store.js";
import { passesAsItStands, replaced } from "./work.js";

/** @type {Record<string, string | undefined>} */
export const UNDO_LABELS = {
  reset: say("Undo reset"),
  import: say("Undo import"),
  undo: say("Redo"),
};

/**
 * Return a fold that follows an entry's history.
 * @param {string} id
 * @param {(n: number) => string} title
 * @param {(version: Version) => void} restore
 */
export function historyFold(id, title, restore) {
  const fold = element("details", { class: "catlib-history" });
  let drawn = "";
  store.watch((changed) => {
    if (changed !== null && changed !== id) return;
    const { history = [] } = store.load(id);
    if (drawn === JSON.stringify(history)) return;
    drawn = JSON.stringify(history);
    const versions = history.map((version) => drawVersion(version, restore));
    fold.hidden = !history.length;
    fold.replaceChildren(element("summary", {}, title(history.length)), ...versions);
  });
  return fold;
}

/**
 * Put other code in an entry's place. What it had goes into the history, unless that is `blank`.
 * @param {string} id
 * @param {string} blank
 * @param {Partial<Version>} version
 * @param {Version["by"]} by
 */
export function replace(id, blank, version, by) {
  const work = store.load(id);
  const code = work.code === blank ? undefined : work.code;
  store.update(id, replaced({ ...work, code }, version, by));
}

/**
 * @param {Version} version
 * @param {(version: Version) => void} restore
 */
function drawVersion(version, restore) {
  const facts = [
    new Date(version.saved).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    passesAsItStands(version) && `✓ ${say("passed")}`,
    version.imported === true && say("from a file"),
  ];
  return element(
    "div",
    { class: "catlib-version" },
    element(
      "p",
      { class: "catlib-controls" },
      button(say("Restore"), () => restore(version)),
      element("span", { class: "catlib-note" }, facts.filter(Boolean).join(" · ")),
    ),
    element("div", { class: "catlib-evidence" }, version.code),
  );
}
