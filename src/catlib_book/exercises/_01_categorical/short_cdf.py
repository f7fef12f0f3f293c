from typing import Any

import numpy as np

from catlib_book._grading.exercise import Case, FunctionExercise, Mistake, case, variants
from catlib_book.exercises._01_categorical._common import (
    LARGEST_UNIFORM,
    LEFT_SIDE,
    SAMPLER_MISTAKES,
    inverse_cdf_cases,
    invert_exactly,
    search,
)


def _short_cdf_cases() -> list[Case]:
    ends = [0.0, LARGEST_UNIFORM]
    return [
        *inverse_cdf_cases()[:6],
        case(invert_exactly, p=[0.1] * 10, u=[LARGEST_UNIFORM]),
        case(invert_exactly, p=[0.1] * 10 + [0.0], u=[LARGEST_UNIFORM]),
        case(invert_exactly, p=[0.3333333] * 3 + [0.0], u=[0.5, 0.99999995]),
        case(invert_exactly, p=[0.5, 0.5 - 2**-40, 2**-40], u=[LARGEST_UNIFORM]),
        *(case(invert_exactly, p=[0.0] + [1 / c] * c + [0.0] * 2, u=ends) for c in range(1, 30)),
    ]


def _gap_goes_to(label: Any, p: Any, u: Any) -> Any:
    labels = search(np.cumsum(p), u)
    return np.where(labels < len(p), labels, label)


EXERCISE = FunctionExercise(
    "short-cdf",
    _short_cdf_cases,
    hint="Print the running totals for this p in full. Which class should own the very top?",
    mistakes=[
        *SAMPLER_MISTAKES,
        *variants(
            LEFT_SIDE,
            lambda p, u: np.searchsorted(np.cumsum(p) / np.cumsum(p)[-1], u),
            lambda p, u: np.searchsorted(np.cumsum(p)[:-1], u),
            lambda p, u: np.searchsorted(np.cumsum(p), u).clip(*np.flatnonzero(p)[[0, -1]]),
        ),
        Mistake(
            lambda p, u: search(np.cumsum(p), u),
            "There is no class with that label. The last running total rounded to just below "
            "1, and u fell into the gap above it. "
            "It would not help to cap u at that total, since a u "
            "on a cut goes to the class above.",
        ),
        Mistake(
            lambda p, u: np.minimum(search(np.cumsum(p), u), len(p) - 1),
            "The gap at the top went to the last class, but here that class is impossible.",
        ),
        Mistake(
            lambda p, u: search(np.cumsum(p / p.sum()), u),
            "Dividing p by its sum is not enough: the running totals are rounded afterwards, "
            "and can still end below 1. Which numbers must end at exactly 1?",
        ),
        *variants(
            "Your repair works on most gaps, but `p.sum()` adds in a different order from "
            "`np.cumsum` and can round to a larger number. Which total shows the true gap?",
            lambda p, u: search(
                np.cumsum(p + (1 - p.sum()) * (np.arange(len(p)) == p.argmax())), u
            ),
            lambda p, u: search(np.cumsum(p), u * p.sum()),
            lambda p, u: search(np.cumsum(p) / p.sum(), u),
        ),
        *variants(
            "A u in the gap at the top jumped back to an early class. A larger u must never "
            "give a smaller label.",
            lambda p, u: _gap_goes_to(0, p, u),
            lambda p, u: _gap_goes_to(p.argmax(), p, u),
        ),
        Mistake(
            lambda p, u: invert_exactly(p, np.minimum(u, 1 - 1e-6)),
            "The last class is rare, but it is possible, and you have cut it off. A fixed "
            "margin or threshold is too big for some p.",
        ),
        Mistake(
            lambda p, u: _gap_goes_to(len(p) - 1 - (p[-1] == 0), p, u),
            "You stepped back over one impossible class, but there may be several.",
        ),
        Mistake(
            lambda p, u: np.minimum(search(np.cumsum(p), u), np.count_nonzero(p) - 1),
            "You counted the possible classes, but impossible ones can come before them too.",
        ),
        Mistake(
            lambda p, u: invert_exactly(p[p > 0], u),
            "Removing the impossible classes renumbered the others. Map the labels back.",
        ),
        *variants(
            "Topping up one probability is not enough: the running totals are rounded "
            "afterwards, and can still end below 1. "
            "And the class that you top up must be possible.",
            lambda p, u: search(np.cumsum(np.r_[p[:-1], 1 - p[:-1].sum()]), u),
            lambda p, u: search(np.cumsum(np.r_[p[:-1], p[-1] + (1 - p.sum())]), u),
        ),
        *variants(
            "Rounding the totals, or a fixed margin, closes only the smallest gaps. "
            "This p falls "
            "further short of 1.",
            lambda p, u: search(np.cumsum(p).round(10), u),
            lambda p, u: search(np.cumsum(p), np.minimum(u, 1 - 1e-9)),
        ),
        Mistake(
            lambda p, u: _gap_goes_to(-1, p, u),
            "A u in the gap got the label -1, which is no class. Which class should own the gap?",
        ),
        *variants(
            "Your cap is too low, and takes labels from a possible class. "
            "It belongs at the last one.",
            lambda p, u: np.minimum(invert_exactly(p, u), np.flatnonzero(p)[-1] - 1),
            lambda p, u: np.minimum(invert_exactly(p, u), np.flatnonzero(p)[0]),
            lambda p, u: np.minimum(invert_exactly(p, u), p.argmax()),
        ),
    ],
)
