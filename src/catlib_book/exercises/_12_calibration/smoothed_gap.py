import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_ODDS = "Those are the odds. A gap between logits is their logarithm."
_PROBABILITIES = "That is the gap between the probabilities. We asked about the logits."


def fresh(rng: Random) -> Fresh:
    classes, epsilon = rng.choice([4, 5, 8]), rng.choice([0.1, 0.2, 0.3, 0.4])
    other = epsilon / classes
    true = 1 - epsilon + other
    answer = math.log(true / other)
    return Fresh(
        statement=Message(
            "Label smoothing mixes a one-hot target with the uniform distribution, which gets the "
            r"weight $\varepsilon$. With {classes} classes and $\varepsilon = {epsilon}$, by how "
            "much does the true class's logit exceed each of the others when an example's "
            "cross-entropy is at its minimum? Give three significant figures.",
            classes=classes,
            epsilon=epsilon,
        ),
        expected=answer,
        working=Message(
            "The best prediction is the target itself, which gives {true:g} to the true class and "
            "{other:g} to each of the others. The gap is "
            r"$\log({true:g} / {other:g}) \approx {answer:#.3g}$.",
            true=true,
            other=other,
            answer=answer,
        ),
        mistakes=[
            Mistake(math.log((1 - epsilon) / other), "The true class gets its share of ε too."),
            Mistake(
                math.log((1 - epsilon) * (classes - 1) / epsilon),
                "ε is shared among all the classes, and not only the wrong ones.",
            ),
            Mistake(true / other, _ODDS),
            Mistake(true - other, _PROBABILITIES),
        ],
    )


EXERCISE = NumberExercise(
    "smoothed-gap",
    expected=np.log(91),
    hint="Write out the smoothed target. The gap is the log-odds between two of its entries.",
    mistakes=[
        Mistake(np.log(90), "Give three figures, and give the true class its share of ε too."),
        Mistake(np.log(81), "The 0.1 is shared among all ten classes, and not only nine."),
        Mistake(np.log(9), "The 0.1 is spread over ten classes. Compare with just one of them."),
        Mistake(91, _ODDS),
        *variants(
            "Logits are natural logarithms, and you used another base.",
            np.log2(91),
            np.log10(91),
        ),
        Mistake(0.9, _PROBABILITIES),
        Mistake(
            np.log(0.91),
            "That is the true class's log-probability. Compare it with another class's.",
        ),
        Mistake(
            np.log(0.91 / 0.09),
            "You compared the true class with all nine others together. Compare it with just one.",
        ),
        Mistake(
            np.log(0.91 / 0.1),
            "You gave another class the whole of ε. It gets a tenth.",
        ),
        Mistake(
            np.log(100),
            "You left the true class's target at 1. Smoothing takes ε from it, and gives a "
            "tenth back.",
        ),
        *variants(
            "Those are odds, and with the wrong share of ε. Write out the target, and then "
            "take a logarithm.",
            81,
            90,
        ),
    ],
    fresh=fresh,
)
