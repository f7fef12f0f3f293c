// Bind the site's pages into the one document that press.py prints.
/* global MathJax */
import { say } from "../../_site/static/messages.js";
import { forPaper } from "../../_site/static/paper.js";
import { withCode } from "../../_site/static/dom.js";
import { fitListing, joinParticles, placeBreaks } from "./breaks.js";
import { listContents, titleOf } from "./contents.js";
import { markCitations } from "./links.js";
import { readParts } from "./site.js";

export { citePages } from "./links.js";

/** @param {string} selector */
const find = (selector) => /** @type {Element} */ (document.querySelector(selector));

/**
 * Fill the document, and return its table of contents.
 * @param {string} release
 */
export async function bind(release) {
  const parts = await readParts();
  const front = /** @type {Element} */ (parts[0].pages[0].article.querySelector("h1"));
  document.title = find(".title-page h1").textContent = titleOf(front);
  front.textContent = say("Preface");
  fillFrontMatter(release);

  // The hints have pages of their own, or a reader who looked one up would see the solution.
  const solutions = parts.findIndex(({ pages }) => pages[0].article.id.startsWith("solutions-"));
  parts.splice(solutions, 0, { name: "", pages: [{ article: helpPages(parts), help: [] }] });

  for (const { name, pages } of parts) {
    for (const { article } of pages) {
      nameInFooter(article, name);
      article.prepend(forPaper("p", "part-name", name));
      find("main").append(article);
    }
  }
  const contents = listContents(parts, find("body > nav"));
  markCitations(find("main"));
  joinParticles(find("main"));
  document.querySelectorAll("pre").forEach(fitListing);
  await typeset();
  placeBreaks();
  return contents;
}

/** @param {string} release */
function fillFrontMatter(release) {
  find(".title-page").append(
    forPaper("p", "", say("A course for people who study alone")),
    forPaper("p", "authors", say("The catlib-book authors")),
  );
  const imprint = [
    say(
      "This is the printed form of a course that is also a website and a set of notebooks. Where the text says to press, move, edit, run or download something, it means the website, which `catlib-book read` opens. The website also checks your answers, keeps your progress and brings questions back for review.",
    ),
    say(
      "On paper, a slider is a few of its frames, each with the line that the slider shows there. The hints, the replies to the short questions, the answers to the recall prompts and the worked solutions are at the back, and each question or exercise gives their pages. Code that the website folds away behind a picture or a result is left out. On a screen, whatever is blue is a link.",
    ),
    say("Printed from catlib-book {release}, which is under the MIT licence.", { release }),
  ];
  find(".imprint").append(...imprint.map((text) => forPaper("p", "", ...withCode(text))));
}

/** @param {import("./site.js").Part[]} parts */
function helpPages(parts) {
  const back = forPaper("article", "", forPaper("h1", "", say("Hints and replies")));
  back.id = "hints";
  for (const { article, help } of parts.flatMap((part) => part.pages)) {
    if (!help.length) continue;
    const heading = forPaper("h2", "", titleOf(article));
    const section = forPaper("section", "", heading, ...help);
    section.id = `hints--${article.id}`;
    back.append(section);
  }
  return back;
}

/**
 * Chromium cannot copy a heading into the margin, so each chapter has its own kind of page.
 * @param {Element} article
 * @param {string} part
 */
function nameInFooter(article, part) {
  const [name, title] = [`page-${article.id}`, titleOf(article)];
  article.setAttribute("style", `page: ${name}`);
  const footers = `
    @page ${name}:left { @bottom-right { content: ${JSON.stringify(part || title)} } }
    @page ${name}:right { @bottom-left { content: ${JSON.stringify(title)} } }`;
  document.head.append(forPaper("style", "", footers));
}

async function typeset() {
  await MathJax.startup.promise;
  await MathJax.typesetPromise([...document.querySelectorAll(".math")]);
  await Promise.all([...document.images].map((image) => image.decode()));
  await Promise.all([...document.fonts].map((font) => font.load()));
}
