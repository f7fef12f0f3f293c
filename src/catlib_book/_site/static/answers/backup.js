// A browser may erase its storage. So keep a second copy: on disk under `catlib-book read`, and
// elsewhere by reminding the reader to export.
import { say } from "../messages.js";
import { button, element, saveJson } from "../dom.js";
import { asFile, readAnswers } from "./file.js";
import * as store from "./store.js";
import { isBlank, isNote } from "./work.js";

const EXPORTED = "catlib-book:exported";
const MUCH = 8; // about a chapter's answers
const PAUSE_MS = 300;

/** @type {Map<string, string>} each entry as the disk has it */
const onDisk = new Map();
/** The file that the server is keeping, for as long as it does keep it. */
export let diskFile = "";
let hasAskedToPersist = false;

/**
 * Bring in what the book's server has kept, and from now on send it each change.
 * @param {string} address
 * @param {string} file
 */
export async function keepOnDisk(address, file) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(10_000) });
    for (const [id, work] of await readAnswers(await response.blob())) {
      onDisk.set(id, JSON.stringify(work));
      if (JSON.stringify(store.load(id)) !== onDisk.get(id)) store.absorb(id, work);
    }
  } catch (error) {
    return console.warn(error);
  }
  diskFile = file;

  const send = async (keepalive = false) => {
    const changed = [...store.loadAll()].filter(([id, w]) => JSON.stringify(w) !== onDisk.get(id));
    if (!changed.length) return;
    const body = JSON.stringify(asFile(changed));
    const reply = await fetch(address, { method: "PUT", body, keepalive }).catch(() => undefined);
    diskFile = reply?.ok ? file : "";
    if (reply?.ok) for (const [id, work] of changed) onDisk.set(id, JSON.stringify(work));
  };
  /** @type {ReturnType<typeof setTimeout>} */
  let timer;
  store.watch(() => {
    clearTimeout(timer);
    timer = setTimeout(send, PAUSE_MS);
  });
  addEventListener("pagehide", () => send(true));
}

/** Call this once the reader has passed something, since Firefox puts the question to them. */
export function askToPersist() {
  if (!diskFile && !hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

/** Return the file's name, and how many answers and edits it holds. */
export function exportAll() {
  const entries = store.loadAll();
  const name = `catlib-answers-${new Date().toISOString().slice(0, 10)}.json`;
  saveJson(name, asFile(entries));
  store.write(EXPORTED, Object.fromEntries([...entries].map(([id, work]) => [id, work.saved])));
  return { name, size: [...entries].filter(([id]) => !isNote(id)).length };
}

/** Return a line that urges an export, if much of the work is in this browser alone. */
export function reminder() {
  const exported = store.read(EXPORTED) ?? {};
  const { length } = [...store.loadAll()].filter(
    ([id, work]) => !isBlank(work) && work.imported !== true && work.saved !== exported[id],
  );
  if (diskFile || length < MUCH) return [];
  const text = say(
    "{n} of your answers and edits are in this browser alone, which may erase them.",
    {
      n: length,
    },
  );
  const line = element("p", { class: "catlib-controls catlib-reminder" }, text);
  line.append(
    button(say("Export them"), () =>
      line.replaceChildren(say("Your work is in {name}.", { name: exportAll().name })),
    ),
  );
  return [line];
}

/** @param {string} id */
export const willBeLost = (id) => store.isUnsaved(id) && !diskFile;
