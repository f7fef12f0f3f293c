// The box under one checked exercise. Storage holds its state, and the box draws whatever is there.
/** @import { ChapterData, Exercise, MakeEditor, Outcome, Version } from "./types.js" */
/** @import { Python } from "./python.js" */
import { say } from "../messages.js";
import { button, element, withCode } from "../dom.js";
import { askToPersist, reminder, willBeLost } from "./backup.js";
import { MODIFIER, makeField } from "./editor.js";
import { UNDO_LABELS, historyFold, replace } from "./history.js";
import * as store from "./store.js";
import { NO_PYTHON, UNSAVED, drawVerdict } from "./verdict.js";
import { judged, passesAsItStands } from "./work.js";

/** @param {Exercise} exercise */
export const isNumber = (exercise) => exercise.starter === "answer = ...";

/** @param {Exercise} exercise */
export const nameOf = ({ number }) =>
  number.startsWith("P")
    ? say("milestone {number}", { number })
    : say("exercise {number}", { number });

/**
 * Return an exercise with the reader's answer, as Python takes it.
 * @param {Exercise} exercise
 */
export function answerTo(exercise) {
  const work = store.load(exercise.entry ?? exercise.id);
  const { code = "", imported = false } = work;
  return { ...exercise, code, imported, passed: passesAsItStands(work) };
}

export class Box {
  /** @type {AbortController | undefined} set while a check is under way */
  #running;
  #loadFailure = "";
  /** @type {(Outcome & { code: string }) | undefined} the last check, if it reached no verdict */
  #undecided;
  #drawn = "";

  #checkButton = button(say("Check"), () => this.#check());
  #stopButton = button(say("Stop"), () => this.#running?.abort());
  #resetButton = button(say("Reset"), () => this.#replace({}, "reset"));
  #undoButton = button("", () => this.#replace(this.#history[0], "undo"));
  #reminder = element("div");
  #status = element("div", { role: "status", class: "catlib-verdict" });
  #activity = element("span", { class: "catlib-activity" });
  #note = element("p", { class: "catlib-note" });
  #warning = element("p", { class: "catlib-warning", "aria-live": "polite" });

  /**
   * @param {HTMLElement} place
   * @param {Exercise} exercise
   * @param {ChapterData} chapter
   * @param {Python} python
   * @param {MakeEditor} makeEditor
   */
  constructor(place, exercise, chapter, python, makeEditor) {
    this.place = place;
    this.exercise = exercise;
    this.entry = exercise.entry ?? exercise.id;
    this.chapter = chapter;
    this.python = python;
    this.blank = isNumber(exercise) ? "" : exercise.starter;
    this.editor = (isNumber(exercise) ? makeField : makeEditor)(this.#code, (code) => {
      if (code !== this.#code) store.type(this.entry, code);
    });
    place.append(this.#layOut());
    this.#listen();
  }

  get #code() {
    return store.load(this.entry).code ?? this.blank;
  }

