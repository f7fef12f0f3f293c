"""Checks for chapter 6."""

import math
from decimal import Context, Decimal
from functools import partial
from typing import Any

import numpy as np

from catlib import binary_cross_entropy, log_sigmoid, log_softmax, logsumexp, sigmoid, softmax
from catlib_book._grading.exercise import (
    BadAnswer,
    BreakExercise,
    Case,
    Exercise,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book.exercises._04_softmax import padded_softmax_mistakes
from catlib_book.exercises._shared import EPSILONS

SEVEN_FIGURES = 5e-7  # the most that rounding to seven significant figures can cost
CONSTANTS = (1e-6, 1e-7, *EPSILONS)

INFINITE = "Use finite logits. This fault needs no infinity."
ONE_LEADER = (
    "One logit is so far ahead that the others' terms count for little or nothing. The small part "
    "of the log-sum-exp is largest when logits tie."
)
STILL_FITS = (
    "The floats at this level are close enough together to keep some of the small part of the "
    "log-sum-exp. How far apart must they be to lose it all?"
)


def _log_softmax_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    fixed = [[0.0, 1.0], [0.0, -800.0], [1000.0, 1001.0], [0.0, -40.0], [3.0, 3.0], [0.0, -np.inf]]
    drawn = [rng.normal(rng.normal(0, 1000), 20, size=c).round(1) for c in range(1, 20)]
    return [case(log_softmax, rtol=SEVEN_FIGURES, atol=0, a=a) for a in [*fixed, *drawn]]


def _log1p_below_the_top(a: Any) -> Any:
    z = a - a.max()
    return z - np.log1p(np.exp(z[z < 0]).sum())


def _log1p_of_every_term(a: Any) -> Any:
    z = a - a.max()
    return z - np.log1p(np.exp(z).sum())


def _subtract_lse(a: Any) -> Any:
    m = a.max()
    return np.exp(a - (m + np.log(np.exp(a - m).sum())))


def _admit_logits(logits: Any) -> tuple[Any]:
    if not np.isfinite(logits).all():
        raise BadAnswer(INFINITE)
    return (logits,)


def _judge_total(p: Any, logits: Any) -> str:
    if p.sum() >= 2:
        return ""
    if len(logits) == 1:
        return "One class always gets 1, and rightly. Use two logits or more."
    return ONE_LEADER if softmax(logits).max() > 0.9 else STILL_FITS


def _beliefs(dice: Any, rolls: Any) -> Any:
    return softmax(_log_likelihoods(dice, rolls))


def _log_likelihoods(dice: Any, rolls: Any) -> Any:
    return np.log(dice[:, rolls]).sum(axis=1)


def _shares(weights: Any, constant: float = 0) -> Any:
    return weights / (weights.sum() + constant)


def _beliefs_from_counts(dice: Any, rolls: Any, normalise: Function) -> Any:
    return normalise((np.log(dice) * np.bincount(rolls, minlength=dice.shape[1])).sum(axis=1))


def _dice_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    close = [[0.3, 0.3, 0.4], [0.31, 0.3, 0.39]]
    given = [
        ([[0.5, 0.5], [0.2, 0.8]], [1, 1, 0]),
        ([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1], [0.4, 0.4, 0.2]], [2, 0, 0, 1, 2]),
        (close, rng.integers(3, size=1000)),
        (close, rng.integers(3, size=20_000)),
        ([[0.5, 0.5, 0.0], [0.4, 0.4, 0.2]], [0, 1, 1]),
        ([[0.5, 0.5, 0.0], [0.3, 0.3, 0.4]], [*[0, 1] * 1000, 2]),
    ]
    return [case(_beliefs, dice=dice, rolls=rolls) for dice, rolls in given]


