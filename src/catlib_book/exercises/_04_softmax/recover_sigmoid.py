import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_INVERSE = "That is 1 / T. The logits are divided by the temperature."
_DIFFERENCE = "Only the difference of the two logits counts."
_NOT_THE_ODDS = "You took the logarithm of the probability. The gap sets the log of the odds."
_BASE = "Log-odds use the natural logarithm."


def fresh(rng: Random) -> Fresh:
    second, gap, p = rng.randint(1, 2), rng.randint(3, 6), rng.choice([0.6, 0.7, 0.75, 0.8])
    first, log_odds = second + gap, math.log(p / (1 - p))
    answer = gap / log_odds
    return Fresh(
        statement=Message(
            "A softmax over two classes has the logits $({first}, {second})$. At which "
            "temperature does it give the first class a probability of exactly {p}? Give three "
            "significant figures.",
            first=first,
            second=second,
            p=p,
        ),
        expected=answer,
        working=Message(
            "The gap between the logits, divided by $T$, must equal the log-odds. So "
            r"$T = {gap} / \log({p} / {q:g})$, which is about {answer:#.3g}.",
            gap=gap,
            p=p,
            q=1 - p,
            answer=answer,
        ),
        mistakes=[
            Mistake(1 / answer, _INVERSE),
            Mistake(first / log_odds, _DIFFERENCE),
            Mistake(-gap / math.log(p), _NOT_THE_ODDS),
            Mistake(answer * math.log(10), _BASE),
        ],
    )


EXERCISE = NumberExercise(
    "recover-sigmoid",
    expected=3 / np.log(9),
    hint="The gap between the logits, over T, must equal the log-odds of 0.9 against 0.1.",
    mistakes=[
        Mistake(np.log(9) / 3, _INVERSE),
        *variants(_DIFFERENCE, *(np.array([5, 2, 7, 2.5]) / np.log(9))),
        Mistake(1 / 3, "The odds are 9 to 1, but a difference of logits is their logarithm."),
        *variants(_BASE, 3 / np.log2(9), 3 / np.log10(9)),
        *variants(_NOT_THE_ODDS, 3 / np.log(0.9), -3 / np.log(0.9)),
        Mistake(3 / 0.9, "0.9 is what comes out of the sigmoid. What must go in?"),
        *variants(
            "You used log 10, or log 0.1. The odds are 0.9 against 0.1, which is not 10 to 1.",
            3 / np.log(10),
            3 / np.log(0.1),
        ),
        Mistake(
            -3 / np.log(9),
            "A temperature is positive. The exponent in the sigmoid has a minus sign, and the "
            "first class's odds are above 1.",
        ),
        Mistake(np.log(9), "That is the log-odds, which is the gap divided by T. Now solve for T."),
        Mistake(3 * np.log(9), "The gap over T equals the log-odds, so divide the gap by them."),
        *variants(
            "You applied the sigmoid where you need its inverse, the log-odds.",
            3 * (1 + np.exp(-0.9)),
            1 / (1 + np.exp(-3)),
        ),
        *variants(
            "In solving 1 / (1 + x) = 0.9 for x, the 1 must be subtracted.",
            3 / np.log(1 + 1 / 0.9),
            -3 / np.log(1 + 1 / 0.9),
        ),
        Mistake(27, "That is the gap times the odds. The gap over T is the logarithm of the odds."),
    ],
    fresh=fresh,
)
