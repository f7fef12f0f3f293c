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
from catlib_book.exercises._04_softmax import softmax_mistakes
from catlib_book.exercises._shared import CONSTANTS, shares

SEVEN_FIGURES = 5e-7  # the most that rounding to seven significant figures can cost

INFINITE = "Use finite logits. This fault needs no infinity."
ONE_LEADER = (
    "One logit is so far ahead that the others' terms count for little or nothing. The small part "
    "of the log-sum-exp is largest when logits tie."
)
NO_TIE = (
    "The small part is lost, so the leader gets 1. But the others trail it, and add too little."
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


def _from_the_rest(formula: Function, a: Any) -> Any:
    """Apply a formula to the shifted logits, and to all of those but one largest."""
    z = a - a.max()
    return formula(z, np.delete(z, z.argmax()))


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
    if softmax(logits).max() > 0.9:
        return ONE_LEADER
    return NO_TIE if p.max() == 1 else STILL_FITS


def _beliefs(dice: Any, rolls: Any) -> Any:
    return softmax(_log_likelihoods(dice, rolls))


def _log_likelihoods(dice: Any, rolls: Any) -> Any:
    return np.log(dice[:, rolls]).sum(axis=1)


def _beliefs_from_counts(dice: Any, rolls: Any, normalise: Function) -> Any:
    return normalise((np.log(dice) * np.bincount(rolls, minlength=dice.shape[1])).sum(axis=1))


def _beliefs_roll_by_roll(dice: Any, rolls: Any) -> Any:
    beliefs = np.ones(len(dice))
    for chances in dice.T[rolls]:
        beliefs = shares(beliefs * chances)
    return beliefs


def _from_log_likelihoods(formula: Function, dice: Any, rolls: Any) -> Any:
    return formula(_log_likelihoods(dice, rolls))


def _dice_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    close = [[0.3, 0.3, 0.4], [0.31, 0.3, 0.39]]
    given = [
        ([[0.5, 0.5], [0.2, 0.8]], [1, 1, 0]),
        ([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1], [0.4, 0.4, 0.2]], [2, 0, 0, 1, 2]),
        ([[0.2, 0.3, 0.5], [0.6, 0.3, 0.1]], [0, 1, 1]),
        (close, rng.integers(3, size=1000)),
        (close, rng.integers(3, size=20_000)),
        ([[0.5, 0.5], [0.1, 0.9]], [0, 1] * 2000),
        ([[0.5, 0.5, 0.0], [0.4, 0.4, 0.2]], [0, 1, 1]),
        ([[0.5, 0.5, 0.0], [0.3, 0.3, 0.4]], [*[0, 1] * 1000, 2]),
        ([[0.9, 0.1], [0.1, 0.9]], [0] * 400 + [1] * 401),
    ]
    return [case(_beliefs, dice=dice, rolls=rolls) for dice, rolls in given]


def _batch_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(softmax, rtol=1e-13, atol=0, logits=[[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]]),
        case(softmax, logits=[[1000.0, 1001.0]]),
        case(softmax, logits=[[1e17, 1e17]]),
        case(softmax, logits=[[0.0, 1.0, 0.0], [1000.0, 1001.0, 1000.0]]),
        case(softmax, atol=1e-300, logits=[[0.0, -2000.0], [-100.0, 0.0], [-2000.0, 0.0]]),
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


def _from_flipped(formula: Function, a: Any, y: Any) -> Any:
    return formula(np.where(y, -a, a))


def _tail(s: Any) -> Any:
    return np.log1p(np.exp(-abs(s)))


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


def _corrected_by(lost: Function, a: float, m: float) -> Any:
    small, big = sorted([a, -m], key=abs)
    return np.exp(a - m) * (1 + lost(a - m, big, small))


