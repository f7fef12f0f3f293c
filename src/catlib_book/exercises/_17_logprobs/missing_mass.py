from math import log, log2
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_THIRD = (
    "The token is indeed no likelier than the third. But could it be as likely as that? Add up "
    "the three probabilities."
)
_NATS = "That is in nats. Bits use the logarithm to base 2."
_PROBABILITY = "That is the largest probability that it can have. What surprise is that?"
_EVENLY = "That shares the missing mass out evenly. In the best case one token has all of it."


def fresh(rng: Random) -> Fresh:
    second, third = rng.choice([0.2, 0.25, 0.3]), rng.choice([0.1, 0.15])
    left = rng.choice([0.01, 0.02, 0.04, 0.05, 0.06, 0.08])
    answer = -log2(left)
    return Fresh(
        statement=Message(
            "A service lists only the three likeliest of its 50,000 tokens. Their probabilities "
            "are ({listed}), and the token that really came next is not among them. What is the "
            "least that its surprise can be, in bits? Give three significant figures.",
            listed=row([1 - second - third - left, second, third]),
        ),
        expected=answer,
        working=Message(
            "The listed tokens leave only {left} for all the others together, which is a tighter "
            "limit than the third one's {third}. The surprise is at least "
            r"$-\log_2 {left} \approx {answer:#.3g}$.",
            left=left,
            third=third,
            answer=answer,
        ),
        mistakes=[
            Mistake(-log2(third), _THIRD),
            Mistake(-log(left), _NATS),
            Mistake(left, _PROBABILITY),
            Mistake(-log2(left / 49_997), _EVENLY),
        ],
    )


EXERCISE = NumberExercise(
    "missing-mass",
    expected=-log2(0.03),
    hint="Two things limit an absent token's probability. Find both, and take the tighter.",
    mistakes=[
        *variants(_THIRD, -log2(0.12), -log(0.12)),
        Mistake(-log(0.03), _NATS),
        Mistake(0.03, _PROBABILITY),
        Mistake(-log2(0.03 / 49_997), _EVENLY),
    ],
    fresh=fresh,
)
