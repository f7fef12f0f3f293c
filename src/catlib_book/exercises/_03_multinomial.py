"""Checks for chapter 3."""

import math
from functools import partial
from typing import Any

import numpy as np

from catlib import Multinomial
from catlib_book._grading.attempt import Attempt, as_real_array, describe
from catlib_book._grading.exercise import (
    BadAnswer,
    Case,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book.exercises._shared import EPSILONS

DRAWS = 3000


def _expected(counts: Any, p: Any) -> Any:
    return counts.sum(axis=-1, keepdims=True) * p


def _pearson(counts: Any, p: Any) -> Any:
    return _terms(counts, _expected(counts, p)).sum(axis=-1)


def _terms(counts: Any, expected: Any) -> Any:
    return (counts - expected) ** 2 / expected


def _pearson_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_pearson, counts=[7, 1], p=[0.5, 0.5]),
        case(_pearson, counts=[5, 2, 3], p=[0.2, 0.3, 0.5]),
        case(_pearson, counts=[[7, 1], [5, 15], [2, 2]], p=[0.5, 0.5]),
        *(
            case(_pearson, counts=rng.integers(1, 50, size=(4, c)), p=rng.dirichlet(np.ones(c)))
            for c in range(2, 12)
        ),
    ]


def _logpmf(counts: Any, p: Any) -> Any:
    return Multinomial(counts.sum(), p).logpmf(counts)


def _log_gamma(k: Any) -> Any:
    return np.vectorize(lambda one: math.lgamma(one) if one else np.inf)(k)


def _factorial(k: Any) -> Any:
    return np.exp(_log_gamma(k + 1))


def _x_log_y(x: Any, y: Any) -> Any:
    return np.where(x == 0, 0, x * np.log(y))


def _log_coefficient(counts: Any) -> Any:
    return _log_gamma(counts.sum() + 1) - _log_gamma(counts + 1).sum()


def _padded_logpmf(epsilon: float, counts: Any, p: Any) -> Any:
    return _log_coefficient(counts) + counts @ np.log(np.maximum(p, epsilon))


def _overflow_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_logpmf, counts=[3, 2], p=[0.5, 0.5]),
        case(_logpmf, counts=[100, 71], p=[0.5, 0.5]),
        case(_logpmf, counts=[700, 500], p=[0.5, 0.5]),
        case(_logpmf, counts=[2, 1, 0], p=[0.5, 0.5, 0.0]),
        case(_logpmf, counts=[2, 1, 1], p=[0.5, 0.5, 0.0]),
        *(
            case(_logpmf, counts=rng.integers(2000, size=c), p=rng.dirichlet(np.ones(c)))
            for c in range(2, 11)
        ),
    ]


class BinomialsOnly:
    """A generator that allows one binomial draw for each class, as the exercise does."""

    def __init__(self, rng: np.random.Generator, allowance: int) -> None:
        self._rng, self._allowance = rng, allowance

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        self._allowance -= 1
        if self._allowance < 0:
            raise BadAnswer("This exercise allows at most one binomial draw for each class.")
        try:
            return self._rng.binomial(n, p, size)
        except ValueError:
            if np.isnan(p).any():
                raise BadAnswer("A share was NaN. Was it 0 / 0, with nothing left?") from None
            if np.max(p) > 1:
                raise BadAnswer(f"A share was {describe(p)}, which is above 1.") from None
            raise


def _draws(sampler: Function, n: int, p: list[float]) -> Any:
    rng, draws = np.random.default_rng(0), []
    for _ in range(DRAWS):
        draw = sampler(n, np.array(p), BinomialsOnly(rng, len(p)))
        counts = as_real_array(draw)
        if counts is None or counts.shape != (len(p),) or (counts % 1).any():
            raise BadAnswer(f"A draw should be {len(p)} whole numbers, not {describe(draw)}.")
        draws.append(counts)
    return np.array(draws)


