// A classic script, since a page opened from disk can load neither modules nor workers.
if (location.protocol === "file:") {
  for (const place of document.querySelectorAll(".catlib-answer, .catlib-progress")) {
    const note = document.createElement("p");
    note.className = "catlib-from-disk";
    note.innerHTML =
      "A page opened from disk cannot check answers. To turn checking on, open the book with " +
      "<code>catlib-book read</code>, or with <code>make read</code> in a clone.";
    place.append(note);
  }
} else {
  void import("./main.js").then(({ main }) => main());
}
