from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_RATE = "That is the acceptance rate. Now find how many tokens a pass gives."
_ACCEPTED = "Those are the accepted tokens. The target always adds one of its own."
_IN_A_ROW = "A drafted token counts only if all those before it were accepted too."


def fresh(rng: Random) -> Fresh:
    p = rng.choice([(0.5, 0.3, 0.2, 0), (0.6, 0.2, 0.1, 0.1), (0.4, 0.4, 0.1, 0.1)])
    q = rng.choice([(0.2, 0.2, 0.3, 0.3), (0.3, 0.1, 0.4, 0.2), (0.1, 0.5, 0.2, 0.2)])
    k, rate = rng.randint(2, 4), float(np.minimum(p, q).sum())
    answer = sum(rate**i for i in range(k + 1))
    return Fresh(
        statement=Message(
            "In speculative decoding, a target model checks a draft of {k} tokens in one pass, "
            "and the text keeps exactly the target's distribution. At every step the target's "
            "probabilities are ({p}), and the draft model's are ({q}). How many tokens does one "
            "pass of the target give, on average? Give three significant figures.",
            k=k,
            p=row(p),
            q=row(q),
        ),
        expected=answer,
        working=Message(
            "The acceptance rate adds up the smaller of each token's two probabilities, which "
            "gives {rate:g}. A pass gives one token, and one more for each acceptance before the "
            r"first refusal, so the mean is $\sum_{{i=0}}^{k} {rate:g}^i \approx {answer:#.3g}$.",
            rate=rate,
            k=k,
            answer=answer,
        ),
        mistakes=[
            Mistake(rate, _RATE),
            Mistake(answer - 1, _ACCEPTED),
            Mistake(
                answer - rate**k, "If the whole draft is accepted, the pass gives one token more."
            ),
            Mistake(1 + k * rate, _IN_A_ROW),
        ],
    )


EXERCISE = NumberExercise(
    "tokens-a-pass",
    expected=1 + 0.6 + 0.6**2 + 0.6**3,
    hint="Find the chance that one drafted token is accepted. When is the second one reached?",
    mistakes=[
        Mistake(0.6, _RATE),
        Mistake(0.6 + 0.6**2 + 0.6**3, _ACCEPTED),
        Mistake(1 + 0.6 + 0.6**2, "If all three are accepted, the pass gives a fourth token."),
        *variants(_IN_A_ROW, 1.8, 2.8),
        Mistake(2.5, "That is the limit for an endless draft. This one has three tokens."),
        Mistake(
            1 + 0.22 + 0.22**2 + 0.22**3,
            "The sum of p × q is the chance that two separate rolls agree. The rule does better: "
            "it accepts with the smaller of p and q.",
        ),
    ],
    fresh=fresh,
)
