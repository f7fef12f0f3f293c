// On paper nothing can be opened, and the dark theme would put pale text on white.
addEventListener("beforeprint", () => {
  const settings = document.documentElement.dataset;
  const theme = settings.theme;
  const hints = document.querySelectorAll(".catlib-hint:not([open])");
  settings.theme = "light";
  hints.forEach((hint) => hint.setAttribute("open", ""));
  const restore = () => {
    settings.theme = theme;
    hints.forEach((hint) => hint.removeAttribute("open"));
  };
  addEventListener("afterprint", restore, { once: true });
});
