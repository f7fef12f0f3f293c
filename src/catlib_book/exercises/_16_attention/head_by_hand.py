from random import Random

import numpy as np

from catlib import softmax
from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

VALUES = [10, 20, 50]

_UNSCALED = "The dot products must be divided by the square root of d."
_DIVIDED_BY_D = "You divided the dot products by d. Divide by its square root."
_UNMASKED = "The second token has looked at the third, which the causal mask forbids."
_ITSELF = "The mask hides only later tokens. A token may look at itself."

_KEYS = np.array([(1, 0, 0, 1), (0, 1, 1, 0), (1, 1, 1, 2)])


def _output(*scores: float) -> float:
    return float(softmax(scores) @ VALUES[: len(scores)])


def fresh(rng: Random) -> Fresh:
    query = [rng.randint(1, 2), rng.randint(0, 1), 0, rng.randint(1, 2)]
    values = np.array([*rng.sample([10, 20, 40], 2), rng.choice([60, 80])])
    dots = _KEYS @ query
    weights = softmax(dots[:2] / 2)
    answer = float(weights @ values[:2])
    return Fresh(
        statement=Message(
            "In a causal head of scaled dot-product attention, the three tokens of a text have "
            "the keys $({first})$, $({second})$ and $({third})$. Their values are single numbers: "
            "{values}. The second token's query is $({query})$. What is its output? Give three "
            "significant figures.",
            first=row(_KEYS[0]),
            second=row(_KEYS[1]),
            third=row(_KEYS[2]),
            values=row(values),
            query=row(query),
        ),
        expected=answer,
        working=Message(
            "The second token sees only the first and itself, and dividing those dot products by "
            r"$\sqrt 4$ gives the scores $({scores})$. Their softmax is $({weights})$, and the "
            "first two values, so weighted, average about {answer:#.3g}.",
            scores=row(dots[:2] / 2),
            weights=row(weights.round(4)),
            answer=answer,
        ),
        mistakes=[
            Mistake(float(softmax(dots[:2]) @ values[:2]), _UNSCALED),
            Mistake(float(softmax(dots[:2] / 4) @ values[:2]), _DIVIDED_BY_D),
            Mistake(float(softmax(dots / 2) @ values), _UNMASKED),
            Mistake(float(values[0]), _ITSELF),
        ],
    )


EXERCISE = NumberExercise(
    "head-by-hand",
    expected=_output(2, 0),
    hint="Take the dot products, divide by the root of d, mask, take the softmax, and average.",
    mistakes=[
        Mistake(_output(4, 0), _UNSCALED),
        Mistake(_output(1, 0), _DIVIDED_BY_D),
        Mistake(_output(4 / 3**0.5, 0), "Here d is the length of a key, and not of the text."),
        *variants(_UNMASKED, _output(2, 0, 3), _output(4, 0, 6)),
        Mistake(_output(2, 0, 0), "A score of 0 still gets a share. A masked score is −∞."),
        Mistake(
            float(softmax([2, 0, 3])[:2] @ VALUES[:2]),
            "You dropped the third token after the softmax, so the weights no longer sum to 1. "
            "Mask first.",
        ),
        Mistake(10, _ITSELF),
    ],
    fresh=fresh,
)
