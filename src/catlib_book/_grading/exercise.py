"""The two kinds of checked exercise, and how each grades an answer."""

import copy
import dis
import inspect
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np

from catlib_book._grading.attempt import (
    Attempt,
    advise,
    as_real_array,
    attempt,
    describe,
    describe_error,
    shorten,
)
from catlib_book._grading.result import Result

Function: TypeAlias = Callable[..., Any]
Answer = TypeVar("Answer", covariant=True)

NEAR_MISS = "That is close. Round only at the end, and give three significant figures or more."


class BadAnswer(Exception):
    """Raised by a trial, not by the learner's code, when an answer breaks the exercise's rules."""

    @property
    def rule(self) -> list[str]:
        """The words of the message, without the numbers that vary from answer to answer."""
        return re.findall(r"[A-Za-z]{2,}", str(self))


@dataclass(frozen=True)
class Mistake(Generic[Answer]):
    """A wrong answer that learners give, and a hint that names the misconception behind it."""

    answer: Answer
    hint: str


def variants(hint: str, *answers: object) -> list[Mistake[Any]]:
    """Return several wrong answers that spring from one misconception."""
    return [Mistake(answer, hint) for answer in answers]


# Slips that any function can make, each as what it does to the right result.
SLIPS: list[Mistake[Function]] = [
    Mistake(np.negative, "The sizes are right, but every sign is reversed."),
    Mistake(np.transpose, "Your result is transposed: its rows should be its columns."),
    Mistake(lambda x: x + 1, "Every value is one too large. Where does your counting start?"),
    Mistake(lambda x: x - 1, "Every value is one too small. Where does your counting start?"),
    Mistake(lambda x: 100 * x, "That looks like a percentage. Give a plain fraction."),
    Mistake(lambda x: x / np.log(2), "You took logarithms to base 2. These should be natural."),
    *variants(
        "Your values are right, but rounded too far. Return them in full.",
        *(partial(np.round, decimals=decimals) for decimals in range(1, 11)),
    ),
]


@dataclass(frozen=True)
class NumberExercise:
    """A pencil exercise. Without an `rtol`, it asks for three significant figures."""

    id: str
    expected: float
    hint: str
    mistakes: Sequence[Mistake[float]]
    rtol: float | None = None

    def grade(self, answer: object) -> Result:
        if answer is ... or answer is None:
            return Result(self.id, "not attempted")
        number = as_real_array(answer)
        if number is None or number.ndim:
            hint = "The answer is one number, such as 0.25 or 1 / 4, with no quotes or brackets."
        elif _near(float(number), self.expected, self.rtol):
            return Result(self.id, "passed")
        else:
            hint = self._diagnose(float(number)) or self._general_hint(float(number))
        # The expected number is the whole answer, so it is not shown.
        return Result(self.id, "failed", (("You answered", describe(answer)),), hint)

    def _diagnose(self, number: float) -> str:
        """Find the nearest known mistake. A fraction may be rounded even in an exact exercise."""
        known = [
            mistake
            for mistake in self.mistakes
            if _near(number, mistake.answer, self.rtol)
            or (mistake.answer % 1 and _near(number, mistake.answer))
        ]
        return min(known, key=lambda mistake: abs(mistake.answer - number)).hint if known else ""

    def _general_hint(self, number: float) -> str:
        if _near(-number, self.expected, self.rtol):
            return "Check the sign. Should this quantity be above zero or below?"
        if 0 < self.expected < 1 and _near(number / 100, self.expected, self.rtol):
            return "That looks like a percentage. Give a plain number, such as 0.25 for 25%."
        close = self.rtol is None and abs(number - self.expected) < 0.018 * abs(self.expected)
        return NEAR_MISS if close else self.hint


def _near(number: float, target: float, rtol: float | None = None) -> bool:
    """Compare within `rtol`, or else to three significant figures."""
    if not math.isfinite(target):  # a known mistake may be infinite or NaN
        return bool(np.array_equal(number, target, equal_nan=True))
    if rtol is not None:
        return abs(number - target) <= rtol * abs(target)
    third_figure = 10.0 ** (math.floor(math.log10(abs(target) or 1)) - 2)
    return abs(number - target) <= 0.501 * third_figure  # a tie may be rounded either way


@dataclass(frozen=True)
class Case:
    """One trial of a function: `run` calls it, and what that gives must match `expected`."""

    description: str
    run: Callable[[Function], object]
    expected: Attempt
    rtol: float = 1e-7
    atol: float = 1e-12
    actual_label: str = "You returned"

    def same(self, one: Attempt, other: Attempt) -> bool:
        """Tell whether two attempts failed alike, or gave equal numbers in the same shape."""
        if isinstance(one.error, BadAnswer) and isinstance(other.error, BadAnswer):
            return one.error.rule == other.error.rule
        if one.error is not None or other.error is not None:
            return isinstance(one.error, type(other.error))
        first, second = as_real_array(one.value), as_real_array(other.value)
        if first is None and second is None:
            return type(one.value) is type(other.value)
        if first is None or second is None or first.shape != second.shape:
            return False
        return np.allclose(first, second, rtol=self.rtol, atol=self.atol, equal_nan=True)


