import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_ONE_TOO_FEW = (
    "That is one too few. Did you round the number of decisions up? And L(w) counts nodes, with "
    "both ends."
)
_ONE_TOO_MANY = "That is one too many. A path with one decision has two nodes."
_NOT_WHOLE = "A path has a whole number of nodes, and we want the longest."
_WHOLE_TREE = "That counts the nodes of the whole tree. L(w) counts those on one path."


def fresh(rng: Random) -> Fresh:
    words = rng.choice([300, 800, 3000, 5000, 10_000, 20_000, 40_000, 100_000, 250_000])
    decisions = math.ceil(math.log2(words))
    answer = decisions + 1
    return Fresh(
        statement=Message(
            "The {words:,} words of a vocabulary are the leaves of a balanced binary tree. $L(w)$ "
            "is the number of nodes on the path from the root to the word $w$, with both ends "
            "counted. What is its largest value?",
            words=words,
        ),
        expected=answer,
        working=Message(
            "The number of words lies between $2^{{{fewer}}}$ and $2^{{{decisions}}}$, so the "
            "deepest need {decisions} decisions. Their paths have a node for each decision, and "
            "the leaf, which makes {answer}.",
            fewer=decisions - 1,
            decisions=decisions,
            answer=answer,
        ),
        mistakes=[
            Mistake(answer - 1, _ONE_TOO_FEW),
            Mistake(answer + 1, _ONE_TOO_MANY),
            Mistake(math.log2(words) + 1, _NOT_WHOLE),
            Mistake(2 * words - 1, _WHOLE_TREE),
        ],
    )


EXERCISE = NumberExercise(
    "longest-path",
    expected=17,
    rtol=0,
    hint="Find the least number of halvings that brings 50,257 down to 1. Then count nodes.",
    mistakes=[
        Mistake(16, _ONE_TOO_FEW),
        Mistake(15, "Fifteen decisions can tell only 32,768 words apart."),
        *variants(
            "The tree halves at each level, so the logarithm is to base 2.",
            *(5, 6, 11, 12, np.log(50_257), np.log(50_257) + 1),
        ),
        *variants(_NOT_WHOLE, np.log2(50_257), np.log2(50_257) + 1),
        Mistake(18, _ONE_TOO_MANY),
        *variants("That would suit a chain. This tree is balanced.", 50_256, 50_257),
        Mistake(2 * 50_257 - 1, _WHOLE_TREE),
        *variants(
            "You halved the words once. Every level halves them again.",
            25_128,
            25_128.5,
            25_129,
        ),
    ],
    fresh=fresh,
)
