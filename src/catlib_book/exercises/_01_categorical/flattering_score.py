from typing import Any

import numpy as np

from catlib_book._grading.exercise import BadAnswer, BreakExercise, Mistake, variants
from catlib_book.exercises._01_categorical._common import _bits, surprises

BANANA = np.array([1, 0, 13, 0, 13, 0])
ONLY_LETTERS = "Each label stands for a letter, so it is a whole number from 0 to 25."
NOTHING_LEFT = "Every surprise was thrown away, and the mean of nothing is nan. One must stay."
STILL_SURPRISED = (
    "The faulty code does not yet report 0 bits, since the letters that it counts still surprise "
    "the model. What probability must a letter have to cost 0 bits?"
)


def _admit_letters(train: Any) -> tuple[Any]:
    if not np.isin(train, range(26)).all():
        raise BadAnswer(ONLY_LETTERS)
    return (train.astype(int),)


def _flattering_bits(train: Any) -> Any:
    surprise = surprises(train, BANANA, 26)
    return surprise[np.isfinite(surprise)].mean()


def _judge_flattery(bits: Any, train: Any) -> str:
    return NOTHING_LEFT if np.isnan(bits) else STILL_SURPRISED if bits else ""


EXERCISE = BreakExercise(
    "flattering-score",
    inputs={"train": 1},
    admit=_admit_letters,
    faulty=_flattering_bits,
    judge=_judge_flattery,
    right=lambda train: _bits(train, BANANA, 26),
    explanation="A model that knows one letter is certain of it, and pays 0 bits for it. It "
    "calls the other letters impossible, and those are the scores that are thrown away.",
    mistakes=[
        Mistake(BANANA, STILL_SURPRISED),
        Mistake([4, 4, 4], NOTHING_LEFT),
        *variants(ONLY_LETTERS, [26], [0.5], [-1]),
    ],
)
