"""The ways in which an answer can be wrong, as an exercise's author describes them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

Function: TypeAlias = Callable[..., Any]
Answer = TypeVar("Answer", covariant=True)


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


def as_guess(advice: str) -> str:
    """Offer an exercise's general advice without claiming that it names the fault."""
    return f"The checker cannot tell which step went wrong. In case it helps: {advice}"
