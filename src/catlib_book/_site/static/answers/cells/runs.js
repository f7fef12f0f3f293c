// Running cells, and knowing which outputs still belong to the code that stands above them.
/** @import { Course, FromWorker, Outcome } from "../types.js" */
/** @typedef {Outcome & { edits: Record<string, string>, from: string[] }} Result */
import { Python } from "../python.js";
import { cells, edits, imported, inOrder, trust } from "./edits.js";

const MOST_BYTES = 1e9;

export class Runs extends EventTarget {
  /** @type {Record<string, string[]>} */
  #needs = Object.fromEntries(cells.map(({ id, needs }) => [id, needs]));
  /** @type {Map<string, Result>} */
  #results = new Map();

  /** @param {Course} course */
  constructor({ sources, lacking }) {
    super();
    // Not the answers' Python, so that no experiment can reach a verdict.
    this.python = new Python(sources, lacking, MOST_BYTES);
  }

  /**
   * @param {string} id
   * @param {AbortSignal} stop
   * @param {(news: FromWorker) => void} hear
   */
  async run(id, stop, hear) {
    trust(id);
    const request = {
      id,
      book: inOrder,
      edits: edits(),
      imported: imported(),
      patient: true,
      hear,
    };
    const outcome = await this.python.perform({ call: "run_cell", ...request }, stop);
    this.#needs = outcome?.needs ?? this.#needs;
    if (outcome) this.#results.set(id, { ...outcome, edits: request.edits, from: this.#from(id) });
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Return the result to show, or none for the book's own output, and whether that is out of date.
   * @param {string} id
   * @param {Record<string, string>} edited
   */
  shown(id, edited) {
    const isAffected = this.#from(id).some((cell) => cell in edited);
    const result = this.#results.get(id);
    if (!result) return { isStale: isAffected };
    const sources = [...result.from, ...this.#from(id)];
    const isStale = sources.some((cell) => result.edits[cell] !== edited[cell]);
    return isStale && !isAffected ? { isStale: false } : { result, isStale };
  }

  /**
   * The book's output came from what the book's code needs, and an edit may need other cells.
   * @param {string} id
   */
  #from(id) {
    return [id, ...this.#needs[id], ...(cells.find((cell) => cell.id === id)?.needs ?? [])];
  }
}
