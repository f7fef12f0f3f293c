from random import Random

import numpy as np

from catlib import softmax
from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise
from catlib_book._messages import Message

_HONEST = "That would make the score proper. Is the derivative zero there?"
_ROOTS = "Square both sides, instead of taking roots."
_UNNORMALISED = "The square is right, but rain and no rain must still sum to 1."
_NO_RAIN = "That is what she should announce for no rain."


def fresh(rng: Random) -> Fresh:
    p = rng.choice([0.2, 0.25, 0.35, 0.4, 0.55, 0.6, 0.65, 0.75, 0.8, 0.9])
    answer = p**2 / (p**2 + (1 - p) ** 2)
    return Fresh(
        statement=Message(
            "A forecaster is paid the square root of the probability that she gave to whatever "
            "happens, rain or no rain. She believes that it will rain with probability {p}. What "
            "probability of rain should she announce, to make her expected pay as large as it can "
            "be? Give three significant figures.",
            p=p,
        ),
        expected=answer,
        working=Message(
            r"If she announces $q$, she expects ${p} \sqrt q + {dry:g} \sqrt{{1 - q}}$, whose "
            "derivative is zero when the odds $q / (1 - q)$ equal $({p} / {dry:g})^2$. So "
            r"$q \approx {answer:#.3g}$.",
            p=p,
            dry=1 - p,
            answer=answer,
        ),
        mistakes=[
            Mistake(p, _HONEST),
            Mistake(softmax(np.log([p, 1 - p]) / 2)[0], _ROOTS),
            Mistake(p**2, _UNNORMALISED),
            Mistake(1 - answer, _NO_RAIN),
        ],
    )


EXERCISE = NumberExercise(
    "improper-score",
    expected=1 / (1 + (3 / 7) ** 2),
    hint="Maximise 0.7 √q + 0.3 √(1 - q) by setting its derivative to zero.",
    mistakes=[
        Mistake(0.7**0.5, "It is the odds that are raised to a power. Solve for q / (1 - q)."),
        Mistake(0.7, _HONEST),
        Mistake(1, "That is the answer for the linear score. A square root is steep near 0."),
        Mistake(softmax(np.log([7, 3]) / 2)[0], _ROOTS),
        Mistake(0.49, _UNNORMALISED),
        Mistake(9 / 58, _NO_RAIN),
        Mistake(49 / 9, "Those are the odds. Turn them into a probability."),
        Mistake(0.58**0.5, "That is her expected pay. We asked what she announces."),
    ],
    fresh=fresh,
)
