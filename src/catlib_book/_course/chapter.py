"""Read a notebook into its parts, for the site, the copies, the PDF, search and the tests."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import get_args

import nbformat
from nbformat import NotebookNode

from catlib_book._course import pages
from catlib_book._course.parts import (
    Cell,
    CellRole,
    Chapter,
    Exercise,
    Figure,
    Hint,
    Option,
    Question,
    Recall,
    Section,
    SectionRole,
    Solution,
)
from catlib_book._course.passages import translated
from catlib_book._course.plain import Directive, directives, headings

ANSWER_CELL = re.compile(r'(?P<starter>.*)\ncheck\("(?P<id>[\w-]+)", (?P<argument>[^\n]+)\)', re.S)
ROLE_OF_TAG: dict[str, CellRole] = {
    "remove-cell": "assertion",
    "hide-input": "drawing",
    "optional": "optional",
    "in-jupyter": "answer",  # which the page cannot check, so it has no box
}


def read_chapter(path: Path) -> Chapter:
    """Read it in the current language."""
    return _parsed(translated(path), pages.number(path))


def read_original(path: Path) -> Chapter:
    """Read it in English, whose headings give the sections their addresses."""
    return _parsed(path.read_text(encoding="utf-8"), pages.number(path))


@lru_cache(maxsize=128)
def _parsed(contents: str, number: str) -> Chapter:
    cells = nbformat.reader.reads(contents).cells
    texts = [cell for cell in cells if cell.cell_type == "markdown"]
    blocks = [(cell.id, block) for cell in texts for block in directives(cell.source)]
    exercises = _exercises(blocks, cells, number)
    answers = {exercise.answer_cell for exercise in exercises}
    questions = [(cell, block) for cell, block in blocks if block.has_class("question")]
    return Chapter(
        number,
        tuple(Cell(c.id, "answer" if c.id in answers else _role(c), c.source) for c in cells),
        tuple(section for cell in texts for section in _sections(cell)),
        tuple(_figures(cells, number)),
        tuple(_question(cell, block) for cell, block in questions),
        tuple(_recall(cell, block) for cell, block in blocks if block.has_class("recall")),
        exercises,
        tuple(Solution(block.title, cell) for cell, block in blocks if block.name == "solution"),
    )


def _role(cell: NotebookNode) -> CellRole:
    tags = cell.metadata.get("tags", ())
    plain: CellRole = "code" if cell.cell_type == "code" else "text"
    return next((role for tag, role in ROLE_OF_TAG.items() if tag in tags), plain)


def _sections(cell: NotebookNode) -> Iterator[Section]:
    """A cell's tag gives a role to the last heading in it."""
    found, tags = headings(cell.source), cell.metadata.get("tags", ())
    for count, (level, title, opening) in enumerate(found, 1):
        roles = [role for role in get_args(SectionRole) if role in tags and count == len(found)]
        role: SectionRole = roles[0] if roles else "lesson"
        yield Section(f"{cell.id}-{count}", cell.id, role, level, title, opening)


def _figures(cells: list[NotebookNode], number: str) -> Iterator[Figure]:
    count = 0
    for cell, following in pairwise(cells):
        alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        frames = tuple(cell.metadata.get("print_frames", ()))
        if (alt or frames) and following.cell_type == "markdown":
            count += 1
            yield Figure(cell.id, following.id, f"{number}.{count}", alt, frames)


def _question(cell: str, block: Directive) -> Question:
    options = (
        Option(f"{cell}-option-{count}", fold.title, fold.body, fold.has_class("right"))
        for count, fold in enumerate(directives(block.body), 1)
    )
    return Question(cell, cell, tuple(options))


def _recall(cell: str, block: Directive) -> Recall:
    (fold,) = directives(block.body)
    return Recall(cell, Hint(f"{cell}-answer", fold.title, fold.body))


def _exercises(
    blocks: list[tuple[str, Directive]], cells: list[NotebookNode], number: str
) -> tuple[Exercise, ...]:
    found: dict[str, Exercise] = {}
    for cell, block in blocks:
        if block.name == "exercise":
            exercise = _exercise(cell, block, f"{number}.{len(found) + 1}")
            found[exercise.id] = exercise
    for code in (cell for cell in cells if _role(cell) == "code"):
        if (answer := ANSWER_CELL.fullmatch(code.source)) and answer["id"] in found:
            found[answer["id"]] = replace(
                found[answer["id"]],
                answer_cell=code.id,
                starter=answer["starter"].rstrip(),
                argument=answer["argument"],
            )
    return tuple(found.values())


def _exercise(cell: str, block: Directive, number: str) -> Exercise:
    """Each admonition of class dropdown within an exercise is a hint."""
    label = block.options["label"]
    folds = [fold for fold in directives(block.body) if fold.has_class("dropdown")]
    hints = (Hint(f"{label}-hint-{i}", fold.title, fold.body) for i, fold in enumerate(folds, 1))
    task = "\n".join(block.body.split("\n")[: folds[0].lines.start if folds else None])
    return Exercise(label, cell, number, block.title, block.body, task, tuple(hints))
