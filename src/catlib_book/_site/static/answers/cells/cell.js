// Edit and Run under one of the chapter's own cells.
/** @import { CellData, Course, FromWorker, MakeEditor, Editor, Version } from "../types.js" */
import { say } from "../../messages.js";
import { button, element, withCode } from "../../dom.js";
import { willBeLost } from "../backup.js";
import { MODIFIER } from "../editor.js";
import { UNDO_LABELS, historyFold, replace } from "../history.js";
import * as store from "../store.js";
import { NO_PYTHON, UNSAVED } from "../verdict.js";
import { cells, codeOf, edits, entryOf, imported, trust } from "./edits.js";
import { drawOutput } from "./output.js";
import { IN_JUPYTER, describe, hasFailed, line, outOfDate } from "./report.js";
import { Runs } from "./runs.js";

/**
 * @param {Course} course
 * @param {MakeEditor} makeEditor
 */
export function addCells(course, makeEditor) {
  const runs = new Runs(course);
  const update = async () => {
    for (const cell of all) if (cell.wantsRunning && !(await cell.run())) break;
  };
  /** @type {Cell[]} */
  const all = cells.map((data) => new Cell(data, runs, makeEditor, update));
  const draw = () => {
    const edited = edits();
    for (const cell of all) cell.draw(edited);
    const waiting = all.filter((cell) => cell.wantsRunning);
    for (const cell of all) cell.offerUpdate(waiting);
  };
  runs.addEventListener("change", draw);
  store.watch((id) => (id === null || id.startsWith("cell/")) && draw());
}

class Cell {
  /** @type {Editor | undefined} */
  #editor;
  /** @type {AbortController | undefined} set while it runs */
  #running;
  #loadFailure = "";
  /** @type {unknown} */
  #drawn;
  wantsRunning = false;

  #editButton = button(say("Edit"), () => this.#edit());
  #runButton = button(say("Run"), () => this.run());
  #stopButton = button(say("Stop"), () => this.#running?.abort());
  #restoreButton = button(say("Restore the book's code"), () => this.#replace({}, "reset"));
  #undoButton = button(say("Bring back my edit"), () => this.#replace(this.#history[0], "undo"));
  #updateButton;
  #tools = element("div", { class: "catlib-box catlib-tools tex2jax_ignore mathjax_ignore" });
  #warning = element("p", { class: "catlib-warning" });
  #status = element("div", { role: "status", class: "catlib-verdict" });
  #staleNote = element("p", { class: "catlib-stale" });
  #output = element("div", { class: "cell_output catlib-live tex2jax_ignore mathjax_ignore" });

