// The reader's work. Each entry has a key of its own, so two tabs never overwrite each other.
/** @import { Status, Work } from "./types.js" */
import { fromVersion1, isWork, merged } from "./work.js";

export const VERSION = 2;
const PREFIX = `catlib-book:${VERSION}:`;
const PREFIX_1 = "catlib-book:1:";

/** @type {Map<string, Work>} what the browser refused to store, kept while the page is open */
const unsaved = new Map();
/** @type {((id: string | null) => void)[]} */
const listeners = [];

/**
 * @param {string} id
 * @returns {Work}
 */
export function load(id) {
  const work = unsaved.get(id) ?? read(PREFIX + id);
  return isWork(work) ? work : { saved: 0 };
}

export function loadAll() {
  return new Map([...storedIds(PREFIX), ...unsaved.keys()].sort().map((id) => [id, load(id)]));
}

/**
 * @param {string} id
 * @param {Partial<Work>} changes
 */
export function update(id, changes) {
  const work = load(id);
  put(id, { ...work, ...changes, saved: Math.max(Date.now(), work.saved + 1) }); // clocks go back
}

/**
 * Save what the reader has typed. It may still hold code from a file.
 * @param {string} id
 * @param {string} code
 */
export const type = (id, code) => update(id, { code, imported: load(id).imported && "edited" });

/**
 * Add an event to an entry's log, in which no two share a time.
 * @param {string} id
 * @param {string} event
 */
export function note(id, event, time = Date.now()) {
  const log = load(id).log ?? [];
  while (log.some(([other]) => other === time)) time += 1;
  update(id, { log: [...log, [time, event]] });
}

/**
 * Take in another copy of the reader's own entry. The later answer wins, and both are kept.
 * @param {string} id
 * @param {Work} other
 */
export function absorb(id, other) {
  const ours = load(id);
  put(id, other.saved > ours.saved ? merged(other, ours, "edit") : merged(ours, other, "edit"));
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
  for (const id of entries.keys()) unsaved.delete(id);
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
 * Call `listener` now, and whenever work changes in any tab. A null id means any entry.
 * @param {(id: string | null) => void} listener
 */
export function watch(listener) {
  listeners.push(listener);
  listener(null);
}

/**
 * Return what is stored under a key as JSON, if the browser lets us.
 * @param {string} key
 */
export function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Return whether the browser agreed to store it.
 * @param {string} key
 * @param {unknown} value
 */
export function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {string} id
 * @param {Work} work
 */
function put(id, work) {
  if (write(PREFIX + id, work)) unsaved.delete(id);
  else unsaved.set(id, work);
  announce(id);
}

/** @param {string} prefix */
function storedIds(prefix) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    return keys.map((key) => key.slice(prefix.length));
  } catch {
    return [];
  }
}

/** @param {string | null} id */
function announce(id) {
  for (const listener of listeners) listener(id);
}

for (const id of storedIds(PREFIX_1)) {
  const work = fromVersion1(read(PREFIX_1 + id));
  if (work) absorb(id, work);
  if (work && !isUnsaved(id)) localStorage.removeItem(PREFIX_1 + id);
}

addEventListener("storage", ({ key }) => {
  if (key === null || key.startsWith(PREFIX)) announce(key && key.slice(PREFIX.length));
});
// A page brought back by the Back button has slept through those events.
addEventListener("pageshow", ({ persisted }) => persisted && announce(null));
