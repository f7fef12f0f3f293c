// A classic script, since a page opened from disk can load neither modules nor workers.

/** @param {string} markup why there are no boxes */
function explainNoAnswerBoxes(markup) {
  for (const place of document.querySelectorAll(".catlib-answer, .catlib-progress")) {
    place.insertAdjacentHTML("beforeend", `<p class="catlib-no-box">${markup}</p>`);
  }
}

if (location.protocol === "file:") {
  explainNoAnswerBoxes(
    "A page opened from disk cannot check answers. To turn checking on, open the book with " +
      "<code>catlib-book read</code>, or with <code>make read</code> in a clone.",
  );
} else {
  import("./main.js")
    .then(({ main }) => main())
    .catch((error) => {
      console.warn(error);
      explainNoAnswerBoxes('The answer boxes did not load. <a href="">Try again</a>.');
    });
}
