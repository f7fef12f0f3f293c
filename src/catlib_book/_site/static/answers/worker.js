// Python runs here, off the page's thread, so that the page can always end it.
/** @import { FromWorker, Sources } from "./types.js" */
import { catalogue } from "../catalogue.js";
import { say } from "../messages.js";

// NumPy's tests and stubs are half of its wheel, and unpacking them would delay the first verdict.
const INSTALL = `
import io, json, site, zipfile
for data in archives:
    with zipfile.ZipFile(io.BytesIO(data.to_bytes())) as archive:
        names = [n for n in archive.namelist() if n.endswith((".py", ".pyc", ".so", ".json", ".npz"))]
        archive.extractall(site.getsitepackages()[0], [n for n in names if "/tests/" not in n])
from catlib_book import _messages
_messages.catalogue = json.loads(messages)
from catlib_book._page.notebook import with_answers
from catlib_book._page.review import fresh_numbers
from catlib_book._page.run import respond
def run_cell(*arguments):
    from catlib_book._page.cells.run import run_cell
    return run_cell(*arguments)
`;
// Past this, an endless list gets a MemoryError before it can take the tab with it.
const MOST_BYTES = 1.5e9;
const BYTES_A_PAGE = 65536;
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
  if (this.buffer.byteLength + pages * BYTES_A_PAGE > MOST_BYTES) throw new RangeError();
  return grow.call(this, pages);
};
/** @type {Record<string, RegExp>} */
const OPENINGS = { wasm: /^.asm/, zip: /^PK/, whl: /^PK/, json: /^\{/ };

/** @param {FromWorker} message */
const send = (message) => postMessage(message);
/** @param {unknown} error */
function fail(error) {
  const lines = String(error).split("\n"); // a Python error comes with its whole traceback
  send({ kind: "failed", reason: lines.findLast((line) => /^\w*Error: /.test(line)) ?? lines[0] });
}

/** @type {Set<string>} */
const awaited = new Set();
/** @type {RequestCache} */
let cache;
const fetchFromNetwork = fetch.bind(self);
const reportProgress = () => send({ kind: "loading", awaited: [...awaited][0] });

/**
 * Download a whole file and give it its type, whatever the host says that it is.
 * @param {string} url
 * @param {string} [type]
 */
async function download(url, type) {
  const name = new URL(url, location.href).pathname.split("/").at(-1) ?? url;
  const pieces = [];
  awaited.add(name);
  reportProgress();
  try {
    const response = await fetchFromNetwork(url, { cache });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    const reader = response.body.getReader();
    for (let piece; (piece = (await reader.read()).value); reportProgress()) pieces.push(piece);
  } catch (cause) {
    throw new Error(say("{name} could not be downloaded", { name }), { cause });
  }
  awaited.delete(name);
  reportProgress();
  const file = new Blob(pieces, { type });
  const opening = (await file.slice(0, 200).text()).trimStart();
  if (!(OPENINGS[name.split(".").at(-1) ?? ""] ?? /^[^<]/).test(opening)) {
    const reason = say("something else came in place of {name}, perhaps from a filter", { name });
    throw new Error(reason);
  }
  return file;
}

/** @param {string} url */
async function importModule(url) {
  return import(URL.createObjectURL(await download(url, "text/javascript")));
}

/** @param {Sources} sources */
async function start(sources) {
  const indexURL = new URL(sources.pyodide, location.href).href;
  const archives = Promise.all(
    [sources.numpy, sources.course].map(async (url) => (await download(url)).arrayBuffer()),
  );
  const [loader, module, wasm, stdlib, lock, messages] = await Promise.all([
    importModule(indexURL + "pyodide.mjs"),
    importModule(indexURL + "pyodide.asm.mjs"),
    download(indexURL + "pyodide.asm.wasm", "application/wasm"),
    download(indexURL + "python_stdlib.zip"),
    download(indexURL + "pyodide-lock.json"),
    sources.messages ? download(sources.messages) : new Blob(["{}"]),
    archives,
  ]);
  // Pyodide would wait for ever if its own request for this file failed, or brought half of it.
  if (!WebAssembly.validate(await wasm.arrayBuffer()))
    throw new Error(
      say("{name} is damaged, or is too new for this browser", { name: "pyodide.asm.wasm" }),
    );
  self.fetch = async (url, options) =>
    String(url).endsWith(".wasm") ? new Response(wasm) : fetchFromNetwork(url, options);

  /** @type {typeof import("pyodide").loadPyodide} */
  const loadPyodide = loader.loadPyodide;
  const pyodide = await loadPyodide({
    indexURL,
    createPyodideModule: module.default,
    stdLibURL: URL.createObjectURL(stdlib),
    lockFileContents: await lock.text(),
    jsglobals: {},
  });
  const globals = pyodide.toPy({});
  globals.set("archives", await archives);
  globals.set("messages", await messages.text());
  pyodide.runPython(INSTALL, { globals });
  const heapBytes = () => /** @type {any} */ (pyodide)._module.HEAP8.length;

  /** @param {{ call: string, request: string }} task */
  async function perform(task) {
    const tell = (/** @type {any} */ kind, /** @type {any} */ value) => send({ kind, value });
    const json = globals.get(task.call)(task.request, tell, heapBytes);
    const { wants } = JSON.parse(json);
    if (!wants) return send({ kind: "done", json, heapBytes: heapBytes() });
    try {
      const file = await download(sources.data.replace("NAME", wants));
      pyodide.FS.writeFile(`/tmp/${wants}`, new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      return send({ kind: "unavailable", reason: /** @type {Error} */ (error).message });
    }
    return perform(task);
  }
  onmessage = ({ data }) => void perform(data).catch(fail);
  send({ kind: "ready" });
}

onmessage = ({ data }) => {
  cache = data.cache;
  for (const [id, text] of data.messages) catalogue.set(id, text);
  start(data.sources).catch(fail);
};
