"""The way in: the front page's die, exercise and routes, and each chapter's time."""

from pathlib import Path
from typing import Any

import numpy as np
from sphinx.application import Sphinx

from catlib import softmax
from catlib_book._course import pages
from catlib_book._course.chapter import read_chapter, read_original
from catlib_book._course.routes import TASTER, WHOLE, how_long, with_routes
from catlib_book._data.logits import load_logits
from catlib_book._messages import say
from catlib_book._site.answers.boxes import page_data
from catlib_book._site.doctrees import as_script
from catlib_book.figures import _svg as svg
from catlib_book.figures._palette import BLUE, GREY
from catlib_book.figures._slider import Frame, Slider

PROMPT = "The meeting was moved from Monday to"
TEMPERATURES = 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8, 2
WORDS_SHOWN = 6


def fill_in(app: Sphinx, page: str, source: list[str]) -> None:
    if page != app.config.root_doc:
        return
    for path in pages.coursework():
        app.env.note_dependency(str(path))
    text = source[0].replace("<!-- the die -->", f"```{{raw}} html\n{_die()._repr_html_()}\n```")
    text = text.replace("<!-- the exercise -->", _exercise())
    source[0] = with_routes(text)


def _die() -> Slider:
    after = load_logits()[PROMPT]
    best = list(after.names)[:WORDS_SHOWN]
    names = [*(after.names[token].strip() for token in best), say("all others")]
    rows, frames = 40 + 24 * np.arange(len(names)), []
    for T in TEMPERATURES:
        p = softmax(after.logits.astype(float), temperature=T)[best]
        shapes = []
        for y, share in zip(rows, [*p, 1 - p.sum()], strict=True):
            shapes.append(svg.rectangle((100, y), 250 * share, 17, GREY if y == rows[-1] else BLUE))
            shapes.append(svg.text((106 + 250 * share, y + 14), f"{share:.1%}", "start"))
        values = {"T": T, "word": names[0], "p": p[0]}
        frames.append(Frame(say("T = {T:g}: “{word}” gets {p:.1%}", **values), "".join(shapes)))
    labels = [svg.text((92, y + 14), name, "end") for name, y in zip(names, rows, strict=True)]
    return Slider(
        say("Temperature"),
        say(
            "Bars for the six likeliest next words, and for all the others together. At a low "
            "temperature the best two take nearly everything, and at a high one the others do."
        ),
        int(rows[-1]) + 26,
        svg.text((200, 22), f"“{PROMPT} …”") + "".join(labels),
        frames,
        start=TEMPERATURES.index(1),
    )


def _exercise() -> str:
    """Return the box of one of chapter 4's exercises. A pass here is a pass there."""
    chapter = next(c for c in map(read_chapter, pages.chapters()) if c.number == "4")
    (exercise,) = [e for e in page_data(chapter)["exercises"] if e["id"] == TASTER]
    data = as_script("catlib-chapter", {"exercises": [exercise], "supplies": {}})
    box = f'<div class="catlib-answer" data-exercise="{TASTER}" data-status="not attempted"></div>'
    return f"```{{raw}} html\n{box}{data}\n```"


def say_how_long(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if page in app.env.found_docs and (path := Path(app.env.doc2path(page))) in pages.coursework():
        method = f"{app.builder.get_relative_uri(page, 'book/study')}#how-long-it-takes"
        link = f'<a href="{method}">{say("How this is estimated")}</a>'
        line = f'<p class="catlib-time">{how_long(*WHOLE.minutes(read_original(path)))} {link}</p>'
        context["body"] = context["body"].replace("</h1>", f"</h1>\n{line}", 1)
