"""Which global names a piece of code defines, and which it needs from elsewhere."""

import ast
import symtable
from collections.abc import Iterator
from functools import lru_cache


def defined(source: str) -> set[str]:
    """Return the names that running `source` can bind."""
    symbols = _table(source).get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def needed(source: str) -> set[str]:
    """Return the names that `source` reads before it has bound them."""
    wanted: set[str] = set()
    bound: set[str] = set()
    for step in _steps(ast.parse(source).body):
        text = ast.unparse(ast.fix_missing_locations(step))
        read = set(_globals_read(_table(text)))
        match step:
            case ast.FunctionDef() | ast.ClassDef():  # its body runs later
                read -= defined(source)
            case ast.AugAssign(target=ast.Name(id=name)):
                read.add(name)
            case ast.With() | ast.Try():
                read -= defined(text)
        wanted |= read - bound
        bound |= defined(text)
    return wanted


def _steps(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Open up loops and branches, so that `x = f(x)` within one is seen to need an earlier x."""
    for statement in body:
        match statement:
            case ast.For(target, sequence, inner, otherwise):
                yield from _steps([ast.Assign([target], sequence), *inner, *otherwise])
            case ast.While(test, inner, otherwise) | ast.If(test, inner, otherwise):
                yield from _steps([ast.Expr(test), *inner, *otherwise])
            case ast.With([ast.withitem(manager, None)], inner):
                yield from _steps([ast.Expr(manager), *inner])
            case _:
                yield statement


@lru_cache(maxsize=2048)
def _table(source: str) -> symtable.SymbolTable:
    if "for" in source:
        source = ast.unparse(_AsGenerators().visit(ast.parse(source)))
    return symtable.symtable(source, "", "exec")


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12 on, a comprehension's variables are listed among those around it."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.ListComp(item, loops) | ast.SetComp(item, loops):
                return ast.GeneratorExp(item, loops)
            case ast.DictComp(key, value, loops):
                return ast.GeneratorExp(ast.Tuple([key, value]), loops)
        return node


def _globals_read(table: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
    for child in table.get_children():
        yield from _globals_read(child)
