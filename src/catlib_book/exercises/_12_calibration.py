"""Checks for chapter 12."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from catlib import cross_entropy, one_hot, softmax
from catlib_book._grading.attempt import as_real_array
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
from catlib_book.exercises._shared import EPSILONS, bisection_mistakes


def _brier(p: Any, labels: Any) -> Any:
    return np.mean(1 - 2 * p[np.arange(len(p)), labels] + (p**2).sum(axis=1))


def _errors(p: Any, labels: Any) -> Any:
    return p - one_hot(labels, p.shape[1])


def _brier_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_brier, p=[[0.5, 0.3, 0.2], [0.1, 0.1, 0.8]], labels=[0, 1]),
        *(
            case(_brier, p=rng.dirichlet(np.ones(c), 6), labels=rng.integers(c, size=6))
            for c in range(2, 15)
        ),
    ]


def _bin_gaps(confidence: Any, correct: Any, n_bins: int) -> tuple[Any, Any]:
    """Return each bin's size, and its total of correct answers less its total confidence."""
    sizes = np.histogram(confidence, n_bins, (0, 1))[0]
    return sizes, np.histogram(confidence, n_bins, (0, 1), weights=correct - confidence)[0]


def _ece(confidence: Any, correct: Any, n_bins: int) -> Any:
    return abs(_bin_gaps(confidence, correct, n_bins)[1]).sum() / len(correct)


def _pooled_gaps(pool: Function, *data: Any) -> Any:
    """Hand `pool` each occupied bin's share of the examples, and its accuracy less confidence."""
    sizes, gaps = _bin_gaps(*data)
    return pool(sizes[sizes > 0] / sizes.sum(), gaps[sizes > 0] / sizes[sizes > 0])


def _unweighted_ece(*data: Any) -> Any:
    return _pooled_gaps(lambda shares, gaps: abs(gaps).mean(), *data)


def _ece_against(place: float, confidence: Any, correct: Any, n_bins: int) -> Any:
    """Take a fixed place in each bin for its confidence."""
    bins = np.minimum((confidence * n_bins).astype(int), n_bins - 1)
    return _ece_of_bins(bins, (bins + place) / n_bins, correct)


def _ece_of_bins(bins: Any, confidence: Any, correct: Any) -> Any:
    return abs(np.bincount(bins.astype(int), correct - confidence)).sum() / len(correct)


def _ece_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    cases = [
        case(_ece, confidence=[0.4, 0.8, 0.9, 0.7], correct=[1, 1, 0, 1], n_bins=2),
        case(_ece, confidence=[0.6, 1.0], correct=[1, 0], n_bins=4),
        case(_ece, confidence=[0.9, 1.0], correct=[1, 0], n_bins=4),
        *(
            case(_ece, confidence=rng.random(20), correct=rng.integers(2, size=20), n_bins=n)
            for n in range(1, 16)
        ),
    ]
    return [replace(trial, rtol=1e-13, atol=1e-14) for trial in cases]


def _ece_with_epsilon(epsilon: float, *data: Any) -> Any:
    sizes, gaps = _bin_gaps(*data)
    return sizes @ (abs(gaps) / (sizes + epsilon)) / sizes.sum()


def _ten_bin_ece(confidence: Any, correct: Any) -> Any:
    return _ece_of_bins(np.minimum(10 * confidence, 9), confidence, correct)


def _overall_gap(confidence: Any, correct: Any) -> Any:
    return abs(correct.mean() - confidence.mean())


UNEQUAL_LENGTHS = "Each prediction needs one confidence, and one entry that says if it was right."
NOT_CONFIDENCES = "Each confidence is a probability, from 0 to 1."
NOT_OUTCOMES = "Each prediction is either right, which is 1, or wrong, which is 0."
GAP_SHOWS = "The overall gap is above 0.01, so it has noticed. Make the two means agree."
WELL_CALIBRATED = (
    "The means agree, but the ten-bin ECE is below 0.3 too. Let one bin be far too sure, and "
    "another far too modest."
)


