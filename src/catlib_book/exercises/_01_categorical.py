"""Checks for chapter 1."""

from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from catlib import Categorical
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
from catlib_book.exercises._shared import CONSTANTS, EPSILONS, require_distribution, shares

LARGEST_UNIFORM = 1 - 2**-53


def _fit(labels: Any, n_classes: int, alpha: float) -> Any:
    return Categorical.fit(labels, n_classes, pseudocount=alpha).p


def _counts(labels: Any, n_classes: int) -> Any:
    return np.bincount(labels, minlength=n_classes)


def _padded_fit(epsilon: float, labels: Any, n_classes: int, alpha: float) -> Any:
    return (_counts(labels, n_classes) + alpha) / (len(labels) + n_classes * alpha + epsilon)


def _smoothing_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_fit, labels=[0, 1, 1, 1], n_classes=2, alpha=0.0),
        case(_fit, labels=[0, 1, 1, 1], n_classes=2, alpha=1.0),
        case(_fit, labels=[0, 2, 2], n_classes=3, alpha=0.5),
        case(_fit, labels=[0, 0], n_classes=3, alpha=1.0),
        case(_fit, labels=[1], n_classes=2, alpha=0.0, rtol=1e-13, atol=1e-15),
        *(
            case(_fit, labels=rng.integers(size, size=20), n_classes=size, alpha=rng.uniform(0, 3))
            for size in range(1, 27)
        ),
    ]


def _invert_exactly(p: Any, u: Any) -> Any:
    totals = list(accumulate(map(Fraction, p)))
    return np.array([sum(total <= Fraction(x) * totals[-1] for total in totals) for x in u])


def _inverse_cdf_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_invert_exactly, p=[0.25, 0.75], u=[0.1, 0.6, 0.9]),
        case(_invert_exactly, p=[0.5, 0.125, 0.375], u=[0.55, 0.2, 0.7]),
        case(_invert_exactly, p=[0.5, 0.5], u=[0.5]),
        case(_invert_exactly, p=[0.0, 0.5, 0.0, 0.5], u=[0.0, 0.5]),
        case(_invert_exactly, p=[0.5, 0.5], u=[0.5 - 2**-50]),
        case(_invert_exactly, p=[0.5, 0.5], u=[0.5 + 2**-50]),
        *(
            case(_invert_exactly, p=rng.dirichlet(np.ones(c)), u=rng.random(8))
            for c in range(1, 21)
        ),
    ]


def _short_cdf_cases() -> list[Case]:
    ends = [0.0, LARGEST_UNIFORM]
    return [
        *_inverse_cdf_cases()[:6],
        case(_invert_exactly, p=[0.1] * 10, u=[LARGEST_UNIFORM]),
        case(_invert_exactly, p=[0.1] * 10 + [0.0], u=[LARGEST_UNIFORM]),
        case(_invert_exactly, p=[0.3333333] * 3 + [0.0], u=[0.5, 0.99999995]),
        case(_invert_exactly, p=[0.5, 0.5 - 2**-40, 2**-40], u=[LARGEST_UNIFORM]),
        *(case(_invert_exactly, p=[0.0] + [1 / c] * c + [0.0] * 2, u=ends) for c in range(1, 30)),
    ]


def _search(cdf: Any, u: Any) -> Any:
    return np.searchsorted(cdf, u, side="right")


def _gap_goes_to(label: Any, p: Any, u: Any) -> Any:
    labels = _search(np.cumsum(p), u)
    return np.where(labels < len(p), labels, label)


def _surprises(train: Any, test: Any, n_classes: int) -> Any:
    return -Categorical.fit(train, n_classes).logpmf(test) / np.log(2)


def _bits(train: Any, test: Any, n_classes: int) -> Any:
    return _surprises(train, test, n_classes).mean()


def _padded_bits(epsilon: float, train: Any, test: Any, n_classes: int) -> Any:
    return -np.log2(_fit(train, n_classes, 0)[test] + epsilon).mean()


def _clipped_bits(epsilon: float, train: Any, test: Any, n_classes: int) -> Any:
    return -np.log2(_fit(train, n_classes, 0)[test].clip(epsilon)).mean()


def _weighted_surprises(train: Any, test: Any, n_classes: int) -> Any:
    return _fit(train, n_classes, 0)[test] * _surprises(train, test, n_classes)


