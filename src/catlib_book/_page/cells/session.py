"""Give a cell the values that Run All would have given it, running no more than it needs."""

import ast
import linecache
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from io import StringIO
from itertools import groupby
from typing import Any, NoReturn, TypeAlias

from catlib_book._data.corpus import Corpus
from catlib_book._statements import Program, Statement, statements

# The code of each cell that went into some values, and how often the reader has run it.
Basis: TypeAlias = dict[str, tuple[str, int]]


@dataclass(frozen=True)
class Kept:
    """What some statements of a cell, known by their places in it, left for later cells."""

    places: set[int]
    basis: Basis
    values: dict[str, Any]


class Lacking:
    """Stands for a package that is absent, so that only the code which uses it fails."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise ModuleNotFoundError(f"No module named {self._package!r}", name=self._package)

    def __getattr__(self, _: str) -> NoReturn:
        self()


class Session:
    """One chapter. A cell gives the same result whatever was run before it, and however often."""

    def __init__(self, book: Mapping[str, str]) -> None:
        self.book = book
        self.names: dict[str, Any] = {}
        self.running: Statement | None = None
        self._kept: dict[str, Kept] = {}
        self._runs: Counter[str] = Counter()
        self.edit({})

    def edit(self, edits: Mapping[str, str]) -> None:
        """Use the reader's code in place of these cells'."""
        self.edits, self._code = edits, {**self.book, **edits}
        self._unreadable: dict[str, Exception] = {}
        self.program = Program(s for cell in self.book for s in self._statements(cell))

    def plan(self, goals: list[Statement]) -> list[Statement]:
        """Return what must run. All of an edited cell does, since we know less of what it does."""
        steps = self.program.needed_for(goals)
        edited = self.edits.keys() & {step.cell for step in steps}
        rest = [s for s in self.program.statements if s.cell in edited and s not in steps]
        return self.plan(steps + rest) if rest else steps

    def needs(self, cell: str) -> list[str]:
        """Return the earlier cells that this one depends on."""
        cells = {step.cell for step in self.plan(self.program.of_cell(cell))}
        return [other for other in self.book if other in cells and other != cell]

    def run(self, cell: str, on_earlier: Callable[[str], object] = lambda cell: None) -> object:
        """Run a cell after what it depends on, and return the value of its last line."""
        self.names.clear()
        self.names["__name__"] = "__main__"
        self.running = None
        own = self.program.of_cell(cell)
        self._runs[cell] += cell in self.edits  # it may draw other random numbers each time
        for earlier, steps in groupby(self.plan(own), lambda step: step.cell):
            if earlier != cell:
                self._prepare(earlier, list(steps), on_earlier)
        on_earlier("")
        return self._execute(cell, own)

    def _statements(self, cell: str) -> list[Statement]:
        try:
            compile(self._code[cell], _file(cell), "exec")
            return list(statements(self._code[cell], cell))
        except (SyntaxError, ValueError) as error:
            self._unreadable[cell] = error
            return list(statements(self.book[cell], cell))

    def _basis(self, steps: list[Statement]) -> Basis:
        return {s.cell: (self._code[s.cell], self._runs[s.cell]) for s in self.plan(steps)}

    def _prepare(
        self, cell: str, steps: list[Statement], announce: Callable[[str], object]
    ) -> None:
        whole, kept = self.program.of_cell(cell), self._kept.get(cell)
        done = [step for place, step in enumerate(whole) if kept and place in kept.places]
        if kept and set(steps) <= set(done) and kept.basis == self._basis(done):
            self.names |= kept.values
            return
        announce(cell)
        # Its functions and constants cost nothing now, and may save running it all again.
        steps = [s for s in whole if s in steps or (s.binds and not s.reads and not s.imports)]
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            self._execute(cell, steps)

    def _execute(self, cell: str, steps: list[Statement]) -> object:
        code, value = self._code[cell], None
        linecache.cache[_file(cell)] = len(code), None, code.splitlines(keepends=True), _file(cell)
        changed = {name for step in steps for name in self.program.changes[step]}
        used = {name for step in steps for name in self.program.uses[step]}
        for name in self.names.keys() & (used if cell in self.edits else changed):
            self.names[name] = _copied(self.names[name])  # so that what was kept stays as it was
        for self.running in steps:
            if cell in self._unreadable:
                raise self._unreadable[cell]
            value = self._step(self.running)
        left = changed.union(*(step.binds for step in steps)) & self.names.keys()
        places = set(map(self.program.of_cell(cell).index, steps))
        self._kept[cell] = Kept(places, self._basis(steps), {n: self.names[n] for n in left})
        return value

    def _step(self, step: Statement) -> object:
        if isinstance(step.node, ast.Expr):
            expression = ast.Expression(step.node.value)
            return eval(compile(expression, _file(step.cell), "eval"), self.names)
        try:
            exec(compile(ast.Module([step.node], []), _file(step.cell), "exec"), self.names)
        except ImportError:
            in_the_book = statements(self.book[step.cell])
            if not step.imports or step.imports not in (s.imports for s in in_the_book):
                raise
            self.names |= dict.fromkeys(step.binds, Lacking(step.imports.partition(".")[0]))
        return None


def _file(cell: str) -> str:
    return f"<cell {cell}>"


def cell_of(file: str) -> str:
    return file.removeprefix("<cell ").removesuffix(">") if file.startswith("<cell ") else ""


def _copied(value: object) -> object:
    if not (callable(value) or isinstance(value, Corpus)):  # the corpus is large, and frozen
        with suppress(Exception):
            return pickle.loads(pickle.dumps(value))  # many times quicker than deepcopy
    return value
