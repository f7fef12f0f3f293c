from decimal import Decimal
from typing import Any

import numpy as np

from catlib_book._grading.exercise import BadAnswer, BreakExercise, Mistake, variants
from catlib_book._messages import Message
from catlib_book.exercises._03_multinomial._common import logpmf, whole_number_pmf
from catlib_book.exercises._shared import require_distribution

ONE_EACH = "Give one probability for each count."
NOT_COUNTS = "The counts are whole numbers, none negative, with a total of at most 2,000."
TOO_MANY_ORDERS = "The number of orders overflowed a float. We asked for a silent 0: use fewer."
NOT_ZERO = "The result is not 0. Which of the two factors could be too small for a float?"
TOO_UNLIKELY = (
    "You got 0, but the true probability is below 1e-100. Keep the product only just too small "
    "for a float, and make the number of orders as large as you can."
)


def _admit_outcome(counts: Any, p: Any) -> tuple[list[int], Any]:
    if len(counts) != len(p):
        raise BadAnswer(ONE_EACH)
    if (counts < 0).any() or counts.sum() > 2000 or (counts % 1).any():
        raise BadAnswer(NOT_COUNTS)
    require_distribution(p, "p", tolerance=1e-9)
    return counts.astype(int).tolist(), p


def _true_pmf(counts: list[int], p: Any) -> Any:
    return np.exp(logpmf(np.array(counts), p))


def _true_pmf_however_small(counts: list[int], p: Any) -> Any:
    exact = Decimal(float(logpmf(np.array(counts), p))).exp()
    return _true_pmf(counts, p) or Message("{p:.3g}", p=exact)


def _judge_underflow(result: Any, counts: list[int], p: Any) -> str:
    if isinstance(result, OverflowError):
        return TOO_MANY_ORDERS
    return NOT_ZERO if result else TOO_UNLIKELY if _true_pmf(counts, p) < 1e-100 else ""


EXERCISE = BreakExercise(
    "vanishing-pmf",
    inputs={"counts": 1, "p": 1},
    admit=_admit_outcome,
    faulty=whole_number_pmf,
    judge=_judge_underflow,
    right=_true_pmf_however_small,
    explanation="The probability of one sequence underflowed to 0 before the number of orders "
    "could lift it back. Both factors must stay in logarithms.",
    mistakes=[
        Mistake(([500, 500], [0.5, 0.5]), NOT_ZERO),
        Mistake(([600, 600], [0.5, 0.5]), TOO_MANY_ORDERS),
        *variants(TOO_UNLIKELY, ([2000, 0], [0.5, 0.5]), ([1, 1], [1, 0])),
        *variants(NOT_COUNTS, ([5000, 5000], [0.5, 0.5]), ([0.5, 1], [0.5, 0.5])),
        Mistake(([1, 2, 3], [0.5, 0.5]), ONE_EACH),
    ],
)