def _unseen_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_bits, train=[0, 1, 1, 1], test=[0, 0, 1], n_classes=2),
        case(_bits, train=[0, 1], test=[0, 2], n_classes=3),
        case(_bits, train=[0, 1], test=[0, 1, 1], n_classes=3),
        *(
            case(_bits, train=rng.integers(c, size=20), test=rng.integers(c, size=5), n_classes=c)
            for c in range(2, 22)
        ),
    ]


LEFT_SIDE = (
    "This u lies exactly on a boundary, and you gave it to the class on the left. Each interval "
    "includes its left end and excludes its right, just as the range of u itself does."
)

SAMPLER_MISTAKES: list[Mistake[Function]] = [
    Mistake(lambda p, u: np.searchsorted(np.cumsum(p), u), LEFT_SIDE),
    *variants(
        "This u is just below a boundary, and you moved it across. A tolerance, an epsilon or "
        "rounding shifts every boundary, and so changes the probabilities.",
        lambda p, u: _search(np.cumsum(p), u + 1e-12),
        lambda p, u: np.minimum(_search(np.cumsum(p), u + 1e-12), np.flatnonzero(p)[-1]),
    ),
    *variants(
        "This u has reached a boundary, and you moved it back. A fixed margin, on u or on the "
        "totals, shifts every boundary, and so changes the probabilities.",
        *(lambda p, u, k=k: _search(np.cumsum(p) + k, u) for k in (1e-6, 1e-12)),
        *(lambda p, u, k=k: _search(np.cumsum(p), u * (1 - k)) for k in (1e-6, 1e-12)),
    ),
    *variants(
        "You compared u with the probabilities themselves. The boundaries between the "
        "intervals are their running totals.",
        _search,
        lambda p, u: _search(np.sort(p), u),
    ),
    Mistake(
        lambda p, u: [bool(total > u) for total in np.cumsum(p)].index(True),
        "Here u is a whole vector, so it cannot go in an `if`. Each entry needs a label.",
    ),
    Mistake(
        lambda p, u: _search(np.cumsum(p), u) + 1,
        "Every label is one too large. Formulas count classes from 1, but code from 0.",
    ),
    Mistake(
        lambda p, u: len(p) - _search(np.cumsum(p), u),
        "You counted the totals that lie above u. Which ones has u already passed?",
    ),
    Mistake(
        lambda p, u: (u[:, np.newaxis] >= np.cumsum(p)).argmax(axis=1),
        "You found the first total that u has passed, or else 0. argmax finds the first True, "
        "and argmin the first False: which total should you look for?",
    ),
    Mistake(
        lambda p, u: (u * len(p)).astype(int),
        "Your intervals are all equally wide. Each should be as wide as its probability.",
    ),
    Mistake(
        lambda p, u: (u[:, np.newaxis] >= np.cumsum(p)).sum(axis=0),
        "You have one count for each class. Count along the other axis, for each u.",
    ),
    Mistake(
        lambda p, u: p[_invert_exactly(p, u)],
        "These are the chosen classes' probabilities. We want their labels.",
    ),
    Mistake(
        lambda p, u: abs(u[:, np.newaxis] - np.cumsum(p)).argmin(axis=1),
        "You took the nearest running total. The class is that of the first one above u.",
    ),
    Mistake(
        lambda p, u: (u[:, np.newaxis] < p).argmax(axis=1),
        "You looked for the first probability above u. Look among their running totals.",
    ),
    *variants(
        "You searched for the totals among the u's. `np.searchsorted` takes the cuts first.",
        lambda p, u: _search(u, np.cumsum(p)),
        lambda p, u: np.searchsorted(u, np.cumsum(p)),
    ),
    Mistake(
        lambda p, u: np.full(len(u), len(p) - 1),
        "Every u got the last class. Does your search stop at the first total above u?",
    ),
    Mistake(
        lambda p, u: np.nonzero(u[:, np.newaxis] < np.cumsum(p))[1],
        "Each u got a label for every total above it. Stop at the first.",
    ),
    *variants(
        "You returned after the first u. Each entry of u needs a label.",
        lambda p, u: _search(np.cumsum(p), u[0]),
        lambda p, u: _search(np.cumsum(p), u[:1]),
    ),
    Mistake(
        lambda p, u: (u[:, np.newaxis] >= np.cumsum(p)).sum(),
        "You added up the whole table of comparisons. Count within each u's row.",
    ),
    *variants(
        "These are the comparisons. Each u's row still has to become one label.",
        lambda p, u: u[:, np.newaxis] >= np.cumsum(p),
        lambda p, u: u[:, np.newaxis] < np.cumsum(p),
    ),
    Mistake(
        lambda p, u: np.cumsum(p)[_invert_exactly(p, u)],
        "These are the chosen classes' running totals. We want their labels.",
    ),
    *variants(
        "You sorted p, which renumbers the classes. Keep them in the given order.",
        lambda p, u: _invert_exactly(np.sort(p), u),
        lambda p, u: _invert_exactly(np.sort(p)[::-1], u),
    ),
    Mistake(
        lambda p, u: np.sort(_invert_exactly(p, u)),
        "Your labels are sorted. Each must stay in the place of its own u.",
    ),
    Mistake(lambda p, u: (u[:, np.newaxis] > np.cumsum(p) - p).sum(axis=1) - 1, LEFT_SIDE),
    Mistake(
        lambda p, u: (u[:, np.newaxis] < np.cumsum(p)).argmax(axis=0),
        "You have one position for each class. Search along the other axis, for each u.",
    ),
]

