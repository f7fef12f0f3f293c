"""Exercises whose answer is a function, which is tried on many inputs."""

import dis
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

from catlib_book._grading.arguments import changed_argument
from catlib_book._grading.attempt import (
    Attempt,
    OutOfTime,
    Stopped,
    attempt,
    describe,
    describe_error,
)
from catlib_book._grading.case import Case
from catlib_book._grading.diagnosis import Failure, diagnose
from catlib_book._grading.limits import within_limits
from catlib_book._grading.mistake import BadAnswer, Function, Mistake
from catlib_book._grading.result import Status
from catlib_book._grading.verdict import Row, Verdict
from catlib_book._messages import Message, Phrase, as_message

CHANGED_ARGUMENT = (
    "Your results are right, but your function changed an array that belongs to its caller. "
    "`x += ...` and `x[i] = ...` write into the array that was passed in: work on `x.copy()`."
)


@dataclass(frozen=True)
class FunctionExercise:
    """A coding exercise. `cases` gives its trials, from the simplest to the hardest."""

    id: str
    cases: Callable[[], Sequence[Case]]
    hint: str
    mistakes: Sequence[Mistake[Function]]
    may_change_arguments: bool = False

    def grade(self, answer: object) -> Verdict:
        if answer is ... or answer is None or _is_stub(answer):
            return Verdict(self.id, "not attempted")
        if not callable(answer):
            hint: Phrase = (
                "Pass the function itself, without calling it: no parentheses after its name."
            )
            return Verdict(self.id, "failed", (("You passed", describe(answer)),), hint)
        cases = self._trials
        attempts = _try(answer, cases)
        if all(isinstance(actual.error, NotImplementedError) for actual in attempts):
            return Verdict(self.id, "not attempted")
        for index, (trial, actual) in enumerate(zip(cases, attempts, strict=True)):
            if not trial.same(actual, trial.expected):
                known = [(m.hint, partial(self._run_mistake, m.answer)) for m in self.mistakes]
                rows, hint = diagnose(Failure(answer, cases, attempts, index), known, self.hint)
                evidence = (*_evidence(trial, actual, answer), *rows)
                status: Status = "undecided" if isinstance(actual.error, OutOfTime) else "failed"
                return Verdict(self.id, status, evidence, hint, actual.error)
        if not self.may_change_arguments and (change := changed_argument(answer, cases)):
            return Verdict(self.id, "failed", change, CHANGED_ARGUMENT)
        printed = attempts[0].printed.rstrip()
        details = (("In the first trial, your code printed", printed),) if printed else ()
        return Verdict(
            self.id,
            "passed",
            details,
            Message("Your function passed all {count} trials.", count=len(cases)),
        )

    @cached_property
    def _trials(self) -> Sequence[Case]:
        return self.cases()

    @cached_property
    def _run_mistake(self) -> Callable[[Function, int], Attempt]:
        """Run a known mistake on a trial once, however many answers are compared with it."""
        return cache(lambda wrong, index: attempt(self._trials[index].run, wrong))


def _try(answer: Function, cases: Sequence[Case]) -> list[Attempt]:
    """Run every trial. An answer that had to be stopped is not started again."""
    attempts: list[Attempt] = []
    with within_limits(getattr(answer, "__globals__", {})):
        for trial in cases:
            stopped = attempts and isinstance(attempts[-1].error, Stopped)
            attempts.append(attempts[-1] if stopped else attempt(trial.run, answer))
    return attempts


def _is_stub(answer: object) -> bool:
    """Tell a body of only `...`, `pass` or a docstring from one that forgot to return."""
    if not inspect.isfunction(answer):
        return False
    return all(
        step.opname in {"RESUME", "NOP", "RETURN_VALUE"}
        or (step.opname in {"LOAD_CONST", "RETURN_CONST"} and step.argval in (None, ...))
        for step in dis.get_instructions(answer)
    )


def _evidence(trial: Case, actual: Attempt, answer: Function) -> tuple[Row, ...]:
    error = trial.expected.error
    # Every digit is shown only for a near miss, where the last ones matter.
    loosely = replace(trial, rtol=max(trial.rtol, 1e-3), atol=max(trial.atol, 1e-3))
    shown = partial(describe, roughly=not loosely.same(actual, trial.expected))
    expected = (
        shown(trial.expected.value)
        if error is None
        else Message("the error {error}", error=type(error).__name__)
    )
    rows: list[Row] = [("For", as_message(trial.description)), ("Expected", expected)]
    if actual.error is None:
        rows.append((trial.actual_label, shown(actual.value)))
    elif isinstance(actual.error, BadAnswer):
        rows.append(("The trouble", actual.error))
    else:
        rows.append(describe_error(actual.error, getattr(answer, "__globals__", {})))
    if actual.printed:
        rows.append(("Your code printed", actual.printed.rstrip()))
    return tuple(rows)
