// Show the results for the query in the address, each with an excerpt in which it is marked.
/* global COMPOUND, WORD, joinedKey, markWords, search, wordsOf */
{
  const MOST_RESULTS = 30;
  const [WORDS_BEFORE, WORDS_IN_EXCERPT] = [12, 42];
  const FORMULA = /(\\\([^]*?\\\))/;
  const PIECE = /(?:\\\([^]*?\\\)|\S)+/g; // a formula is never cut, though it holds spaces

  /**
   * @param {string} tag
   * @param {(string | Node)[]} content
   * @param {object} properties
   */
  const element = (tag, content, properties = {}) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...content);
    return made;
  };

  /**
   * Return the words of a text that match the query, as they are written there.
   * @param {string} text
   * @param {Set<string>} keys
   */
  const matchesIn = (text, keys) => {
    const words = text.split(FORMULA).flatMap((part, i) => (i % 2 ? [] : (part.match(WORD) ?? [])));
    const compounds = text.match(COMPOUND) ?? [];
    const isSought = (/** @type {string} */ written) =>
      written.length > 1 && wordsOf(written).length && keys.has(joinedKey(wordsOf(written)));
    return [...compounds, ...words].filter(isSought);
  };

  /**
   * @param {Passage} passage
   * @param {Set<string>} keys
   */
  const excerpt = ({ text, code }, keys) => {
    const pieces = text.match(PIECE) ?? [];
    const first = pieces.findIndex((piece) => matchesIn(piece, keys).length);
    const start = Math.max(0, Math.min(first - WORDS_BEFORE, pieces.length - WORDS_IN_EXCERPT));
    const shown = pieces.slice(start, start + WORDS_IN_EXCERPT);
    if (start + shown.length < pieces.length) shown.push("…");
    if (start > 0) shown.unshift("…");
    const parts = shown.join(" ").split(FORMULA);
    const content = parts.map((part, i) =>
      i % 2 ? element("span", [part], { className: "math" }) : part,
    );
    const paragraph = element("p", content, { className: code ? "code mathjax_ignore" : "" });
    markWords(paragraph, matchesIn(text, keys));
    return paragraph;
  };

  const query = new URLSearchParams(location.search).get("q")?.trim() ?? "";
  const field = document.querySelector(".bd-search-container input");
  if (field instanceof HTMLInputElement) {
    field.value = query;
    if (!query) field.focus();
  }

  const { results, keys, sought } = search(query);
  const items = results.slice(0, MOST_RESULTS).map(({ section, passage, startsAtHeading }) => {
    const texts = [section.title, ...section.passages.map(({ text }) => text)];
    const mark = [...new Set(matchesIn(texts.join(" "), keys))].join(" ");
    const anchor = (startsAtHeading ? section : (passage ?? section)).anchor;
    const href = `${section.page}?${new URLSearchParams({ mark })}#${anchor}`;
    return element("li", [
      element("a", [section.title], { href }),
      element("small", [section.place]),
      ...(passage ? [excerpt(passage, keys)] : []),
    ]);
  });
  document.getElementById("search-results")?.append(...items);

  const describe = () => {
    if (!results.length) return `Nothing was found for “${query}”. Try another word or spelling.`;
    if (sought !== query) return `The book does not have “${query}”. These are for “${sought}”.`;
    if (!results.some(({ hasEveryWord }) => hasEveryWord)) {
      return `No section has every word of “${query}”. These come closest.`;
    }
    if (results.length > items.length) return `The best ${items.length} results for “${query}”.`;
    return `${items.length} ${items.length === 1 ? "result" : "results"} for “${query}”.`;
  };
  if (query) document.getElementById("search-status")?.append(describe());
}
