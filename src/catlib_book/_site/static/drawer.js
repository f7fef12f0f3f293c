// On a phone the Contents are a dialog, which the theme leaves over the section that was chosen.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href^='#']") : null;
  const drawer = link?.closest("dialog");
  if (!(link instanceof HTMLAnchorElement) || !drawer) return;
  event.preventDefault();
  // As the drawer closes the theme gives the focus back to its button, so the jump comes after.
  drawer.addEventListener("close", () => location.assign(link.href), { once: true });
  drawer.close();
});
