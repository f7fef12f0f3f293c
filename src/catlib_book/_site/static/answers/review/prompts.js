// The short questions and the recall prompts: what the reader answers, and so what comes back.
import { say } from "../../messages.js";
import { button, element } from "../../dom.js";
import { address } from "../address.js";
import * as store from "../store.js";

/**
 * Hear each option that the reader opens. Printing opens folds too, so it listens for the click.
 * @param {Element} question
 * @param {(option: HTMLDetailsElement, isRight: boolean) => void} chosen
 */
export function onChoice(question, chosen) {
  for (const option of question.querySelectorAll("details")) {
    option.firstElementChild?.addEventListener("click", () => {
      if (!option.open) chosen(option, option.dataset.verdict === "right");
    });
  }
}

/**
 * Ask, under the answer, whether the reader knew it.
 * @param {Element} recall
 * @param {(event: "knew" | "missed") => void} told
 */
export function askWhetherKnown(recall, told) {
  const buttons = [
    button(say("I knew it"), () => told("knew")),
    button(say("I did not"), () => told("missed")),
  ];
  const line = element("p", { class: "catlib-controls" }, ...buttons);
  recall.querySelector("details > div")?.append(line);
  return line;
}

/** Remember what is answered in a chapter, and enter it for review. */
export function rememberPrompts() {
  for (const question of document.querySelectorAll("[data-question]")) {
    const id = question.getAttribute("data-question");
    const chosen = () => (store.load(`question/${id}`).log ?? []).map(([, option]) => option);
    /** @param {HTMLDetailsElement} option */
    const remember = ({ dataset: { part = "", verdict } }) => {
      if (!chosen().length) store.note(`review/${id}`, verdict === "right" ? "knew" : "missed");
      if (!chosen().includes(part)) store.note(`question/${id}`, part);
    };
    // On a slow network the reader may have chosen already.
    for (const verdict of ["wrong", "right"])
      for (const option of question.querySelectorAll("details"))
        if (option.open && option.dataset.verdict === verdict) remember(option);
    for (const option of question.querySelectorAll("details"))
      option.open ||= chosen().includes(option.dataset.part ?? "");
    onChoice(question, remember);
  }
  for (const recall of document.querySelectorAll("[data-recall]")) {
    const status = element("span", { class: "catlib-note", role: "status" });
    const entry = `review/${recall.getAttribute("data-recall")}`;
    const line = askWhetherKnown(recall, (event) => {
      store.note(entry, event);
      const link = element("a", { href: address("book/review.html") }, say("Review"));
      const when =
        event === "knew" ? say("It will come back later.") : say("It will come back soon.");
      status.replaceChildren(when, " ", link);
    });
    line.append(status);
  }
}