def case(
    reference: Function, /, *, rtol: float = 1e-7, atol: float = 1e-12, **arguments: object
) -> Case:
    """Expect what `reference` does with these arguments. Lists are passed as arrays."""
    values = {k: np.array(v) if isinstance(v, list) else v for k, v in arguments.items()}

    def run(function: Function) -> object:
        return function(*copy.deepcopy(list(values.values())))

    description = "\n".join(f"{name} = {describe(value)}" for name, value in values.items())
    return Case(description, run, attempt(run, reference), rtol=rtol, atol=atol)


@dataclass(frozen=True)
class FunctionExercise:
    """A coding exercise. `cases` gives its trials, from the simplest to the hardest."""

    id: str
    cases: Callable[[], Sequence[Case]]
    hint: str
    mistakes: Sequence[Mistake[Function]]

    def grade(self, answer: object) -> Result:
        if answer is ... or answer is None or _is_stub(answer):
            return Result(self.id, "not attempted")
        if not callable(answer):
            hint = "Pass the function itself, without calling it: no parentheses after its name."
            return Result(self.id, "failed", (("You passed", describe(answer)),), hint)
        cases = self.cases()
        attempts = [attempt(trial.run, answer) for trial in cases]
        if all(isinstance(actual.error, NotImplementedError) for actual in attempts):
            return Result(self.id, "not attempted")
        for index, (trial, actual) in enumerate(zip(cases, attempts, strict=True)):
            if not trial.same(actual, trial.expected):
                hint = (
                    self._diagnose(cases, attempts, index)
                    or _slip(cases, attempts)
                    or self._general_hint(trial, actual)
                )
                return Result(self.id, "failed", _evidence(trial, actual, answer), hint)
        return Result(self.id, "passed", hint=f"Your function passed all {len(cases)} trials.")

    def _diagnose(self, cases: Sequence[Case], attempts: Sequence[Attempt], failure: int) -> str:
        """Find the known mistake most like the answer, among those that first fail as it does."""
        # An exception's type says little, so a mistake that raises must match throughout.
        must_match = len(cases) if attempts[failure].error is not None else failure + 1
        scores = [_likeness(m.answer, cases, attempts, must_match) for m in self.mistakes]
        return self.mistakes[scores.index(max(scores))].hint if any(scores) else ""

    def _general_hint(self, trial: Case, actual: Attempt) -> str:
        if trial.expected.error is not None or isinstance(actual.error, BadAnswer):
            return self.hint
        if actual.error is not None:
            return advise(actual.error)
        if actual.value is None:
            return "Your function gave back nothing. Is a return statement missing?"
        numbers, shape = as_real_array(actual.value), np.shape(np.asarray(trial.expected.value))
        if numbers is None:
            return "The result should be one number or one array. Do its pieces need joining?"
        if numbers.shape != shape:
            return f"The result should have shape {shape}, but yours has shape {numbers.shape}."
        return self.hint


def _likeness(
    wrong: Function, cases: Sequence[Case], attempts: Sequence[Attempt], must_match: int
) -> int:
    """Count the trials on which a known mistake does as the learner did; 0 rules it out."""
    matches, shared_failures = 0, []
    for index, (trial, actual) in enumerate(zip(cases, attempts, strict=True)):
        theirs = attempt(trial.run, wrong)
        alike = trial.same(actual, theirs)
        if index < must_match and not alike:
            return 0
        matches += alike
        if not trial.same(theirs, trial.expected):
            shared_failures.append(alike)
    # On a simple input, different mistakes often agree by chance. Most failures must be shared.
    return matches if 2 * sum(shared_failures) > len(shared_failures) else 0


def _slip(cases: Sequence[Case], attempts: Sequence[Attempt]) -> str:
    """Find a slip that turns what was expected into what the learner gave, on every trial."""
    for slip in SLIPS:
        slipped = (
            right if right.error else attempt(slip.answer, as_real_array(right.value))
            for right in (trial.expected for trial in cases)
        )
        if all(map(Case.same, cases, attempts, slipped)):
            return slip.hint
    return ""


def _is_stub(answer: object) -> bool:
    """Tell a body of only `...`, `pass` or a docstring from one that forgot to return."""
    if not inspect.isfunction(answer):
        return False
    return all(
        step.opname in {"RESUME", "NOP", "RETURN_VALUE"}
        or (step.opname in {"LOAD_CONST", "RETURN_CONST"} and step.argval in (None, ...))
        for step in dis.get_instructions(answer)
    )


def _evidence(trial: Case, actual: Attempt, answer: Function) -> tuple[tuple[str, str], ...]:
    error = trial.expected.error
    expected = describe(trial.expected.value) if error is None else f"a {type(error).__name__}"
    rows = [("For", trial.description), ("Expected", expected)]
    if actual.error is None:
        rows.append((trial.actual_label, describe(actual.value)))
    elif isinstance(actual.error, BadAnswer):
        rows.append(("The trouble", describe(actual.error)))
    else:
        rows.append(("Your code raised", describe_error(actual.error, answer)))
    if actual.printed:
        rows.append(("Your code printed", shorten(actual.printed.rstrip())))
    return tuple(rows)
