from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._03_multinomial._common import terms
from catlib_book.exercises._fresh import row

_LOGGED = np.array([105, 81, 96, 90, 105, 123])
_LOGGED_CHI_SQUARED = float(terms(_LOGGED, 100).sum())

_COUNTS_ALONE = "You corrected the counts. The expected counts need the same correction."
_AVERAGE = "That is a fair die's average. We asked for the first run's own value."

_GAPS = [(3, -5, 0, 4, -6, 4), (-2, 7, -4, 1, 3, -5), (5, -1, -3, 2, -7, 4), (1, -4, 6, -3, 2, -2)]


def fresh(rng: Random) -> Fresh:
    repeats, mean, gaps = rng.randint(2, 4), rng.choice([20, 25, 30]), rng.choice(_GAPS)
    counts = [repeats * (mean + gap) for gap in gaps]
    answer = sum(gap**2 for gap in gaps) / mean
    return Fresh(
        statement=Message(
            "A machine throws a six-sided die and logs the results, in runs of {n} entries. In "
            "the first run, the six faces have the counts {counts}. Over many runs every face's "
            r"count averages {each}, as it should. Yet Pearson's $\chi^2$ against a fair die "
            "averages about {average}, where we expected 5. Find the fault, and correct for it: "
            r"what is the true $\chi^2$ of the first run? Give three significant figures.",
            n=sum(counts),
            counts=row(counts),
            each=repeats * mean,
            average=5 * repeats,
        ),
        expected=answer,
        working=Message(
            "Every count is a multiple of {repeats}, because the machine logs each throw "
            "{repeats} times. The real counts are ({real}), each was expected to be {mean}, and "
            r"so $\chi^2$ is ${squares} / {mean}$, or about {answer:#.3g}.",
            repeats=repeats,
            real=row(mean + gap for gap in gaps),
            mean=mean,
            squares=round(answer * mean),
            answer=answer,
        ),
        mistakes=[
            Mistake(
                answer * repeats, "That treats every entry of the log as an independent throw."
            ),
            Mistake(
                answer / repeats, "The squared gaps shrink, but their denominators shrink too."
            ),
            Mistake(terms(np.array(counts) / repeats, repeats * mean).sum(), _COUNTS_ALONE),
            Mistake(5, _AVERAGE),
        ],
    )


EXERCISE = NumberExercise(
    "suspect-die",
    expected=_LOGGED_CHI_SQUARED / 3,
    hint="Find what all the logged counts have in common. Then work out the real counts, and "
    "the real number of throws.",
    mistakes=[
        Mistake(_LOGGED_CHI_SQUARED, "That treats the 600 entries as 600 independent throws."),
        Mistake(5, _AVERAGE),
        Mistake(
            _LOGGED_CHI_SQUARED / 9,
            "The squared gaps shrink ninefold, but their denominators shrink too.",
        ),
        Mistake(terms(_LOGGED / 3, 100).sum(), _COUNTS_ALONE),
        Mistake(_LOGGED_CHI_SQUARED * 3, "The fault made χ² too large, so undoing it lowers χ²."),
        Mistake(
            _LOGGED_CHI_SQUARED / 2,
            "Halving would leave the average χ² near 7.5, and some counts would not be whole.",
        ),
        Mistake(
            _LOGGED_CHI_SQUARED * 5 / 14.9,
            "That rescales by the noisy average. The counts reveal the exact factor.",
        ),
        Mistake(3, "That is the factor by which the log is wrong. What is the corrected χ²?"),
        Mistake(
            _LOGGED_CHI_SQUARED / 3**0.5,
            "√3 is the factor for a standard deviation. χ² is made of squares.",
        ),
        Mistake(
            terms(_LOGGED, 100 / 3).sum(),
            "You corrected the expected counts. The logged ones need the same correction.",
        ),
        Mistake(
            terms(_LOGGED / 3, 33).sum(),
            "You rounded the expected count. It need not be whole.",
        ),
        Mistake(
            ((_LOGGED - 100) ** 2 / _LOGGED).sum() / 3,
            "You divided by the observed counts. Pearson divides by the expected ones.",
        ),
        *variants(
            "That is not the factor. Which whole number divides all eighteen counts?",
            _LOGGED_CHI_SQUARED / 5,
            _LOGGED_CHI_SQUARED / 6,
            _LOGGED_CHI_SQUARED / 14.9,
        ),
        Mistake(
            _LOGGED_CHI_SQUARED - 9.9,
            "The fault multiplies χ². It does not add a fixed amount.",
        ),
        *variants(
            "That comes from the average over all runs. We asked about the first run alone.",
            14.9,
            14.9 / 3,
            14.9 / 5,
        ),
        Mistake(200, "That is the real number of throws. What is their χ²?"),
    ],
    fresh=fresh,
)
