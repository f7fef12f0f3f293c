from typing import Any

import numpy as np

from catlib import softmax
from catlib_book._grading.exercise import BadAnswer, BreakExercise, Mistake, variants
from catlib_book.exercises._04_softmax._common import batch_softmax

LARGE_LOGITS = "Keep the logits from -100 to 100. This fault has nothing to do with overflow."
RAISED = "That fails loudly. For which shapes can NumPy line the sums up with the columns?"
ONE_COLUMN = "With one class, no other can become the favourite. Use two columns or more."
EQUAL_SUMS = (
    "The result is right, because the exponentials have the same sum in every row. So it does "
    "not matter which sum divides which entry."
)
SAME_FAVOURITES = (
    "The probabilities are wrong, but no class with a smaller logit has taken the lead. Each "
    "column is divided by one row's sum. Can you make a favourite's divisor much larger than its "
    "rival's?"
)
ALL_TIED = "In each row the logits tie, so there is no favourite to lose. Give one a slight lead."


def _admit_matrix(logits: Any) -> tuple[Any]:
    if logits.shape[1] == 1:  # a long column would be broadcast to a huge square
        raise BadAnswer(ONE_COLUMN)
    if np.abs(logits).max() > 100:
        raise BadAnswer(LARGE_LOGITS)
    return (logits,)


def _judge_favourites(p: Any, logits: Any) -> str:
    if isinstance(p, Exception):
        return RAISED
    favourites = logits == logits.max(axis=1, keepdims=True)
    if favourites.all():
        return ALL_TIED
    if (p.max(axis=1) > (1 + 1e-9) * (p * favourites).max(axis=1)).any():
        return ""
    return EQUAL_SUMS if np.allclose(p, softmax(logits), rtol=1e-9, atol=0) else SAME_FAVOURITES


EXERCISE = BreakExercise(
    "break-the-batch",
    inputs={"logits": 2},
    admit=_admit_matrix,
    faulty=batch_softmax,
    judge=_judge_favourites,
    right=softmax,
    explanation="NumPy laid the sums out as a row, so column c was divided by the sum of row "
    "c. One example's logits have changed another example's prediction.",
    mistakes=[
        Mistake([[0, 1, 2], [3, 4, 5]], RAISED),
        Mistake([[0], [1]], ONE_COLUMN),
        *variants(EQUAL_SUMS, [[1, 2], [2, 1]], [[0, 1, 2]]),
        Mistake([[1, 0], [5, 5]], SAME_FAVOURITES),
        Mistake([[0, 1000], [0, 0]], LARGE_LOGITS),
        Mistake([[1, 1], [5, 5]], ALL_TIED),
    ],
)
