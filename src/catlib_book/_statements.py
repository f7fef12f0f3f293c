"""Which top-level statements of a notebook's code each later one depends on."""

import ast
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass

from catlib_book._names import defined, needed

GENERATOR = "rng"  # what the book calls one. Each draw changes it.


@dataclass(frozen=True, eq=False)
class Statement:
    """`reads` are needed as it runs, and `later` when the function that it defines is called."""

    cell: str
    node: ast.stmt
    source: str
    binds: set[str]
    changes: set[str]
    reads: set[str]
    later: set[str]
    imports: str = ""


class Program:
    """Statements in the order in which Run All would meet them."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.statements = list(statements)
        self.uses: dict[Statement, set[str]] = {}
        self.changes: dict[Statement, set[str]] = {}
        self._needs: dict[Statement, list[Statement]] = {}
        self._last: dict[str, Statement] = {}
        for statement in self.statements:
            uses = self.uses[statement] = self._with_callees(statement.reads | statement.changes)
            known = uses & self._last.keys()
            self._needs[statement] = [self._last[name] for name in known]
            changed = known & (statement.changes | {GENERATOR})
            self.changes[statement] = {name for name in changed if not self._last[name].imports}
            self._last |= dict.fromkeys(statement.binds | self.changes[statement], statement)

    def of_cell(self, cell: str) -> list[Statement]:
        return [statement for statement in self.statements if statement.cell == cell]

    def needed_for(self, goals: Iterable[Statement]) -> list[Statement]:
        """Return these statements and all that they depend on, in order."""
        kept, waiting = set(), list(goals)
        while waiting:
            if (statement := waiting.pop()) not in kept:
                kept.add(statement)
                waiting += self._needs[statement]
        return [statement for statement in self.statements if statement in kept]

    def _with_callees(self, names: set[str]) -> set[str]:
        found = list(names)
        for name in found:  # grows
            if name in self._last:
                found += self._last[name].later - set(found)
        return set(found)


def statements(code: str, cell: str = "") -> Iterator[Statement]:
    """Split code into statements, with one for each name that is imported."""
    for node in ast.parse(code).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                yield _statement(cell, single, package + alias.name)
        else:
            yield _statement(cell, node)


def _statement(cell: str, node: ast.stmt, imports: str = "") -> Statement:
    source = ast.unparse(node)
    binds, reads = defined(source), needed(source)
    if isinstance(node, ast.FunctionDef):
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        head = ast.Tuple([*node.decorator_list, *defaults])
        return Statement(cell, node, source, binds, set(), needed(ast.unparse(head)), reads)
    later = reads if isinstance(node, ast.ClassDef) else set()
    maybe = binds if isinstance(node, ast.If) else set()
    return Statement(
        cell, node, source, binds, _changed(node) & reads | maybe, reads, later, imports
    )


def _changed(statement: ast.stmt) -> set[str]:
    """Find `x[i] = ...`, `x += ...`, and a bare `x.method()`, `np.f(x)` or `rng.f(x)`."""
    changed: list[ast.expr] = []
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                changed.append(node)
            case ast.AugAssign(target):
                changed.append(target)
            case ast.Expr(ast.Call(ast.Attribute(owner), arguments)):
                changed += [owner, *arguments[: _root(owner) in ("np", GENERATOR)]]
    return set(map(_root, changed)) - {"np"}


def _root(node: ast.expr) -> str:
    """Return the x of `x.y[i].z`, or nothing if it does not begin with a name."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
