import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_NATS = "That is the entropy in nats. Bits use logarithms to base 2."
_ADDED = "You added the surprises. The entropy is their weighted average."
_UNWEIGHTED = "Likely classes occur more often, so their surprises weigh more."
_LOG_OF_ZERO = "0 × log 0 gave NaN. A class that never occurs is left out of the sum."

_SURPRISES = [(1, 2, 2), (1, 2, 3, 4, 4), (1, 3, 3, 3, 3), (2, 2, 2, 3, 3), (1, 2, 4, 4, 4, 4)]


def fresh(rng: Random) -> Fresh:
    bits = rng.choice(_SURPRISES)
    theta = [f"1/{2**b}" for b in bits]
    theta.insert(rng.randint(0, len(bits)), "0")
    answer = sum(b / 2**b for b in bits)
    return Fresh(
        statement=Message(
            "The classes of a categorical distribution have the probabilities ({theta}). What is "
            "its entropy, in bits?",
            theta=", ".join(theta),
        ),
        expected=answer,
        working=Message(
            "The surprises of the possible classes, in bits, are ({bits}), and the impossible "
            "class adds nothing. Weighting each surprise by its probability gives {answer:g}.",
            bits=row(bits),
            answer=answer,
        ),
        mistakes=[
            Mistake(answer * math.log(2), _NATS),
            Mistake(sum(bits), _ADDED),
            Mistake(sum(bits) / len(bits), _UNWEIGHTED),
            Mistake(math.nan, _LOG_OF_ZERO),
        ],
    )


EXERCISE = NumberExercise(
    "entropy-by-hand",
    expected=1.75,
    hint="Find each class's surprise in bits, then weight it by that class's probability.",
    mistakes=[
        Mistake(1.75 * np.log(2), _NATS),
        Mistake(np.nan, _LOG_OF_ZERO),
        Mistake(-1.75, "The logarithm of a probability is negative; surprise is not."),
        Mistake(9, _ADDED),
        Mistake(9 / 4, _UNWEIGHTED),
        Mistake(2, "That would be right if the four possible classes were equally likely."),
        Mistake(
            9 / 5,
            "That is the plain average over five classes. Weight each by its probability.",
        ),
        Mistake(
            np.log2(5),
            "That is the most that five classes can have, when all are equally likely.",
        ),
        Mistake(1.75 * np.log10(2), "Those logarithms are to base 10. Bits use base 2."),
        Mistake(11 / 8, "Two classes have probability 1/8, and each has a term of its own."),
        *variants(
            "The impossible class has an infinite surprise, but it never occurs, so it adds 0.",
            np.inf,
            -np.inf,
        ),
        Mistake(0, "The class of probability 0 adds nothing, but the other four still count."),
        Mistake(-1.75 * np.log(2), "That lacks the minus sign, and is in nats. Use -log2."),
        Mistake(1.75 * np.log(2) ** 2, "To turn nats into bits, divide by log 2. You multiplied."),
        Mistake(1.75 / np.log(2), "Logarithms to base 2 give bits already. Do not convert again."),
        *variants(
            "The probabilities already make the sum an average. Do not divide by the classes too.",
            1.75 / 4,
            1.75 / 5,
        ),
        Mistake(2**1.75, "That is 2 to the power of the entropy. We want the exponent."),
        *variants("That is one class's surprise. The entropy averages over them all.", 1, 3),
        Mistake(11 / 32, "You weighted the probabilities themselves. Weight their surprises."),
    ],
    fresh=fresh,
)
