"""The notebooks' code for tests and benchmarks, such as the worked solutions as printed."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat

import catlib
from catlib_book._course.chapter import read_chapter
from catlib_book._course.pages import coursework, solutions
from catlib_book._grading.exercise import Exercise
from catlib_book._names import defined, needed
from catlib_book._site.answers.supplies import printed_code
from catlib_book.exercises import EXERCISES

AT_HAND = {"check", "np", *catlib.__all__}


@cache
def page_exercises() -> dict[str, Exercise]:
    """Return the exercises that a page can check, which need NumPy alone."""
    exercises = (e for path in coursework() for e in read_chapter(path).exercises)
    return {exercise.id: EXERCISES[exercise.id] for exercise in exercises if exercise.starter}


def definitions(path: Path) -> dict[str, str]:
    """Return the statement that first defines each name of a notebook."""
    nodes = ast.parse("\n".join(read_chapter(path).code.values())).body
    return {name: code for code in map(ast.unparse, reversed(nodes)) for name in defined(code)}


def functions_of(path: Path, exercise: str = "") -> dict[str, Any]:
    """Run only the imports and functions of a notebook, and of one exercise's statement."""
    chapter, names = read_chapter(path), dict[str, Any]()
    listings = [code for e in chapter.exercises if e.id == exercise for code in printed_code(e)]
    for node in ast.parse("\n".join([*chapter.code.values(), *listings])).body:
        if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef):
            exec(ast.unparse(node), names)
    return names


def as_printed() -> dict[str, str]:
    """Return each cell that calls `check`, untouched."""
    return {name: cell for name, (cell, _) in _checking_cells().items()}


@cache
def printed_solutions() -> dict[str, str]:
    """Return each cell that calls `check`, after the imports and functions that it relies on."""
    return {name: _completed(*found) for name, found in _checking_cells().items()}


@cache
def _checking_cells() -> dict[str, tuple[str, list[str]]]:
    found = {}
    for path in solutions():
        earlier: list[str] = []
        for cell in nbformat.read(path, as_version=4).cells:
            if cell.cell_type != "code":
                continue
            if call := re.search(r'^check\(\s*"([\w-]+)"', cell.source, flags=re.M):
                found[call[1]] = cell.source, earlier.copy()
            earlier += [
                ast.unparse(node)
                for node in ast.parse(cell.source).body
                if isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef)
            ]
    return found


def _completed(code: str, earlier: list[str]) -> str:
    for definition in reversed(earlier):
        if defined(definition) & needed(code) - AT_HAND:
            code = f"{definition}\n{code}"
    return code
