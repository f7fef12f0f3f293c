"""Exercises whose answer is an input on which some faulty code goes wrong."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from catlib_book._grading.attempt import as_real_array, attempt, describe, name_and_message
from catlib_book._grading.mistake import BadAnswer, Function, Mistake
from catlib_book._grading.verdict import Row, Verdict
from catlib_book._messages import Message, Phrase

MOST_NUMBERS = 200_000
KINDS = "one number", "a vector of numbers", "a matrix of numbers, with rows of one length"


@dataclass(frozen=True)
class BreakExercise:
    """The learner hands in an input, and sees what the statement's code does with it.

    Attributes
    ----------
    inputs
        Each input's name and number of axes. Several are handed in as a tuple.
    admit
        Takes the inputs as floats, and returns the tuple of arguments for `faulty` and `right`.
        It raises `BadAnswer` for inputs that the statement rules out.
    judge
        Takes what `faulty` returned or raised, and then its arguments. It returns a hint, or ""
        if the code broke in the way that was asked for.
    explanation
        Why the code broke, shown on success.
    mistakes
        Likely wrong inputs, with the hints that `admit` or `judge` must give them.
    labels
        What to call the results of `faulty` and `right`.
    """

    id: str
    inputs: Mapping[str, int]
    admit: Callable[..., tuple[Any, ...]]
    faulty: Function
    judge: Callable[..., Phrase]
    explanation: str
    mistakes: Sequence[Mistake[object]]
    right: Function | None = None
    labels: tuple[str, str] = "The faulty code returned", "The right result is"

    @np.errstate(all="ignore")
    def grade(self, answer: object) -> Verdict:
        several = len(self.inputs) > 1
        given = answer if several and isinstance(answer, tuple | list) else [answer]
        if all(value is ... or value is None for value in given):
            return Verdict(self.id, "not attempted")
        try:
            arguments = self.admit(*self._as_floats(given))
        except BadAnswer as refusal:
            return Verdict(self.id, "failed", (("You answered", describe(answer)),), refusal)

        run = attempt(self.faulty, *deepcopy(arguments))
        shown = (f"{name} = {describe(v)}" for name, v in zip(self.inputs, given, strict=True))
        details: list[Row] = [("For", "\n".join(shown))]
        results = [run.value, self.right(*deepcopy(arguments))] if self.right else [run.value]
        details += zip(self.labels, _told_apart(results), strict=False)
        if run.error is not None:
            details[1] = "The faulty code raised", name_and_message(run.error)
        hint = self.judge(run.value if run.error is None else run.error, *arguments)
        if hint:
            return Verdict(self.id, "failed", tuple(details), hint)
        return Verdict(self.id, "passed", tuple(details), self.explanation)

    def _as_floats(self, given: Sequence[object]) -> list[Any]:
        if len(given) != len(self.inputs):
            raise BadAnswer(
                "Hand in {count} things: ({names}).",
                count=len(self.inputs),
                names=", ".join(self.inputs),
            )
        floats = []
        for (name, axes), value in zip(self.inputs.items(), given, strict=True):
            array = as_real_array(value)
            if array is None or array.ndim != axes:
                raise BadAnswer("`{name}` must be {kind}.", name=name, kind=Message(KINDS[axes]))
            if not 0 < array.size <= MOST_NUMBERS:
                raise BadAnswer(
                    "`{name}` must hold from 1 to {most_numbers:,} numbers. A few will do.",
                    name=name,
                    most_numbers=MOST_NUMBERS,
                )
            if np.isnan(array).any():
                raise BadAnswer("`{name}` holds nan, which would break any code.", name=name)
            floats.append(array[()])
        return floats


def _told_apart(results: Sequence[object]) -> list[str]:
    """Give six figures, unless the results then look alike: last digits vary by processor."""
    rough = [describe(result, roughly=True) for result in results]
    return rough if len(set(rough)) == len(rough) else [describe(result) for result in results]