  /**
   * @param {CellData} data
   * @param {Runs} runs
   * @param {MakeEditor} makeEditor
   * @param {() => unknown} update
   */
  constructor(data, runs, makeEditor, update) {
    this.data = data;
    this.runs = runs;
    this.makeEditor = makeEditor;
    this.entry = entryOf(data.id);
    this.place = /** @type {HTMLElement} */ (document.querySelector(`[data-cell="${data.id}"]`));
    this.stored = this.place.querySelector(".cell_output");
    this.#updateButton = button("", () => {
      this.#runButton.focus({ preventScroll: true });
      update();
    });
    this.place.id ||= `cell-${data.id}`;
    this.place.querySelector(".cell_input")?.after(this.#tools);
    const report = element("div", { class: "catlib-report mathjax_ignore" });
    if (this.stored) this.stored.before(report, this.#output);
    else this.place.append(report, this.#output);
    if (data.obstacle) {
      const why = withCode(`${data.obstacle} ${IN_JUPYTER}`);
      this.#tools.append(element("p", { class: "catlib-note" }, ...why));
      report.append(this.#staleNote);
      return;
    }
    report.append(this.#status, this.#staleNote);
    (this.stored ?? this.#output).after(
      element("div", { class: "catlib-report" }, this.#updateButton),
    );
    const buttons = [this.#editButton, this.#runButton, this.#restoreButton, this.#undoButton];
    this.#tools.append(
      element("div", { class: "catlib-controls" }, ...buttons, this.#stopButton),
      this.#warning,
      historyFold(
        this.entry,
        (n) => say("Earlier edits ({n})", { n }),
        (version) => this.#replace(version, "undo"),
      ),
    );
  }

  get #history() {
    return store.load(this.entry).history ?? [];
  }

  #edit() {
    this.#openEditor().textarea.focus();
    this.runs.python.start().catch(() => {}); // Run reports a failure
  }

  #openEditor() {
    if (this.#editor) return this.#editor;
    const { id } = this.data;
    this.#editor = this.makeEditor(codeOf(id), (code) => {
      if (code !== codeOf(id)) store.type(this.entry, code);
    });
    const { root, textarea } = this.#editor;
    const keys = say("{key}+Enter runs. Esc, then Tab, leaves the editor.", { key: MODIFIER });
    textarea.ariaLabel = say("This cell's code");
    textarea.setAttribute("aria-describedby", `keys-${id}`);
    textarea.setAttribute("autocorrect", "off");
    root.addEventListener(
      "keydown",
      (event) => {
        const isModified = event.ctrlKey || event.metaKey || event.shiftKey; // as in Jupyter
        if (event.key !== "Enter" || event.isComposing || !isModified) return;
        event.preventDefault();
        event.stopPropagation();
        void this.run();
      },
      { capture: true },
    );
    this.#stopButton.after(element("span", { class: "catlib-keys", id: `keys-${id}` }, keys));
    this.#tools.prepend(root);
    this.#tools.closest("details")?.setAttribute("open", "");
    this.place.classList.add("catlib-editing");
    return this.#editor;
  }

  /**
   * @param {Partial<Version>} version
   * @param {Version["by"]} by
   */
  #replace(version, by) {
    if (this.#running) return;
    replace(this.entry, this.data.source, version, by);
    this.#runButton.focus();
  }

  /** Resolve to whether it ran to its end. */
  async run() {
    if (this.#running) return false;
    const { id } = this.data;
    this.#running = new AbortController();
    this.#loadFailure = "";
    this.#tools.closest("details")?.setAttribute("open", "");
    this.#wait(this.runs.python.state === "ready" ? say("Running…") : say("Loading Python…"));
    const { signal } = this.#running;
    try {
      await this.runs.run(id, signal, (news) => this.#hear(news));
    } catch (error) {
      this.#loadFailure = /** @type {Error} */ (error).message;
    }
    this.#running = undefined;
    if (document.activeElement === this.#stopButton) this.#runButton.focus();
    this.runs.dispatchEvent(new Event("change"));
    return !signal.aborted && this.place.dataset.status === "ran";
  }

  /** @param {FromWorker} news */
  #hear(news) {
    if (news.kind === "earlier")
      this.#wait(
        news.value ? say("First running the cells that this one needs…") : say("Running…"),
      );
    if (news.kind === "loading" && news.awaited) this.#wait(say("Fetching the data…"));
    if (news.kind === "printed") this.#show(drawOutput({ printed: news.value }));
  }

  /** @param {string} words */
  #wait(words) {
    this.#drawn = words;
    this.#status.dataset.kind = "";
    if (this.#status.textContent !== words) this.#status.replaceChildren(line(words));
    this.#drawControls();
  }

  /** @param {Node[] | undefined} output the page's own, in place of the book's */
  #show(output) {
    this.#output.replaceChildren(...(output ?? []));
    this.place.classList.toggle("catlib-has-run", Boolean(output));
  }

  /** @param {Record<string, string>} edited */
  draw(edited) {
    const { id, obstacle } = this.data;
    const { result, isStale } = this.runs.shown(id, edited);
    const hasOutput = Boolean(
      result ? result.printed || result.value || result.error : this.stored,
    );
    const isPicture = Boolean(this.stored?.querySelector("img, svg"));
    const saysStale = isStale && hasOutput && !this.#running;
    this.#staleNote.textContent = saysStale ? outOfDate({ isPicture, canRun: !obstacle }) : "";
    this.place.toggleAttribute("data-stale", saysStale);
    this.wantsRunning = saysStale && !obstacle;
    if (obstacle) return;

    const code = codeOf(id);
    if (id in edited) this.#openEditor();
    if (this.#editor && this.#editor.textarea.value !== code.replace(/\r\n?/g, "\n"))
      this.#editor.setText(code);
    this.#restoreButton.hidden = !(id in edited);
    this.#warning.textContent = willBeLost(this.entry) ? UNSAVED : "";
    this.#drawControls();
    if (!this.#running && this.#drawn !== (this.#loadFailure || result)) this.#drawResult(result);
  }

  #drawControls() {
    const undo = UNDO_LABELS[this.#history[0]?.by];
    this.#undoButton.hidden = !undo || !this.#restoreButton.hidden;
    this.#stopButton.hidden = !this.#running;
    this.place.toggleAttribute("data-busy", Boolean(this.#running));
    for (const control of [this.#runButton, this.#restoreButton, this.#undoButton])
      control.ariaDisabled = String(Boolean(this.#running));
  }

  /** @param {import("./runs.js").Result | undefined} result */
  #drawResult(result) {
    this.#drawn = this.#loadFailure || result;
    const obstacle = this.#obstacle(result);
    const ran = obstacle ? undefined : result;
    const hasError = Boolean(obstacle || (ran && hasFailed(ran)));
    this.#show(ran && drawOutput(ran));
    this.#status.replaceChildren(...(obstacle ?? (ran ? describe(this.data.id, ran) : [])));
    this.#status.dataset.kind = hasError ? "failed" : "";
    if (hasError || ran) this.place.dataset.status = hasError ? "error" : "ran";
    else delete this.place.dataset.status;
  }

  /**
   * Return what kept the code from running at all.
   * @param {import("./runs.js").Result | undefined} result
   */
  #obstacle(result) {
    if (this.#loadFailure && !this.runs.python.isInTheBook) return [line(...withCode(NO_PYTHON))];
    if (this.#loadFailure) {
      const text = say(
        "Nothing was run: {reason}. Is the network up, or the book's server still running? Press Run to try again.",
        { reason: this.#loadFailure },
      );
      return [line(text)];
    }
    if (result?.offer !== "consent") return undefined;
    const question = say(
      "This cell needs an edit that came from a file. Such code is not run until you agree.",
    );
    const agree = button(say("Use my imported edits"), () => {
      imported().forEach(trust);
      this.#runButton.focus();
      return this.run();
    });
    return [line(question), agree];
  }

  /** @param {Cell[]} waiting */
  offerUpdate(waiting) {
    const isEdited = !this.#restoreButton.hidden;
    const others = waiting.filter((cell) => cell !== this);
    this.#updateButton.hidden = isEdited ? !others.length : !this.wantsRunning;
    this.#updateButton.textContent =
      waiting.length === 1
        ? say("Update the output that is out of date")
        : say("Update the {n} outputs that are out of date", { n: waiting.length });
  }
}
