"""Tell an answer that is wrong from one that the page could not judge."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import ModuleType

import numpy as np

from catlib_book._grading.attempt import OutOfTime, at_line, shorten
from catlib_book._grading.verdict import Verdict
from catlib_book._messages import Joined, Message, Phrase
from catlib_book._page.scope import NeedsConsent, Scope

IN_DOUBT = (
    "{origin}, which has not passed as it stands. The fault may lie there, so get that passed "
    "before you trust what follows."
)
CHANGED = (
    "Your code assigns to `{target}`, which changes it for the checker too. If you meant to call "
    "it, write brackets in place of the `=`. Otherwise use a name of your own."
)
LACKING = (
    "This page has NumPy, mpmath, catlib and the standard library, but not `{package}`. "
    "The exercise does not need it: {instead}. Or download the notebook, and use Jupyter."
)
ALTERNATIVES = {
    "scipy": "`math.lgamma` stands in for `gammaln`, a bisection for a root finder, and catlib "
    "has `softmax`, `logsumexp` and `sigmoid`",
    "sklearn": "the data that an exercise needs is named above its box",
    "matplotlib": "print the numbers in place of drawing them",
    "torch": "write the same steps with NumPy's arrays",
}
# For a line that Python cannot read. The first match is used.
NOT_PYTHON = {
    r"^[%!]": "Lines that begin with % or ! are commands to Jupyter. Remove this one.",
    r"\d ?%$": "Python has no percentages. Give a plain number, such as 0.25 for 25%.",
    r"[\d)]!(?!=)": "Python has no `!`. Write the product out, or import and use `math.factorial`.",
    r"\d,0\d": "To Python a comma separates two numbers. Write a half as 0.5, and 1,050 as 1050.",
    r"[⁰¹²³⁴-⁹⁻]": "In Python a power is written `**`, as in `0.5**3`.",
    "": "Nothing was run. The mistake is on that line, or just before it.",
}


def unreadable(name: str, error: SyntaxError | ValueError) -> Verdict:
    text, hint = syntax_slip(error)
    return Verdict(name, "failed", (("Python cannot read your code", text),), hint)


def syntax_slip(error: SyntaxError | ValueError) -> tuple[Message | str, str]:
    """Return what is wrong and where, and a hint."""
    text: Message | str = shorten(str(getattr(error, "msg", error)))
    line = ""
    if isinstance(error, SyntaxError) and error.lineno:
        line = (error.text or "").strip()
        text = at_line(text, error.lineno, line)
    return text, next(hint for sign, hint in NOT_PYTHON.items() if re.search(sign, line))


def in_fairness(verdict: Verdict, scope: Scope) -> Verdict:
    """Withhold a verdict of wrong if the fault may lie outside the box."""
    error = verdict.error
    if verdict.status != "failed":
        return verdict
    if isinstance(error, NeedsConsent):
        return Verdict(verdict.exercise_id, "undecided", (), error, error)
    if excuse := _excuse(verdict, scope):
        return replace(verdict, status="undecided", hint=excuse)
    if isinstance(error, NameError) and error.name and hasattr(np, error.name):
        hint = Message("NumPy has one, which is written `np.{name}`.", name=error.name)
        return replace(verdict, hint=hint)
    return verdict


def _excuse(verdict: Verdict, scope: Scope) -> Phrase:
    error = verdict.error
    if isinstance(error, OutOfTime):
        return verdict.hint
    for target in attributes_set(scope.ran):
        if isinstance(scope.names.get(target.partition(".")[0]), ModuleType):
            return Message(CHANGED, target=target)
    if isinstance(error, NameError) and error.name in scope.excuses:
        return scope.excuses[error.name]
    if isinstance(error, ModuleNotFoundError) and error.name:
        package = error.name.partition(".")[0]
        instead = Message(ALTERNATIVES.get(package, "check the spelling, or do without it"))
        return Message(LACKING, package=package, instead=instead)
    return Joined(Message(IN_DOUBT, origin=scope.doubts[0]), verdict.hint) if scope.doubts else ""


def attributes_set(sources: Iterable[str]) -> Iterator[str]:
    """Yield each `x.y` that the reader's code may have changed, since `x` may outlive the check."""
    for code in sources:
        for node in ast.walk(ast.parse(code)):
            match node:
                case ast.Attribute(ast.Name("self")):
                    pass
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    yield ast.unparse(node)
                case ast.Call(
                    ast.Name("setattr" | "delattr" | "vars"), [owner, *_]
                ) | ast.Attribute(owner, "__dict__"):
                    yield f"{ast.unparse(owner)}.…"
