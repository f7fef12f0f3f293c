import { element, withCode } from "./dom.js";
import "./drawer.js";
import "./landing.js";
import "./languages.js";
import { say } from "./messages.js";
import "./print.js";
import "./scrolling.js";
import { markWordsFromAddress } from "./search/marks.js";

/** @param {() => (Node | string)[]} reason */
function explainNoAnswerBoxes(reason) {
  for (const place of document.querySelectorAll(
    ".catlib-answer, .catlib-progress, .catlib-review",
  )) {
    place.append(element("p", { class: "catlib-no-box" }, ...reason()));
  }
}

markWordsFromAddress();
if (document.getElementById("search-results")) void import("./search/results.js");

if (location.protocol === "file:") {
  explainNoAnswerBoxes(() =>
    withCode(
      say(
        "A page opened from disk cannot check answers. To turn checking on, open the book with `catlib-book read`, or with `make read` in a clone.",
      ),
    ),
  );
} else {
  import("./answers/main.js")
    .then(({ main }) => main())
    .catch((error) => {
      console.warn(error);
      explainNoAnswerBoxes(() => [
        `${say("The answer boxes did not load.")} `,
        element("a", { href: "" }, say("Try again")),
        ".",
      ]);
    });
}