BANANA = np.array([1, 0, 13, 0, 13, 0])
ONLY_LETTERS = "Each label stands for a letter, so it is a whole number from 0 to 25."
NOTHING_LEFT = "Every surprise was thrown away, and the mean of nothing is nan. Keep some."
STILL_SURPRISED = (
    "The model is still somewhat surprised by the letters that count. What probability must a "
    "letter have to cost 0 bits?"
)


def _admit_letters(train: Any) -> tuple[Any]:
    if not np.isin(train, range(26)).all():
        raise BadAnswer(ONLY_LETTERS)
    return (train.astype(int),)


def _flattering_bits(train: Any) -> Any:
    surprise = _surprises(train, BANANA, 26)
    return surprise[np.isfinite(surprise)].mean()


def _judge_flattery(bits: Any, train: Any) -> str:
    return NOTHING_LEFT if np.isnan(bits) else STILL_SURPRISED if bits else ""


NOT_UNIFORM = (
    "A uniform number runs from 0 up to, but not including, 1. Too many nines are rounded to 1: "
    "the largest float below it is `1 - 2**-53`."
)
NO_ZERO = "Every class of this p is possible, so no label can be an impossible one."
NO_GAP = "These running totals reach 1, so no u can fall through. Make them end just below it."
BELOW_THE_GAP = "There is a gap above the last running total, but your u is below it."
WRONG_OWNER = "Your u fell through the gap. Which class does the patch give it to?"


def _admit_draw(p: Any, u: Any) -> tuple[Any, Any]:
    require_distribution(p, "p", tolerance=1e-6)
    if not 0 <= u < 1:
        raise BadAnswer(NOT_UNIFORM)
    return p, u


def _judge_patch(label: Any, p: Any, u: Any) -> str:
    top = np.cumsum(p)[-1]
    if p[label] == 0:
        return ""
    if p.all():
        return NO_ZERO
    return NO_GAP if top >= 1 else BELOW_THE_GAP if u < top else WRONG_OWNER


_REPORTED = 2.634  # bits, from 100 letters with alpha = 10, when the divisor is 100

