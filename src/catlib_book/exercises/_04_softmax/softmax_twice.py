import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_PROBABILITY = "That is the probability. The loss is minus its logarithm."
_BITS = "That is in bits; we asked for nats."
_CERTAIN = "The second softmax sees inputs from 0 to 1. Can it be certain of any?"
_LOG_Z = (
    "That is log Z, the loss of a wrong class. The true class's own logit, 1, is still to be "
    "subtracted."
)


def fresh(rng: Random) -> Fresh:
    classes = rng.choice([4, 5, 6, 8, 12, 20, 26, 50, 100, 200])
    p = math.e / (math.e + classes - 1)
    answer = -math.log(p)
    return Fresh(
        statement=Message(
            "A loss function expects logits, and applies softmax itself. Your model ends with a "
            "softmax of its own, so its probabilities are taken for logits. With {classes} "
            "classes, what is the lowest cross-entropy, in nats, that training could ever "
            "approach? Give three significant figures.",
            classes=classes,
        ),
        expected=answer,
        working=Message(
            "At best the first softmax gives 1 to the true class and 0 to the others, which the "
            "second turns into a probability of $e / (e + {others})$. The loss is "
            r"$\log(e + {others}) - 1 \approx {answer:#.3g}$.",
            others=classes - 1,
            answer=answer,
        ),
        mistakes=[
            Mistake(p, _PROBABILITY),
            Mistake(-math.log2(p), _BITS),
            Mistake(0, _CERTAIN),
            Mistake(answer + 1, _LOG_Z),
        ],
    )


EXERCISE = NumberExercise(
    "softmax-twice",
    expected=np.log(np.e + 9) - 1,
    hint="At best the first softmax gives one 1 and nine 0s. Use those ten as logits.",
    mistakes=[
        Mistake(np.e / (np.e + 9), _PROBABILITY),
        Mistake(np.log2(1 + 9 / np.e), _BITS),
        Mistake(np.log(np.e + 10) - 1, "Of the ten classes, only nine are wrong."),
        Mistake(np.log(10), "That is the loss of a uniform guess. The model can do better."),
        Mistake(0, _CERTAIN),
        Mistake(np.log(np.e + 9), _LOG_Z),
        Mistake(
            np.log(np.e + 1) - 1,
            "That is for two classes. Here nine wrong ones each have a term.",
        ),
        Mistake(
            np.log10(1 + 9 / np.e),
            "That logarithm is to base 10. Nats use the natural one.",
        ),
        *variants(
            "Z has a term for every class: e for the true one, and 1 for each of the other nine.",
            np.log(9) - 1,
            np.log(10) - 1,
            np.log(np.e + 8) - 1,
            np.log(9),
        ),
        Mistake(np.log2(10), "That is a uniform guess, in bits. The model can do better."),
        Mistake(9 / (np.e + 9), "That is the chance of a wrong class. The loss is -log p."),
        Mistake(
            1 / (np.e + 9),
            "That is a wrong class's probability. We want the true class's loss.",
        ),
        Mistake((np.log(np.e + 9) - 1) / 10, "The loss is not averaged over the classes."),
        *variants(
            "The target is one-hot, so the loss is -log p of the true class, with weight 1.",
            np.log(np.e + 9) - np.e / (np.e + 9),
            np.e / (np.e + 9) * (np.log(np.e + 9) - 1),
        ),
        Mistake(np.inf, "Every class keeps some probability, so the loss is finite."),
    ],
    fresh=fresh,
)
