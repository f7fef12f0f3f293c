from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_TWICE = "You applied the weight a second time. Divide the odds by it."
_SOUND = "That is the probability that the part is sound."


def fresh(rng: Random) -> Fresh:
    weight, p = rng.choice([5, 10, 25, 50]), rng.choice([0.6, 0.75, 0.9])
    odds = p / (1 - p) / weight
    answer = odds / (1 + odds)
    return Fresh(
        statement=Message(
            "A model sorts machine parts into sound and faulty. Its cross-entropy had the weight "
            "{weight} on the faulty class and 1 on the other, and it has fitted that loss as well "
            "as any model could. It gives one part the probability {p} of being faulty. What is "
            "the real probability that this part is faulty? Give three significant figures.",
            weight=weight,
            p=p,
        ),
        expected=answer,
        working=Message(
            "The weight multiplied the odds by {weight}, so the true odds are "
            "${claimed:g} / {weight} = {odds:g}$. The probability is "
            r"${odds:g} / (1 + {odds:g}) \approx {answer:#.3g}$.",
            weight=weight,
            claimed=p / (1 - p),
            odds=odds,
            answer=answer,
        ),
        mistakes=[
            Mistake(
                p / weight,
                "You divided the probability by the weight. The weight multiplied the odds.",
            ),
            Mistake(odds, "Those are the true odds. Now turn them into a probability."),
            Mistake(p * weight / (p * weight + 1 - p), _TWICE),
            Mistake(1 - answer, _SOUND),
        ],
    )


EXERCISE = NumberExercise(
    "undo-the-weight",
    expected=1 / 6,
    hint="Turn the probability into odds, undo the weight there, and turn the odds back.",
    mistakes=[
        Mistake(0.04, "You divided the probability by 20. The weight multiplied the odds."),
        Mistake(0.2, "The true odds are 0.2 to 1. Now turn them into a probability."),
        Mistake(80 / 81, _TWICE),
        Mistake(0.8, "That is the model's figure, for a world with 20 times as many faults."),
        *variants(
            "The weight added log 20 to the log-odds, so it multiplied the odds by 20 itself.",
            4 / (4 + np.log(20)),
            (4 - np.log(20)) / (5 - np.log(20)),
        ),
        Mistake(5 / 6, _SOUND),
    ],
    fresh=fresh,
)
