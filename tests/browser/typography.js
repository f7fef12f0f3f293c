// Faults in how formulas and signs are set, each with the text that locates it.
() => {
  const faults = [];
  const near = (element) => element.parentElement.textContent.trim().slice(0, 60);
  for (const box of document.querySelectorAll("span.math, .math mjx-container")) {
    if (getComputedStyle(box).overflowY !== "visible") faults.push(`clipped: ${near(box)}`);
  }
  for (const formula of document.querySelectorAll("span.math mjx-container")) {
    const next = formula.parentElement.nextSibling;
    if (next?.nodeType !== Node.TEXT_NODE || !/^[,.;:?)]/.test(next.data)) continue;
    const mark = new Range();
    mark.setStart(next, 0);
    mark.setEnd(next, 1);
    if (mark.getBoundingClientRect().left < formula.getBoundingClientRect().right - 2) {
      faults.push(`stranded punctuation: ${near(formula.parentElement)}`);
    }
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: holder } = texts.currentNode;
    if (!/(?<!\w)-inf\b/.test(data) || !holder.closest("article :is(p, dt)")) continue;
    const breakable = getComputedStyle(holder).whiteSpace !== "nowrap";
    if (breakable && !holder.matches(".catlib-long")) faults.push(`loose minus: ${near(holder)}`);
  }
  return faults;
}