def _sampler_cases(n: int, p: list[float], *wanted: str) -> list[Case]:
    """Compare summaries of many draws with their true values, within six standard errors."""
    distribution = Multinomial(n, p)
    variances = np.diag(distribution.cov())
    # A binomial's fourth central moment is at most 3 variance² + variance.
    summaries: dict[str, tuple[Function, Any, float]] = {
        "the largest gap between n and a total": (lambda x: abs(x.sum(axis=1) - n).max(), 0, 0),
        "the mean counts": (lambda x: x.mean(axis=0), distribution.mean(), variances.max()),
        "the variances": (lambda x: x.var(axis=0), variances, (2 * variances**2 + variances).max()),
        "the largest count of an impossible class": (lambda x: x[:, np.equal(p, 0)].max(), 0, 0),
    }
    drawn: dict[int, Any] = {}  # drawing is slow, so the summaries share each sampler's draws

    def one_case(summary: str) -> Case:
        summarise, expected, spread = summaries[summary]

        def run(sampler: Function) -> object:
            if id(sampler) not in drawn:
                drawn[id(sampler)] = _draws(sampler, n, p)
            return np.round(summarise(drawn[id(sampler)]), 3)

        return Case(
            f"n = {n}\np = {p}\n{summary}, over {DRAWS} draws",
            run,
            Attempt(np.round(expected, 3)),
            rtol=0,
            atol=6 * np.sqrt(spread / DRAWS),
            actual_label="Your draws gave",
        )

    return [one_case(summary) for summary in wanted]


def _chain_cases() -> list[Case]:
    moments = "the mean counts", "the variances"
    return [
        *_sampler_cases(10, [0.5, 0.3, 0.2], "the largest gap between n and a total", *moments),
        *_sampler_cases(10**9, [0.1, 0.2, 0.3, 0.4], *moments),
        *_sampler_cases(10, [0.5, 0.5, 0.0, 0.0], "the largest count of an impossible class"),
        *_sampler_cases(10, [0.0, 0.3, 0.3, 0.4, 0.0], "the mean counts"),
    ]


def _chain(n: int, shares: Any, rng: Any) -> list[int]:
    counts: list[int] = []
    for share in shares[:-1]:
        counts.append(rng.binomial(n - sum(counts), share))
    return [*counts, n - sum(counts)]


def _shares(p: Any) -> Any:
    return p / p[::-1].cumsum()[::-1]


def _chain_without_a_remainder(n: int, shares: Any, rng: Any) -> list[int]:
    return _chain(n, [*shares, 1], rng)[:-1]


def _shares_by_subtraction(p: Any) -> Any:
    left = np.subtract.accumulate([1.0, *p[:-1]])
    return np.where(left > 0, p / left, 0)


_N_KL = 600 * np.log(1.2) + 400 * np.log(0.8)
_REMAINDERS = np.log(1000 / (2 * np.pi * 600 * 400)) / 2

