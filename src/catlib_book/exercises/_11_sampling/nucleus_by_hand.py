from random import Random

import numpy as np

from catlib import softmax
from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_UNNORMALISED = "The tokens that are kept must be renormalised."
_DIVIDED_BY_P = "Divide by what the kept tokens really sum to, and not by p."

_PERCENTS = [(40, 25, 20, 10, 5), (35, 30, 20, 10, 5), (45, 25, 15, 10, 5), (50, 20, 15, 10, 5)]


def fresh(rng: Random) -> Fresh:
    ranked, kept = np.array(rng.choice(_PERCENTS)), rng.randint(2, 3)
    top, totals = ranked[0] / 100, ranked.cumsum() / 100
    total = totals[kept - 1]
    p = round(total - 0.05, 2)
    answer = top / total
    return Fresh(
        statement=Message(
            "Five tokens have the probabilities ({probabilities}). After top-p, or nucleus, "
            "truncation with $p = {p}$, what is the probability of the likeliest? Give three "
            "significant figures.",
            probabilities=row(rng.sample(list(ranked / 100), 5)),
            p=p,
        ),
        expected=answer,
        working=Message(
            "From the likeliest down, it takes {kept} tokens to reach {p}, and they total "
            r"{total}. The likeliest becomes ${top} / {total} \approx {answer:#.3g}$.",
            kept=kept,
            p=p,
            total=total,
            top=top,
            answer=answer,
        ),
        mistakes=[
            Mistake(top, _UNNORMALISED),
            Mistake(
                top / totals[kept - 2],
                "You kept a token too few. The one that crosses the line is kept.",
            ),
            Mistake(top / p, _DIVIDED_BY_P),
            Mistake(
                top / totals[kept],
                "You kept a token too many. Stop as soon as the total reaches p.",
            ),
        ],
    )


EXERCISE = NumberExercise(
    "nucleus-by-hand",
    expected=0.4 / 0.85,
    hint="Add up the probabilities from the top until they reach 0.8, then renormalise.",
    mistakes=[
        Mistake(0.4, _UNNORMALISED),
        Mistake(0.4 / 0.7, "Two tokens reach only 0.7. The one that crosses the line is kept."),
        Mistake(0.5, _DIVIDED_BY_P),
        Mistake(
            0.4 / 0.95,
            "You kept a token too many. Stop as soon as the total reaches 0.8.",
        ),
        Mistake(
            0.85,
            "That is the total that is kept. What share of it has the likeliest token?",
        ),
        Mistake(1, "That is greedy decoding. One token is not enough to reach 0.8."),
        Mistake(
            0.4 / 0.9,
            "You added up the tokens in their given order. Begin with the likeliest.",
        ),
        Mistake(
            0.45,
            "You shared what was cut equally. Renormalising keeps the ratios, so divide by the "
            "total.",
        ),
        Mistake(
            0.55,
            "You gave the favourite all that was cut. Every token that stays grows in proportion.",
        ),
        Mistake(
            1 / 3,
            "The tokens that stay are not made equal. They keep their ratios.",
        ),
        Mistake(
            softmax([0.4, 0.3, 0.15])[0],
            "You took a softmax of probabilities. To renormalise, divide them by their total.",
        ),
        *variants(
            "That is a kept token, but not the likeliest.",
            0.3 / 0.85,
            0.15 / 0.85,
        ),
        *variants(
            "You multiplied by p or by the kept total. Renormalising divides by that total.",
            0.32,
            0.34,
        ),
    ],
    fresh=fresh,
)
