"""Exercises whose answer is one number."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from catlib_book._grading.attempt import as_real_array, describe
from catlib_book._grading.mistake import Mistake, as_guess
from catlib_book._grading.verdict import Verdict
from catlib_book._messages import Message, Phrase

NEAR_MISS = (
    "That is close, within 2% of the answer. If you rounded on the way, round only at the end, "
    "and give three significant figures or more."
)
REMEMBERED = "That is the answer for the chapter's numbers. These ones are different."


@dataclass(frozen=True)
class Fresh:
    """An exercise set again with other numbers, for review. `working` shows how it is solved."""

    statement: Message
    expected: float
    working: Message
    mistakes: Sequence[Mistake[float]] = ()


@dataclass(frozen=True)
class NumberExercise:
    """A pencil exercise. Without an `rtol`, it asks for three significant figures."""

    id: str
    expected: float
    hint: str
    mistakes: Sequence[Mistake[float]]
    rtol: float | None = None
    fresh: Callable[[Random], Fresh] | None = None

    def with_numbers(self, seed: int) -> "NumberExercise":
        """Return the exercise that `fresh` sets for this seed."""
        if self.fresh is None:
            return self
        fresh = self.fresh(Random(seed))
        hint = "Work it through once more, one step to a line."
        mistakes = list(fresh.mistakes)
        if not any(_near(self.expected, mistake.answer) for mistake in mistakes):
            mistakes.append(Mistake(self.expected, REMEMBERED))
        return NumberExercise(f"{self.id}@{seed}", fresh.expected, hint, mistakes, self.rtol)

    def grade(self, answer: object) -> Verdict:
        if answer is ... or answer is None:
            return Verdict(self.id, "not attempted")
        number = as_real_array(answer)
        hint: Phrase
        if isinstance(answer, tuple):
            hint = (
                "The answer is one number, and to Python a comma separates two. "
                "Write 1,500 as 1500, and a half as 0.5."
            )
        elif number is None or number.ndim:
            hint = "The answer is one number, such as 0.25 or 1 / 4, with no quotes or brackets."
        elif _near(float(number), self.expected, self.rtol):
            return Verdict(self.id, "passed")
        else:
            hint = self._diagnose(float(number)) or self._general_hint(float(number))
        # The expected number is the whole answer, so it is not shown.
        return Verdict(self.id, "failed", (("You answered", describe(answer)),), hint)

    def _diagnose(self, number: float) -> Phrase:
        """Find the nearest known mistake. A fraction may be rounded even in an exact exercise."""
        known = [
            mistake
            for mistake in self.mistakes
            if _near(number, mistake.answer, self.rtol)
            or (mistake.answer % 1 and _near(number, mistake.answer))
        ]
        return min(known, key=lambda mistake: abs(mistake.answer - number)).hint if known else ""

    def _general_hint(self, number: float) -> Phrase:
        if _near(-number, self.expected, self.rtol):
            return "Check the sign. Should this quantity be above zero or below?"
        if 0 < self.expected < 1 and _near(number / 100, self.expected, self.rtol):
            return "That looks like a percentage. Give a plain number, such as 0.25 for 25%."
        close = self.rtol is None and abs(number - self.expected) < 0.018 * abs(self.expected)
        return NEAR_MISS if close else as_guess(self.hint)


def _near(number: float, target: float, rtol: float | None = None) -> bool:
    """Compare within `rtol`, or else to three significant figures."""
    if not math.isfinite(target):  # a known mistake may be infinite or NaN
        return bool(np.array_equal(number, target, equal_nan=True))
    if rtol is not None:
        return abs(number - target) <= rtol * abs(target)
    third_figure = 10.0 ** (math.floor(math.log10(abs(target) or 1)) - 2)
    return abs(number - target) <= 0.501 * third_figure  # a tie may be rounded either way
