import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_N_KL = 600 * np.log(1.2) + 400 * np.log(0.8)
_R_TOTAL, _R_HEADS, _R_TAILS = np.log(2 * np.pi * np.array([1000, 600, 400])) / 2
_REMAINDERS = _R_TOTAL - _R_HEADS - _R_TAILS

_KL_ALONE = "That is -N KL alone. The remainders are small, but not that small."
_SIGN_OF_R = "Check R's sign. The total's remainder is the one to add."
_SIGN_OF_KL = "KL is never negative, and it makes the outcome less likely."
_HALF = "Each remainder is half of a logarithm."


def fresh(rng: Random) -> Fresh:
    n = rng.choice([200, 400, 600, 800])
    heads = n * rng.choice([60, 65, 70]) // 100
    n_kl = sum(count * math.log(2 * count / n) for count in (heads, n - heads))
    remainders = math.log(n / (2 * math.pi * heads * (n - heads))) / 2
    answer = remainders - n_kl
    return Fresh(
        statement=Message(
            "A fair coin is tossed $N = {n}$ times. Without a factorial, find the natural "
            "logarithm of the probability of exactly {heads} heads. Use "
            r"$-N \cdot \mathrm{{KL}} + R$, where KL is the divergence between the observed "
            "frequencies and the coin's, and $R$ gathers the remainders of Stirling's formula. "
            r"Take the remainder of $\log k!$ to be $\tfrac12 \log (2\pi k)$. Give three "
            "significant figures.",
            n=n,
            heads=heads,
        ),
        expected=answer,
        working=Message(
            r"$N \cdot \mathrm{{KL}}$ is ${heads} \log {up:g} + {tails} \log {down:g}$, or "
            "{n_kl:.3f}, and $R$ is the remainder of {n} less those of {heads} and {tails}, or "
            "${remainders:.3f}$. So the logarithm is about ${answer:#.3g}$.",
            heads=heads,
            up=2 * heads / n,
            tails=n - heads,
            down=2 - 2 * heads / n,
            n_kl=n_kl,
            n=n,
            remainders=remainders,
            answer=answer,
        ),
        mistakes=[
            Mistake(-n_kl, _KL_ALONE),
            Mistake(-remainders - n_kl, _SIGN_OF_R),
            Mistake(remainders + n_kl, _SIGN_OF_KL),
            Mistake(2 * remainders - n_kl, _HALF),
        ],
    )


EXERCISE = NumberExercise(
    "stirling-by-hand",
    expected=_REMAINDERS - _N_KL,
    hint="Find N KL from the two frequencies, and R from three remainders. Work in nats.",
    mistakes=[
        Mistake(-_N_KL, _KL_ALONE),
        Mistake(_REMAINDERS, "That is R alone, the price that even 500 heads would nearly pay."),
        Mistake(_REMAINDERS - _N_KL / 1000, "KL is the cost of one toss, and there are 1,000."),
        Mistake(-_REMAINDERS - _N_KL, _SIGN_OF_R),
        Mistake(_REMAINDERS + _N_KL, _SIGN_OF_KL),
        Mistake(2 * _REMAINDERS - _N_KL, _HALF),
        Mistake(_REMAINDERS + 500 * np.log(0.96), "In KL the observed frequencies come first."),
        Mistake(
            _REMAINDERS - 20,
            "N KL is only near 20. Use KL itself, not χ² / 2, and do not round it early.",
        ),
        Mistake(
            _REMAINDERS + np.log(2 * np.pi) / 2 - _N_KL,
            "Keep the 2π in each remainder. One is added and two are subtracted, "
            "so it does not cancel.",
        ),
        Mistake((_REMAINDERS - _N_KL) / np.log(2), "That is in base 2. Use the natural logarithm."),
        Mistake(
            np.exp(_REMAINDERS - _N_KL), "That is the probability. We asked for its logarithm."
        ),
        *variants(
            "One part is in another base. KL and R both need the natural logarithm.",
            *(_REMAINDERS - _N_KL / np.log(base) for base in (2, 10)),
            *(_REMAINDERS / np.log(base) - _N_KL for base in (2, 10)),
        ),
        Mistake(
            (_REMAINDERS - _N_KL) / np.log(10), "That is in base 10. Use the natural logarithm."
        ),
        *variants(
            "A remainder is missing. R has three: the total's, less the heads' and the tails'.",
            *(
                part - _N_KL
                for part in (
                    _R_TOTAL - _R_HEADS,
                    _R_TOTAL - _R_TAILS,
                    _R_TOTAL,
                    -_R_TOTAL,
                    -_R_HEADS - _R_TAILS,
                )
            ),
        ),
        *variants(
            "Check the signs in R. The total's remainder is added, and both others are subtracted.",
            _R_TOTAL + _R_HEADS + _R_TAILS - _N_KL,
            -_R_TOTAL - _R_HEADS - _R_TAILS - _N_KL,
            _R_TOTAL - _R_HEADS + _R_TAILS - _N_KL,
        ),
        Mistake(
            _REMAINDERS + np.log(1000) - _N_KL,
            "The remainders are those of the counts, 600 and 400, and not of the frequencies.",
        ),
        Mistake(_REMAINDERS - 600 * np.log(1.2), "KL has a term for the tails too."),
        Mistake(
            _REMAINDERS - 1000 * _N_KL, "You multiplied by N twice: the counts already hold it."
        ),
        Mistake(
            _REMAINDERS - 1000 * np.log(0.96),
            "Each logarithm in KL is weighted by its observed frequency.",
        ),
    ],
    fresh=fresh,
)
