from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

SURPRISES = -np.log([0.8, 0.5, 0.25])
WEIGHTED_TOTAL = float(SURPRISES @ [1, 1, 4])

_ROWS = "You divided by the number of rows. PyTorch does not."
_EXAMPLES = "You divided by the number of real examples. Each counts as much as its weight."
_SUM = "That is the weighted sum. The default reduction is a mean."


def fresh(rng: Random) -> Fresh:
    labels, weight = rng.choice([(0, 0, 1), (0, 1, 1), (1, 0, 0)]), rng.choice([4, 5, 6, 9])
    p = rng.sample([0.1, 0.2, 0.4, 0.5, 0.9], 3)
    weights = [weight if label else 1 for label in labels]
    total = float(-np.log(p) @ weights)
    answer = total / sum(weights)
    return Fresh(
        statement=Message(
            "A batch has four rows, with the labels $({labels}, -100)$. The model gives the true "
            "classes of the first three rows the probabilities ({p}). Class 0 has the weight 1, "
            "and class 1 has the weight {weight}. What does PyTorch's `cross_entropy` return with "
            "these weights, and its other settings left alone? Give three significant figures.",
            labels=row(labels),
            p=row(p),
            weight=weight,
        ),
        expected=answer,
        working=Message(
            r"The row with the label $-100$ is ignored, and the other rows' losses, $-\log p$, "
            "have the weights ({weights}). Their weighted sum is divided by the sum of those "
            r"weights, which gives ${total:.4f} / {divisor} \approx {answer:#.3g}$.",
            weights=row(weights),
            total=total,
            divisor=sum(weights),
            answer=answer,
        ),
        mistakes=[
            Mistake(total / 4, _ROWS),
            Mistake(total / 3, _EXAMPLES),
            Mistake(
                total / (1 + weight),
                "You divided by the two classes' weights. Each counts once for each of its "
                "examples.",
            ),
            Mistake(total, _SUM),
        ],
    )


EXERCISE = NumberExercise(
    "weighted-mean-by-hand",
    expected=WEIGHTED_TOTAL / 6,
    hint="Weight each real example's loss, and divide by the total of the weights you used.",
    mistakes=[
        Mistake(WEIGHTED_TOTAL / 4, _ROWS),
        Mistake(WEIGHTED_TOTAL / 3, _EXAMPLES),
        Mistake(
            WEIGHTED_TOTAL / 5,
            "You divided by 1 + 4. A class's weight counts once for each of its examples.",
        ),
        Mistake(WEIGHTED_TOTAL / 7, "The ignored row adds nothing to the divisor either."),
        Mistake(WEIGHTED_TOTAL, _SUM),
        Mistake(SURPRISES.mean(), "That is the plain mean, without the class weights."),
        Mistake(SURPRISES.sum() / 6, "The weights multiply the losses too."),
        Mistake(WEIGHTED_TOTAL / 6 / np.log(2), "That is in bits. PyTorch works in nats."),
        Mistake(WEIGHTED_TOTAL / 6 / np.log(10), "Use natural logarithms, and not base 10."),
    ],
    fresh=fresh,
)