  get #history() {
    return store.load(this.entry).history ?? [];
  }

  #layOut() {
    const { id, supplies } = this.exercise;
    const name = nameOf(this.exercise);
    const { root, textarea } = this.editor;
    const keys = isNumber(this.exercise)
      ? say("Enter checks.")
      : say("{key}+Enter checks. Esc, then Tab, leaves the editor.", { key: MODIFIER });
    textarea.id = `${id}-answer`;
    textarea.setAttribute("aria-describedby", `${id}-keys`);
    textarea.setAttribute("autocorrect", "off");
    if (isNumber(this.exercise)) {
      textarea.placeholder = say("such as 2/7 or np.log2(6)");
      textarea.enterKeyHint = "go";
    }
    this.#checkButton.classList.add("catlib-primary");
    const names = Object.keys(supplies).filter((name) => supplies[name]);
    const listed = names.map((n) => `\`${n}\``).join(", ");
    const atHand = withCode(say("Already defined here: {names}.", { names: listed }));
    return element(
      "div",
      {
        class: "catlib-box tex2jax_ignore mathjax_ignore",
        role: "group",
        "aria-label": name.charAt(0).toUpperCase() + name.slice(1),
      },
      element("label", { for: textarea.id }, say("Your answer to {name}", { name })),
      ...(names.length ? [element("p", { class: "catlib-note" }, ...atHand)] : []),
      root,
      element(
        "div",
        { class: "catlib-controls" },
        // Stop comes last, so that a late click on it meets nothing else.
        ...[this.#checkButton, this.#resetButton, this.#undoButton, this.#stopButton],
        this.#activity,
        element("span", { class: "catlib-keys", id: `${id}-keys` }, keys),
      ),
      this.#warning,
      this.#note,
      this.#status,
      this.#reminder,
      historyFold(
        this.entry,
        (n) => say("Earlier answers ({n})", { n }),
        (version) => this.#replace(version, "undo"),
      ),
    );
  }

  #listen() {
    const { textarea } = this.editor;
    textarea.addEventListener("focus", () => {
      this.python.start().catch((error) => this.#reportLoadFailure(error));
    });
    textarea.addEventListener("keydown", (event) => {
      const oneLine = isNumber(this.exercise) && textarea.rows === 1 && !event.shiftKey;
      if (
        event.key === "Enter" &&
        !event.isComposing &&
        (event.ctrlKey || event.metaKey || oneLine)
      ) {
        event.preventDefault();
        void this.#check();
      }
    });
    this.python.addEventListener("change", () => {
      if (this.python.state !== "absent") this.#loadFailure = "";
      this.#draw();
    });
    store.watch((id) => (id === null || id === this.entry) && this.#draw());
  }

  async #check({ patient = false } = {}) {
    if (this.#running) return;
    const { exercises, supplies } = this.chapter;
    const { argument, id: name, checkedAs: id = name } = this.exercise;
    const code = this.#code;
    const answer = { ...answerTo(this.exercise), code };
    const earlier = exercises
      .slice(
        0,
        exercises.findIndex((e) => e.id === name),
      )
      .map(answerTo);
    const request = { id, argument, answer, earlier, chapter: supplies, patient };
    this.#running = new AbortController();
    if (answer.imported) store.update(this.entry, { imported: undefined });
    this.#draw();
    try {
      const outcome = await this.python.perform(
        { call: "respond", ...request },
        this.#running.signal,
      );
      if (outcome) this.#record(outcome, code);
    } catch (error) {
      this.#reportLoadFailure(error);
    }
    this.#running = undefined;
    if (document.activeElement === this.#stopButton) this.#checkButton.focus();
    this.#draw();
  }

  /**
   * @param {Outcome} outcome
   * @param {string} code
   */
  #record(outcome, code) {
    const id = this.entry;
    const { status, details, hint, printed } = outcome;
    this.#undecided = status === "undecided" ? { ...outcome, code } : undefined;
    if (status === "undecided") return;
    store.update(id, judged(store.load(id), { status, details, hint, printed, code }));
    if (status === "passed") askToPersist();
    this.place.dispatchEvent(new CustomEvent("verdict", { detail: status }));
    this.#reminder.replaceChildren(...(status === "passed" ? reminder() : []));
  }

  /** @param {unknown} error */
  #reportLoadFailure(error) {
    this.#loadFailure = error instanceof Error ? error.message : String(error);
    this.#draw();
  }

  /**
   * @param {Partial<Version>} answer
   * @param {Version["by"]} by
   */
  #replace(answer, by) {
    if (this.#running) return;
    this.#undecided = undefined;
    replace(this.entry, this.blank, answer, by);
    (this.#undoButton.hidden ? this.#checkButton : this.#undoButton).focus();
  }

  #draw() {
    const id = this.entry;
    const code = this.#code;
    const undo = UNDO_LABELS[this.#history[0]?.by];
    const loading = this.python.state === "loading";
    if (this.editor.textarea.value !== code.replace(/\r\n?/g, "\n")) this.editor.setText(code);

    this.place.dataset.status = store.statusOf(id);
    this.place.toggleAttribute("data-busy", Boolean(this.#running));
    for (const control of [this.#checkButton, this.#resetButton, this.#undoButton])
      control.setAttribute("aria-disabled", String(Boolean(this.#running)));
    this.#stopButton.hidden = !this.#running;
    this.#resetButton.hidden = code === this.blank;
    this.#undoButton.hidden = !undo;
    this.#undoButton.textContent = undo ?? "";
    this.#activity.textContent = loading && !this.#running ? say("Loading Python…") : "";
    const warning = willBeLost(id) ? UNSAVED : "";
    if (this.#warning.textContent !== warning) this.#warning.textContent = warning;

    this.#drawStatus(this.#running ? (loading ? say("Loading Python…") : say("Checking…")) : "");
  }

  /** @param {string} waiting */
  #drawStatus(waiting) {
    const verdict = this.#undecided ?? store.load(this.entry).verdict;
    const isShown = verdict && !waiting && !this.#loadFailure;
    const edited = isShown && verdict.code !== this.#code;
    this.#note.textContent = edited ? say("You have edited your answer since this verdict.") : "";

    // A screen reader reads the status out whenever it is redrawn.
    const before = this.#drawn;
    this.#drawn = JSON.stringify(waiting || this.#loadFailure || verdict || "");
    if (this.#drawn === before) return;
    // Holding the height keeps the page from jumping between two verdicts.
    this.#status.style.minHeight = waiting ? `${this.#status.offsetHeight}px` : "";
    if (waiting) this.#status.replaceChildren(element("p", {}, waiting));
    else if (this.#loadFailure) this.#status.replaceChildren(...this.#failureMessage());
    else this.#status.replaceChildren(...(verdict ? drawVerdict(verdict) : []), ...this.#wayOn());
    this.#status.dataset.kind = isShown ? verdict.status : "";
  }

  /** Return what follows a check that reached no verdict. */
  #wayOn() {
    if (!this.#undecided) return [];
    const stands = store.statusOf(this.entry) === "passed";
    const parts = stands ? [element("p", {}, say("Your earlier pass stands."))] : [];
    if (this.#undecided.offer === "time")
      return [...parts, this.#again(say("Give it longer"), { patient: true })];
    if (this.#undecided.offer !== "consent") return parts;
    const question = say(
      "Code from a file is not run until you agree. If you trust the file, the answers on this page can be run from now on.",
    );
    const agree = () => {
      for (const { id, imported } of this.chapter.exercises.map(answerTo))
        if (imported) store.update(id, { imported: undefined });
    };
    return [element("p", {}, question), this.#again(say("Run my imported answers"), { agree })];
  }

  /** @param {string} label */
  #again(label, { patient = false, agree = () => {} } = {}) {
    return button(label, () => {
      agree();
      this.#checkButton.focus();
      return this.#check({ patient });
    });
  }

  #failureMessage() {
    if (!this.python.isInTheBook) return [element("p", {}, ...withCode(NO_PYTHON))];
    const text = say(
      "Python did not load: {reason}. Your answer is not at fault. Is the network up, or the book's server still running?",
      { reason: this.#loadFailure },
    );
    return [element("p", {}, text), this.#again(say("Try again"))];
  }
}
