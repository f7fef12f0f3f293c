from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_FIXED_LENGTH = "That is three bits a token, as in a code of fixed length."
_MEAN = "That is the mean for one token. We asked for the whole text."
_NO_ROOT = "The last merge, which makes the root, costs a bit for every token too."
_LEAVES = "That is a bit too many for every token. Count merges, and not leaves."


def fresh(rng: Random) -> Fresh:
    counts = sorted(rng.sample(range(2, 13), 6))
    weights, merges, total = counts, [], sum(counts)
    while len(weights) > 1:
        merges.append(weights[0] + weights[1])
        weights = sorted([merges[-1], *weights[2:]])
    answer = sum(merges)
    return Fresh(
        statement=Message(
            "Six words have the counts {counts}. Build Huffman's tree on paper. How many bits "
            "does it take to encode the whole text of {total} tokens?",
            counts=row(counts),
            total=total,
        ),
        expected=answer,
        working=Message(
            "Merge the two smallest weights, again and again. Each merge costs one bit for every "
            "token below it, so the text takes ${merges} = {answer}$.",
            merges=row(merges, " + "),
            answer=answer,
        ),
        mistakes=[
            Mistake(3 * total, _FIXED_LENGTH),
            Mistake(answer / total, _MEAN),
            Mistake(answer - total, _NO_ROOT),
            Mistake(answer + total, _LEAVES),
        ],
    )


EXERCISE = NumberExercise(
    "huffman-by-hand",
    expected=5 + 9 + 13 + 18 + 31,
    rtol=0,
    hint="Keep merging the two smallest weights, merged ones included, and add up the merges.",
    mistakes=[
        Mistake(93, _FIXED_LENGTH),
        Mistake(76 / 31, _MEAN),
        Mistake(45, _NO_ROOT),
        Mistake(107, _LEAVES),
        Mistake(82, "You grew one chain. Sometimes the two smallest are both unmerged words."),
        Mistake(
            31,
            "That is the number of tokens. Each takes as many bits as its word is deep.",
        ),
        Mistake(17, "That encodes each word once. Weight the depths by the counts."),
        *variants(
            "That is the cost of a tree, but not of the best. After each merge, look again for "
            "the two smallest weights, merged ones included.",
            *(77, 78, 79, 80, 81, 83, 84),
        ),
        Mistake(
            -sum(n * np.log2(n / 31) for n in (2, 3, 4, 6, 7, 9)),
            "That is the entropy's bound. A tree spends a whole number of bits on each word.",
        ),
        *variants(
            "That is a depth, or a number of merges. We asked for the bits of all 31 tokens.",
            4,
            5,
        ),
    ],
    fresh=fresh,
)