EXERCISES: list[FunctionExercise | NumberExercise] = [
    NumberExercise(
        "pmf-by-hand",
        expected=0.18,
        hint="Multiply the probability of one sequence with these counts by the number of them.",
        mistakes=[
            Mistake(0.015, "That is one particular order. How many orders give these counts?"),
            Mistake(0.36, "4! counts each sequence twice: swapping the two reds changes nothing."),
            Mistake(0.09, "3! orders the three colours, but there are four spins to arrange."),
            Mistake(12, "That is the number of sequences. How likely is each of them?"),
            Mistake(0.03, "Red comes up twice, and the four spins can come in many orders."),
            Mistake(0.06, "The green and the blue can also swap places."),
        ],
    ),
    NumberExercise(
        "merged-classes",
        expected=28 * 0.75**6 * 0.25**2,
        hint="Merge the classes into round and wrinkled. The number of round peas is binomial.",
        mistakes=[
            Mistake(0.75**6 * 0.25**2, "That is one order. Which 6 of the 8 peas are round?"),
            Mistake(
                28 * 0.75**6, "The other two peas must be wrinkled, and that has a chance too."
            ),
            Mistake(
                28 * (9 / 16) ** 6 * (7 / 16) ** 2,
                "9/16 is the chance of round and yellow. Round green peas are round as well.",
            ),
            Mistake(28 * 0.25**6 * 0.75**2, "The powers are swapped: six of the peas are round."),
            Mistake(56 * 0.75**6 * 0.25**2, "8 × 7 counts each pair of wrinkled peas twice."),
            Mistake(28 / 256, "Round and wrinkled are not equally likely. Add up the ratio."),
            Mistake(0.75, "That is the chance for one pea. We asked about a count among eight."),
            Mistake(
                (28 * 3**6 + 8 * 3**7 + 3**8) / 4**8,
                "That is six or more. We asked for exactly six.",
            ),
        ],
    ),
    NumberExercise(
        "negative-covariance",
        expected=20,
        hint="Var(A - B) = Var(A) + Var(B) - 2 Cov(A, B), and the chapter derives each term.",
        mistakes=[
            Mistake(50 / 3, "That treats the two counts as independent. They share 60 throws."),
            Mistake(40 / 3, "Check the signs: the covariance is negative, and it is subtracted."),
            Mistake(55 / 3, "The cross term of a square appears twice."),
            Mistake(1 / 3, "That is the variance for one throw. There are 60."),
            Mistake(20**0.5, "That is the standard deviation. We asked for the variance."),
            Mistake(0, "That is the mean. Variances do not cancel when you subtract."),
            Mistake(25 / 3, "That is the variance of one count. Your winnings depend on two."),
            Mistake(
                -5 / 3,
                "That is the covariance of the two counts, which is only one ingredient.",
            ),
            Mistake(10 / 3, "That is only the cross term. Each count's own variance is missing."),
        ],
    ),
    FunctionExercise(
        "pearson",
        _pearson_cases,
        hint="Find each row's total N, then sum (count - N p)² / (N p) over its classes.",
        mistakes=[
            Mistake(
                lambda x, p: ((x - _expected(x, p)) ** 2 / x).sum(axis=-1),
                "You divided by the observed counts. The scale comes from the model.",
            ),
            Mistake(
                lambda x, p: (_terms(x, _expected(x, p)) / (1 - p)).sum(axis=-1),
                "You divided by each count's variance. Pearson divides by its mean.",
            ),
            Mistake(
                lambda x, p: _pearson(x, p) / x.sum(axis=-1),
                "You compared frequencies. The same frequencies are more surprising in a larger "
                "sample, so the statistic is built from counts.",
            ),
            Mistake(
                lambda x, p: _terms(x, x.sum() * p).sum(axis=-1),
                "You took N from the whole table. Each row is an experiment with its own total.",
            ),
            Mistake(
                lambda x, p: _terms(x, x.sum() * p).sum(),
                "You summed the whole table. Each row has its own total and its own statistic.",
            ),
            Mistake(
                lambda x, p: _pearson(x, p).sum(),
                "You added the experiments together. Each row has its own statistic.",
            ),
            Mistake(
                lambda x, p: _pearson(x, p) / len(p),
                "You averaged over the classes. Their terms are summed.",
            ),
            Mistake(
                lambda x, p: _terms(x, p).sum(axis=-1),
                "You compared counts with probabilities. What count does the model expect?",
            ),
            Mistake(
                lambda x, p: _terms(x, np.atleast_2d(x)[0].sum() * p).sum(axis=-1),
                "You used the first row's total for all. The experiments differ in size.",
            ),
            Mistake(
                lambda x, p: ((x - _expected(x, p)) ** 2).sum(axis=-1),
                "A gap matters less where many are expected. What is each square divided by?",
            ),
            Mistake(
                lambda x, p: ((x / _expected(x, p) - 1) ** 2).sum(axis=-1),
                "You squared the denominator too. Only the gap is squared.",
            ),
        ],
    ),
    FunctionExercise(
        "factorial-overflow",
        _overflow_cases,
        hint="Take the logarithm of the formula on paper first, so that every product is a sum.",
        mistakes=[
            Mistake(
                lambda x, p: np.log(_factorial(x.sum()) / _factorial(x).prod() * (p**x).prod()),
                "171! is too large for a float, and the logarithm came too late to help.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + np.log((p**x).prod()),
                "The factorials are safe now, but the product of the probabilities underflowed "
                "to 0 before you took its logarithm.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + (x * np.log(p)).sum(),
                "An impossible class with a count of 0 gave 0 × log 0, which is NaN. What is p⁰?",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + (x[p > 0] * np.log(p[p > 0])).sum(),
                "You dropped an impossible class, but here it has a count. Can that happen?",
            ),
            *variants(
                "The gamma function is shifted by one: gammaln(k) is log (k - 1)!.",
                lambda x, p: _log_gamma(x.sum()) - _log_gamma(x).sum() + _x_log_y(x, p).sum(),
                lambda x, p: _logpmf(x, p) - np.log(x.sum()),
            ),
            Mistake(
                lambda x, p: _logpmf(x, p) if p.all() else -np.inf,
                "An impossible class makes the outcome impossible only if its count is above 0.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + _x_log_y(p, x).sum(),
                "The arguments are swapped: xlogy(x, y) is x log y, so the counts come first.",
            ),
            Mistake(
                lambda x, p: _x_log_y(x, p).sum(),
                "That is the log-probability of one sequence. The coefficient is missing.",
            ),
            *variants(
                "A small constant in the logarithm has made an impossible outcome possible.",
                *(partial(_padded_logpmf, epsilon) for epsilon in EPSILONS),
            ),
            Mistake(
                lambda x, p: _log_gamma(x.sum() + 1) + _x_log_y(x, p).sum(),
                "N! counts orders that only swap equal results. The denominator is missing.",
            ),
            Mistake(
                lambda x, p: np.exp(_logpmf(x, p)),
                "That is the probability. We asked for its logarithm.",
            ),
        ],
    ),
    NumberExercise(
        "stirling-by-hand",
        expected=_REMAINDERS - _N_KL,
        hint="Find N KL from the two frequencies, and R from three remainders. Work in nats.",
        mistakes=[
            Mistake(-_N_KL, "That is -N KL alone. The remainders are small, but not that small."),
            Mistake(
                _REMAINDERS, "That is R alone, the price that even 500 heads would nearly pay."
            ),
            Mistake(_REMAINDERS - _N_KL / 1000, "KL is the cost of one toss, and there are 1,000."),
            Mistake(
                -_REMAINDERS - _N_KL, "Check R's sign. The total's remainder is the one to add."
            ),
            Mistake(
                _REMAINDERS + _N_KL, "KL is never negative, and it makes the outcome less likely."
            ),
            Mistake(2 * _REMAINDERS - _N_KL, "Each remainder is half of a logarithm."),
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
            Mistake(
                (_REMAINDERS - _N_KL) / np.log(2), "That is in base 2. Use the natural logarithm."
            ),
            Mistake(
                np.exp(_REMAINDERS - _N_KL), "That is the probability. We asked for its logarithm."
            ),
        ],
    ),
    NumberExercise(
        "overdispersion",
        expected=10150,
        rtol=1e-6,
        hint="Find E[x²] for each topic from its mean and variance, average the two, and subtract "
        "the square of the overall mean.",
        mistakes=[
            Mistake(160, "That is one die with the average probability. Here the die varies."),
            Mistake(150, "That is the average variance within a topic. Their means differ too."),
            Mistake(10200, "That is close, but this time we asked for the exact value."),
            Mistake(50150, "That is E[x²]. The square of the mean is still to be subtracted."),
            Mistake(10000, "That is the variance of the two means. Each topic adds noise too."),
            Mistake(10160, "Nearly. Average the topics' variances, not their probabilities."),
            Mistake(10150**0.5, "That is the standard deviation. We asked for the variance."),
            Mistake(200, "That is the mean count. We asked for its variance."),
            Mistake(
                300,
                "You added the topics' variances. A document has just one topic, and their means "
                "differ.",
            ),
            Mistake(
                20150,
                "With two equally likely means, each squared gap from the centre has weight 1/2.",
            ),
            Mistake(
                10150 / 160,
                "That is the ratio to the single die. We asked for the variance itself.",
            ),
        ],
    ),
    FunctionExercise(
        "chained-sampler",
        _chain_cases,
        hint="Each class draws from the trials that are left, with its share of the probability "
        "that is left. The last class takes the rest.",
        mistakes=[
            Mistake(
                lambda n, p, rng: [rng.binomial(n, share) for share in p],
                "Each count has the right distribution alone, but they do not add up to n. A "
                "trial that one class has taken is not there for the next.",
            ),
            Mistake(
                _chain,
                "The later classes come out wrong. Once the first class has taken its trials, "
                "the rest are known not to be in it: what does that do to their probabilities?",
            ),
            *variants(
                "When no probability is left, a class's share is 0 / 0. How many trials are left "
                "by then?",
                lambda n, p, rng: _chain(n, _shares(p), rng),
                lambda n, p, rng: _chain_without_a_remainder(n, _shares(p), rng),
            ),
            *variants(
                "You kept the probability that is left by subtracting, and rounding made a share "
                "slightly larger than 1. Is there another way to find what is left?",
                lambda n, p, rng: _chain(n, _shares_by_subtraction(p), rng),
                lambda n, p, rng: _chain_without_a_remainder(n, _shares_by_subtraction(p), rng),
            ),
            Mistake(
                lambda n, p, rng: np.round(n * p),
                "These are the expected counts, the same every time. A sample varies.",
            ),
            Mistake(
                lambda n, p, rng: [rng.binomial(n, share) for share in np.fmin(_shares(p), 1)],
                "The shares are right, but every class drew from all n trials. How many are left?",
            ),
            Mistake(
                _chain_without_a_remainder,
                "Some trials were never given out. Once the earlier classes are ruled out, the "
                "later ones become likelier: what is the share of the last?",
            ),
            Mistake(
                lambda n, p, rng: [*_chain(n, np.fmin(_shares(p), 1), rng)[:-1], 0],
                "The last class got nothing. It should take whatever is left.",
            ),
        ],
    ),
]
