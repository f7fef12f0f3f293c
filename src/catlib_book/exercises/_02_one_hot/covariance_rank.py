from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_FULL_RANK = "The entries of y always sum to 1, so some direction has no variance."


def fresh(rng: Random) -> Fresh:
    possible = rng.randint(3, 6)
    faces = possible + rng.randint(2, 3)
    cuts = [0, *sorted(rng.sample(range(1, 10), possible - 1)), 10]
    theta = rng.sample([*np.diff(cuts) / 10, *[0] * (faces - possible)], faces)
    answer = possible - 1
    return Fresh(
        statement=Message(
            "The faces of a die have the probabilities ({theta}). One roll is written as a "
            r"one-hot vector $\mathbf y$. What is the rank of the covariance matrix of "
            r"$\mathbf y$?",
            theta=row(theta),
        ),
        expected=answer,
        working=Message(
            r"Only {possible} entries of $\mathbf y$ ever vary, and they always sum to 1, which "
            "removes one direction. The rank is {answer}.",
            possible=possible,
            answer=answer,
        ),
        mistakes=[
            Mistake(faces, _FULL_RANK),
            Mistake(
                faces - 1, "That holds when every class is possible. Do all the entries of y vary?"
            ),
            Mistake(
                possible,
                "That many entries of y vary. But if you know all but one, is the last free?",
            ),
        ],
    )


EXERCISE = NumberExercise(
    "covariance-rank",
    expected=3,
    rtol=0,
    hint="Column d of the matrix is θ_d times the arrow from θ to corner d. Which columns are "
    "zero, and is one of the others a weighted sum of the rest?",
    mistakes=[
        Mistake(6, _FULL_RANK),
        Mistake(5, "That holds when every class is possible. Do entries 5 and 6 ever vary?"),
        Mistake(4, "Four entries of y vary. But if you know three of them, is the fourth free?"),
        Mistake(
            2,
            "Picture the four corners that y can visit. Do they lie in one flat triangle?",
        ),
        Mistake(1, "That would confine y to a line, as for a coin. It visits four corners."),
        Mistake(0, "Each column sums to 0, but the rank is 0 only if every entry is."),
    ],
    fresh=fresh,
)
