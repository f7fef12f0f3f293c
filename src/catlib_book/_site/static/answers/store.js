// The reader's work. Each exercise has a key of its own, so two tabs never overwrite each other.
/** @import { Status, Verdict, Work } from "./types.js" */

export const VERSION = 1;
const PREFIX = `catlib-book:${VERSION}:`;

/** @type {Map<string, Work>} what the browser refused to store, kept while the page is open */
const unsaved = new Map();
/** @type {((id: string | null) => void)[]} */
const listeners = [];

/**
 * @param {string} id
 * @returns {Work}
 */
export function load(id) {
  try {
    const work = unsaved.get(id) ?? JSON.parse(localStorage.getItem(PREFIX + id) ?? "null");
    return isWork(work) ? work : { saved: 0 };
  } catch {
    return { saved: 0 };
  }
}

export function loadAll() {
  const ids = storedKeys().flatMap((key) =>
    key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [],
  );
  return new Map([...ids, ...unsaved.keys()].sort().map((id) => [id, load(id)]));
}

/**
 * @param {string} id
 * @param {Partial<Work>} changes
 */
export function update(id, changes) {
  const work = { ...load(id), saved: Date.now(), ...changes };
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify(work));
    unsaved.delete(id);
  } catch {
    unsaved.set(id, work);
  }
  announce(id);
}

/**
 * Store every entry, or else throw and store none.
 * @param {Map<string, Work>} entries
 */
export function replaceAll(entries) {
  const before = [...entries.keys()].map((id) => ({ id, text: localStorage.getItem(PREFIX + id) }));
  try {
    for (const [id, work] of entries) localStorage.setItem(PREFIX + id, JSON.stringify(work));
  } catch (error) {
    for (const { id } of before) localStorage.removeItem(PREFIX + id);
    for (const { id, text } of before) if (text) localStorage.setItem(PREFIX + id, text);
    throw error;
  }
  announce(null);
}

/** @param {string} id */
export const isUnsaved = (id) => unsaved.has(id);

/**
 * @param {string} id
 * @returns {Status}
 */
export function statusOf(id) {
  const { ticked, verdict } = load(id);
  return ticked ? "passed" : (verdict?.status ?? "not attempted");
}

/**
 * Call `listener` now, and whenever work changes in any tab. A null id means any exercise.
 * @param {(id: string | null) => void} listener
 */
export function watch(listener) {
  listeners.push(listener);
  listener(null);
}

/**
 * @param {any} value
 * @returns {value is Work}
 */
export function isWork(value) {
  const replaced = value?.replaced;
  return (
    Number.isFinite(value?.saved) &&
    ["undefined", "boolean"].includes(typeof value.ticked) &&
    isAnswer(value) &&
    (replaced === undefined ||
      (["reset", "import", "undo"].includes(replaced?.by) && isAnswer(replaced)))
  );
}

/** @param {any} value */
function isAnswer({ code, verdict }) {
  return (code === undefined || isText(code)) && (verdict === undefined || isVerdict(verdict));
}

/**
 * @param {any} value
 * @returns {value is Verdict}
 */
function isVerdict(value) {
  const isRow = (/** @type {unknown} */ row) =>
    Array.isArray(row) && row.length === 2 && row.every(isText);
  return (
    ["passed", "failed", "not attempted"].includes(value?.status) &&
    [value.hint, value.printed, value.code].every(isText) &&
    Array.isArray(value.details) &&
    value.details.every(isRow)
  );
}

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** @param {string | null} id */
function announce(id) {
  for (const listener of listeners) listener(id);
}

addEventListener("storage", ({ key }) => {
  if (key === null || key.startsWith(PREFIX)) announce(key && key.slice(PREFIX.length));
});
// A page brought back by the Back button has slept through those events.
addEventListener("pageshow", ({ persisted }) => persisted && announce(null));