def _with_m_unnegated(a: float, m: float, z: float) -> Any:
    small, big = sorted([a, m], key=abs)
    return np.exp(z) * (1 + (small - (z - big)))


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
            Mistake(
                24.8 / (126 * np.log(2)),
                "That is the smallest float32 with full precision. We asked about 2 to the -149.",
            ),
            Mistake(
                24.8 / (150 * np.log(2)),
                "That is where the term rounds to 0. "
                "We asked where it equals the smallest float32.",
            ),
            Mistake(
                24.8 * np.log(2) / 149, "The logarithm of 2 to the k is k times log 2. You divided."
            ),
            Mistake(24.8 * 149 * np.log(2), "a / T equals the limit, so divide a by the limit."),
            Mistake(
                24.8 / 128, "128 belongs to overflow, and is a power of 2 where we need one of e."
            ),
            *variants(
                "That is upside down, and the limit is wrong too. Solve -24.8 / T = -149 log 2.",
                149 / 24.8,
                88.72 / 24.8,
            ),
            Mistake(
                -24.8 / 88.72, "A negative logit cannot overflow. Use the limit for underflow."
            ),
            Mistake(24.8 / 45, "The limit is near a power of 10, but the exponential's base is e."),
            Mistake(149 * np.log(2) - 24.8, "T divides the logit. It is not subtracted from it."),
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
            *variants(
                "That is only the logarithm of the shifted sum, which is the first class's loss. "
                "The "
                "third class also trails the leaders.",
                np.log(2),
                0.69,
            ),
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
            Mistake(
                np.log(3), "The logits are not all equal. A gap of 10 counts fully at any level."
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
            Mistake([1e16, 1e16 + 2], NO_TIE),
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
            Mistake(
                lambda a: _softmax_shifted_by(a, a.max(axis=0)),
                "You subtracted each column's maximum, which changes the differences within a row.",
            ),
            *variants(
                "The numerator and the denominator must have the same shift.",
                lambda a: np.exp(
                    a - logsumexp(a, axis=1, keepdims=True) - a.max(axis=1, keepdims=True)
                ),
                lambda a: softmax(a) * np.exp(a.max(axis=1, keepdims=True)),
            ),
            Mistake(
                lambda a: softmax(a / abs(a).max(axis=1, keepdims=True)),
                "You divided by the maximum, which changes the temperature. Subtract it.",
            ),
            Mistake(
                lambda a: _softmax_shifted_by(a, abs(a).max(axis=1, keepdims=True)),
                "You shifted by the logit that is largest in size, so negative ones underflowed.",
            ),
            Mistake(
                lambda a: _softmax_shifted_by(a, a[:, :1]),
                "The first logit need not be the largest, so an exponent can still overflow.",
            ),
            Mistake(
                lambda a: softmax(a.astype(np.float32)),
                "Only seven digits are right. Keep to float64.",
            ),
            *variants(
                "Your smallest probabilities stop at a floor. "
                "Underflow is harmless here: do not clip.",
                *(
                    lambda a, k=k: softmax((a - a.max(axis=1, keepdims=True)).clip(k))
                    for k in (-50, -500)
                ),
            ),
            *variants(
                "The whole batch sums to 1. Each row needs its own sum.",
                lambda a: softmax(a, axis=None),
                lambda a: softmax(a - a.max(axis=1, keepdims=True), axis=None),
            ),
            *variants(
                "Clipping prevents overflow, but it changes the differences between the logits.",
                *(lambda a, k=k: softmax(np.clip(a, -k, k)) for k in (50, 700)),
                lambda a: _softmax_shifted_by(np.minimum(a, 700), 0),
            ),
            *softmax_mistakes(shifted=True),
            *softmax_mistakes(shifted=False),
        ],
    ),
    NumberExercise(
        "epsilon-in-the-log",
        expected=-1e-10 / (1e-10 + 1e-7),
        rtol=2e-3,
        hint="By the chain rule the slope is -1 / (p + k) times the slope of p, or p (1 - p).",
        mistakes=[
            Mistake(
                -1,
                "That is the true loss's slope, p - 1, which has no place for k. Use the chain "
                "rule: with k, the p no longer cancels.",
            ),
            Mistake(1e-10 / (1e-10 + 1e-7), "Check the sign: raising this logit lowers the loss."),
            Mistake(-1 / (1e-10 + 1e-7), "That is the slope in p. We want the slope in the logit."),
            Mistake(-np.log(1e-10 + 1e-7), "That is the loss itself. We want its derivative."),
            Mistake(0, "It is small, but not zero. How small, beside the true slope?"),
            Mistake(
                -1e-10,
                "That is just the slope of p, negated. The logarithm's own slope is missing.",
            ),
            Mistake(
                -1e-7 / (1e-10 + 1e-7),
                "The numerator is the slope of p, which is p (1 - p), not k.",
            ),
            Mistake(
                1, "That is the size of the true loss's slope. With k, the p no longer cancels."
            ),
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
            Mistake(
                -1001, "That is upside down. The logarithm's slope puts p + k in the denominator."
            ),
            Mistake(
                -1e-20 / (1e-10 + 1e-7), "The slope of p in its own logit is p (1 - p), not p²."
            ),
            *variants(
                "The logarithm here is the natural one, whose slope is 1 / (p + k).",
                -1 / 1001 / np.log(2),
                -1 / 1001 / np.log(10),
            ),
            Mistake(
                -1e-10 * (1e-10 + 1e-7), "The logarithm's slope divides by p + k. You multiplied."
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
            Mistake(
                lambda a: a - a.max(), "These are only the shifted logits. Subtract their lse."
            ),
            Mistake(
                logsumexp, "That is the log-sum-exp. Each logit, less that, is a log-probability."
            ),
            *variants(
                "You shifted the logits outside the sum, but not the ones inside it.",
                lambda a: a - a.max() - logsumexp(a),
                lambda a: a - a.max() - np.log1p(np.exp(np.delete(a, a.argmax())).sum()),
            ),
            Mistake(
                partial(_from_the_rest, lambda z, rest: z + np.log1p(np.exp(rest).sum())),
                "Softmax divides by the sum, so its logarithm is subtracted.",
            ),
            Mistake(
                partial(_from_the_rest, lambda z, rest: z - np.exp(rest).sum()),
                "You subtracted the other terms' sum itself. It needs `log1p`.",
            ),
            Mistake(
                partial(_from_the_rest, lambda z, rest: z - np.log1p(rest.sum())),
                "You added up the shifted logits. Exponentiate them first.",
            ),
            Mistake(
                partial(_from_the_rest, lambda z, rest: z - np.log1p(np.exp(rest)).sum()),
                "You took `log1p` of each term. Add the terms up first.",
            ),
            Mistake(
                partial(_from_the_rest, lambda z, rest: rest - np.log1p(np.exp(rest).sum())),
                "The largest logit is left out of the sum, but it still has an "
                "entry in the result.",
            ),
            Mistake(
                lambda a: np.where(np.arange(len(a)) == a.argmax(), -np.inf, log_softmax(a)),
                "You masked the winner to leave it out of the sum, and it stayed masked. "
                "Use a copy.",
            ),
            Mistake(
                lambda a: log_softmax(a[np.isfinite(a)]),
                "You dropped a masked class. It keeps its place, with -inf.",
            ),
            *variants(
                "A masked class has a probability of 0, so its log-probability is -inf.",
                lambda a: np.nan_to_num(log_softmax(a)),
                lambda a: np.nan_to_num(log_softmax(a), neginf=0),
                lambda a: log_softmax(np.nan_to_num(a, neginf=-1e9)),
            ),
            Mistake(
                lambda a: a - a.min() - np.log(np.exp(a - a.min()).sum()),
                "After your shift an exponent is still large. Shift by the maximum.",
            ),
            Mistake(
                lambda a: np.log(np.exp(a - a.max()).sum()) - (a - a.max()),
                "These are the losses. A log-probability is never positive.",
            ),
        ],
    ),
    FunctionExercise(
        "which-die",
        _dice_cases,
        hint="Print what you have for each die just before you normalise. Is it an ordinary "
        "number, even after thousands of rolls?",
        mistakes=[
            Mistake(
                lambda dice, rolls: shares(dice[:, rolls].prod(axis=1)),
                "Every likelihood underflowed to 0, and 0 / 0 is NaN. Logarithms will fit, but "
                "they must be shifted before you turn them back into likelihoods.",
            ),
            *variants(
                "A constant in the denominator hides the NaN, but the likelihoods have still "
                "underflowed to 0, and the answer no longer sums to 1.",
                *(lambda d, r, k=k: shares(d[:, r].prod(axis=1), k) for k in (1e-12, 1e-300)),
            ),
            Mistake(
                lambda dice, rolls: shares(_log_likelihoods(dice, rolls)),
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
                partial(_beliefs_from_counts, normalise=lambda a: shares(np.exp(a - a.max()))),
            ),
            Mistake(
                lambda dice, rolls: _beliefs(np.maximum(dice, 1e-12), rolls),
                "One die cannot show the last roll, but you still believe in it. "
                "Its log-likelihood "
                "must be -inf: a constant, a clip or a skipped term makes the impossible possible.",
            ),
            Mistake(
                _beliefs_roll_by_roll,
                "Rescaling as you go saves the leader, but a die that falls far "
                "behind underflows to "
                "0, and no later roll can bring it back. Keep logarithms.",
            ),
            Mistake(
                lambda dice, rolls: shares((dice.shape[1] * dice)[:, rolls].prod(axis=1)),
                "Scaling the probabilities only puts off the day when their "
                "product leaves the range "
                "of a float. Add their logarithms.",
            ),
            Mistake(
                lambda d, r: np.nan_to_num(shares(d[:, r].prod(axis=1)), nan=1 / len(d)),
                "The likelihoods underflowed, and equal shares throw the evidence away. "
                "Keep logarithms.",
            ),
            *variants(
                "These are in proportion to the answer, but do not sum to 1. Divide by their sum.",
                partial(_from_log_likelihoods, np.exp),
                partial(_from_log_likelihoods, lambda a: np.exp(a - a.max())),
            ),
            *variants(
                "These are log-likelihoods. They are logits: turn them into probabilities.",
                _log_likelihoods,
                partial(_from_log_likelihoods, lambda a: a - a.max()),
            ),
            *variants(
                "After your shift an exponent can still be large, or NaN. Shift by the maximum.",
                partial(_from_log_likelihoods, lambda a: shares(np.exp(a - a.min()))),
                partial(_from_log_likelihoods, lambda a: shares(np.exp(a - a.mean()))),
            ),
            *variants(
                "Your logarithms are to another base, so `np.exp` does not undo them.",
                *(
                    lambda d, r, base=base: softmax(_log_likelihoods(d, r) / np.log(base))
                    for base in (2, 10)
                ),
            ),
            Mistake(
                partial(_from_log_likelihoods, lambda a: softmax(-a)),
                "You used minus the log-likelihoods, so the worst die gets the most.",
            ),
            *variants(
                "You picked the best die. We want the probability of each.",
                partial(_from_log_likelihoods, np.argmax),
                partial(_from_log_likelihoods, lambda a: a == a.max()),
            ),
            *variants(
                "You added the rolls' probabilities. "
                "They multiply, so it is their logarithms that add.",
                lambda dice, rolls: shares(dice[:, rolls].sum(axis=1)),
                lambda dice, rolls: softmax(dice[:, rolls].sum(axis=1)),
            ),
            Mistake(
                lambda dice, rolls: softmax(np.log(dice[:, rolls]).prod(axis=1)),
                "You multiplied the logarithms. The logarithm of a product is a sum.",
            ),
            Mistake(
                lambda dice, rolls: softmax(np.log(dice[:, rolls]).sum(axis=0)),
                "You summed over the dice. Each die's row is summed over the rolls.",
            ),
            Mistake(
                lambda dice, rolls: _beliefs(dice, np.unique(rolls)),
                "Each face was counted once. A face that comes up twice is evidence twice.",
            ),
            Mistake(
                lambda dice, rolls: softmax(np.log(dice) @ np.bincount(rolls)),
                "`np.bincount` stops at the largest roll that it sees, but the "
                "dice have more faces.",
            ),
            *variants(
                "A constant inside the logarithm changes every likelihood. None is needed.",
                *(lambda d, r, k=k: _beliefs(d + k, r) for k in CONSTANTS[:2]),
            ),
            Mistake(
                partial(_from_log_likelihoods, lambda a: np.exp(a - a.max()) / np.exp(a).sum()),
                "The numerator and the denominator must have the same shift.",
            ),
            Mistake(
                partial(_from_log_likelihoods, lambda a: shares(a - a.max())),
                "You shifted the log-likelihoods, but did not exponentiate them before dividing.",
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
                "A tiny loss vanished: it was added to 1, or cut off at a threshold. "
                "Which function "
                "adds the 1 safely?",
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
            Mistake(
                lambda a, y: binary_cross_entropy(a, y).sum(),
                "That is the total. We want a loss for each example.",
            ),
            Mistake(
                lambda a, y: -log_sigmoid(-a),
                "Every label was treated as a 0. "
                "Does the label reach the maximum that you take out?",
            ),
            Mistake(lambda a, y: -y * log_sigmoid(a), "A label of 0 has a loss too."),
            Mistake(
                lambda a, y: y * np.log1p(np.exp(-a)) + (1 - y) * np.log1p(np.exp(a)),
                "An exponential overflowed. Shift each log-sum-exp by its maximum first.",
            ),
            Mistake(
                lambda a, y: np.log1p(np.exp(a)) - y * a,
                "A tiny loss is lost beside a large logit, and `np.exp(a)` can overflow. Flip the "
                "logit's sign by its label, and shift.",
            ),
            *variants(
                "The maximum that comes out is that of 0 and the flipped logit.",
                lambda a, y: abs(a) + _tail(a),
                partial(_from_flipped, lambda s: s + _tail(s)),
                partial(_from_flipped, lambda s: np.minimum(s, 0) + _tail(s)),
            ),
            Mistake(
                partial(_from_flipped, lambda s: np.maximum(s, 0)),
                "That is only the maximum. The smaller term adds something too.",
            ),
            Mistake(
                partial(_from_flipped, lambda s: np.maximum(s, 0) - _tail(s)),
                "The `log1p` term is added to the maximum, and not subtracted.",
            ),
            *variants(
                "Once the maximum is out, the other entry trails it: the exponent is -|s|.",
                *(
                    partial(_from_flipped, lambda s, f=f: np.maximum(s, 0) + np.log1p(np.exp(f(s))))
                    for f in (np.positive, np.negative, np.abs)
                ),
            ),
            Mistake(
                partial(_from_flipped, lambda s: np.maximum(s, 0) + np.log(2 + np.exp(-abs(s)))),
                "`log1p` adds a 1 of its own, so yours was counted twice.",
            ),
            Mistake(
                partial(_from_flipped, lambda s: np.maximum(s, 0) + np.exp(-abs(s))),
                "The smaller term was added as it is. It needs `log1p`.",
            ),
            Mistake(
                partial(
                    _from_flipped,
                    lambda s: (m := max(s.max(), 0)) + np.log(np.exp(-m) + np.exp(s - m)),
                ),
                "Check your shift: each example needs its own maximum, and "
                "`log1p` for what is left.",
            ),
            *variants(
                "You clipped the logit, so the loss stops at a ceiling. Shift instead.",
                *(
                    lambda a, y, k=k: binary_cross_entropy(a.clip(-k, k), y)
                    for k in (20, 30, 50, 100, 500, 700, 709)
                ),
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
                "it was lost by being added to z, or it came out as 0, as it does when the big "
                "number is chosen by value and not by size.",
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
            *variants(
                "That avoids the subtraction, but the subtraction was there to prevent overflow.",
                lambda a, m: np.exp(a) / np.exp(m),
                lambda a, m: np.exp(a) * np.exp(-m),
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
            Mistake(
                lambda a, m: np.exp(a - m) * (1 + abs(_rounding_error(a, m))),
                "The lost part has a sign, and you dropped it. Sizes only choose the big number.",
            ),
            *variants(
                "The two numbers being added are a and -m. You used m without its minus sign.",
                lambda a, m: _with_m_unnegated(a, m, a - m),
                lambda a, m: _with_m_unnegated(a, m, a + m),
            ),
            *variants(
                "Your correction is far too large. The lost part is the small number less the part "
                "of it that got in: check the brackets and signs against the table.",
                partial(_corrected_by, lambda z, big, small: z - big),
                partial(_corrected_by, lambda z, big, small: small - z - big),
                partial(_corrected_by, lambda z, big, small: small + (z - big)),
            ),
            Mistake(
                lambda a, m: np.exp(a - m) + np.exp(_rounding_error(a, m)),
                "You added exp(δ). A sum in the exponent becomes a product.",
            ),
            Mistake(lambda a, m: a - m, "That is the exponent. We want its exponential."),
        ],
    ),
]
