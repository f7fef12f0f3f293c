"""Print the library's live source in a chapter."""

import ast
import inspect
import re
import textwrap
from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.display import Markdown

# Private code that the chapters print. Saved notebooks hold the keys, so the code is free to move.
LISTINGS = {
    "shifted": "catlib._softmax:shifted",
    "log_normaliser": "catlib._softmax:log_normaliser",
    "loss_and_gradient": "catlib._regression.objective:loss_and_gradient",
    "merged": "catlib._streaming:merged",
    "split_repeatedly": "catlib._trees.clustering:split_repeatedly",
}


def show(*definitions: Callable[..., Any] | str, helpers: bool = False) -> "Markdown":
    """Display the source of functions, methods or classes, less their docstrings.

    Parameters
    ----------
    *definitions
        What to print, such as ``Categorical.sample``, or the name of a private function that a
        chapter explains, such as ``"loss_and_gradient"``.
    helpers : bool
        Also print the private functions of the same module that these call, so that a notebook
        need not know their names.
    """
    from IPython.display import Markdown  # slow to import, and absent from the page's Python

    source = listing(*definitions, helpers=helpers)
    fence = "```" + max(re.findall("`+", source), key=len, default="")
    return Markdown(f"{fence}python\n{source}\n{fence}")


def listing(*definitions: Callable[..., Any] | str, helpers: bool = False) -> str:
    """Return the text that `show` displays."""
    listed = [_look_up(item) if isinstance(item, str) else item for item in definitions]
    if helpers:
        for definition in listed:  # grows as it goes, to reach the helpers' own helpers
            listed += [helper for helper in _helpers_of(definition) if helper not in listed]
    return "\n\n\n".join(_without_docstrings(definition) for definition in listed)


def _look_up(name: str) -> Callable[..., Any]:
    if name not in LISTINGS:
        raise ValueError(f"{name!r} is not a listing: pass a function, or one of {list(LISTINGS)}")
    definition: Callable[..., Any] = resolve_name(LISTINGS[name])
    return definition


def _helpers_of(definition: Callable[..., Any]) -> list[Callable[..., Any]]:
    module = inspect.getmodule(definition)
    names = re.findall(r"(?<![\w.])(_\w+)\(", _without_docstrings(definition))
    found = [getattr(module, name, None) for name in dict.fromkeys(names)]
    return [f for f in found if inspect.isfunction(f) and inspect.getmodule(f) is module]


def _without_docstrings(definition: Callable[..., Any]) -> str:
    source = textwrap.dedent(inspect.getsource(definition))
    hidden: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            docstring, *rest = node.body
            if rest:  # a body that is only a docstring must stay, or the listing is not Python
                hidden.update(range(docstring.lineno, (docstring.end_lineno or 0) + 1))
    return "\n".join(line for n, line in enumerate(source.splitlines(), 1) if n not in hidden)
