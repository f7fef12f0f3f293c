const EDITION = globalThis.catlibEdition ? `${document.documentElement.lang}/` : "";

/** @param {string} page a path from the top of this edition */
export const address = (page) => new URL(`../../${EDITION}${page}`, import.meta.url).href;

/**
 * Tell whether a link leads to a page. Some hosts drop ".html" from an address.
 * @param {string} link
 * @param {string} page
 */
export function leadsTo(link, page) {
  const bare = (/** @type {string} */ url) => new URL(url).pathname.replace(/\.html$/, "");
  return bare(link) === bare(address(page));
}