def _admit_record(confidence: Any, correct: Any) -> tuple[Any, ...]:
    if len(confidence) != len(correct):
        raise BadAnswer(UNEQUAL_LENGTHS)
    if confidence.min() < 0 or confidence.max() > 1:
        raise BadAnswer(NOT_CONFIDENCES)
    if not np.isin(correct, (0, 1)).all():
        raise BadAnswer(NOT_OUTCOMES)
    return confidence, correct


def _judge_record(gap: float, confidence: Any, correct: Any) -> str:
    if gap > 0.01 + 1e-12:
        return GAP_SHOWS
    return WELL_CALIBRATED if _ten_bin_ece(confidence, correct) < 0.3 - 1e-12 else ""


def _reheated(p: Any, T: float) -> Any:
    return softmax(np.log(p), temperature=T)


def _normalised(weights: Any, axis: int | None = 1) -> Any:
    return weights / weights.sum(axis, keepdims=True)


def _reheating_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    trial = partial(case, _reheated, rtol=1e-5, atol=1e-6)  # leaves an epsilon to the last trials
    return [
        trial(p=[[0.9, 0.1]], T=2.0),
        trial(p=[[0.7, 0.2, 0.1], [0.25, 0.25, 0.5]], T=1.0),
        trial(p=[[0.7, 0.2, 0.1], [0.25, 0.25, 0.5]], T=0.5),
        *(trial(p=rng.dirichlet(np.ones(c), 3), T=rng.uniform(0.3, 5)) for c in range(2, 12)),
        trial(p=[[0.9, 0.1, 0.0]], T=100.0),
        trial(p=[[1.0, 1e-30]], T=30.0),
        trial(p=[[0.4, 0.3, 0.3], [0.0005, 0.999, 0.0005]], T=0.001),
    ]


def _temperature(
    logits: Any,
    labels: Any,
    probabilities: Function = softmax,
    too_cold: Function = lambda slope: slope > 0,
) -> Any:
    gaps = logits - logits[np.arange(len(labels)), labels, np.newaxis]
    cold, hot = 1e-3, 1e3
    for _ in range(32):
        T = np.sqrt(cold * hot)
        cold, hot = (T, hot) if too_cold(np.sum(probabilities(logits / T) * gaps)) else (cold, T)
    return T


def _unshifted_softmax(logits: Any) -> Any:
    return _normalised(np.exp(logits))


def _matching_temperature(logits: Any, labels: Any) -> Any:
    accuracy, cold, hot = np.mean(logits.argmax(axis=1) == labels), 1e-3, 1e3
    for _ in range(32):
        T = np.sqrt(cold * hot)
        cold, hot = (T, hot) if softmax(logits / T).max(axis=1).mean() > accuracy else (cold, T)
    return T


def _noting_rough_answers(trial: Case) -> Case:
    """Every coarse search stops somewhere else, so no one wrong value can stand for them all."""

    def run(function: Function) -> object:
        result = trial.run(function)
        T, best = as_real_array(result), np.asarray(trial.expected.value)
        if T is not None and T.ndim == 0 and 1.01e-4 < abs(T / best - 1) < 0.05:
            raise BadAnswer(f"Your {T:.6g} is near. Does the search need more or finer steps?")
        return result

    return replace(trial, run=run)


def _temperature_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    simplest = case(_temperature, rtol=1e-4, logits=[[3.0, 0.0]] * 4, labels=[0, 0, 0, 1])
    cases = [_noting_rough_answers(simplest)]
    for a in 9000.0, -9000.0:
        cases.append(case(_temperature, rtol=1e-4, logits=[[a + 3, a]] * 3, labels=[0, 0, 1]))
    for T in 0.004, 0.5, 1, 2, 400:
        logits = rng.normal(size=(60, 4))
        labels = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
        cases.append(case(_temperature, rtol=1e-4, logits=T * logits, labels=labels))
    blunder = case(
        _temperature, rtol=1e-4, logits=[[1.0, 0.0]] * 400 + [[0.0, 15.0]], labels=[0] * 401
    )
    description = (
        "400 rows of [1, 0] and one of [0, 15], all with the label 0. At the best temperature the "
        "last gives its label about 1e-21, which a clip or an epsilon would hide."
    )
    return [*cases, replace(blunder, description=description)]


