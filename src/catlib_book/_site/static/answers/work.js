// One entry of the reader's work: its shape, its history, and how two of them become one.
// docs/answers.md gives the format.
/** @import { Verdict, Version, Work } from "./types.js" */

const MOST_VERSIONS = 10;

/**
 * Tell what the book notes about a reader from the answers and edits that they write.
 * @param {string} id
 */
export const isNote = (id) => /^(question|review|setting)\//.test(id);
/** @param {Work} work */
export const isBlank = (work) => !(work.code?.trim() || work.ticked);
/** @param {Work} work */
export const isDone = (work) => Boolean(work.ticked) || work.verdict?.status === "passed";
/** @param {Partial<Version>} version */
export const passesAsItStands = ({ code, verdict }) =>
  verdict?.status === "passed" && verdict.code === code;

/**
 * Return `work` with another answer in its place, and its own at the top of its history.
 * @param {Work} work
 * @param {Partial<Version>} answer
 * @param {Version["by"]} by
 * @returns {Work}
 */
export function replaced(work, answer, by) {
  const { code, verdict, imported } = answer;
  const others = (work.history ?? []).filter((version) => version.code !== code);
  const passes = (work.history ?? []).filter(passesAsItStands);
  const history = [...versionsOf(work, by), ...others, ...(passesAsItStands(answer) ? [] : passes)];
  return { ...work, code, verdict, imported, history: trimmed(history) };
}

/**
 * Return `work` with a new verdict. The answer that had passed goes into its history.
 * @param {Work} work
 * @param {Verdict} verdict
 * @returns {Work}
 */
export function judged(work, verdict) {
  const stillPasses = verdict.status === "passed" && verdict.code === work.verdict?.code;
  const passes = stillPasses ? [] : versionsOf(work, "edit").filter(passesAsItStands);
  return { ...work, verdict, history: trimmed([...passes, ...(work.history ?? [])]) };
}

/**
 * Keep the answer of `winner`, and lose nothing of `loser`.
 * @param {Work} winner
 * @param {Work} loser
 * @param {Version["by"]} by
 * @returns {Work}
 */
export function merged(winner, loser, by) {
  const isNews = (/** @type {Version} */ version) =>
    version.code !== winner.code || (passesAsItStands(version) && !passesAsItStands(winner));
  const earlier = [...(winner.history ?? []), ...(loser.history ?? [])];
  earlier.sort((one, other) => other.saved - one.saved);
  const events = new Map([...(loser.log ?? []), ...(winner.log ?? [])]);
  return {
    ...winner,
    saved: Math.max(winner.saved, loser.saved),
    history: trimmed([...versionsOf(loser, by), ...earlier].filter(isNews)),
    log: events.size ? [...events].sort(([one], [other]) => one - other) : undefined,
  };
}

/**
 * Return an entry of version 1 as one of version 2, or undefined if it is damaged.
 * @param {any} old
 */
export function fromVersion1(old) {
  const { replaced, ...work } = old ?? {};
  if (replaced !== undefined) {
    if (!isAnswer(replaced) || !isText(replaced.by)) return undefined;
    work.history = trimmed(versionsOf({ ...replaced, saved: work.saved }, replaced.by));
  }
  return isWork(work) ? work : undefined;
}

/**
 * @param {Work} work
 * @param {Version["by"]} by
 * @returns {Version[]}
 */
function versionsOf({ code = "", verdict, imported, saved }, by) {
  const versions = code.trim() ? [{ code, verdict, imported, saved, by }] : [];
  if (verdict?.status !== "passed" || verdict.code === code) return versions;
  return [...versions, { code: verdict.code, verdict, imported, saved, by: "edit" }];
}

/**
 * Keep the latest few, and always the last pass, the last that was typed here, and its last pass.
 * @param {Version[]} history
 */
function trimmed(history) {
  const own = history.filter(({ imported }) => imported !== true);
  const kept = [history.find(passesAsItStands), own[0], own.find(passesAsItStands)];
  const distinct = history.filter(
    (version) => history.find(({ code }) => code === version.code) === version,
  );
  kept.push(...distinct.slice(0, MOST_VERSIONS));
  return history.length ? [...new Set(history)].filter((v) => kept.includes(v)) : undefined;
}

/**
 * @param {any} value
 * @returns {value is Work}
 */
export function isWork(value) {
  const isVersion = (/** @type {any} */ v) =>
    isAnswer(v) && isText(v.code) && isText(v.by) && Number.isFinite(v.saved);
  const isEvent = (/** @type {any} */ e) => isPair(e) && Number.isFinite(e[0]) && isText(e[1]);
  return (
    isAnswer(value) &&
    Number.isFinite(value.saved) &&
    ["undefined", "boolean"].includes(typeof value.ticked) &&
    isListOf(value.history ?? [], isVersion) &&
    isListOf(value.log ?? [], isEvent)
  );
}

/** @param {any} value */
const isAnswer = (value) =>
  value instanceof Object &&
  (value.code === undefined || isText(value.code)) &&
  (value.verdict === undefined || isVerdict(value.verdict));

/** @param {any} value */
const isVerdict = (value) =>
  ["passed", "failed", "not attempted"].includes(value?.status) &&
  [value.hint, value.printed, value.code].every(isText) &&
  isListOf(value.details, (row) => isPair(row) && row.every(isText));

/** @param {unknown} value */
const isText = (value) => typeof value === "string";
/** @param {unknown} value */
const isPair = (value) => Array.isArray(value) && value.length === 2;
/**
 * @param {unknown} value
 * @param {(item: any) => boolean} test
 */
const isListOf = (value, test) => Array.isArray(value) && value.every(test);
