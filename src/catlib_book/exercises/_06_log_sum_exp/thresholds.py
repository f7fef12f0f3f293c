import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_POWER_OF_2 = "The smallest float is a power of 2, but the exponential's base is e."
_OVERFLOW = "88.72 is the limit for overflow. Underflow has its own."
_INVERSE = "That is 1 / T. The logit is divided by T."
_BASE = "That logarithm is to base 10. Undo exp with the natural one."


def fresh(rng: Random) -> Fresh:
    logit = -rng.randint(25, 120) / 2
    answer = -logit / (149 * math.log(2))
    return Fresh(
        statement=Message(
            "The smallest positive float32 is $2^{{-149}}$. The largest logit of a softmax is "
            "$a = {logit:g}$. At what temperature $T$ does even its term, $e^{{a / T}}$, fall to "
            "the smallest float32? Give three significant figures.",
            logit=logit,
        ),
        expected=answer,
        working=Message(
            r"The term gets there when $a / T = -149 \log 2$, which is $-103.28$. So "
            r"$T = {size:g} / 103.28 \approx {answer:#.3g}$.",
            size=-logit,
            answer=answer,
        ),
        mistakes=[
            Mistake(-logit / 149, _POWER_OF_2),
            Mistake(-logit / 88.72, _OVERFLOW),
            Mistake(1 / answer, _INVERSE),
            Mistake(answer * math.log(10), _BASE),
        ],
    )


EXERCISE = NumberExercise(
    "thresholds",
    expected=24.8 / (149 * np.log(2)),
    hint="Set exp(-24.8 / T) equal to 2 to the power -149, and take logarithms.",
    mistakes=[
        Mistake(24.8 / 149, _POWER_OF_2),
        Mistake(24.8 / 88.72, _OVERFLOW),
        Mistake(149 * np.log(2) / 24.8, _INVERSE),
        *variants(
            "That is a limit on the exponent. At which T does a / T reach the lower one?",
            88.72,
            149 * np.log(2),
            -149 * np.log(2),
        ),
        Mistake(
            24.8 / 745.1,
            "That is the limit for float64. A float32 underflows much sooner.",
        ),
        Mistake(24.8 / (149 * np.log10(2)), _BASE),
        Mistake(
            24.8 / (126 * np.log(2)),
            "That is the smallest float32 with full precision. We asked about 2 to the -149.",
        ),
        Mistake(
            24.8 / (150 * np.log(2)),
            "That is where the term rounds to 0. We asked where it equals the smallest float32.",
        ),
        Mistake(
            24.8 * np.log(2) / 149, "The logarithm of 2 to the k is k times log 2. You divided."
        ),
        Mistake(24.8 * 149 * np.log(2), "a / T equals the limit, so divide a by the limit."),
        Mistake(24.8 / 128, "128 belongs to overflow, and is a power of 2 where we need one of e."),
        *variants(
            "That is upside down, and the limit is wrong too. Solve -24.8 / T = -149 log 2.",
            149 / 24.8,
            88.72 / 24.8,
        ),
        Mistake(-24.8 / 88.72, "A negative logit cannot overflow. Use the limit for underflow."),
        Mistake(24.8 / 45, "The smallest float is near a power of 10, but here the base is e."),
        Mistake(149 * np.log(2) - 24.8, "T divides the logit. It is not subtracted from it."),
    ],
    fresh=fresh,
)
