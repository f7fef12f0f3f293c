// This chapter's own cells, and the reader's edits of them, which are stored as answers are.
/** @import { CellData } from "../types.js" */
import * as store from "../store.js";

const data = JSON.parse(document.getElementById("catlib-cells")?.textContent ?? "null");
/** @type {CellData[]} */
export const cells = data?.cells ?? [];
/** @type {Record<string, string>} */
const book = Object.fromEntries(cells.map(({ id, source }) => [id, source]));

/** The book's code in order. An object would put an id that is all digits first. */
export const inOrder = cells.map(({ id, source }) => [id, source]);

/** @param {string} id */
export const entryOf = (id) => `cell/${data.page}/${id}`;

/** @param {string} id */
export const codeOf = (id) => store.load(entryOf(id)).code ?? book[id];

/** Return the code of each cell that is not as the book has it. */
export const edits = () =>
  Object.fromEntries(
    cells.map(({ id }) => [id, codeOf(id)]).filter(([id, code]) => code !== book[id]),
  );

/** Return the cells whose code came from a file, and is not yet to be run. */
export const imported = () => Object.keys(edits()).filter((id) => store.load(entryOf(id)).imported);

/** @param {string} id */
export function trust(id) {
  if (store.load(entryOf(id)).imported) store.update(entryOf(id), { imported: undefined });
}
