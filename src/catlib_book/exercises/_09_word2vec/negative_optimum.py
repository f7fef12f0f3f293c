import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_WITHOUT_K = "There are k noise words for each real one."
_SIGMOID = "That is σ(a), the chance that such a pair is real. We asked for a."
_ODDS = "Those are the odds. The score is their logarithm."
_UPSIDE_DOWN = "Your ratio is upside down. The real word's probability goes on top."


def fresh(rng: Random) -> Fresh:
    p, q = rng.choice([0.03, 0.04, 0.06, 0.09]), rng.choice([0.0005, 0.001, 0.002])
    k = rng.choice([2, 5, 10])
    odds = p / (k * q)
    answer = math.log(odds)
    return Fresh(
        statement=Message(
            "Negative sampling draws $k = {k}$ noise words for each real one, and trains the "
            "sigmoid of a word's score to tell real from noise. In some context a word has the "
            "probability {p}, and its probability in one draw of noise is {q}. Which score "
            "minimises the expected loss? Give three significant figures.",
            k=k,
            p=p,
            q=q,
        ),
        expected=answer,
        working=Message(
            "At the minimum, $e^a$ for the score $a$ is the ratio of real pairs to noise pairs, "
            r"${p} / ({k} \times {q}) = {odds:g}$. So $a = \log {odds:g} \approx {answer:#.3g}$.",
            p=p,
            k=k,
            q=q,
            odds=odds,
            answer=answer,
        ),
        mistakes=[
            Mistake(math.log(p / q), _WITHOUT_K),
            Mistake(odds / (1 + odds), _SIGMOID),
            Mistake(odds, _ODDS),
            Mistake(-answer, _UPSIDE_DOWN),
        ],
    )


EXERCISE = NumberExercise(
    "negative-optimum",
    expected=np.log(4),
    hint="At the optimum σ(a) / σ(-a) is the ratio of real pairs to noise pairs.",
    mistakes=[
        Mistake(np.log(20), _WITHOUT_K),
        Mistake(0.8, _SIGMOID),
        Mistake(2, "That is a logarithm to base 2. A score is a natural logarithm."),
        Mistake(4, _ODDS),
        Mistake(
            np.log(0.02 / (5 * 0.001**0.75)),
            "0.001 is already the probability as noise. The power 3/4 applies to the counts.",
        ),
        Mistake(
            np.log(0.02 / 5 * 0.001),
            "You multiplied by the noise probability. It divides, along with k: are the "
            "brackets round the denominator missing?",
        ),
        Mistake(np.log(0.02), "That is a log-probability, which this loss does not learn."),
        Mistake(np.log10(4), "That is a logarithm to base 10. A score is a natural logarithm."),
        Mistake(
            np.log(100),
            "More noise words should lower the score, and yours went up with k.",
        ),
        Mistake(
            20,
            "That is the ratio of the probabilities. Allow for k, and take a logarithm.",
        ),
        Mistake(-np.log(4), _UPSIDE_DOWN),
        Mistake(0.25, "Those are the odds against. Turn them over, and take the logarithm."),
        Mistake(0.2, "That is σ(-a), the chance that such a pair is noise. We asked for a."),
        Mistake(np.log(0.8), "That is log σ(a). The score is the logarithm of the odds."),
        Mistake(np.log(20 / 6), "You used k + 1. Only the k noise words come from q."),
        Mistake(100, "k belongs below the line, and the score is the ratio's logarithm."),
        *variants("k is missing, and the score is a natural logarithm.", np.log2(20), np.log10(20)),
        *variants(
            "k belongs inside the logarithm, where it multiplies q.",
            np.log(20) / 5,
            np.log(20) * 5,
            np.log(20) - 5,
        ),
        Mistake(
            np.log(0.02) / np.log(0.005),
            "You divided two logarithms. Take the logarithm of the ratio.",
        ),
        Mistake(
            -0.02 * np.log(0.8) - 0.005 * np.log(0.2),
            "That is the lowest expected loss. We asked for the score that reaches it.",
        ),
    ],
    fresh=fresh,
)
