import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_ADDED = "The two sums are in different units: each is relative to its own m."
_WRONG_SUM = "You shrank the wrong sum. The larger m stays as it is."
_GROWN = "Against a larger maximum, the old terms get smaller."
_SMALLER_MAXIMUM = "That is measured against the smaller maximum. The summary uses the larger."


def fresh(rng: Random) -> Fresh:
    low, gap = rng.randint(1, 6), rng.randint(1, 3)
    high, s_low, s_high = low + gap, rng.choice([2.5, 4, 5]), rng.choice([1.2, 1.8, 2])
    first, second = rng.sample([(low, s_low), (high, s_high)], 2)
    answer = s_high + s_low * math.exp(-gap)
    return Fresh(
        statement=Message(
            "The summary $(m, s)$ of a chunk of logits $a_c$ holds their maximum, $m$, and the "
            r"sum $s = \sum_c e^{{a_c - m}}$. One chunk has the summary $({first})$, and another "
            "has $({second})$. What is $s$ for the two together? Give three significant figures.",
            first=row(first),
            second=row(second),
        ),
        expected=answer,
        working=Message(
            "The new maximum is {high}, so the sum that was measured against {low} must shrink. "
            r"Then $s = {s_low}\, e^{{-{gap}}} + {s_high} \approx {answer:#.3g}$.",
            high=high,
            low=low,
            s_low=s_low,
            gap=gap,
            s_high=s_high,
            answer=answer,
        ),
        mistakes=[
            Mistake(s_low + s_high, _ADDED),
            Mistake(s_low + s_high * math.exp(-gap), _WRONG_SUM),
            Mistake(s_high + s_low * math.exp(gap), _GROWN),
            Mistake(s_low + s_high * math.exp(gap), _SMALLER_MAXIMUM),
        ],
    )


EXERCISE = NumberExercise(
    "merge-by-hand",
    expected=1.5 + 3 / np.e**2,
    hint="Rescale the sum that has the smaller maximum, and add it to the other.",
    mistakes=[
        Mistake(4.5, _ADDED),
        Mistake(3 + 1.5 / np.e**2, _WRONG_SUM),
        Mistake(1.5 + 3 * np.e**2, _GROWN),
        Mistake(3 + 1.5 * np.e**2, _SMALLER_MAXIMUM),
        Mistake(3 / np.e**2, "That is the first chunk's part. The second adds its own."),
        Mistake(
            4.5 / np.e**2,
            "You shrank both sums. One is already measured against the new maximum.",
        ),
        Mistake(5, "That is m. We asked for s."),
        Mistake(
            5 + np.log(1.5 + 3 / np.e**2),
            "That is the log-sum-exp, m + log s. We asked for s.",
        ),
        Mistake(
            3 * np.e**3 + 1.5 * np.e**5,
            "That is the unshifted sum. s is measured against the maximum.",
        ),
        Mistake(
            1 + 3 / np.e**2,
            "You added 1 for the second chunk, as if it were one logit. It brings its own s.",
        ),
        Mistake(
            1.5 + 1 / np.e**2,
            "You treated the first chunk as one logit. Rescale its whole sum.",
        ),
        Mistake(
            1.5,
            "That is the second chunk's part. The first still adds something.",
        ),
        *variants(
            "You scaled by a ratio or a power of 2. The factor is e to the difference of the "
            "maxima.",
            1.5 + 3 * 3 / 5,
            1.5 + 3 / 4,
        ),
        *variants(
            "You shrank the sum by one maximum alone. The exponent is the difference of the two.",
            1.5 + 3 / np.e**5,
            1.5 + 3 / np.e**3,
        ),
    ],
    fresh=fresh,
)
