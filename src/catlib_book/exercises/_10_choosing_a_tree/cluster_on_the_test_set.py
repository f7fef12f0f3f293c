from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_HONEST = "That is the honest score. This tree has seen the test set."
_NEVER_SCORED = "One of the two leaves that move down holds the unseen words, and is never scored."


def fresh(rng: Random) -> Fresh:
    honest, seen = rng.randint(10, 12), rng.randint(4, 12)
    depth = seen.bit_length() - 1
    balanced = seen * depth + 2 * (seen - 2**depth)  # the sum of the depths of `seen` leaves
    answer = (balanced + 1) / seen
    return Fresh(
        statement=Message(
            "A language has {words:,} equally likely words. Your test set holds just {seen} "
            "different words, once each. You carelessly build a Huffman tree from the counts of "
            "the test set, giving every other word a count of 0. You do no training, so each turn "
            "in the tree has the probability 1/2. What score, in bits a token, do you report on "
            "the test set? Give the exact fraction.",
            words=2**honest,
            seen=seen,
        ),
        expected=answer,
        working=Message(
            "By themselves the test words would form a balanced tree, with depths that add up to "
            "{balanced}. The unseen words merge into one tree of weight 0, which pushes one test "
            "word down a level, so the score is ${total}/{seen}$.",
            balanced=balanced,
            total=balanced + 1,
            seen=seen,
        ),
        mistakes=[
            Mistake(
                balanced / seen,
                "The test words alone would spend the whole budget. Where are the others?",
            ),
            Mistake(honest, _HONEST),
            Mistake((balanced + 2) / seen, _NEVER_SCORED),
            Mistake(balanced + 1, "That is the total for the test set. We asked for the mean."),
        ],
    )


EXERCISE = NumberExercise(
    "cluster-on-the-test-set",
    expected=(15 * 4 + 5) / 16,
    rtol=6.2e-4,  # admits 4.06, but not 4 + 1/17
    hint="The words of count 0 merge into one tree of weight 0, which still needs a place.",
    mistakes=[
        Mistake(4, "Sixteen leaves at depth 4 spend the whole budget. Where are the others?"),
        Mistake(10, _HONEST),
        Mistake(5, "The unseen words push down only one of the sixteen, not all of them."),
        Mistake(
            np.log2(17),
            "The unseen words weigh nothing, so the 17 branches are not equally likely.",
        ),
        Mistake(4.125, _NEVER_SCORED),
        *variants(
            "You averaged over 17 branches. The test set has 16 tokens, and the branch of "
            "unseen words is never scored.",
            4 + 1 / 17,
            4 + 2 / 17,
        ),
        Mistake(4.1, "That is rounded too far to judge. Give the exact fraction."),
        Mistake(16, "That would be a perplexity. We asked for bits a token."),
        Mistake(
            65,
            "That is the total for the 16 tokens. We asked for the mean.",
        ),
        *variants(
            "That is in nats. Each untrained decision costs one bit.",
            65 / 16 * np.log(2),
            np.log(16),
        ),
        Mistake(
            81 / 16,
            "You counted the nodes on each path. Only the decisions cost a bit each.",
        ),
        Mistake(
            1 / 16,
            "That is only the extra cost. Every token also pays for its first four decisions.",
        ),
    ],
    fresh=fresh,
)
