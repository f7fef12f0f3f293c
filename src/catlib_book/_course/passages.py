"""The passages of a page that a translator sees, and the page with each in its translation."""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from catlib_book import _languages
from catlib_book._course import pages
from catlib_book._course.plain import HEAD, MARKDOWN, OPTION
from catlib_book._course.stored_verdicts import reworded

# It is given a passage's English on one line, and whether that is a heading.
Rewrite: TypeAlias = Callable[[str, bool], str]
TITLED = {"admonition", "dropdown", "exercise"}
HTML_PARAGRAPH = re.compile(r"(?<=<p>).+?(?=</p>)", re.S)


def catalogue_of(page: Path) -> str:
    """Return the name of a page's catalogue, such as "solutions-04-softmax"."""
    return "-".join(page.relative_to(pages.BOOK).with_suffix("").parts)


def translations_of(page: Path) -> dict[str, str]:
    in_the_book = page.is_relative_to(pages.BOOK)
    return _languages.translations(_languages.current, catalogue_of(page)) if in_the_book else {}


def translated(page: Path, *, headings: bool = True) -> str:
    """Return the contents of a page's file in the current language, or else in English."""
    contents = page.read_text(encoding="utf-8")
    if not translations_of(page):
        return contents
    return _translated(page, contents, _languages.current, headings)


@lru_cache(maxsize=64)
def _translated(page: Path, contents: str, language: str, headings: bool) -> str:
    found = _languages.translations(language, catalogue_of(page))

    def look_up(english: str, is_heading: bool) -> str:
        return english if is_heading and not headings else found.get(english, english)

    return _with_verdicts(page, _rewritten_page(page, contents, look_up))


def _with_verdicts(page: Path, contents: str) -> str:
    if page.suffix != ".ipynb":
        return contents
    notebook = json.loads(contents)
    for output in (output for cell in notebook["cells"] for output in cell.get("outputs", ())):
        if "catlib_check" in output.get("metadata", {}):
            output["data"]["text/html"] = reworded("".join(output["data"]["text/html"]))
    return json.dumps(notebook)


def passages(page: Path) -> list[tuple[str, bool]]:
    """Return each passage in order, and whether it is a heading."""
    found = []

    def note(english: str, is_heading: bool) -> str:
        found.append((english, is_heading))
        return english

    _rewritten_page(page, page.read_text(encoding="utf-8"), note)
    return found


def _rewritten_page(page: Path, contents: str, rewrite: Rewrite) -> str:
    if page.suffix != ".ipynb":
        return rewritten(contents, rewrite)
    notebook = json.loads(contents)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = rewritten("".join(cell["source"]), rewrite)
        elif image := cell["metadata"].get("mystnb", {}).get("image"):
            image["alt"] = rewrite(image["alt"], False)
    return json.dumps(notebook)


def rewritten(text: str, rewrite: Rewrite) -> str:
    """Rewrite each paragraph, heading, row and title of some MyST, and leave the rest."""
    lines = text.split("\n")
    for start, end, new in reversed(list(_changes(lines, rewrite))):
        lines[start:end] = [new]
    return "\n".join(lines)


def _changes(lines: list[str], rewrite: Rewrite) -> Iterator[tuple[int, int, str]]:
    def one(passage: str, is_heading: bool = False) -> str:
        english = " ".join(line.strip() for line in passage.split("\n"))
        has_words = re.search("[A-Za-z]{2}", re.sub(r"\$.*?\$|`.*?`|<.*?>", "", english))
        new = rewrite(english, is_heading) if has_words else english
        return passage if new == english else new

    tokens = MARKDOWN.parse("\n".join(lines))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if not token.map:
            continue
        start, end = token.map
        first, block = lines[start], "\n".join(lines[start:end])
        if token.type == "inline" and before and before.tag not in ("th", "td"):
            is_heading = before.type == "heading_open"
            if (new := one(token.content, is_heading)) != token.content:
                margin = first[: first.rindex(token.content.partition("\n")[0].strip())]
                yield start, end, margin + new
        elif token.type == "tr_open":
            yield start, end, first.replace(first.strip(), one(first.strip()))
        elif token.type == "html_block":
            yield start, end, HTML_PARAGRAPH.sub(lambda inside: one(inside[0]), block)
        elif token.type == "colon_fence" and (head := HEAD.fullmatch(token.info.strip())):
            if (title := head[2].strip()) and head[1] in TITLED:
                yield start, start + 1, first.rstrip().removesuffix(title) + one(title)
            inner = start + 1
            while OPTION.fullmatch(lines[inner].strip()):
                inner += 1
            for top, bottom, new in _changes(lines[inner : end - 1], rewrite):
                yield inner + top, inner + bottom, new
