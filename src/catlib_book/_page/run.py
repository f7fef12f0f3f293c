"""Run what a reader typed into a box as Jupyter would run the cell, and report the verdict."""

import ast
import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import TypedDict

from catlib_book._check import check, recording
from catlib_book._grading.attempt import POWER, OutOfTime, Printed, advise, attempt, describe_error
from catlib_book._grading.limits import Terms, on_terms, within_limits
from catlib_book._grading.result import Result
from catlib_book._grading.verdict import Verdict
from catlib_book._messages import Message
from catlib_book._names import defined, needed
from catlib_book._page.obstacles import attributes_set, in_fairness, unreadable
from catlib_book._page.scope import Answer, NeedsConsent, Scope, Supplies, compiled
from catlib_book._page.typed import as_cell, tidied

LONGEST_OUTPUT = 4000
OTHER_BOX = 'Your cell checks "{other}", but this box is for "{name}".'
UNDEFINED = "Your answer must define `{name}`. Keep the names that the starter has."
NO_VALUE = "End with a line that holds your answer alone, such as `0.25` or `answer = 1 / 4`."
OFFERS: dict[type[object], str] = {OutOfTime: "time", NeedsConsent: "consent"}


class Request(TypedDict):
    """One press of Check. `argument` is what the exercise's cell hands to `check`."""

    id: str
    argument: str
    answer: Answer
    earlier: list[Answer]
    chapter: Supplies


def respond(
    request: str,
    tell: Callable[[str, object], object],
    bytes_held: Callable[[], int] | None = None,
) -> str:
    """Answer a `Request` in JSON. If `patient` it has no time limit, and if `cautious` no repair.

    `tell` hears how things stand, in case we never return. The reply may `offer` a way to a
    verdict, and says whether this Python is `spoilt` for the next check.
    """
    texts: dict[int, str] = {}  # the cell's own output, then that of the latest trial

    def listen(printed: Printed) -> None:
        texts[printed.longest] = printed.text
        tell("printed", "".join(texts.values()))

    def may_repair() -> bool:
        tell("repairing", None)
        return not asked.get("cautious")

    asked = json.loads(request)
    scope = Scope(asked["earlier"], asked["chapter"])
    seconds = float("inf") if asked.get("patient") else None
    Printed.listener = listen
    try:
        with on_terms(Terms(seconds, partial(tell, "more time"), bytes_held, may_repair)):
            verdict, printed = _run(asked, scope)
    finally:
        Printed.listener = None
    offer = OFFERS.get(type(verdict.error), "") if verdict.status == "undecided" else ""
    outcome = {"printed": printed, "offer": offer, "spoilt": any(attributes_set(scope.ran))}
    return json.dumps(asdict(verdict.in_words()) | outcome)


def _run(request: Request, scope: Scope) -> tuple[Verdict, str]:
    """Return the verdict, and what the cell printed outside the trials."""
    name, typed = request["id"], tidied(request["answer"]["code"])
    try:
        compiled(typed, request["answer"]["number"])
        code = as_cell(typed, request["argument"])
    except (SyntaxError, ValueError) as error:
        return unreadable(name, error), ""

    verdicts: list[Verdict] = []
    with within_limits(scope.names):
        cell = attempt(_run_cell, request, code, scope, verdicts, longest=LONGEST_OUTPUT)
    ours = [verdict for verdict in verdicts if verdict.exercise_id == name]
    verdict = ours[-1] if ours else Verdict(name, "failed", (), "", cell.error)
    if cell.error is not None:  # as in Jupyter, it does not undo a verdict already given
        evidence = (*verdict.evidence, describe_error(cell.error, scope.names))
        verdict = replace(verdict, evidence=evidence, hint=verdict.hint or advise(cell.error))
    if request["argument"] == "answer":
        if verdict.status == "failed" and _has_caret(code):
            verdict = replace(verdict, hint=POWER)  # between whole numbers it raises nothing
        if verdict.status == "not attempted":
            verdict = replace(verdict, hint=NO_VALUE)
    return in_fairness(verdict, scope), cell.printed


def _run_cell(request: Request, code: str, scope: Scope, verdicts: list[Verdict]) -> None:
    """Run the code, and then the exercise's own call of `check` unless the code has made one."""
    name, answer, argument = request["id"], request["answer"], request["argument"]
    scope.provide(code, answer["supplies"])
    scope.names["check"] = check
    with recording(verdicts):
        value = _execute(code, answer["number"], scope)
        if value is not None and not isinstance(value, Result):
            print(repr(value))
        if any(verdict.exercise_id == name for verdict in verdicts):
            return
        if verdicts:
            hint = Message(OTHER_BOX, other=verdicts[0].exercise_id, name=name)
            verdicts.append(Verdict(name, "failed", hint=hint))
        elif not code.strip():
            check(name, ...)
        elif missing := sorted(needed(argument) - defined(code)):
            verdicts.append(Verdict(name, "failed", hint=Message(UNDEFINED, name=missing[0])))
        else:
            check(name, eval(argument, scope.names))


def _execute(code: str, number: str, scope: Scope) -> object:
    """Run a cell, and return the value of its last line if that is an expression."""
    match ast.parse(code).body:
        case [*first, ast.Expr(last)]:
            exec(compiled(code, number, ast.Module(first, [])), scope.names)
            return eval(compiled(code, number, ast.Expression(last), "eval"), scope.names)
    exec(compiled(code, number), scope.names)
    return None


def _has_caret(code: str) -> bool:
    return any(isinstance(node, ast.BitXor) for node in ast.walk(ast.parse(code)))
