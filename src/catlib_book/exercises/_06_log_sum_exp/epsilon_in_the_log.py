import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_UNPATCHED = (
    "That is the true loss's slope, p - 1, which has no place for k. Use the chain rule: with k, "
    "the p no longer cancels."
)
_SIGN = "Check the sign: raising this logit lowers the loss."
_SLOPE_IN_P = "That is the slope in p. We want the slope in the logit."
_LOSS = "That is the loss itself. We want its derivative."


def fresh(rng: Random) -> Fresh:
    digit, k_power = rng.randint(3, 9), -rng.randint(6, 8)
    p_power = k_power - rng.randint(2, 3)
    p, k = digit * 10.0**p_power, 10.0**k_power
    answer = -p * (1 - p) / (p + k)
    return Fresh(
        statement=Message(
            "A softmax gives the true class a probability of "
            r"$p = {digit} \times 10^{{{p_power}}}$. To avoid the logarithm of 0, its loss has "
            r"been patched to $-\log(p + k)$, with $k = 10^{{{k_power}}}$. What is the derivative "
            "of the patched loss with respect to the true class's logit? Give three significant "
            "figures.",
            digit=digit,
            p_power=p_power,
            k_power=k_power,
        ),
        expected=answer,
        working=Message(
            r"The slope of $p$ in its own logit is $p\,(1 - p)$, so the chain rule gives "
            r"$-p\,(1 - p) / (p + k)$. That is very nearly "
            r"$-{digit} / {total} \approx {answer:#.3g}$.",
            digit=digit,
            total=digit + 10 ** (k_power - p_power),
            answer=answer,
        ),
        mistakes=[
            Mistake(-1, _UNPATCHED),
            Mistake(-answer, _SIGN),
            Mistake(-1 / (p + k), _SLOPE_IN_P),
            Mistake(-math.log(p + k), _LOSS),
        ],
    )


EXERCISE = NumberExercise(
    "epsilon-in-the-log",
    expected=-1e-10 / (1e-10 + 1e-7),
    rtol=2e-3,
    hint="By the chain rule the slope is -1 / (p + k) times the slope of p, or p (1 - p).",
    mistakes=[
        Mistake(-1, _UNPATCHED),
        Mistake(1e-10 / (1e-10 + 1e-7), _SIGN),
        Mistake(-1 / (1e-10 + 1e-7), _SLOPE_IN_P),
        Mistake(-np.log(1e-10 + 1e-7), _LOSS),
        Mistake(0, "It is small, but not zero. How small, beside the true slope?"),
        Mistake(
            -1e-10,
            "That is just the slope of p, negated. The logarithm's own slope is missing.",
        ),
        Mistake(
            -1e-7 / (1e-10 + 1e-7),
            "The numerator is the slope of p, which is p (1 - p), not k.",
        ),
        Mistake(1, "That is the size of the true loss's slope. With k, the p no longer cancels."),
        Mistake(
            1 / (1e-10 + 1e-7),
            "That is the slope of log(p + k) in p. "
            "We want the slope of its negative, in the logit.",
        ),
        Mistake(
            -1e10,
            "That is the true loss's slope in p. We want the patched one's, in the logit.",
        ),
        Mistake(1e-10, "That is just the slope of p. Multiply it by the loss's slope in p."),
        Mistake(-1001, "That is upside down. The logarithm's slope puts p + k in the denominator."),
        Mistake(-1e-20 / (1e-10 + 1e-7), "The slope of p in its own logit is p (1 - p), not p²."),
        *variants(
            "The logarithm here is the natural one, whose slope is 1 / (p + k).",
            -1 / 1001 / np.log(2),
            -1 / 1001 / np.log(10),
        ),
        Mistake(-1e-10 * (1e-10 + 1e-7), "The logarithm's slope divides by p + k. You multiplied."),
    ],
    fresh=fresh,
)
