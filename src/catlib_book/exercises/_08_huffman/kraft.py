from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_SHARE = "That is the missing share. At what depth does a leaf get that much?"
_TOO_SHALLOW = (
    "With a leaf that shallow, the shares 2 to the power -depth would add up to more than 1. Add "
    "up those of all six leaves again: how much is left?"
)
_TOO_DEEP = (
    "That is too deep: it gives a prefix code, but leaves an inner node with one child. A depth "
    "counts decisions, and the shares must add up to exactly 1."
)


def fresh(rng: Random) -> Fresh:
    depths = [1, 2, 2]
    while len(depths) < 7:
        parent = rng.choice([depth for depth in depths if depth < 5])
        depths.remove(parent)
        depths = sorted([*depths, parent + 1, parent + 1])
    answer = rng.choice(depths[1:])
    depths.remove(answer)
    return Fresh(
        statement=Message(
            "A tree, in which every inner node has two children, has seven leaves. The root has "
            "depth 0, and six of the leaves have the depths {depths}. What is the depth of the "
            "seventh?",
            depths=row(depths),
        ),
        expected=answer,
        working=Message(
            "A leaf at depth $d$ has the share $2^{{-d}}$, and the shares add up to exactly 1. "
            "The six leaves leave $1/{parts}$, so the seventh has the depth {answer}.",
            parts=2**answer,
            answer=answer,
        ),
        mistakes=[
            Mistake(0.5**answer, _SHARE),
            Mistake(answer - 1, _TOO_SHALLOW),
            Mistake(answer + 1, _TOO_DEEP),
        ],
    )


EXERCISE = NumberExercise(
    "kraft",
    expected=4,
    rtol=0,
    hint="The numbers 2 to the power -depth must add up to exactly 1.",
    mistakes=[
        Mistake(1 / 16, _SHARE),
        *variants(_TOO_SHALLOW, *(0, 1, 2)),
        Mistake(
            3,
            "That would fit if only two leaves had the depth 4, but three do. Add up the "
            "shares 2 to the power -depth of all six leaves: how much is left?",
        ),
        *variants(_TOO_DEEP, *(5, 6, 7, 8)),
        Mistake(
            15 / 16,
            "That is what the six leaves have spent. Which depth spends the rest?",
        ),
        Mistake(16, "The missing share is one in 16. How many halvings is that?"),
        Mistake(
            np.log(16),
            "You used the natural logarithm. Each level halves a share, so the base is 2.",
        ),
        Mistake(
            -np.log2(15 / 16),
            "You took the logarithm of what is spent. The seventh leaf gets what is left.",
        ),
    ],
    fresh=fresh,
)
