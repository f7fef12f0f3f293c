/** Resolves once the page has loaded and its formulas are drawn. */
export const drawn = new Promise((resolve) => {
  if (document.readyState === "complete") resolve(undefined);
  else addEventListener("load", resolve);
}).then(() => window.MathJax?.startup?.promise);

/**
 * Draw formulas that were added later. If MathJax did not load, their TeX stays.
 * @param {Iterable<Element>} elements
 */
export const typeset = (elements) =>
  drawn.then(() => window.MathJax?.typesetPromise?.([...elements]));