EXERCISES: list[Exercise] = [
    NumberExercise(
        "temperature-by-hand",
        expected=np.log(99) / np.log(9),
        hint="The best temperature turns odds of 99 to 1 into the odds that the record shows.",
        mistakes=[
            Mistake(np.log(9) / np.log(99), "That is 1 / T. An overconfident model needs T > 1."),
            Mistake(1.1, "Temperature divides the log-odds, and not the probabilities."),
            Mistake(11, "That is the ratio of the odds. Temperature divides their logarithms."),
            *variants(
                "You compared log-probabilities. It is the log-odds that T divides.",
                np.log(0.9) / np.log(0.99),
                np.log(0.99) / np.log(0.9),
            ),
            Mistake(
                np.log(11),
                "That is the difference of the log-odds. A temperature divides them.",
            ),
            Mistake(1, "That leaves the model as it is, surer than its record allows."),
            *variants(
                "That is one of the two log-odds. T is what divides the model's down to the "
                "record's.",
                np.log(99),
                np.log(9),
            ),
            *variants(
                "That is a ratio of probabilities or of odds. Temperature divides the log-odds.",
                0.9 / 0.99,
                9 / 99,
                10,
            ),
            Mistake(
                2,
                "You compared the logarithms of the error rates. It is the log-odds that T "
                "divides.",
            ),
        ],
    ),
    FunctionExercise(
        "brier",
        _brier_cases,
        hint="Subtract the one-hot labels, square, sum over the classes, and average the rows.",
        mistakes=[
            Mistake(
                lambda p, y: np.mean(_errors(p, y) ** 2),
                "You averaged over the classes as well. Within an example they are summed.",
            ),
            Mistake(
                lambda p, y: np.mean((1 - p[np.arange(len(p)), y]) ** 2),
                "You scored only the true class. The others have targets too, of 0.",
            ),
            Mistake(
                lambda p, y: len(p) * _brier(p, y) / p.shape[1],
                "You summed over the examples and averaged over the classes. Swap the axes.",
            ),
            Mistake(lambda p, y: len(p) * _brier(p, y), "That is the total. We want the mean."),
            Mistake(
                lambda p, y: np.sum(_errors(p, y) ** 2, axis=1),
                "These are the examples' scores. We want their mean.",
            ),
            Mistake(
                lambda p, y: np.linalg.norm(_errors(p, y), axis=1).mean(),
                "That is the distance. The score is its square.",
            ),
            Mistake(
                lambda p, y: abs(_errors(p, y)).sum(axis=1).mean(),
                "You added the sizes of the errors. The score adds their squares.",
            ),
            Mistake(
                lambda p, y: np.sum((p - y[:, np.newaxis]) ** 2, axis=1).mean(),
                "You subtracted the labels themselves. Make them one-hot first.",
            ),
            Mistake(
                lambda p, y: _brier(p, y) / 2,
                "Some books halve the score, but the chapter's has no factor of 1/2.",
            ),
            Mistake(
                lambda p, y: np.sum((p - one_hot(y, y.max() + 1)) ** 2, axis=1).mean(),
                "Your one-hot rows are as wide as the largest label, but some classes never occur. "
                "Take their number from `p`.",
            ),
            Mistake(
                lambda p, y: 0,
                "The errors cancel, since each row's add up to 0. Square them before you sum.",
            ),
            Mistake(
                lambda p, y: _brier(p, y) ** 0.5,
                "You took a square root at the end. The score stays squared.",
            ),
            Mistake(
                lambda p, y: np.mean((p.max(axis=1) - (p.argmax(axis=1) == y)) ** 2),
                "You scored only the predicted class. Every class has an error to square.",
            ),
            Mistake(
                lambda p, y: _brier(p, p.argmax(axis=1)),
                "Your targets are the model's own predictions. They should be the labels.",
            ),
            Mistake(
                lambda p, y: 2 * np.mean(p.argmax(axis=1) != y),
                "You scored hard predictions. The Brier score uses the probabilities.",
            ),
            Mistake(
                lambda p, y: np.sum((p - np.isin(range(p.shape[1]), y)) ** 2, axis=1).mean(),
                "Every row got every label. `p[:, labels]` picks whole columns: pair each row with "
                "its own label.",
            ),
            Mistake(
                lambda p, y: np.mean((p - y) ** 2),
                "You subtracted the labels themselves. Make them one-hot first.",
            ),
            Mistake(
                lambda p, y: -np.log(p[np.arange(len(p)), y]).mean(),
                "That is the cross-entropy. The Brier score squares the errors in the "
                "probabilities.",
            ),
        ],
    ),
    NumberExercise(
        "smoothed-gap",
        expected=np.log(91),
        hint="Write out the smoothed target. The gap is the log-odds between two of its entries.",
        mistakes=[
            Mistake(np.log(90), "Give three figures, and give the true class its share of ε too."),
            Mistake(np.log(81), "The 0.1 is shared among all ten classes, and not only nine."),
            Mistake(
                np.log(9), "The 0.1 is spread over ten classes. Compare with just one of them."
            ),
            Mistake(91, "Those are the odds. A gap between logits is their logarithm."),
            *variants(
                "Logits are natural logarithms, and you used another base.",
                np.log2(91),
                np.log10(91),
            ),
            Mistake(0.9, "That is the gap between the probabilities. We asked about the logits."),
            Mistake(
                np.log(0.91),
                "That is the true class's log-probability. Compare it with another class's.",
            ),
            Mistake(
                np.log(0.91 / 0.09),
                "You compared the true class with all nine others together. Compare it with just "
                "one.",
            ),
            Mistake(
                np.log(0.91 / 0.1),
                "You gave another class the whole of ε. It gets a tenth.",
            ),
            Mistake(
                np.log(100),
                "You left the true class's target at 1. Smoothing takes ε from it, and gives a "
                "tenth back.",
            ),
            *variants(
                "Those are odds, and with the wrong share of ε. Write out the target, and then "
                "take a logarithm.",
                81,
                90,
            ),
        ],
    ),
    FunctionExercise(
        "ece",
        _ece_cases,
        hint="In each bin, add up correct - confidence. Sum the sizes of those totals, over N.",
        mistakes=[
            Mistake(
                lambda *data: _ece(*data) if _bin_gaps(*data)[0].all() else np.nan,
                "An empty bin has no mean, and gave you NaN. It should add nothing.",
            ),
            *variants(
                "You are a hair too low, as if an epsilon had been added to each bin's size. Skip "
                "the empty bins instead.",
                *(partial(_ece_with_epsilon, e) for e in (1e-6, *EPSILONS) if e > 1e-13),
            ),
            Mistake(_unweighted_ece, "A bin with more examples should count for more."),
            Mistake(
                lambda confidence, correct, n: np.mean(abs(correct - confidence)),
                "You took absolute values too early. Within a bin, errors are meant to cancel.",
            ),
            *variants(
                "Overconfidence in one bin has cancelled underconfidence in another.",
                lambda c, correct, n: _ece(c, correct, 1),
                lambda c, correct, n: np.mean(correct - c),
                lambda c, correct, n: np.mean(c - correct),
            ),
            Mistake(
                lambda c, correct, n: _ece(c[c < 1], correct[c < 1], n) * np.mean(c < 1),
                "A confidence of exactly 1 fell outside all your bins. It belongs to the last.",
            ),
            Mistake(
                lambda c, correct, n: len(c) * _ece(c, correct, n),
                "You weighted each bin by its size. Use its share of the examples.",
            ),
            Mistake(
                lambda c, correct, n: len(c) * _ece(c, correct, n) / n,
                "You divided by the number of bins. The average is over the examples.",
            ),
            Mistake(
                lambda *data: _unweighted_ece(*data) * np.count_nonzero(_bin_gaps(*data)[0]),
                "You added the bins' gaps. Weight each by its share of the examples.",
            ),
            Mistake(
                lambda c, correct, n: _ece(c, correct, 10),
                "You always use ten bins, whatever n_bins says.",
            ),
            Mistake(
                lambda c, correct, n: _ece_of_bins((c * n).astype(int), c, correct),
                "A confidence of exactly 1 got a bin of its own. It belongs to the last.",
            ),
            Mistake(
                lambda c, correct, n: _ece_of_bins(np.minimum(np.rint(c * n), n - 1), c, correct),
                "You rounded to the nearest edge, which shifts every bin by half its width.",
            ),
            *variants(
                "You used a bin's middle or edge as its confidence. Use the mean of the "
                "confidences in it.",
                *(partial(_ece_against, place) for place in (0, 0.5, 1)),
            ),
            *variants(
                "You squared the gaps. The ECE averages their sizes.",
                partial(_pooled_gaps, lambda shares, gaps: shares @ gaps**2),
                partial(_pooled_gaps, lambda shares, gaps: (shares @ gaps**2) ** 0.5),
            ),
            Mistake(
                partial(_pooled_gaps, lambda shares, gaps: abs(gaps).max()),
                "That is the worst bin's gap. The ECE is a weighted mean of them all.",
            ),
            Mistake(
                lambda c, correct, n: _pooled_gaps(
                    lambda _, gaps: abs(gaps).sum() / n, c, correct, n
                ),
                "You gave every bin the weight 1 / n_bins. Use its share of the examples.",
            ),
            Mistake(
                lambda c, correct, n: _ece_of_bins(
                    np.minimum(c * (n - 1), max(n - 2, 0)), c, correct
                ),
                "You have one bin too few. It takes n_bins + 1 edges to make n_bins bins.",
            ),
            *variants(
                "One bin is left out. Do your bins' numbers start at 0 or at 1, and does your loop "
                "reach the last?",
                lambda *data: abs(_bin_gaps(*data)[1][:-1]).sum() / len(data[0]),
                lambda *data: abs(_bin_gaps(*data)[1][1:]).sum() / len(data[0]),
            ),
            Mistake(
                lambda c, correct, n: _ece_of_bins(
                    np.minimum((c - c.min()) / np.ptp(c) * n, n - 1), c, correct
                ),
                "Your bins run from the lowest confidence to the highest. They should run from 0 "
                "to 1.",
            ),
            Mistake(
                lambda c, correct, n: (
                    sum(abs(part.sum()) for part in np.array_split((correct - c)[c.argsort()], n))
                    / len(c)
                ),
                "Your bins hold equal numbers of examples. They should have equal widths.",
            ),
        ],
    ),
    NumberExercise(
        "improper-score",
        expected=1 / (1 + (3 / 7) ** 2),
        hint="Maximise 0.7 √q + 0.3 √(1 - q) by setting its derivative to zero.",
        mistakes=[
            Mistake(0.7**0.5, "It is the odds that are raised to a power. Solve for q / (1 - q)."),
            Mistake(0.7, "That would make the score proper. Is the derivative zero there?"),
            Mistake(1, "That is the answer for the linear score. A square root is steep near 0."),
            Mistake(softmax(np.log([7, 3]) / 2)[0], "Square both sides, instead of taking roots."),
            Mistake(0.49, "The square is right, but rain and no rain must still sum to 1."),
            Mistake(9 / 58, "That is what she should announce for no rain."),
            Mistake(49 / 9, "Those are the odds. Turn them into a probability."),
            Mistake(0.58**0.5, "That is her expected pay. We asked what she announces."),
        ],
    ),
    FunctionExercise(
        "fit-temperature",
        _temperature_cases,
        hint="Bisect on the sign of the mean of (expected logit - true logit). If it is positive, "
        "the model is too cold. If you are close, take more steps.",
        mistakes=[
            Mistake(lambda a, y: 1 / _temperature(a, y), "You returned β, which is 1 / T."),
            *bisection_mistakes(_temperature),
            *variants(
                "You are right until the logits are far from 0. Did exp overflow or underflow, and "
                "leave your search comparing nan? Subtract each row's maximum, or use `softmax`.",
                partial(_temperature, probabilities=_unshifted_softmax),
                partial(
                    _temperature,
                    probabilities=_unshifted_softmax,
                    too_cold=lambda slope: not slope < 0,
                ),
            ),
            Mistake(
                _matching_temperature,
                "You made the mean confidence equal the accuracy. We asked for the least "
                "cross-entropy, which looks at every class.",
            ),
            *variants(
                "You returned log T. Undo the logarithm that your search works in.",
                lambda a, y: np.log(_temperature(a, y)),
                lambda a, y: np.log10(_temperature(a, y)),
            ),
            Mistake(
                lambda a, y: cross_entropy(a / _temperature(a, y), y).mean(),
                "That is the lowest loss. We want the temperature that achieves it.",
            ),
        ],
    ),
    BreakExercise(
        "hide-the-miscalibration",
        inputs={"confidence": 1, "correct": 1},
        admit=_admit_record,
        faulty=_overall_gap,
        judge=_judge_record,
        right=_ten_bin_ece,
        explanation="Too much confidence in one group cancelled too little in another. Equal "
        "means are necessary for calibration, but they are not enough.",
        mistakes=[
            Mistake(([0.9, 0.9], [1, 0]), GAP_SHOWS),
            Mistake(([0.5, 0.5], [1, 0]), WELL_CALIBRATED),
            Mistake(([90, 10], [0, 1]), NOT_CONFIDENCES),
            Mistake(([0.9, 0.5], [0.5, 0.9]), NOT_OUTCOMES),
            Mistake(([0.5], [1, 0]), UNEQUAL_LENGTHS),
        ],
    ),
    FunctionExercise(
        "rescale-probabilities",
        _reheating_cases,
        hint="A temperature divides logits. Which logits have the softmax p?",
        mistakes=[
            Mistake(
                lambda p, T: softmax(p / T),
                "You still treat the probabilities as logits. At T = 1 they should come back as "
                "they are.",
            ),
            Mistake(
                lambda p, T: _reheated(p, 1 / T), "The logits are divided by T, not multiplied."
            ),
            Mistake(
                lambda p, T: p,
                "Your temperature has no effect. Dividing every probability by T would cancel "
                "when you renormalise. Divide their logarithms.",
            ),
            Mistake(
                lambda p, T: p ** (1 / T), "The ratios are right. Each row must also sum to 1."
            ),
            Mistake(lambda p, T: np.log(p) / T, "Those are the new logits. Return their softmax."),
            *variants(
                "You normalised the whole matrix. Each row is a distribution of its own.",
                lambda p, T: _normalised(p ** (1 / T), axis=None),
                lambda p, T: _normalised((p / p.max(axis=1, keepdims=True)) ** (1 / T), axis=None),
            ),
            Mistake(
                lambda p, T: _normalised(p ** (1 / T), axis=0),
                "You normalised each column. Each row is a distribution.",
            ),
            Mistake(
                lambda p, T: softmax(np.log(p / (1 - p)) / T),
                "log(p / (1 - p)) undoes a sigmoid. A softmax is undone by log p.",
            ),
            *variants(
                "A class of probability 0 has been given a share. Heat magnifies an epsilon or a "
                "clip, and none is needed: a logit of -inf is a mask.",
                *(lambda p, T, e=e: _reheated(np.maximum(p, e), T) for e in (1e-7, *EPSILONS)),
            ),
            Mistake(
                lambda p, T: _normalised(p ** (1 / T)),
                "At a low temperature every power in a row underflowed, which left 0 / 0. Work "
                "with logarithms, and subtract each row's maximum.",
            ),
            *variants(
                "You took a softmax of numbers that are not logits. Powers of p need only be "
                "divided by their sum.",
                lambda p, T: softmax(p ** (1 / T)),
                lambda p, T: softmax(_reheated(p, T)),
            ),
            *variants(
                "Your logarithm has another base. Softmax undoes the natural one.",
                lambda p, T: softmax(np.log2(p) / T),
                lambda p, T: softmax(np.log10(p) / T),
            ),
            Mistake(
                lambda p, T: _reheated(np.where(p > 0, p, 1), T),
                "A probability of 0 became a logit of 0, which is the highest there can be. It "
                "should be -inf.",
            ),
            Mistake(
                lambda p, T: _normalised(p ** (-1 / T)),
                "Your logits have the wrong sign. They are log p, and not the surprise.",
            ),
            Mistake(
                lambda p, T: np.log(_reheated(p, T)),
                "Those are log-probabilities. Return the probabilities.",
            ),
            Mistake(
                lambda p, T: p / T,
                "You divided the probabilities by T. It is their logarithms that are divided.",
            ),
        ],
    ),
]
