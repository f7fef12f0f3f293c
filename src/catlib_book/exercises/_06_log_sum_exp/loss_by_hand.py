import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_LOG_PROBABILITY = "That is the log-probability. The loss is its negative."


def fresh(rng: Random) -> Fresh:
    top, ties = rng.choice([-2000, -900, 800, 1000]), rng.randint(2, 4)
    gap = rng.randint(11, 15)  # from 11, the tolerance admits two decimal places
    answer = gap + math.log(ties + math.exp(-gap))
    return Fresh(
        statement=Message(
            "The logits of a softmax are ({logits}), and the true class is the last. What is the "
            "cross-entropy in nats, to two decimal places?",
            logits=row([top] * ties + [top - gap]),
        ),
        expected=answer,
        working=Message(
            "Subtracting the maximum leaves the true class at $-{gap}$, and the exponentials then "
            "sum to ${ties} + e^{{-{gap}}}$, which is almost exactly {ties}. The loss is "
            r"${gap} + \log {ties} \approx {answer:.2f}$.",
            gap=gap,
            ties=ties,
            answer=answer,
        ),
        mistakes=[
            Mistake(gap, "Several classes tie for the top, so the sum of exponentials is not 1."),
            Mistake(-answer, _LOG_PROBABILITY),
            Mistake(
                gap - math.log(ties),
                "Check the sign of the logarithm. More classes should make the loss larger.",
            ),
            Mistake(
                math.inf, "The exponentials left the range of a float. Shift the logits first."
            ),
        ],
    )


EXERCISE = NumberExercise(
    "loss-by-hand",
    expected=10 + np.log(2),
    rtol=0.005 / 10.69,  # two decimal places
    hint="Subtract the largest logit from all three, then use lse(z) - z for the true class.",
    mistakes=[
        Mistake(10.7, "That is close, but not right to two decimal places."),
        Mistake(10, "Two classes tie for the top, so the sum of exponentials is not 1."),
        *variants(
            "That is only the logarithm of the shifted sum, which is the first class's loss. "
            "The "
            "third class also trails the leaders.",
            np.log(2),
            0.69,
        ),
        Mistake(-10 - np.log(2), _LOG_PROBABILITY),
        Mistake(
            10 - np.log(2),
            "Check the sign of log 2. More classes should make the loss larger.",
        ),
        Mistake(
            10 + np.log(3),
            "The third class's term is tiny, and does not count as another 1.",
        ),
        Mistake(11, "log 2 is 1 only in bits. We asked for nats."),
        Mistake(10 / np.log(2) + 1, "That is in bits; we asked for nats."),
        Mistake(
            1010 + np.log(2),
            "You shifted the logits in the sum, but not the true class's own.",
        ),
        *variants(
            "The exponentials underflowed. Shift the logits first.",
            np.inf,
            np.nan,
        ),
        *variants(
            "That is the first class's log-probability. We want the third class's loss.",
            -np.log(2),
            -0.69,
        ),
        *variants(
            "That is the size of the log-sum-exp. Now subtract the true class's logit from it.",
            np.log(2) - 1000,
            1000 - np.log(2),
        ),
        Mistake(np.log(2) - 10, "The true class's shifted logit is -10, and it is subtracted."),
        *variants(
            "That is only the true class's logit, negated or shifted. Where is lse?", 1010, -10
        ),
        Mistake(
            np.log(2) - 990,
            "You added the maximum back to lse, but left the true logit shifted.",
        ),
        Mistake(np.log(2) - 2010, "The true logit is subtracted from lse, and it is negative."),
        Mistake(np.exp(-10) / 2, "That is the probability. The loss is minus its logarithm."),
        Mistake(10 + np.log10(2), "That logarithm is to base 10. Nats use the natural one."),
        Mistake(12, "That adds the shifted sum, 2, where its logarithm is needed."),
        *variants(
            "Only the true class's log-probability counts, and not those of all three.",
            10 + 3 * np.log(2),
            10 / 3 + np.log(2),
        ),
        Mistake(np.log(3), "The logits are not all equal. A gap of 10 counts fully at any level."),
    ],
    fresh=fresh,
)
