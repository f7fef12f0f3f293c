"""Make the book's links land in JupyterLab, which names a heading otherwise than the site does."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias
from urllib.parse import unquote, urlsplit

from mdit_py_plugins.anchors.index import slugify

from catlib_book._course import pages
from catlib_book._course.chapter import read_chapter, read_original
from catlib_book._course.plain import MARKDOWN, headings

# JupyterLab does not decode a fragment, so it cannot find a heading that holds anything else.
FINDABLE = re.compile(r"[\w,.:;?!'+/-]+", re.ASCII)


# The web address of a page, and of the heading or exercise in it that a link names.
OnTheSite: TypeAlias = Callable[[Path, str], str]


def for_jupyterlab(
    text: str, page: Path, moved: Mapping[Path, Path], on_the_site: OnTheSite | None = None
) -> str:
    """Redirect the links in some text of `page`, to the site or else to the copies beside it.

    `moved` gives the copies that have new paths.
    """
    for address in set(_addresses(text)):
        if not urlsplit(address).scheme:
            text = text.replace(
                f"]({address})", f"]({_redirected(address, page, moved, on_the_site)})"
            )
    return text


def _addresses(text: str) -> Iterator[str]:
    for block in MARKDOWN.parse(text) if "](" in text else ():
        for token in block.children or ():
            if token.type == "link_open":
                yield unquote(str(token.attrs["href"]))


def _redirected(
    address: str, page: Path, moved: Mapping[Path, Path], on_the_site: OnTheSite | None
) -> str:
    name, _, slug = address.partition("#")
    target = Path(os.path.normpath(page.parent / name)) if name else page
    if not (target.is_relative_to(pages.BOOK) and os.path.isfile(target)):
        return address
    fragment = slug and _fragments(target).get(slug, slug)
    if name or fragment.startswith("cell-id="):  # which works only after the name of a file
        if on_the_site:
            return on_the_site(target, slug)
        there, here = (moved.get(path, pages.place_of_copy(path)) for path in (target, page))
        name = Path(os.path.relpath(there, here.parent)).as_posix()
    return f"{name}#{fragment}" if fragment else name


def _fragments(page: Path) -> dict[str, str]:
    """Map the site's name for each heading and exercise of a page to JupyterLab's."""
    if page.suffix != ".ipynb":
        titles = (title for _, title, _ in headings(page.read_text(encoding="utf-8")))
        return {slugify(title): title.replace(" ", "-") for title in titles}
    chapter = read_chapter(page)
    found = {exercise.id: f"cell-id={exercise.cell}" for exercise in chapter.exercises}
    sections = list(zip(chapter.sections, read_original(page).sections, strict=True))
    for section, original in reversed(sections):  # of two with one title, the first has the name
        by_title = section.title.replace(" ", "-")
        is_findable = FINDABLE.fullmatch(by_title)
        found[slugify(original.title)] = by_title if is_findable else f"cell-id={section.cell}"
    return found
