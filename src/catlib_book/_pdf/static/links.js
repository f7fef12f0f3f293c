// Make the links work on paper, where each needs a page number or an address.
import { say } from "../../_site/static/messages.js";
import { forPaper } from "../../_site/static/paper.js";

const CHAPTER = /^(?:\S+\s)?(\d+)장?$/; // "4", "chapter 4" or "4장"

/** @param {Element} link */
const targetOf = (link) => link.getAttribute("href")?.slice(1) ?? "";

/** @param {Element} book */
export function markCitations(book) {
  book.querySelectorAll(".exercise").forEach(linkOnwards);
  for (const link of book.querySelectorAll("a[href^='#']")) {
    const target = document.getElementById(targetOf(link));
    if (!target) link.replaceWith(...link.childNodes);
    else if (needsPage(link, target)) {
      const [before, after] = say("(p. {n})", { n: "#" }).replace(" ", "\u00a0").split("#");
      // Korean sets a bracket close, since the word's particle follows it.
      const space = link.matches(":lang(ko)") ? "\u2060" : " ";
      const number = forPaper("span", "page-number");
      link.append(forPaper("span", "citation", space + before, number, after));
    }
  }
  for (const link of book.querySelectorAll("a[href^='http']")) {
    const address = link.getAttribute("href") ?? "";
    if (link.textContent === address) continue;
    link.append(" ", forPaper("span", "address", `⟨${address.replace(/^https?:\/\//, "")}⟩`));
  }
  citePages({});
}

/**
 * Put the links to an exercise's hints and solution on one line, and the latter after the hints.
 * @param {Element} exercise
 */
function linkOnwards(exercise) {
  const solution = exercise.querySelector("p:last-child > a:only-child[href^='#solutions-']");
  const hints = exercise.querySelector(".catlib-onward > a");
  if (!solution?.parentElement) return;
  solution.parentElement.classList.add("catlib-onward");
  if (!hints) return;
  hints.parentElement?.remove();
  solution.before(hints, " · ");
  const title = document.getElementById(targetOf(hints))?.firstElementChild;
  title?.append(forPaper("span", "catlib-onward", solution.cloneNode(true)));
}

/**
 * A whole chapter is found by its number, and a page after every name of a function is clutter.
 * @param {Element} link
 * @param {Element} target
 */
function needsPage(link, target) {
  const number = target.matches("article") && target.querySelector("h1")?.dataset.number;
  const isChapter = number && link.textContent.match(CHAPTER)?.[1] === number;
  return !isChapter && (!target.matches(".sig") || link.closest(".catlib-api"));
}

/** @param {Record<string, number>} numbers the page of each id */
export function citePages(numbers) {
  for (const place of document.querySelectorAll("a .page-number")) {
    place.textContent = `${numbers[targetOf(/** @type {Element} */ (place.closest("a")))] ?? "000"}`;
  }
}
