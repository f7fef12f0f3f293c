from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_UNCHANGED = "Heating first narrows every gap, so more tokens pass the same test."
_DIVIDED = "Temperature divides a logarithm. What does that do to the ratio?"
_MULTIPLIED = "Temperature does not scale the fraction. It scales the gap between logits."


def fresh(rng: Random) -> Fresh:
    fraction, t = rng.choice([0.2, 0.3, 0.4, 0.6]), rng.randint(2, 4)
    answer = fraction**t
    return Fresh(
        statement=Message(
            "Min-p keeps the tokens whose probability is at least a given fraction of the "
            "largest. One program heats to the temperature $T = {t}$, and then applies min-p with "
            "the fraction {fraction}. Another applies min-p first, and then heats to $T = {t}$. "
            "Which fraction must you give the second program, so that the two always sample from "
            "the same distribution? Give the exact value.",
            t=t,
            fraction=fraction,
        ),
        expected=answer,
        working=Message(
            "Heating raises each ratio of probabilities to the power $1/{t}$. To be at least "
            "{fraction} after heating, a ratio must begin as at least "
            "${fraction}^{t} = {answer:g}$.",
            t=t,
            fraction=fraction,
            answer=answer,
        ),
        mistakes=[
            Mistake(fraction, _UNCHANGED),
            Mistake(fraction / t, _DIVIDED),
            Mistake(
                fraction ** (1 / t),
                "You took a root, which keeps fewer tokens. Heating first keeps more.",
            ),
            Mistake(fraction * t, _MULTIPLIED),
        ],
    )


EXERCISE = NumberExercise(
    "min-p-order",
    expected=0.01,
    rtol=1e-6,
    hint="Write each test as a limit on the gap between a logit and the largest one.",
    mistakes=[
        Mistake(0.1, _UNCHANGED),
        Mistake(0.05, _DIVIDED),
        Mistake(
            0.1**0.5,
            "You took the square root, which keeps fewer tokens. Heating first keeps more.",
        ),
        Mistake(0.2, _MULTIPLIED),
        Mistake(
            2 * np.log(10),
            "That is the largest gap between logits. Which fraction allows it?",
        ),
        *variants(
            "That is a gap between logits. Which fraction allows the right gap?",
            np.log(10),
            np.log(0.1),
            np.log(0.01),
        ),
        Mistake(
            100,
            "That is the ratio upside down. A fraction is at most 1.",
        ),
        Mistake(
            0.0001,
            "You allowed for the temperature twice. It doubles the gap only once.",
        ),
        *variants(
            "You changed the share that is left over. It is the ratio to the favourite that T "
            "acts on.",
            1 - 0.9**2,
            1 - 0.9**0.5,
        ),
    ],
    fresh=fresh,
)
