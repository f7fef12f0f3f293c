// Read the built site: its parts in the order of the sidebar, and each page fit for binding.
import { forPaper, gatherHelp, layOutFrames, unfoldDefinitions } from "../../_site/static/paper.js";

const EDITION = new URLSearchParams(location.search).get("edition") ?? "";
const FRONT_PAGE = new URL(`/site/${EDITION}book/index.html`, location.href);
// Hiding these is not enough: they would be typeset, or sway the titles and the page breaks.
const UNPRINTED = `script, .headerlink, .catlib-download, .catlib-hint, .catlib-option > div,
  .catlib-on-screen, .catlib-time a, .hide, .exercise .sd-dropdown, .catlib-answer .cell_output`;

/**
 * @typedef {{ article: Element, help: Element[] }} Page
 * @typedef {{ name: string, pages: Page[] }} Part
 */

/** @returns {Promise<Part[]>} */
export async function readParts() {
  const front = await load(FRONT_PAGE);
  if (EDITION) document.documentElement.lang = front.documentElement.lang;
  const lists = front.querySelectorAll(".bd-sidenav");
  const parts = [];
  for (const list of lists) {
    const links = [...list.querySelectorAll(":scope > li > a")];
    const pages = await Promise.all(links.map((link) => readPage(address(link, FRONT_PAGE))));
    const caption = list.previousElementSibling?.querySelector(".caption-text");
    parts.push({
      name: caption?.textContent ?? "",
      pages: pages.filter(
        ({ article }) => !article.querySelector(".catlib-progress, .catlib-review"),
      ),
    });
  }
  return parts.filter((part) => part.pages.length);
}

/** @param {URL} url */
async function load(url) {
  return new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
}

/**
 * @param {Element} link
 * @param {URL} base
 */
const address = (link, base) => new URL(link.getAttribute("href") ?? "", base);

/**
 * An id that is unique in the book, such as "08-huffman--exercises".
 * @param {URL} url
 */
function idOf(url) {
  const page = url.pathname.replace(/^.*?\/book\/|\.html$/g, "").replaceAll("/", "-");
  return url.hash ? `${page}--${url.hash.slice(1).replace(/[^\w.-]/g, "-")}` : page;
}

/**
 * Put the line that says so under the title, and let the hints take their language with them.
 * @param {Element} article
 * @param {Element[]} help
 */
function markIfUntranslated(article, help) {
  const note = article.querySelector(":scope > .catlib-edition");
  const language = note?.nextElementSibling?.getAttribute("lang");
  if (!note || !language) return;
  article.querySelector("h1")?.after(note);
  for (const entry of help) entry.setAttribute("lang", language);
}

/** @param {URL} url */
async function readPage(url) {
  const article = (await load(url)).querySelector("article.bd-article");
  if (!article) throw new Error(`${url.pathname} is not a page of the book`);
  layOutFrames(article);
  unfoldDefinitions(article);
  const help = gatherHelp(article);
  article.querySelectorAll(UNPRINTED).forEach((element) => element.remove());
  markIfUntranslated(article, help);
  for (const part of [article, forPaper("div", "", ...help)]) {
    for (const element of part.querySelectorAll("[id]")) {
      element.id = idOf(new URL(`#${element.id}`, url));
    }
    for (const link of part.querySelectorAll("a[href]")) {
      const target = address(link, url);
      if (target.origin === url.origin) link.setAttribute("href", `#${idOf(target)}`);
    }
    for (const image of part.querySelectorAll("img")) {
      image.src = new URL(image.getAttribute("src") ?? "", url).href;
    }
  }
  article.id = idOf(url);
  article.className = "";
  return { article, help };
}