EXERCISES: list[Exercise] = [
    NumberExercise(
        "estimate-by-hand",
        expected=5 / 14,
        hint="Write out all six counts, add the pseudocount to each, and then normalise.",
        mistakes=[
            Mistake(
                4 / 8,
                "That is the plain frequency, 4 / 8, and also a coin's rule, (4 + 1) / (8 + 2). "
                "A die needs an imaginary roll for each of its six faces.",
            ),
            Mistake(5 / 8, "The imaginary rolls count towards the total as well."),
            Mistake(5 / 9, "Every face gets an imaginary roll, not only the face you ask about."),
            Mistake(5 / 12, "The faces that never came up get their pseudocount too."),
            Mistake(
                4 / 14,
                "The total is right, but the count is one short. Count the 2s again, and add "
                "their imaginary roll.",
            ),
            Mistake(10 / 14, "Face 2 gets one of the six imaginary rolls, not all of them."),
            Mistake(4 / 9, "Each of the six faces gets an imaginary roll, including face 2."),
            Mistake(1 / 6, "That is the estimate before any roll. The real rolls count too."),
            Mistake(5, "That is the smoothed count. A probability is a share of the total."),
            *variants(
                "That is another face's estimate. "
                "If you indexed the counts from 0, where is face 2?",
                1 / 14,
                2 / 14,
            ),
            Mistake(
                3 / 14,
                "Add 1 to the number of 2s, and not to the face's value or to its frequency.",
            ),
            *variants(
                "You added the pseudocount to the frequency. "
                "It is a count, so add it before dividing.",
                1.5,
                1.5 / 14,
            ),
            Mistake(
                5 / 6, "That total holds the six imaginary rolls, but not the eight real ones."
            ),
            *variants(
                "That total is wrong. It is the eight real rolls plus one for "
                "each of the six faces.",
                5 / 13,
                5 / 15,
                5 / 16,
                5 / 48,
            ),
        ],
    ),
    NumberExercise(
        "entropy-by-hand",
        expected=1.75,
        hint="Find each class's surprise in bits, then weight it by that class's probability.",
        mistakes=[
            Mistake(
                1.75 * np.log(2), "That is the entropy in nats. Bits use logarithms to base 2."
            ),
            Mistake(
                np.nan, "0 × log 0 gave NaN. A class that never occurs is left out of the sum."
            ),
            Mistake(-1.75, "The logarithm of a probability is negative; surprise is not."),
            Mistake(9, "You added the surprises. The entropy is their weighted average."),
            Mistake(9 / 4, "Likely classes occur more often, so their surprises weigh more."),
            Mistake(2, "That would be right if the four possible classes were equally likely."),
            Mistake(
                9 / 5,
                "That is the plain average over five classes. Weight each by its probability.",
            ),
            Mistake(
                np.log2(5),
                "That is the most that five classes can have, when all are equally likely.",
            ),
            Mistake(1.75 * np.log10(2), "Those logarithms are to base 10. Bits use base 2."),
            Mistake(11 / 8, "Two classes have probability 1/8, and each has a term of its own."),
            *variants(
                "The impossible class has an infinite surprise, but it never occurs, so it adds 0.",
                np.inf,
                -np.inf,
            ),
            Mistake(0, "The class of probability 0 adds nothing, but the other four still count."),
            Mistake(-1.75 * np.log(2), "That lacks the minus sign, and is in nats. Use -log2."),
            Mistake(
                1.75 * np.log(2) ** 2, "To turn nats into bits, divide by log 2. You multiplied."
            ),
            Mistake(
                1.75 / np.log(2), "Logarithms to base 2 give bits already. Do not convert again."
            ),
            *variants(
                "The probabilities already make the sum an average. "
                "Do not divide by the classes too.",
                1.75 / 4,
                1.75 / 5,
            ),
            Mistake(2**1.75, "That is 2 to the power of the entropy. We want the exponent."),
            *variants("That is one class's surprise. The entropy averages over them all.", 1, 3),
            Mistake(11 / 32, "You weighted the probabilities themselves. Weight their surprises."),
        ],
    ),
    FunctionExercise(
        "smoothing",
        _smoothing_cases,
        hint="Count every class, add alpha to each count, and make the result sum to 1.",
        mistakes=[
            Mistake(
                lambda y, c, a: _counts(y, c) + a, "These are counts. What should they sum to?"
            ),
            Mistake(
                lambda y, c, a: _counts(y, c) / len(y), "alpha has no effect on your estimate."
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / len(y),
                "Your probabilities sum to more than 1: the total lacks the pseudocounts.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + a),
                "You added alpha to the total once. How many times did you add it to the counts?",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + c),
                "You added 1 to the total for each class, but each class gained alpha.",
            ),
            Mistake(
                lambda y, c, a: (np.bincount(y) + a) / (len(y) + c * a),
                "np.bincount stops at the largest label that it sees. Can you make it go on?",
            ),
            Mistake(
                lambda y, c, a: _fit(y, y.max() + 1, a),
                "The last class never occurred, and it has vanished from your result. The labels "
                "alone cannot tell you how many classes there are.",
            ),
            *variants(
                "You counted only the classes that occurred. The others need an entry too.",
                lambda y, c, a: (np.unique_counts(y).counts + a) / (len(y) + c * a),
                lambda y, c, a: shares(np.unique_counts(y).counts + a),
            ),
            *variants(
                "You always add 1. The pseudocount is the argument alpha.",
                lambda y, c, a: _fit(y, c, 1),
                lambda y, c, a: (_counts(y, c) + 1) / (len(y) + c * a),
            ),
            Mistake(
                lambda y, c, a: _counts(y, c) / (len(y) + c * a),
                "The total includes the pseudocounts, but the counts do not.",
            ),
            Mistake(
                lambda y, c, a: _counts(y, c) / len(y) + a,
                "You added alpha to the probabilities. It is a count, so add it before dividing.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + len(set(y)) * a),
                "Your total has pseudocounts only for the classes that occurred. All get one.",
            ),
            Mistake(
                lambda y, c, a: _fit(np.unique(y), c, a),
                "Each class was counted once at most. `counts[labels] += 1` does not accumulate.",
            ),
            *variants(
                "A small constant has crept into your estimate. The formula needs none, and "
                "with alpha = 0 an unseen class gets exactly 0.",
                *(partial(_padded_fit, epsilon) for epsilon in EPSILONS[:4]),
                lambda y, c, a: _fit(y, c, a + 1e-9),
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a / c) / (len(y) + a),
                "You shared alpha out among the classes. Each class gets the whole of it.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) / len(y) + a) / (1 + c * a),
                "You added alpha to the frequencies, so more data never outweighs it. Add it to "
                "the counts.",
            ),
            Mistake(
                lambda y, c, a: _counts(y, c) + a / (len(y) + c * a),
                "Only alpha was divided. Put the whole numerator in brackets.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / len(y) + c * a,
                "C × alpha was added after the division. Put the whole denominator in brackets.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / (len(y) * (1 + a)),
                "Your total has a pseudocount for each roll. There is one for each class.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / (y.sum() + c * a),
                "You added up the labels themselves. N is how many there are.",
            ),
            Mistake(
                lambda y, c, a: _fit(y, c, int(a)),
                "A fractional alpha was rounded down. Was it stored in an array of integers?",
            ),
            Mistake(
                lambda y, c, a: np.add(counts := _counts(y, c), a, out=counts),
                "The counts are integers, so `+=` cannot store floats in them. Make a new array.",
            ),
            *variants(
                "Only the empty or rare classes were topped up. Every class gains alpha.",
                lambda y, c, a: shares(np.where(_counts(y, c), _counts(y, c), a)),
                lambda y, c, a: shares(np.maximum(_counts(y, c), a)),
                lambda y, c, a: np.where(_counts(y, c), _counts(y, c), a) / (len(y) + c * a),
            ),
            Mistake(
                lambda y, c, a: shares(_counts(y, c) + a * (_counts(y, c) > 0)),
                "Only the classes that occurred gained alpha. The unseen ones need it most.",
            ),
            *variants(
                "Each count gains alpha once. It is only the total that gains C × alpha.",
                lambda y, c, a: (_counts(y, c) + c * a) / (len(y) + c * a),
                lambda y, c, a: _fit(y, c, c * a),
            ),
            *variants(
                "Your total has the wrong number of pseudocounts. "
                "It needs one alpha for each class.",
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + 2 * a),
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + c + a),
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + (c - 1) * a),
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / (len(y) + 2 * c * a),
                "The total has the pseudocounts twice. Were they already in the counts you summed?",
            ),
            *variants(
                "Your total lacks N, the number of labels. "
                "It is the sum of all the smoothed counts.",
                lambda y, c, a: (_counts(y, c) + a) / c,
                lambda y, c, a: (_counts(y, c) + a) / (c * a),
                lambda y, c, a: (_counts(y, c) + a) / (c + c * a),
            ),
            *variants(
                "You counted the classes from 1. These labels count from 0.",
                lambda y, c, a: _fit((y - 1) % c, c, a),
                lambda y, c, a: shares(_counts(y, c + 1)[1:] + a),
                lambda y, c, a: (_counts(y, c + 1)[1:] + a) / (len(y) + c * a),
            ),
            Mistake(
                lambda y, c, a: shares(np.histogram(y, c)[0] + a),
                "`np.histogram` spreads its bins over the labels that it sees, "
                "not over the classes.",
            ),
            Mistake(
                lambda y, c, a: shares(_counts(y, c) * a),
                "You multiplied the counts by alpha. Add it.",
            ),
            Mistake(
                lambda y, c, a: _fit(y, c + 1, a),
                "You have one class too many. Labels from 0 to C - 1 make C classes.",
            ),
            Mistake(
                lambda y, c, a: (_counts(y, c) + a) / ((len(y) + a) * c),
                "You multiplied N by C as well. Only alpha comes once for each class.",
            ),
        ],
    ),
    FunctionExercise(
        "inverse-cdf",
        _inverse_cdf_cases,
        hint="Draw the intervals for this p on paper, and mark where each u falls.",
        mistakes=SAMPLER_MISTAKES,
    ),
    FunctionExercise(
        "unseen-letter",
        _unseen_cases,
        hint="Look up the probability of each test label, take -log2 of each, and average.",
        mistakes=[
            Mistake(
                lambda *data: np.ma.masked_invalid(_surprises(*data)).mean(),
                "You left out a label that the model called impossible. That was its worst "
                "prediction: what should it cost?",
            ),
            Mistake(
                lambda *data: np.nan_to_num(_surprises(*data), posinf=0).mean(),
                "A label of probability 0 cost you nothing, as if the model had been sure of it.",
            ),
            Mistake(
                lambda train, test, c: -_fit(test, c, 0) @ np.log2(_fit(train, c, 0)),
                "A class that is in neither set gave you 0 × ∞, which is NaN. Does a class that "
                "never occurs in the test set need a term at all?",
            ),
            Mistake(lambda *data: _bits(*data) * np.log(2), "This is in nats; we asked for bits."),
            Mistake(
                lambda train, test, c: _bits(train, test, c) if _counts(train, c).all() else np.inf,
                "A class of probability 0 costs nothing unless it occurs in the test set.",
            ),
            Mistake(lambda *data: -_bits(*data), "Surprise is minus the logarithm."),
            Mistake(lambda *data: _surprises(*data).sum(), "This is the total, not the average."),
            Mistake(
                lambda train, test, c: _bits(train, train, c),
                "You scored the training labels, which gives the model's own entropy. It is judged "
                "on the test labels.",
            ),
            Mistake(
                lambda train, test, c: -np.log2(_fit(train, c, 0)[test].mean()),
                "You averaged the probabilities. Take the logarithm of each one first.",
            ),
            Mistake(
                lambda train, test, c: -np.log2(_fit(train, c, 1)[test]).mean(),
                "You smoothed the counts. This exercise asks for the plain frequencies.",
            ),
            Mistake(
                lambda train, test, c: -np.log2(_counts(train, c)[test] / len(test)).mean(),
                "The training counts were divided by the size of the test set.",
            ),
            Mistake(
                lambda train, test, c: -np.log2(np.bincount(train)[test] / len(train)).mean(),
                "np.bincount stops at the largest training label, but the test set may go higher.",
            ),
            *variants(
                "A small constant or a clip hides the scores that should be infinite.",
                *(partial(_padded_bits, epsilon) for epsilon in CONSTANTS),
                *(partial(_clipped_bits, epsilon) for epsilon in CONSTANTS[:4]),
                *(
                    lambda y, test, c, k=k: -np.log2(_fit(y, c, k)[test]).mean()
                    for k in EPSILONS[:4]
                ),
            ),
            Mistake(
                lambda train, test, c: _bits(test, test, c),
                "You fitted the die to the test labels. It may learn from `train` only.",
            ),
            Mistake(
                lambda train, test, c: _bits(train, np.unique(test), c),
                "Each class was scored once. A label that occurs twice is paid for twice.",
            ),
            Mistake(
                lambda train, test, c: _bits(train, np.arange(c), c),
                "You averaged over the classes. The average is over the test labels.",
            ),
            Mistake(
                lambda train, test, c: -np.log2(_counts(train, c)[test]).mean(),
                "You took the logarithm of counts. Turn them into probabilities first.",
            ),
            Mistake(
                lambda train, test, c: _bits(test, train, c),
                "The sets are swapped. Fit the die to `train`, and score it on `test`.",
            ),
            *variants(
                "You weighted each surprise by the model's probability, as in an entropy. "
                "Here every "
                "test label counts equally.",
                lambda *data: _weighted_surprises(*data).sum(),
                lambda *data: _weighted_surprises(*data).mean(),
            ),
            *variants(
                "You divided the total surprise by the wrong number. "
                "How many test labels are there?",
                lambda train, test, c: _surprises(train, test, c).sum() / len(train),
                lambda train, test, c: _surprises(train, test, c).sum() / c,
                lambda train, test, c: _bits(train, test, c) / c,
                lambda train, test, c: _bits(train, test, c) / len(test),
            ),
            Mistake(_surprises, "These are the labels' surprises. We want their mean."),
            Mistake(
                lambda *data: _bits(*data) * np.log10(2), "Bits use logarithms to base 2, not 10."
            ),
            Mistake(
                lambda *data: _bits(*data) * np.log(2) ** 2,
                "To turn nats into bits, divide by log 2. You multiplied.",
            ),
            Mistake(
                lambda *data: np.nan_to_num(_surprises(*data)).mean(),
                "`np.nan_to_num` also replaces infinities, and this score really is infinite.",
            ),
            Mistake(
                lambda *data: bits if np.isfinite(bits := _bits(*data)) else -np.inf,
                "The logarithm of 0 is minus infinity, so the surprise is plus infinity.",
            ),
            Mistake(
                lambda train, test, c: -np.log2(_counts(train, c)[test] / c).mean(),
                "You divided the counts by the number of classes. Divide by the number of labels.",
            ),
            Mistake(
                lambda train, test, c: _bits(np.unique(train), test, c),
                "Each class was counted once at most. `counts[train] += 1` does not accumulate.",
            ),
            Mistake(
                lambda train, test, c: -_fit(train, c, 0) @ np.log2(_fit(train, c, 0)),
                "That is the model's own entropy. The test labels must supply the weights.",
            ),
        ],
    ),
    FunctionExercise(
        "short-cdf",
        _short_cdf_cases,
        hint="Print the running totals for this p in full. Which class should own the very top?",
        mistakes=[
            *SAMPLER_MISTAKES,
            *variants(
                LEFT_SIDE,
                lambda p, u: np.searchsorted(np.cumsum(p) / np.cumsum(p)[-1], u),
                lambda p, u: np.searchsorted(np.cumsum(p)[:-1], u),
                lambda p, u: np.searchsorted(np.cumsum(p), u).clip(*np.flatnonzero(p)[[0, -1]]),
            ),
            Mistake(
                lambda p, u: _search(np.cumsum(p), u),
                "There is no class with that label. The last running total rounded to just below "
                "1, and u fell into the gap above it. "
                "Capping u at that total is not enough, since a u "
                "on a cut goes to the class above.",
            ),
            Mistake(
                lambda p, u: np.minimum(_search(np.cumsum(p), u), len(p) - 1),
                "The gap at the top went to the last class, but here that class is impossible.",
            ),
            Mistake(
                lambda p, u: _search(np.cumsum(p / p.sum()), u),
                "Dividing p by its sum is not enough: the running totals are rounded afterwards, "
                "and can still end below 1. Which numbers must end at exactly 1?",
            ),
            *variants(
                "Your repair works on most gaps, but `p.sum()` adds in a different order from "
                "`np.cumsum` and can round to a larger number. Which total shows the true gap?",
                lambda p, u: _search(
                    np.cumsum(p + (1 - p.sum()) * (np.arange(len(p)) == p.argmax())), u
                ),
                lambda p, u: _search(np.cumsum(p), u * p.sum()),
                lambda p, u: _search(np.cumsum(p) / p.sum(), u),
            ),
            *variants(
                "A u in the gap at the top jumped back to an early class. A larger u must never "
                "give a smaller label.",
                lambda p, u: _gap_goes_to(0, p, u),
                lambda p, u: _gap_goes_to(p.argmax(), p, u),
            ),
            Mistake(
                lambda p, u: _invert_exactly(p, np.minimum(u, 1 - 1e-6)),
                "The last class is rare, but it is possible, and you have cut it off. A fixed "
                "margin or threshold is too big for some p.",
            ),
            Mistake(
                lambda p, u: _gap_goes_to(len(p) - 1 - (p[-1] == 0), p, u),
                "You stepped back over one impossible class, but there may be several.",
            ),
            Mistake(
                lambda p, u: np.minimum(_search(np.cumsum(p), u), np.count_nonzero(p) - 1),
                "You counted the possible classes, but impossible ones can come before them too.",
            ),
            Mistake(
                lambda p, u: _invert_exactly(p[p > 0], u),
                "Removing the impossible classes renumbered the others. Map the labels back.",
            ),
            *variants(
                "Topping up one probability is not enough: the running totals are rounded "
                "afterwards, and can still end below 1. "
                "And the class that you top up must be possible.",
                lambda p, u: _search(np.cumsum(np.r_[p[:-1], 1 - p[:-1].sum()]), u),
                lambda p, u: _search(np.cumsum(np.r_[p[:-1], p[-1] + (1 - p.sum())]), u),
            ),
            *variants(
                "Rounding the totals, or a fixed margin, closes only the smallest gaps. "
                "This p falls "
                "further short of 1.",
                lambda p, u: _search(np.cumsum(p).round(10), u),
                lambda p, u: _search(np.cumsum(p), np.minimum(u, 1 - 1e-9)),
            ),
            Mistake(
                lambda p, u: _gap_goes_to(-1, p, u),
                "A u in the gap got the label -1, which is no class. "
                "Which class should own the gap?",
            ),
            *variants(
                "Your cap is too low, and takes labels from a possible class. "
                "It belongs at the last one.",
                lambda p, u: np.minimum(_invert_exactly(p, u), np.flatnonzero(p)[-1] - 1),
                lambda p, u: np.minimum(_invert_exactly(p, u), np.flatnonzero(p)[0]),
                lambda p, u: np.minimum(_invert_exactly(p, u), p.argmax()),
            ),
        ],
    ),
    BreakExercise(
        "flattering-score",
        inputs={"train": 1},
        admit=_admit_letters,
        faulty=_flattering_bits,
        judge=_judge_flattery,
        right=lambda train: _bits(train, BANANA, 26),
        explanation="A model that knows one letter is certain of it, and pays 0 bits for it. It "
        "calls the other letters impossible, and those are the scores that are thrown away.",
        mistakes=[
            Mistake(BANANA, STILL_SURPRISED),
            Mistake([4, 4, 4], NOTHING_LEFT),
            *variants(ONLY_LETTERS, [26], [0.5], [-1]),
        ],
    ),
    BreakExercise(
        "break-the-patch",
        inputs={"p": 1, "u": 0},
        admit=_admit_draw,
        faulty=lambda p, u: np.minimum(_search(np.cumsum(p), u), len(p) - 1),
        judge=_judge_patch,
        explanation="The running totals end below u, and the patch gives the gap to the last "
        "class without asking whether it is possible. A loud fault has become a silent one.",
        mistakes=[
            Mistake(([0.1] * 10, LARGEST_UNIFORM), NO_ZERO),
            Mistake(([0.5, 0.5, 0], LARGEST_UNIFORM), NO_GAP),
            Mistake(([0.1] * 10 + [0], 0.999), BELOW_THE_GAP),
            Mistake(([0] + [0.1] * 10, LARGEST_UNIFORM), WRONG_OWNER),
            Mistake(([0.5, 0.5, 0], 1), NOT_UNIFORM),
        ],
    ),
    NumberExercise(
        "too-good-a-score",
        expected=_REPORTED + np.log2(3.6),
        hint="Find what the faulty probabilities add up to. Dividing every probability by one "
        "number adds the same number of bits to every surprise.",
        mistakes=[
            Mistake(_REPORTED, "That is the reported score, which no 26-sided die can reach."),
            Mistake(
                4.193, "That is the floor. A die fitted to 100 letters lies some way above it."
            ),
            Mistake(np.log2(26), "That is the fair die's score. This model has learned a little."),
            Mistake(3.6, "That is what the faulty probabilities add up to. How many bits is it?"),
            Mistake(np.log2(3.6), "That is the size of the flattery. What is the honest score?"),
            Mistake(_REPORTED + np.log(3.6), "That adds a correction in nats to a score in bits."),
            Mistake(
                _REPORTED - np.log2(3.6), "Smaller probabilities mean more surprise, not less."
            ),
            Mistake(
                _REPORTED * 3.6,
                "The probabilities change by a factor. What does a logarithm do to a factor?",
            ),
            Mistake(
                _REPORTED + np.log2(1.1),
                "That adds alpha to the total once. Each of the 26 letters has a pseudocount.",
            ),
            Mistake(_REPORTED + np.log2(1.26), "That is the correction for alpha = 1, not 10."),
            Mistake(
                _REPORTED + np.log2(2.6),
                "That total holds the 260 imaginary letters, but not the 100 real ones.",
            ),
            Mistake(_REPORTED + np.log10(3.6), "That correction is to base 10. Bits use base 2."),
            *variants(
                "You added the factor itself. How many bits does a factor add to a surprise?",
                _REPORTED + 3.6,
                _REPORTED + 2.6,
            ),
            *variants(
                "The score is a logarithm, so the correction is added to it, and "
                "does not scale it.",
                _REPORTED / 3.6,
                _REPORTED * np.log2(3.6),
            ),
            *variants(
                "The factor is the right total over the faulty one. Part of that ratio is missing.",
                _REPORTED + np.log2(360),
                _REPORTED + np.log2(260),
                _REPORTED + np.log2(100),
                _REPORTED + np.log2(26),
            ),
            Mistake(_REPORTED + np.log2(10), "The factor is not alpha. Compare the two totals."),
            Mistake(
                _REPORTED + np.log2(360 / 110),
                "That supposes a faulty total of N + alpha. Then no surprise could be negative.",
            ),
            Mistake(
                _REPORTED + np.log2(360 / 126),
                "That supposes a faulty total of N + C, which would make the row "
                "for alpha = 1 right.",
            ),
            Mistake(
                4.193 + np.log2(3.6), "Add the correction to the reported score, not the entropy."
            ),
            *variants(
                "That corrects another row of the table. We asked about alpha = 10.",
                3.941 + np.log2(1.26),
                np.log2(27) - 0.090,
            ),
        ],
    ),
]
