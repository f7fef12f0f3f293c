"""A route uses nothing that it skipped, or else links to it."""

import re
from pathlib import Path

import pytest
from mdit_py_plugins.anchors.index import slugify

from catlib_book._course import pages
from catlib_book._course.chapter import read_chapter
from catlib_book._course.routes import ROUTES, WHOLE, in_words

GLOSSARY = (pages.BOOK / "reference/glossary.md").read_text(encoding="utf-8")
TERMS = re.findall(r"^\| \[(.+?)\]\(\.\./([\w/-]+\.ipynb)#(.+?)\)", GLOSSARY, re.M)
# The text uses these in their everyday senses too.
EVERYDAY = {"Context", "Depth", "Leak", "Rank", "Recall", "Sampling"}


def read_on(route):
    """Yield each page with the text that the route reads there, and the sections that it holds."""
    for path in route.pages:
        chapter = read_chapter(path)
        cells = {cell.id: cell.source for cell in route.reading(chapter) if cell.role != "code"}
        text = "\n".join([*cells.values(), *(e.statement for e in route.exercises(chapter))])
        yield (
            path,
            text,
            {(path.name, slugify(s.title)) for s in chapter.sections if s.cell in cells},
        )


def unexplained(route):
    reading = list(read_on(route))
    taught = set().union(*(sections for *_, sections in reading))
    so_far, names = "", [path.name for path in pages.coursework()]
    for path, text, _ in reading:
        so_far += text.replace("](#", f"]({path.name}#")
        prose = re.sub(r"\]\(.*?\)", "", text)
        for term, page, slug in TERMS:
            name, word = Path(page).name, re.escape(term.partition(",")[0])
            is_later = names.index(name) > names.index(path.name)
            if (name, slug) in taught or is_later or word in EVERYDAY:
                continue
            if not re.search(rf"(?i)\b{word}s?\b", prose):
                continue
            is_defined = re.search(rf"(?i)\*{word}s?\*", so_far)
            if not is_defined and f"{name}#{slug})" not in so_far:
                yield f"{path.stem} uses “{term}”, from {name}#{slug}"


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.id)
def test_a_route_links_to_each_term_that_it_skipped(route):
    assert len(TERMS) > 100
    assert list(unexplained(route)) == []


def test_a_route_that_starts_in_the_middle_is_noticed():
    assert list(unexplained(type(WHOLE)("leap", WHOLE.title, "16")))


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.id)
def test_a_routes_exercises_are_the_first_of_each_chapter(route):
    for chapter in map(read_chapter, route.pages):
        exercises = route.exercises(chapter)
        assert exercises
        assert exercises == list(chapter.exercises[: len(exercises)])


def test_times_are_rounded():
    words = [str(in_words(minutes)) for minutes in (64, 101, 400, 1790)]
    assert words == ["60 minutes", "1.5 hours", "7 hours", "30 hours"]
