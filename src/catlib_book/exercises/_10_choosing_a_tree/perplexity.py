import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_RATIO_OF_BITS = "That is the ratio of the bits. Turn each score into its own perplexity first."
_BASE = "The scores are in bits, so the base is 2."
_UPSIDE_DOWN = "That is the other way up. The worse model has the higher perplexity."
_GAP = "That is the difference in bits. What does it do to 2 to that power?"


def fresh(rng: Random) -> Fresh:
    second, gap = rng.randint(50, 90) / 10, rng.choice([0.3, 0.4, 0.5, 0.8, 1.5])
    first = round(second + gap, 1)
    answer = 2**gap
    return Fresh(
        statement=Message(
            "One language model has a cross-entropy of {first} bits a token, and another has "
            "{second}. How many times as large is the first one's perplexity as the second's? "
            "Give three significant figures.",
            first=first,
            second=second,
        ),
        expected=answer,
        working=Message(
            "A perplexity is 2 to the power of the bits, so the ratio is "
            r"$2^{{{first} - {second}}} \approx {answer:#.3g}$.",
            first=first,
            second=second,
            answer=answer,
        ),
        mistakes=[
            Mistake(first / second, _RATIO_OF_BITS),
            Mistake(math.exp(gap), _BASE),
            Mistake(1 / answer, _UPSIDE_DOWN),
            Mistake(gap, _GAP),
        ],
    )


EXERCISE = NumberExercise(
    "perplexity",
    expected=2**0.2,
    hint="Turn each score into a perplexity, and divide the larger by the smaller.",
    mistakes=[
        Mistake(7.3 / 7.1, _RATIO_OF_BITS),
        Mistake(
            2 ** (7.3 / 7.1),
            "You divided the exponents. What happens to them when one power of 2 is divided "
            "by another?",
        ),
        *variants(_BASE, np.exp(0.2), 10**0.2),
        Mistake(2**-0.2, _UPSIDE_DOWN),
        Mistake(
            2 - 2**-0.2,
            "The second perplexity is 13% below the first, but that does not put the first "
            "13% above the second. Divide one by the other, and round only at the end.",
        ),
        Mistake(0.2, _GAP),
        Mistake(
            2**7.3 - 2**7.1,
            "That is the difference of the perplexities. We asked for their ratio.",
        ),
        Mistake(
            100 * (2**0.2 - 1),
            "That is the rise as a percentage. We asked how many times as large.",
        ),
        Mistake((7.3 / 7.1) ** 2, "You squared the bits. They belong in the exponent."),
        Mistake(
            2**0.2 - 1,
            "That is the rise as a share of the smaller. We asked how many times as large.",
        ),
        *variants(
            "That is one model's perplexity. Divide the larger by the smaller.",
            2**7.3,
            2**7.1,
        ),
        Mistake(
            np.exp(-0.2),
            "The base should be 2, and the worse model's perplexity goes on top.",
        ),
        *variants(
            "You multiplied by 2 or squared. The difference in bits belongs in the exponent.",
            0.4,
            0.04,
        ),
    ],
    fresh=fresh,
)
