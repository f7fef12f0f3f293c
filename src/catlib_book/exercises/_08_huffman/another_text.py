from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_OLD_TEXT = (
    "That is the cost of a tree on the text that it was built for, which is the entropy. Keep the "
    "old depths, and weight them by the new frequencies."
)
_UNWEIGHTED = "That is the plain average of the depths. Weight them by the new text."
_NODES = "You counted the nodes on each path. A depth counts the decisions."
_ADDED = "That is the sum of the depths. Weight each by its new frequency."

_LATER_PERCENTS = [
    (5, 10, 15, 30, 40),
    (10, 10, 20, 20, 40),
    (5, 5, 10, 30, 50),
    (10, 15, 20, 25, 30),
]


def fresh(rng: Random) -> Fresh:
    depths = np.array(rng.choice([(1, 2, 3, 4, 4), (1, 3, 3, 3, 3), (2, 2, 2, 3, 3)]))
    new = np.array(rng.choice(_LATER_PERCENTS)) / 100
    answer = float(new @ depths)
    return Fresh(
        statement=Message(
            "A Huffman tree is built for five words with the frequencies ({old}). It is then used "
            "on a text in which the same five words have the frequencies ({new}). What is the "
            "mean depth of a token of that text, if the root has depth 0? Give the exact value.",
            old=", ".join(f"1/{2**depth}" for depth in depths),
            new=row(new),
        ),
        expected=answer,
        working=Message(
            "The first frequencies give the depths ({depths}). Weighting these by the new "
            "frequencies gives {answer:g}.",
            depths=row(depths),
            answer=answer,
        ),
        mistakes=[
            Mistake(float(0.5**depths @ depths), _OLD_TEXT),
            Mistake(float(depths.mean()), _UNWEIGHTED),
            Mistake(answer + 1, _NODES),
            Mistake(float(depths.sum()), _ADDED),
        ],
    )


EXERCISE = NumberExercise(
    "another-text",
    expected=2.625,
    rtol=2.1e-3,
    hint="The depths come from the old text, and their weights from the new one.",
    mistakes=[
        Mistake(1.75, _OLD_TEXT),
        Mistake(2.25, _UNWEIGHTED),
        Mistake(0.875, "That is the extra cost, the KL divergence. We asked for the whole."),
        Mistake(
            2,
            "That is the depth in a balanced tree. This one was built for the old text.",
        ),
        Mistake(
            2.625 * np.log(2),
            "That is in nats. A depth counts decisions, which are bits.",
        ),
        Mistake(3.625, _NODES),
        Mistake(9, _ADDED),
        *variants(
            "You used the depths 1, 2, 3 and 4. The two rarest words are siblings, at one depth.",
            3.125,
            1.875,
        ),
        Mistake(
            2.625 / 4,
            "You divided by the number of words. The frequencies already add up to 1.",
        ),
        Mistake(
            21,
            "That is the cost of eight tokens. We asked for the mean.",
        ),
        *variants(
            "A depth is paired with the wrong word's frequency. Keep the words in the same order.",
            2.5,
            2.375,
        ),
    ],
    fresh=fresh,
)