def _batch_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(softmax, rtol=1e-13, atol=0, logits=[[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]]),
        case(softmax, logits=[[1000.0, 1001.0]]),
        case(softmax, logits=[[1e17, 1e17]]),
        case(softmax, logits=[[0.0, 1.0, 0.0], [1000.0, 1001.0, 1000.0]]),
        case(softmax, atol=1e-300, logits=[[0.0, -2000.0], [0.0, -100.0]]),
        *(
            case(softmax, logits=rng.normal(size=(4, c)).round(1) + rng.normal(0, 1e12, (4, 1)))
            for c in range(1, 12)
        ),
    ]


def _softmax_shifted_by(a: Any, m: Any) -> Any:
    return np.exp(a - m) / np.exp(a - m).sum(axis=1, keepdims=True)


def _binary_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    fixed = [([0.0, 2.0], [1, 0]), ([50.0], [0]), ([-800.0], [1]), ([800.0], [0]), ([50.0], [1])]
    drawn = [(rng.normal(0, 10**k, size=6).round(1), rng.integers(2, size=6)) for k in (0, 1, 2, 4)]
    return [
        case(binary_cross_entropy, rtol=SEVEN_FIGURES, atol=1e-300, a=a, y=y)
        for a, y in [*fixed, *drawn]
    ]


def _padded_binary_loss(constant: float, a: Any, y: Any) -> Any:
    return -np.log(np.where(y, sigmoid(a), 1 - sigmoid(a)) + constant)


def _clipped_binary_loss(constant: float, a: Any, y: Any) -> Any:
    p = np.clip(sigmoid(a), constant, 1 - constant)
    return -np.log(np.where(y, p, 1 - p))


def _exp_of_difference(a: float, m: float) -> float:
    digits = Context(prec=50)
    return float(digits.exp(digits.subtract(Decimal(a), Decimal(m))))


def _compensation_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    pairs = [(1.0, 3.0), (-600.1, 0.3), (0.3, 600.1), (-1000.1, -999.3), (800.1, 1300.7)]
    pairs += np.sort(rng.normal(size=(20, 2)) * rng.permuted([[1, 200]] * 20, axis=1)).tolist()
    return [case(_exp_of_difference, rtol=1e-15, atol=0, a=a, m=m) for a, m in pairs]


def _exp_corrected(a: float, m: float, sign: int) -> Any:
    """Recover the rounding error in the short way, which is exact only if |a| >= |m|."""
    z = a - m
    return np.exp(z) * (1 + sign * ((a - z) - m))


def _rounding_error(a: float, m: float) -> float:
    return math.fsum([a, -m, m - a])


