// The page's side of the worker: start it, give it one task at a time, and end it when need be.
/** @import { FromWorker, Outcome, Sources, Task } from "./types.js" */
import { say } from "../messages.js";

// The checker stops a loop after ten seconds. This is for code that it cannot interrupt.
const MOST_SECONDS = 20;
const MOST_REPAIRING_SECONDS = 10;
const MOST_SILENT_SECONDS = 20; // of a download
const MOST_STARTING_SECONDS = 120;

const stalled = (/** @type {string} */ name) => say("the download of {name} stalled", { name });

export class Python extends EventTarget {
  /** @type {"absent" | "loading" | "ready"} */
  state = "absent";
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<Worker> | undefined} */
  #started;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #sources;
  #mostBytes;
  #hasFailed = false;

  /**
   * @param {Sources} sources
   * @param {string[]} lacking
   * @param {number} mostBytes WebAssembly never gives memory back, so a larger Python is replaced
   */
  constructor(sources, lacking = [], mostBytes = 300e6) {
    super();
    this.#mostBytes = mostBytes;
    this.#sources = sources;
    this.isInTheBook = !lacking.includes("pyodide") && !lacking.includes("numpy");
  }

  /** Load Python unless that has begun. After a failure, the next call tries again. */
  start() {
    return (this.#started ??= new Promise((resolve, reject) => {
      const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      const fail = (/** @type {string} */ reason) => {
        alarm.clear();
        this.#hasFailed = true;
        this.#end();
        reject(new Error(reason.replace(/^Error: /, "")));
      };
      const alarm = new Alarm();
      const awaiting = (/** @type {string | undefined} */ name) =>
        alarm.set(name ? MOST_SILENT_SECONDS : MOST_STARTING_SECONDS, () =>
          fail(name ? stalled(name) : say("it never started")),
        );
      awaiting("worker.js");
      worker.onerror = () => fail(say("worker.js could not be started"));
      worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
        if (data.kind === "failed") return fail(data.reason);
        if (data.kind === "loading") return awaiting(data.awaited);
        alarm.clear();
        this.#hasFailed = false;
        this.#enter("ready");
        resolve(worker);
      };
      // The browser may have cached a filter's page in place of a file.
      const cache = this.#hasFailed ? "reload" : "default";
      worker.postMessage({
        sources: this.#sources,
        cache,
        messages: globalThis.catlibEdition?.messages ?? [],
      });
      this.#worker = worker;
      this.#enter("loading");
    }));
  }

  /**
   * Resolve to the outcome, or to nothing if `stop` came before the code began to run.
   * Reject if Python, or some data, cannot be loaded.
   * @param {Task} task
   * @param {AbortSignal} stop
   * @returns {Promise<Outcome | undefined>}
   */
  perform(task, stop = new AbortController().signal) {
    return new Promise((resolve, reject) => {
      const giveUp = () => resolve(undefined);
      stop.addEventListener("abort", giveUp);
      this.#queue = this.#queue
        .then(async () => {
          const worker = await this.start();
          stop.removeEventListener("abort", giveUp);
          if (stop.aborted) return;
          const outcome = await this.#run(worker, task, stop);
          if (!outcome.again) return resolve(outcome);
          resolve(await this.#run(await this.start(), { ...task, cautious: true }, stop));
        })
        .catch(reject);
    });
  }

  /**
   * @param {Worker} worker
   * @param {Task} task
   * @param {AbortSignal} stop
   * @returns {Promise<Outcome>}
   */
  #run(worker, task, stop) {
    const [listening, alarm] = [new AbortController(), new Alarm()];
    let [printed, isRepairing] = ["", false];
    return new Promise((resolve, reject) => {
      const finish = (/** @type {Outcome} */ outcome) => {
        alarm.clear();
        listening.abort();
        if (outcome.spoilt) {
          this.#end();
          this.start().catch(() => {}); // the next check reports a failure
        }
        resolve(outcome);
      };
      /** @type {(why: string, hint: string, offer?: Outcome["offer"]) => void} */
      const kill = (why, hint, offer = "") => {
        /** @type {Outcome["details"]} */
        const details = [[say("Your code was stopped"), why]];
        const again = isRepairing && !stop.aborted;
        finish({ status: "undecided", details, hint, printed, offer, spoilt: true, again });
      };
      /** @type {(reason: string, spoilt: boolean) => void} */
      const giveUp = (reason, spoilt) => {
        reject(new Error(reason));
        finish({ status: "undecided", details: [], hint: "", printed, spoilt });
      };
      const endless = say("That does not make it wrong. Is there a loop that never ends?");
      const allow = (/** @type {number} */ seconds) =>
        task.patient ||
        alarm.set(seconds, () =>
          kill(say("It was still running, and had no time left."), endless, "time"),
        );
      allow(MOST_SECONDS);
      stop.addEventListener("abort", () => kill(say("You pressed Stop."), endless), {
        signal: listening.signal,
      });
      worker.onerror = () => kill(say("Python crashed."), say("Check again, with a fresh Python."));
      worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
        task.hear?.(data);
        if (data.kind === "unavailable") giveUp(data.reason, false);
        if (data.kind === "loading") {
          const name = data.awaited;
          if (name) alarm.set(MOST_SILENT_SECONDS, () => giveUp(stalled(name), true));
          else alarm.clear();
        }
        if (data.kind === "printed") printed = data.value;
        if (data.kind === "more time") allow(data.value + MOST_SECONDS);
        if (data.kind === "repairing" && !task.cautious) {
          isRepairing = true;
          alarm.set(MOST_REPAIRING_SECONDS, () => kill("", ""));
        }
        if (data.kind === "failed") {
          const hint = say(
            "Very deep recursion or a very large array can do this. A fresh Python is starting.",
          );
          kill(say("Python crashed: {reason}", { reason: data.reason }), hint);
        }
        if (data.kind === "done") {
          const outcome = JSON.parse(data.json);
          finish({ ...outcome, spoilt: outcome.spoilt || data.heapBytes > this.#mostBytes });
        }
      };
      worker.postMessage({ call: task.call, request: JSON.stringify(task) });
    });
  }

  #end() {
    this.#worker?.terminate();
    this.#worker = this.#started = undefined;
    this.#enter("absent");
  }

  /** @param {Python["state"]} state */
  #enter(state) {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}

/** One timer, which each new setting replaces. */
class Alarm {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /**
   * @param {number} seconds
   * @param {() => void} ring
   */
  set(seconds, ring) {
    this.clear();
    this.#timer = setTimeout(ring, seconds * 1000);
  }

  clear() {
    clearTimeout(this.#timer);
  }
}
