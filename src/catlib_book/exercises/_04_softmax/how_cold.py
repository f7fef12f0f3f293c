import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_EXPONENT = "That is δ / T. We want T itself."
_BASE = "Undo the exponential with the natural logarithm."


def fresh(rng: Random) -> Fresh:
    classes, delta = rng.choice([1000, 8000, 32_000, 128_000]), rng.choice([0.5, 2, 3])
    percent = rng.choice([90, 95, 98])
    rest = (100 - percent) / 100
    exponent = math.log((classes - 1) / rest)
    answer = delta / exponent
    return Fresh(
        statement=Message(
            "In a softmax over $C$ classes at the temperature $T$, the largest logit leads all "
            r"the others by at least $\delta$. The others together then have a probability of at "
            r"most $(C - 1)\, e^{{-\delta / T}}$. With {classes:,} classes and "
            r"$\delta = {delta}$, what is the highest temperature at which this bound guarantees "
            "the winner {percent}%? Give three significant figures.",
            classes=classes,
            delta=delta,
            percent=percent,
        ),
        expected=answer,
        working=Message(
            r"The bound must fall to {rest}, so $\delta / T$ must reach "
            r"$\log({rivals} / {rest})$, which is {exponent:.3f}. Then "
            r"$T = {delta} / {exponent:.3f} \approx {answer:#.3g}$.",
            rest=rest,
            rivals=classes - 1,
            exponent=exponent,
            delta=delta,
            answer=answer,
        ),
        mistakes=[
            Mistake(exponent, _EXPONENT),
            Mistake(
                delta / math.log((classes - 1) / (1 - rest)),
                "The bound is on the other classes, and not the winner. How much may they have?",
            ),
            Mistake(
                -delta / math.log(rest),
                "That would do against one rival. The bound adds up all of them.",
            ),
            Mistake(answer * math.log(10), _BASE),
        ],
    )


EXERCISE = NumberExercise(
    "how-cold",
    expected=1 / np.log(100 * 50_256),
    hint="Set the bound equal to the probability that the other classes may have between "
    "them, and take logarithms.",
    mistakes=[
        Mistake(np.log(100 * 50_256), _EXPONENT),
        Mistake(
            1 / np.log(50_256 / 0.99),
            "The bound is on the other classes. If the winner has 99%, what may they have?",
        ),
        Mistake(1 / np.log(50_256), "That brings the bound down to 1. It must fall to 0.01."),
        *variants(
            "That would do against one rival. The bound adds up 50,256 of them.",
            1 / np.log(100),
            1 / np.log(99),
        ),
        *variants(_BASE, 1 / np.log10(100 * 50_256), 1 / np.log2(100 * 50_256)),
        Mistake(-np.log(100 * 50_256), "That is the exponent, -δ / T. We want T itself."),
        *variants(
            "You multiplied C - 1 by the probability. To isolate the exponential, divide by it.",
            1 / np.log(0.01 * 50_256),
            1 / np.log(0.99 * 50_256),
        ),
        *variants(
            "The other classes may have 1% between them, which is 0.01.",
            1 / np.log(10 * 50_256),
            1 / np.log(1000 * 50_256),
        ),
        *variants(
            "That is the exponential's value, or its inverse. Take a logarithm to reach T.",
            0.01 / 50_256,
            100 * 50_256,
        ),
        Mistake(
            -1 / np.log(0.99),
            "The bound is on all 50,256 other classes, which may have 0.01 between them.",
        ),
        *variants(
            "C - 1 is a factor of the bound, so its logarithm is added to that of 100.",
            50_256 / np.log(100),
            1 / (50_256 * np.log(100)),
            np.log(100) / np.log(50_256),
        ),
    ],
    fresh=fresh,
)
