import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_COMPLEMENT = "Each coin is reversed, but that does not reverse the product."
_UNCHANGED = "That is the probability for h. What happens to each score for -h?"
_ADDED = "The turns must all happen, so their probabilities are not added."


def fresh(rng: Random) -> Fresh:
    turns = rng.sample([0.55, 0.6, 0.7, 0.75, 0.8, 0.9], 3)
    opposite = [1 - p for p in turns]
    answer = math.prod(opposite)
    return Fresh(
        statement=Message(
            r"In a hierarchical softmax, a node with the vector $\mathbf v$ turns one way with "
            r"probability $\sigma(\mathbf v^\top \mathbf h)$, where $\sigma$ is the sigmoid, and "
            r"otherwise the other way. In the context $\mathbf h$, the three turns on the path to "
            "a word have the probabilities ({turns}). What is that word's probability in the "
            r"context $-\mathbf h$, with the same node vectors? Give three significant figures.",
            turns=row(turns),
        ),
        expected=answer,
        working=Message(
            r"Every score changes its sign, and $\sigma(-a) = 1 - \sigma(a)$. The word's "
            "probability becomes ${product}$, which is {answer:g}.",
            product=row(opposite, r" \times "),
            answer=answer,
        ),
        mistakes=[
            Mistake(1 - math.prod(turns), _COMPLEMENT),
            Mistake(math.prod(turns), _UNCHANGED),
            Mistake(sum(opposite), _ADDED),
        ],
    )


EXERCISE = NumberExercise(
    "path-by-hand",
    expected=0.43 * 0.32 * 0.28,
    hint="Negating h negates every score, and σ(-x) = 1 - σ(x). The path stays the same.",
    mistakes=[
        Mistake(1 - 0.279072, _COMPLEMENT),
        Mistake(0.43 * 0.32 * 0.72, "The last coin is reversed too, though it turns right."),
        Mistake(0.279072, _UNCHANGED),
        Mistake(-0.279072, "A probability is never negative. Negating h negates the scores."),
        Mistake(0.43 + 0.32 + 0.28, _ADDED),
        *variants(
            "You reversed only one of the three coins. Every score changes sign.",
            0.43 * 0.68 * 0.72,
            0.57 * 0.32 * 0.72,
            0.57 * 0.68 * 0.28,
        ),
        *variants(
            "You reversed only two of the three coins. Every score changes sign.",
            0.57 * 0.32 * 0.28,
            0.43 * 0.68 * 0.28,
        ),
        *variants(
            "That is one reversed turn. The word needs all three.",
            0.43,
            0.32,
            0.28,
        ),
        Mistake(
            1 / 0.279072,
            "σ(-x) is 1 - σ(x), and not 1 / σ(x).",
        ),
        Mistake(
            1 - 0.43 * 0.32 * 0.28,
            "You reversed the coins, and then took the product from 1 as well.",
        ),
    ],
    fresh=fresh,
)
