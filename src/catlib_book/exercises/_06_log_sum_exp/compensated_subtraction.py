import math
from decimal import Context, Decimal
from functools import partial
from typing import Any

import numpy as np

from catlib_book._grading.exercise import Case, Function, FunctionExercise, Mistake, case, variants


def _exp_of_difference(a: float, m: float) -> float:
    digits = Context(prec=50)
    return float(digits.exp(digits.subtract(Decimal(a), Decimal(m))))


def _compensation_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    pairs = [(1.0, 3.0), (-600.1, 0.3), (0.3, 600.1), (-1000.1, -999.3), (800.1, 1300.7)]
    pairs += np.sort(rng.normal(size=(20, 2)) * rng.permuted([[1, 200]] * 20, axis=1)).tolist()
    return [case(_exp_of_difference, rtol=1e-15, atol=0, a=a, m=m) for a, m in pairs]


def _exp_corrected(a: float, m: float, sign: int) -> Any:
    """Recover the rounding error in the short way, which is exact only if |a| >= |m|."""
    z = a - m
    return np.exp(z) * (1 + sign * ((a - z) - m))


def _rounding_error(a: float, m: float) -> float:
    return math.fsum([a, -m, m - a])


def _corrected_by(lost: Function, a: float, m: float) -> Any:
    small, big = sorted([a, -m], key=abs)
    return np.exp(a - m) * (1 + lost(a - m, big, small))


def _with_m_unnegated(a: float, m: float, z: float) -> Any:
    small, big = sorted([a, m], key=abs)
    return np.exp(z) * (1 + (small - (z - big)))


EXERCISE = FunctionExercise(
    "compensated-subtraction",
    _compensation_cases,
    hint="Print the amount that you found to be lost. For a = -600.1 and m = 0.3, it should "
    "be about 4.5e-14 in size.",
    mistakes=[
        Mistake(
            lambda a, m: np.exp(a - m),
            "The last digits are those of the rounded subtraction. If you made a correction, "
            "it was lost by being added to z, or it came out as 0, as it does when the big "
            "number is chosen by value and not by size.",
        ),
        *variants(
            "Your correction has the wrong sign here, and doubles the error.",
            lambda a, m: _exp_corrected(a, m, -1),
            lambda a, m: np.exp(a - m) * (1 - _rounding_error(a, m)),
        ),
        Mistake(
            lambda a, m: _exp_corrected(a, m, 1),
            "That finds the error only when a is the larger in size. Here it is m.",
        ),
        *variants(
            "Dividing two exponentials avoids the subtraction, but the subtraction was there to "
            "prevent overflow and underflow.",
            lambda a, m: np.exp(a) / np.exp(m),
            lambda a, m: np.exp(a) * np.exp(-m),
        ),
        Mistake(
            lambda a, m: np.exp(a - m) * (1 + (a - ((a - m) + m))),
            "That finds the error only when m is the larger in size. Here it is a.",
        ),
        Mistake(
            lambda a, m: np.exp(a - m) + _rounding_error(a, m),
            "You added the error to the result. An error in an exponent becomes a factor.",
        ),
        Mistake(
            lambda a, m: np.exp(a - m) * _rounding_error(a, m),
            "That is only the correction. What is exp(δ) for a tiny δ?",
        ),
        Mistake(
            lambda a, m: np.exp(a - m) * (1 + abs(_rounding_error(a, m))),
            "The lost part has a sign, and you dropped it. Sizes only choose the big number.",
        ),
        *variants(
            "The two numbers being added are a and -m. You used m without its minus sign.",
            lambda a, m: _with_m_unnegated(a, m, a - m),
            lambda a, m: _with_m_unnegated(a, m, a + m),
        ),
        *variants(
            "Your correction is far too large. The lost part is the small number less the part "
            "of it that got in: check the brackets and signs against the table.",
            partial(_corrected_by, lambda z, big, small: z - big),
            partial(_corrected_by, lambda z, big, small: small - z - big),
            partial(_corrected_by, lambda z, big, small: small + (z - big)),
        ),
        Mistake(
            lambda a, m: np.exp(a - m) + np.exp(_rounding_error(a, m)),
            "You added exp(δ). A sum in the exponent becomes a product.",
        ),
        Mistake(lambda a, m: a - m, "That is the exponent. We want its exponential."),
    ],
)
