"""Cut from a chapter's code a small program for each name that an answer may lean on."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

from catlib_book._course.parts import Chapter, Exercise
from catlib_book._names import defined, needed
from catlib_book._site.answers.packing import packed
from catlib_book._statements import GENERATOR, Statement, statements

LIGHT_LOADERS = {f"catlib_book.load_{name}" for name in ("logits", "logprobs", "tiny_gpt")}
IN_THE_PAGE = {*sys.stdlib_module_names, "catlib", "mpmath", "numpy", *LIGHT_LOADERS}
TOO_HEAVY = {"catlib.SoftmaxRegression", "catlib.Word2Vec", "catlib.Vocabulary"}
BOUND = re.compile(r"(?:^|\bfor )(\w+(?:, \w+)*)(?= = | in )", re.M)  # by `x = 1` or `for x in y`


class Supplier:
    """The top-level statements of one chapter, and then those that its exercises print."""

    def __init__(self, chapter: Chapter) -> None:
        listings = [code for exercise in chapter.exercises for code in printed_code(exercise)]
        sources = [*chapter.code.values(), *listings]
        self._statements = [s for code in sources for s in _statements(code)]

    def for_chapter(self) -> dict[str, str | None]:
        """Supply every import and function that the page can run, and list the other names."""
        last = {name: s.source for s in self._statements for name in sorted(s.binds)}
        return {
            name: _program(_slice(name, self._statements))
            if source.startswith(("def ", "import ", "from "))
            else None
            for name, source in last.items()
        }

    def for_exercise(self, exercise: Exercise) -> dict[str, str | None]:
        """Supply what the statement prints as code, and the names that it sets in backticks."""
        printed = [s for code in printed_code(exercise) for s in _statements(code)]
        code = self._statements + printed
        prose = re.sub("```.*?```", "", exercise.statement, flags=re.S)
        snippets = "\n".join(re.findall("`(.+?)`", prose))
        mentioned = re.findall(r"(?<![.\w])\w+", snippets)
        names = [name for s in printed for name in sorted(s.binds)] + mentioned
        own = defined(exercise.starter) | _parameters([exercise.starter, *printed_code(exercise)])
        own |= {name for targets in BOUND.findall(snippets) for name in targets.split(", ")}
        ours = {name for s in code if not s.imports for name in s.binds} - own
        # A chapter may train on the corpus for a minute. A project only cuts its data from it.
        loaders = ("sklearn.datasets", *["catlib_book.load_corpus"] * exercise.is_milestone)
        return {name: _supply(name, code, loaders) for name in names if name in ours}


def printed_code(exercise: Exercise) -> list[str]:
    """Return the statement's listings that define a function. A hint's are not for running."""
    listings = re.findall("```python\n(.*?)```", exercise.task, flags=re.S)
    return [code.rstrip() for code in listings if re.search("^def ", code, flags=re.M)]


def _statements(code: str) -> Iterable[Statement]:
    for statement in statements(code):
        match statement.node:
            case ast.Try([ast.Import() | ast.ImportFrom(), *_] as body):  # an optional package
                yield from statements(ast.unparse(ast.Module(body, [])))
            case _:
                yield statement


def _slice(name: str, code: list[Statement]) -> list[Statement]:
    """Return the statements on which the last value of `name` depends, in order.

    A function keeps what it called when it was defined, though an exercise prints a faulty version.
    """
    kept: set[Statement] = set()
    goals = [name]
    for goal in goals:  # grows, since a function may call one that is defined after it
        wanted = {goal}
        for s in reversed(code):
            if wanted & (s.binds | s.changes | s.reads & {GENERATOR}):
                kept.add(s)
                wanted = (wanted - s.binds) | s.reads | s.later | s.changes
        goals += sorted(wanted - set(goals))
    return [statement for statement in code if statement in kept]


def _lacking(cut: list[Statement]) -> list[str]:
    return [
        name
        for name in filter(None, (statement.imports for statement in cut))
        if name in TOO_HEAVY or not {name, name.partition(".")[0]} & IN_THE_PAGE
    ]


def _program(cut: list[Statement]) -> str | None:
    program = "\n".join(statement.source for statement in cut)
    calls_an_answer = needed(program) - vars(builtins).keys()
    return None if _lacking(cut) or calls_an_answer else program


def _supply(name: str, code: list[Statement], loaders: tuple[str, ...]) -> str | None:
    """Return a program for `name`, in which what comes from the `loaders` is written out."""
    cut = _slice(name, code)
    if not _lacking(cut):
        return _program(cut)
    if not all(module.startswith(loaders) for module in _lacking(cut)):
        return None
    last = next(statement for statement in reversed(cut) if name in statement.binds)
    if not last.source.startswith("def "):
        return _written_out(name, "\n".join(statement.source for statement in cut))
    others = [statement for statement in cut if statement is not last]
    parts = [_supply(other, others, loaders) for other in sorted(last.reads | last.later)]
    return None if None in parts else "\n".join([*filter(None, parts), last.source])


@cache
def _written_out(name: str, program: str) -> str | None:
    names: dict[str, Any] = {}
    exec(program, names)
    return packed(name, names[name])


def _parameters(sources: list[str]) -> set[str]:
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    return {node.arg for node in nodes if isinstance(node, ast.arg)}
