"""Write hints, answers to recall and the options of questions as the browser's own folds.

A closed <details> hides its content from the keyboard and from screen readers too, and needs no
script. `folds.css` offers each hint once the one before it is open.
"""

from string import ascii_uppercase
from typing import Any

from sphinx.transforms.post_transforms import SphinxPostTransform

from catlib_book._course.parts import Hint, Option, Question, Recall
from catlib_book._site.doctrees import html, set_data
from catlib_book._site.roles import chapter_of, parts_in


class Fold(SphinxPostTransform):
    default_priority = 190  # before sphinx-design turns the options into its cards
    formats = ("html",)

    def run(self, **_: Any) -> None:
        for box, hint in parts_in(self.document, Hint):
            _fold(box, f'class="catlib-hint" data-part="{hint.id}"')
        page = self.env.docname.rpartition("/")[2]
        for box, question in parts_in(self.document, Question):
            set_data(box, "question", f"{page}/{question.id}")
        for box, recall in parts_in(self.document, Recall):
            set_data(box, "recall", f"{page}/{recall.cell}")
        boxes = {option: box for box, option in parts_in(self.document, Option)}
        chapter = chapter_of(self.app, self.env.docname)
        for question in chapter.questions if chapter else ():
            for letter, option in zip(ascii_uppercase, question.options, strict=False):
                verdict = "right" if option.is_right else "wrong"
                _fold(
                    boxes[option],
                    f'class="catlib-option" data-verdict="{verdict}" data-part="{option.id}"',
                    f'<span class="catlib-letter">{letter}</span> ',
                )


def _fold(box: Any, attributes: str, badge: str = "") -> None:
    title, *body = box.children
    opening = html(f"<details {attributes}><summary>{badge}<span>")
    middle, closing = html("</span></summary><div>"), html("</div></details>")
    box.parent.replace(box, [opening, *title.children, middle, *body, closing])
