import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_INVERSE = "That is 1 / T. An overconfident model needs T > 1."
_PROBABILITIES = "Temperature divides the log-odds, and not the probabilities."
_ODDS = "That is the ratio of the odds. Temperature divides their logarithms."
_DIFFERENCE = "That is the difference of the log-odds. A temperature divides them."


def fresh(rng: Random) -> Fresh:
    p, percent = rng.choice([0.95, 0.98, 0.999]), rng.choice([60, 70, 75, 80])
    claimed, earned = p / (1 - p), percent / (100 - percent)
    answer = math.log(claimed) / math.log(earned)
    return Fresh(
        statement=Message(
            "A softmax over two classes always gives its prediction a probability of {p}, and it "
            "is right {percent}% of the time. Which temperature minimises its cross-entropy? Give "
            "three significant figures.",
            p=p,
            percent=percent,
        ),
        expected=answer,
        working=Message(
            "The best confidence is the true {percent}%, and temperature divides the log-odds. So "
            r"$T = \log {claimed:g} / \log({percent} / {wrong})$, which is about {answer:#.3g}.",
            percent=percent,
            claimed=claimed,
            wrong=100 - percent,
            answer=answer,
        ),
        mistakes=[
            Mistake(1 / answer, _INVERSE),
            Mistake(100 * p / percent, _PROBABILITIES),
            Mistake(claimed / earned, _ODDS),
            Mistake(math.log(claimed / earned), _DIFFERENCE),
        ],
    )


EXERCISE = NumberExercise(
    "temperature-by-hand",
    expected=np.log(99) / np.log(9),
    hint="The best temperature turns odds of 99 to 1 into the odds that the record shows.",
    mistakes=[
        Mistake(np.log(9) / np.log(99), _INVERSE),
        Mistake(1.1, _PROBABILITIES),
        Mistake(11, _ODDS),
        *variants(
            "You compared log-probabilities. It is the log-odds that T divides.",
            np.log(0.9) / np.log(0.99),
            np.log(0.99) / np.log(0.9),
        ),
        Mistake(np.log(11), _DIFFERENCE),
        Mistake(1, "That leaves the model as it is, surer than its record allows."),
        *variants(
            "That is one of the two log-odds. T is what divides the model's down to the record's.",
            np.log(99),
            np.log(9),
        ),
        *variants(
            "That is a ratio of probabilities or of odds. Temperature divides the log-odds.",
            0.9 / 0.99,
            9 / 99,
            10,
        ),
        Mistake(
            2,
            "You compared the logarithms of the error rates. It is the log-odds that T divides.",
        ),
    ],
    fresh=fresh,
)
