// The progress page's controls, which export the reader's work to a file and import it from one.
/** @import { Chapter, Work } from "./types.js" */
import { say } from "../messages.js";
import { button, element, withCode } from "../dom.js";
import { diskFile, exportAll, reminder } from "./backup.js";
import { readAnswers } from "./file.js";
import * as store from "./store.js";
import { isBlank, isDone, isNote, merged } from "./work.js";

/** @param {Chapter[]} chapters */
export function transferControls(chapters) {
  const numbers = new Map(
    chapters.flatMap(({ exercises }) => exercises.map((e) => [e.id, e.number])),
  );
  /** @param {string} id */
  const nameOf = (id) =>
    id.startsWith("cell/")
      ? say("cells of chapter {number}", { number: parseInt(id.split("/")[1]) })
      : (numbers.get(id) ?? id);
  const report = element("div", { role: "status", class: "catlib-verdict" });
  const picker = element("input", { type: "file", hidden: "" });
  const tell = (/** @type {string} */ text) => report.replaceChildren(element("p", {}, text));

  /**
   * @param {string} name
   * @param {Map<string, Work>} file
   */
  function bringIn(name, file, { insist = false } = {}) {
    const answers = [...file].filter(([id, work]) => !isBlank(work) && !isNote(id));
    const differing = answers.filter(([id, work]) => differs(work, store.load(id)));
    const taken = new Map(differing.filter(([id, work]) => insist || wins(work, store.load(id))));
    const passedOver = new Map(differing.filter(([id]) => !taken.has(id)));
    try {
      store.replaceAll(
        new Map([...file].map(([id, work]) => [id, joined(work, store.load(id), taken.has(id))])),
      );
    } catch {
      return tell(
        say("This browser refuses to store the answers in {name}. Nothing was changed.", { name }),
      );
    }
    const same = answers.length - differing.length;
    const had = same ? ` ${say("You already had {answers}.", { answers: count(same) })}` : "";
    const hasReview = [...file.keys()].some((id) => id.startsWith("review/"));
    const review = hasReview ? ` ${say("Its reviews were added to yours.")}` : "";
    const imported = say("Imported {answers} from {name}.", { answers: count(taken.size), name });
    tell(imported + had + review);
    if (!passedOver.size) return;
    const list = [...new Set([...passedOver.keys()].map(nameOf))].join(", ");
    const kept = say("Your work here is newer or has passed, and was kept, for: {list}.", { list });
    report.append(
      element("p", {}, kept),
      button(say("Use the file's answers for those too"), () =>
        bringIn(name, passedOver, { insist: true }),
      ),
    );
  }

  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (!file) return;
    try {
      bringIn(file.name, await readAnswers(file));
    } catch (error) {
      const reason = /** @type {Error} */ (error).message;
      tell(
        say("{name} was not imported: {reason}. Nothing was changed.", { name: file.name, reason }),
      );
    }
    picker.value = "";
  });

  const copy = withCode(say("Your work is also kept on disk, in `{file}`.", { file: diskFile }));
  const safety = element("div", {}, ...(diskFile ? [element("p", {}, ...copy)] : reminder()));
  const buttons = [
    button(say("Export my work"), () => {
      const { name, size } = exportAll();
      tell(say("Exported {answers} to {name}.", { answers: count(size), name }));
      safety.querySelector(".catlib-reminder")?.remove();
    }),
    button(say("Import from a file"), () => picker.click()),
  ];
  const controls = element("p", { class: "catlib-controls" }, ...buttons, picker);
  return element("div", {}, safety, controls, report);
}

/**
 * @param {Work} one
 * @param {Work} other
 */
function differs(one, other) {
  const gist = (/** @type {Work} */ work) =>
    JSON.stringify([work.code, work.verdict?.status, !work.ticked]);
  return gist(one) !== gist(other);
}

/**
 * @param {Work} theirs
 * @param {Work} ours
 */
const wins = (theirs, ours) =>
  isBlank(ours) && !isDone(ours)
    ? true
    : theirs.saved > ours.saved && (isDone(theirs) || !isDone(ours));

/**
 * Join a file's entry to ours, with all its code marked as not yet to be run.
 * @param {Work} entry
 * @param {Work} ours
 * @param {boolean} isTaken
 * @returns {Work}
 */
function joined(entry, ours, isTaken) {
  const history = entry.history?.map((version) => ({ ...version, imported: true }));
  const theirs = { ...entry, imported: true, history };
  if (!isTaken && ours.saved) return merged(ours, theirs, "file");
  // It must count as later than ours, or the copy on disk would undo it.
  return merged({ ...theirs, saved: Math.max(theirs.saved, ours.saved + 1) }, ours, "import");
}

/** @param {number} n */
const count = (n) => (n === 1 ? say("1 answer") : say("{n} answers", { n }));