EXERCISES: list[Exercise] = [
    NumberExercise(
        "thresholds",
        expected=24.8 / (149 * np.log(2)),
        hint="Set exp(-24.8 / T) equal to 2 to the power -149, and take logarithms.",
        mistakes=[
            Mistake(24.8 / 149, "The limit is a power of 2, but the exponential's base is e."),
            Mistake(24.8 / 88.72, "88.72 is the limit for overflow. Underflow has its own."),
            Mistake(149 * np.log(2) / 24.8, "That is 1 / T. The logit is divided by T."),
            *variants(
                "That is a limit on the exponent. At which T does a / T reach the lower one?",
                88.72,
                149 * np.log(2),
                -149 * np.log(2),
            ),
            Mistake(
                24.8 / 745.1,
                "That is the limit for float64. A float32 underflows much sooner.",
            ),
            Mistake(
                24.8 / (149 * np.log10(2)),
                "That logarithm is to base 10. Undo exp with the natural one.",
            ),
        ],
    ),
    NumberExercise(
        "loss-by-hand",
        expected=10 + np.log(2),
        rtol=0.005 / 10.69,  # two decimal places
        hint="Subtract the largest logit from all three, then use lse(z) - z for the true class.",
        mistakes=[
            Mistake(10.7, "That is close, but not right to two decimal places."),
            Mistake(10, "Two classes tie for the top, so the sum of exponentials is not 1."),
            Mistake(np.log(2), "That is the loss if the first class is true. It is the third."),
            Mistake(-10 - np.log(2), "That is the log-probability. The loss is its negative."),
            Mistake(
                10 - np.log(2),
                "Check the sign of log 2. More rivals should make the loss larger.",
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
        ],
    ),
    BreakExercise(
        "break-subtract-lse",
        inputs={"logits": 1},
        admit=_admit_logits,
        faulty=_subtract_lse,
        judge=_judge_total,
        right=softmax,
        explanation="The floats near your logits are so far apart that the log-sum-exp was rounded "
        "down, and lost the small part that normalises. Nothing overflowed, so nothing warned.",
        mistakes=[
            *variants(STILL_FITS, [1000, 1000], [1e15, 1e15]),
            *variants(ONE_LEADER, [0, 1e17], [1e17, 2e17]),
            Mistake([np.inf, np.inf], INFINITE),
        ],
    ),
    FunctionExercise(
        "sums-to-two",
        _batch_cases,
        hint="Subtract each row's own maximum, exponentiate, and divide by each row's own sum.",
        mistakes=[
            Mistake(
                lambda a: _softmax_shifted_by(a, 0),
                "The exponentials overflowed, and infinity over infinity is NaN.",
            ),
            Mistake(
                lambda a: np.exp(a - logsumexp(a, axis=1, keepdims=True)),
                "lse(a) was rounded to the size of the logits, and lost the small part that "
                "normalises them. Can you avoid ever adding the maximum back?",
            ),
            Mistake(
                lambda a: _softmax_shifted_by(a, a.max()),
                "You subtracted the maximum of the whole batch, so a low row underflowed to 0 / 0.",
            ),
            *variants(
                "After your shift an exponent is still large. Which shift makes none positive?",
                lambda a: _softmax_shifted_by(a, a.mean(axis=1, keepdims=True)),
                lambda a: _softmax_shifted_by(a, a.min(axis=1, keepdims=True)),
            ),
            Mistake(lambda a: softmax(a, axis=0), "Your columns sum to 1. Each example is a row."),
            *variants(
                "The whole batch sums to 1. Each row needs its own sum.",
                lambda a: softmax(a, axis=None),
                lambda a: softmax(a - a.max(axis=1, keepdims=True), axis=None),
            ),
            Mistake(
                lambda a: softmax(np.clip(a, -700, 700)),
                "Clipping prevents overflow, but it changes the differences between the logits.",
            ),
            *padded_softmax_mistakes(shifted=True),
        ],
    ),
    NumberExercise(
        "epsilon-in-the-log",
        expected=-1e-10 / (1e-10 + 1e-7),
        rtol=2e-3,
        hint="By the chain rule the slope is -1 / (p + k) times the slope of p, or p (1 - p).",
        mistakes=[
            Mistake(-1, "That is the slope of the true loss. With k, the p no longer cancels."),
            Mistake(1e-10 / (1e-10 + 1e-7), "Check the sign: raising this logit lowers the loss."),
            Mistake(-1 / (1e-10 + 1e-7), "That is the slope in p. We want the slope in the logit."),
            Mistake(-np.log(1e-10 + 1e-7), "That is the loss itself. We want its derivative."),
            Mistake(0, "It is small, but not zero. How small, beside the true slope?"),
            Mistake(
                -1e-10,
                "That is just the slope of p, negated. The logarithm's own slope is missing.",
            ),
        ],
    ),
    FunctionExercise(
        "log-softmax",
        _log_softmax_cases,
        hint="For the input above, print the shifted logits and the terms that go into your sum. "
        "Exactly one term, a largest, should be missing.",
        mistakes=[
            Mistake(
                lambda a: np.log(softmax(a)),
                "The probability underflowed to 0 before you took its logarithm. Can you stay in "
                "log space?",
            ),
            Mistake(
                lambda a: a - np.log(np.exp(a).sum()),
                "The exponentials overflowed. Shifting the logits would not change the answer.",
            ),
            Mistake(
                lambda a: a - a.max() - np.log(np.exp(a - a.max()).sum()),
                "The small term vanished in a sum that also held the largest term, 1. `log1p` can "
                "save it, but only if that 1 never enters the sum. Taking it off later cannot.",
            ),
            Mistake(
                _log1p_below_the_top,
                "You left out every term that equals 1, but log1p puts only one of them back.",
            ),
            Mistake(
                _log1p_of_every_term,
                "log1p adds a 1 of its own, so the largest logit's term was counted twice.",
            ),
            Mistake(
                lambda a: log_softmax(a) + a.max(),
                "You shifted the logits inside the sum, but not the ones outside it.",
            ),
            Mistake(
                lambda a: a - (a.max() - log_softmax(a).max()),
                "A tiny correction was added to the maximum, and lost. Subtract the maximum first.",
            ),
            *variants(
                "The term that you left out of the sum is not always the largest. Where is that?",
                lambda a: a - a.max() - np.log1p(np.exp(a - a.max())[1:].sum()),
                lambda a: a - a.max() - np.log1p(np.exp(a - a.max())[:-1].sum()),
            ),
            Mistake(
                lambda a: a - a.max() - np.log(np.exp(np.delete(a - a.max(), a.argmax())).sum()),
                "You left the largest term out of the sum, and nothing put its 1 back.",
            ),
            *variants(
                "A constant inside the logarithm stops it from falling below a floor. The true "
                "log-probability has none. Can you avoid forming the probability?",
                *(lambda a, k=k: np.log(softmax(a) + k) for k in CONSTANTS),
            ),
            Mistake(softmax, "These are the probabilities. We asked for their logarithms."),
        ],
    ),
    FunctionExercise(
        "which-die",
        _dice_cases,
        hint="Print what you have for each die just before you normalise. Is it an ordinary "
        "number, even after thousands of rolls?",
        mistakes=[
            Mistake(
                lambda dice, rolls: _shares(dice[:, rolls].prod(axis=1)),
                "Every likelihood underflowed to 0, and 0 / 0 is NaN. Logarithms will fit, but "
                "they must be shifted before you turn them back into likelihoods.",
            ),
            *variants(
                "A constant in the denominator hides the NaN, but the likelihoods have still "
                "underflowed to 0, and the answer no longer sums to 1.",
                *(lambda d, r, k=k: _shares(d[:, r].prod(axis=1), k) for k in (1e-12, 1e-300)),
            ),
            Mistake(
                lambda dice, rolls: _shares(_log_likelihoods(dice, rolls)),
                "You divided the log-likelihoods by their sum. They are logits: which function "
                "turns those into probabilities?",
            ),
            Mistake(
                lambda dice, rolls: softmax(_log_likelihoods(dice, rolls) / len(rolls)),
                "You averaged over the rolls, so more rolls bring no more evidence. The logarithm "
                "of a product is a sum.",
            ),
            Mistake(
                lambda dice, rolls: softmax(dice[:, rolls].prod(axis=1)),
                "You used the likelihoods as logits. Which logits have them as their exponentials?",
            ),
            Mistake(
                lambda dice, rolls: log_softmax(_log_likelihoods(dice, rolls)),
                "These are the logarithms of the answer. We want probabilities.",
            ),
            *variants(
                "A face that never came up has a count of 0, and 0 × log 0 gave NaN. That term "
                "should count as 0.",
                partial(_beliefs_from_counts, normalise=softmax),
                partial(_beliefs_from_counts, normalise=lambda a: _shares(np.exp(a - a.max()))),
            ),
            Mistake(
                lambda dice, rolls: _beliefs(np.maximum(dice, 1e-12), rolls),
                "One die cannot show the last roll, but you still believe in it. A constant "
                "inside the logarithm makes the impossible merely unlikely.",
            ),
        ],
    ),
    FunctionExercise(
        "binary-loss",
        _binary_cases,
        hint="Work the input above by hand, as lse(0, -a) where y is 1 and lse(0, a) where y is 0, "
        "and compare each step with your code's.",
        mistakes=[
            *variants(
                "The sigmoid rounded to exactly 1, so 1 - p became 0. Work from the logit.",
                lambda a, y: -np.log(np.where(y, sigmoid(a), 1 - sigmoid(a))),
                lambda a, y: -y * np.log(sigmoid(a)) - (1 - y) * np.log(1 - sigmoid(a)),
            ),
            Mistake(
                lambda a, y: np.log1p(np.exp(np.where(y, -a, a))),
                "The formula is right, but its exponential leaves the range of a float. Shift by "
                "the maximum first.",
            ),
            Mistake(
                lambda a, y: -log_sigmoid(-a) - y * a,
                "A tiny loss was added to a large logit, and lost before the logit was subtracted "
                "again. Can the large terms cancel first?",
            ),
            Mistake(
                lambda a, y: binary_cross_entropy(a, 1 - y),
                "The labels are swapped. A large positive logit is good news when y is 1.",
            ),
            Mistake(
                lambda a, y: np.maximum((1 - 2 * y) * a, 0) + np.log(1 + np.exp(-abs(a))),
                "A tiny loss vanished when it was added to 1. Which function adds the 1 safely?",
            ),
            *variants(
                "Your loss stops at a ceiling, as it does when a probability is clipped or has a "
                "constant added. The true loss has none. Work from the logit.",
                *(partial(_padded_binary_loss, k) for k in CONSTANTS),
                *(partial(_clipped_binary_loss, k) for k in CONSTANTS if 1 - k < 1),
            ),
            Mistake(
                lambda a, y: np.log1p(np.exp(-abs(a))),
                "You shifted by the maximum, and never added it back.",
            ),
            Mistake(
                lambda a, y: -log_sigmoid(y * a),
                "That formula is for labels of -1 and 1. Here a label of 0 wipes out the logit.",
            ),
            Mistake(lambda a, y: -log_sigmoid(a), "You treated every label as a 1."),
            Mistake(
                lambda a, y: binary_cross_entropy(a, y).mean(),
                "That is the mean. We want a loss for each example.",
            ),
        ],
    ),
    FunctionExercise(
        "compensated-subtraction",
        _compensation_cases,
        hint="Print the amount that you found to be lost. For a = -600.1 and m = 0.3, it should "
        "be about 4.5e-14 in size.",
        mistakes=[
            Mistake(
                lambda a, m: np.exp(a - m),
                "The last digits are those of the rounded subtraction. If you made a correction, "
                "it came out as 0, or was lost by being added to z.",
            ),
            *variants(
                "Your correction has the wrong sign here, and doubles the error.",
                lambda a, m: _exp_corrected(a, m, -1),
                lambda a, m: np.exp(a - m) * (1 - _rounding_error(a, m)),
            ),
            Mistake(
                lambda a, m: _exp_corrected(a, m, 1),
                "That finds the error only when a is the larger in size. Here it is m.",
            ),
            Mistake(
                lambda a, m: np.exp(a) / np.exp(m),
                "That avoids the subtraction, but the subtraction was there to prevent overflow.",
            ),
            Mistake(
                lambda a, m: np.exp(a - m) * (1 + (a - ((a - m) + m))),
                "That finds the error only when m is the larger in size. Here it is a.",
            ),
            Mistake(
                lambda a, m: np.exp(a - m) + _rounding_error(a, m),
                "You added the error to the result. An error in an exponent becomes a factor.",
            ),
            Mistake(
                lambda a, m: np.exp(a - m) * _rounding_error(a, m),
                "That is only the correction. What is exp(δ) for a tiny δ?",
            ),
        ],
    ),
]
