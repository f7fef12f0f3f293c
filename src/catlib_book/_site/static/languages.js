// The switch of language leads to the passage that is being read. Each edition has the same ids.
const HEADER_HEIGHT = 60;

for (const link of document.querySelectorAll("a.catlib-language")) {
  if (!(link instanceof HTMLAnchorElement)) continue;
  const keepPlace = () => {
    const marks = [...document.querySelectorAll("article :is(section, .exercise, [id^=passage-])")];
    const top = (/** @type {Element} */ mark) => mark.getBoundingClientRect().top;
    const seen = marks.filter((mark) => mark.id && mark.getClientRects().length);
    const place = seen.find((mark) => top(mark) >= HEADER_HEIGHT) ?? seen.at(-1);
    link.hash = scrollY > HEADER_HEIGHT && place ? place.id : "";
    link.search = location.search;
  };
  for (const event of ["click", "pointerdown"]) link.addEventListener(event, keepPlace);
}
