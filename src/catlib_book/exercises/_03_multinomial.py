"""Checks for chapter 3."""

import math
from functools import partial
from typing import Any, NoReturn

import numpy as np

from catlib import Multinomial
from catlib_book._grading.attempt import Attempt, as_real_array, describe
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
from catlib_book.exercises._shared import CONSTANTS, EPSILONS, require_distribution

DRAWS = 800


def _expected(counts: Any, p: Any) -> Any:
    return counts.sum(axis=-1, keepdims=True) * p


def _pearson(counts: Any, p: Any) -> Any:
    return _terms(counts, _expected(counts, p)).sum(axis=-1)


def _terms(counts: Any, expected: Any) -> Any:
    return (counts - expected) ** 2 / expected


def _padded_pearson(epsilon: float, counts: Any, p: Any) -> Any:
    expected = _expected(counts, p)
    return ((counts - expected) ** 2 / (expected + epsilon)).sum(axis=-1)


def _pearson_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_pearson, counts=[7, 1], p=[0.5, 0.5]),
        case(_pearson, counts=[5, 2, 3], p=[0.2, 0.3, 0.5]),
        case(_pearson, counts=[[7, 1], [5, 15], [2, 2]], p=[0.5, 0.5]),
        case(_pearson, counts=[10, 0], p=[0.5, 0.5]),
        case(_pearson, counts=[9, 1], p=[1 - 2**-40, 2**-40]),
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


def _logpmf_with(log_factorial: Function, counts: Any, p: Any) -> Any:
    orders = log_factorial(counts.sum()) - log_factorial(counts[counts > 0]).sum()
    return orders + _x_log_y(counts, p).sum()


def _overflow_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_logpmf, counts=[3, 2], p=[0.5, 0.5]),
        case(_logpmf, counts=[100, 71], p=[0.5, 0.5]),
        case(_logpmf, counts=[700, 500], p=[0.5, 0.5]),
        case(_logpmf, counts=[2, 1, 0], p=[0.5, 0.5, 0.0]),
        case(_logpmf, counts=[2, 1, 1], p=[0.5, 0.5, 0.0]),
        case(_logpmf, counts=[1, 2], p=[1.0, 1e-300]),
        *(
            case(_logpmf, counts=rng.integers(2000, size=c), p=rng.dirichlet(np.ones(c)))
            for c in range(2, 11)
        ),
    ]


def _whole_number_pmf(counts: Any, p: Any) -> Any:
    orders = math.factorial(sum(counts))
    for count in counts:
        orders //= math.factorial(count)
    return orders * np.prod(np.power(p, counts))


ONE_EACH = "Give one probability for each count."
NOT_COUNTS = "The counts are whole numbers, none negative, with a total of at most 2,000."
TOO_MANY_ORDERS = "The number of orders overflowed a float. We asked for a silent 0: use fewer."
NOT_ZERO = "The result is not 0. Which of the two factors could be too small for a float?"
TOO_UNLIKELY = (
    "You got 0, but the true probability is below 1e-100. Keep the product only just too small "
    "for a float, and make the number of orders as large as you can."
)


def _admit_outcome(counts: Any, p: Any) -> tuple[list[int], Any]:
    if len(counts) != len(p):
        raise BadAnswer(ONE_EACH)
    if (counts < 0).any() or counts.sum() > 2000 or (counts % 1).any():
        raise BadAnswer(NOT_COUNTS)
    require_distribution(p, "p", tolerance=1e-9)
    return counts.astype(int).tolist(), p


def _true_pmf(counts: list[int], p: Any) -> Any:
    return np.exp(_logpmf(np.array(counts), p))


def _judge_underflow(result: Any, counts: list[int], p: Any) -> str:
    if isinstance(result, OverflowError):
        return TOO_MANY_ORDERS
    return NOT_ZERO if result else TOO_UNLIKELY if _true_pmf(counts, p) < 1e-100 else ""


class BinomialsOnly:
    """A generator that allows one binomial draw for each class, as the exercise does."""

    def __init__(self, draw: Function, allowance: int) -> None:
        self._draw, self.allowance = draw, allowance

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # NumPy and Python probe for these
            raise AttributeError(name)
        raise BadAnswer(f"This exercise allows `rng.binomial` alone, and not `rng.{name}`.")

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        self.allowance -= 1
        if self.allowance < 0:
            raise BadAnswer("This exercise allows at most one binomial draw for each class.")
        try:
            return self._draw(n, p, size)
        except ValueError:
            if np.isnan(p).any():
                raise BadAnswer("A share was NaN. Was it 0 / 0, with nothing left?") from None
            if np.max(p) > 1:
                raise BadAnswer(f"A share was {describe(p)}, which is above 1.") from None
            raise


def _as_counts(draws: list[Any], n_classes: int) -> Any:
    counts = as_real_array(draws)
    if counts is None or counts.shape != (len(draws), n_classes) or (counts % 1).any():
        raise BadAnswer(f"A draw should be {n_classes} whole numbers, not {describe(draws[0])}.")
    return counts


def _draws(sampler: Function, n: int, p: list[float], binomial: Function, times: int) -> Any:
    rng = BinomialsOnly(binomial, len(p))
    draws = [sampler(n, np.array(p), rng)]
    _as_counts(draws, len(p))
    if rng.allowance == len(p):
        raise BadAnswer("Your function never called `rng.binomial`.")
    draws += [sampler(n, np.array(p), BinomialsOnly(binomial, len(p))) for _ in range(times - 1)]
    return _as_counts(draws, len(p))


def _unluckiest_case(n: int, p: list[float]) -> Case:
    """Make a share that falls short of 1 lose its trials, however seldom it really would."""

    def fewest(trials: Any, share: Any, size: Any) -> Any:
        return np.random.default_rng(0).binomial(trials, np.floor(share), size)

    def run(sampler: Function) -> object:
        return _draws(sampler, n, p, fewest, times=1)[0, np.greater(p, 0)].sum()

    return Case(
        f"n = {n}\np = {p}\nthe total count of the possible classes, when each binomial draw "
        "happens to be as small as it can be",
        run,
        Attempt(n),
        actual_label="Your draw gave",
    )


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
                drawn[id(sampler)] = _draws(sampler, n, p, np.random.default_rng(0).binomial, DRAWS)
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
        *_sampler_cases(10, [0.8, 0.2, 0.0], "the largest count of an impossible class"),
        _unluckiest_case(10, [0.5, 0.5, 0.0, 0.0]),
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


def _shares_of_one_less_total(p: Any) -> Any:
    return np.nan_to_num(p / (1 - np.r_[0, p.cumsum()[:-1]]))


def _shares_by_subtraction(p: Any) -> Any:
    left = np.subtract.accumulate([1.0, *p[:-1]])
    return np.where(left > 0, p / left, 0)


_LOGGED = np.array([105, 81, 96, 90, 105, 123])
_LOGGED_CHI_SQUARED = float(_terms(_LOGGED, 100).sum())
_N_KL = 600 * np.log(1.2) + 400 * np.log(0.8)
_R_TOTAL, _R_HEADS, _R_TAILS = np.log(2 * np.pi * np.array([1000, 600, 400])) / 2
_REMAINDERS = _R_TOTAL - _R_HEADS - _R_TAILS

EXERCISES: list[Exercise] = [
    NumberExercise(
        "pmf-by-hand",
        expected=0.18,
        hint="Multiply the probability of one sequence with these counts by the number of them.",
        mistakes=[
            Mistake(0.015, "That is one particular order. How many orders give these counts?"),
            Mistake(
                0.36,
                "That is twice the answer. 4! counts each order twice, since swapping the reds "
                "changes nothing. Or did you multiply by red's probability only once?",
            ),
            Mistake(
                0.09,
                "That allows for 6 orders. 4-choose-2 places the reds but not the other two "
                "spins, and 3! orders three colours where there are four spins. List the orders.",
            ),
            Mistake(12, "That is the number of sequences. How likely is each of them?"),
            Mistake(
                0.03,
                "That is too small. Red's probability comes in twice, and the four spins can "
                "come in many more than two orders.",
            ),
            Mistake(
                0.06,
                "That allows for 4 orders. The green has four places to go: how many does that "
                "leave for the blue? Or did you double red's probability, and count no orders?",
            ),
            Mistake(
                0.72,
                "That is four times the answer. Red's probability is squared, not doubled or used "
                "once, and the orders are fewer than 4!.",
            ),
            Mistake(
                0.375 * 0.4116 * 0.4096,
                "You multiplied three binomials, but the counts are not independent: they share "
                "four spins.",
            ),
            Mistake(0.375, "That is the chance of two reds, whatever the other two spins show."),
            Mistake(0.045, "That allows for 3 orders. Four spins have many more: list them."),
            Mistake(0.015 / 12, "You divided by the number of orders. Each order adds its chance."),
            Mistake(
                12 / 81, "That treats all 81 sequences as equally likely. The colours are not."
            ),
            Mistake(
                81 * 0.015, "81 counts every sequence of four spins. How many have these counts?"
            ),
            *variants(
                "You added the spins' probabilities. Those of independent spins multiply.",
                1.5,
                0.75,
                9,
                18,
            ),
            *variants(
                "Each probability is raised to its own count, and it is red that came up twice.",
                12 * 0.5 * 0.09 * 0.2,
                12 * 0.5 * 0.3 * 0.04,
            ),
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
            Mistake(
                1 - (8 * 3**7 + 3**8) / 4**8, "That is six or fewer. We asked for exactly six."
            ),
            Mistake(
                0.75**6,
                "That is six round peas in a row. "
                "The two wrinkled ones and the orders are missing.",
            ),
            *variants(
                "Round and wrinkled each merge two classes, and their chances must add up to 1.",
                *(
                    28 * (r / 16) ** 6 * (w / 16) ** 2
                    for r, w in [(9, 1), (9, 3), (9, 4), (12, 1), (12, 3), (12, 7)]
                ),
            ),
            Mistake(
                28 * (10 / 16) ** 6 * (6 / 16) ** 2,
                "You merged the wrong classes. The round ones are the first and the third.",
            ),
            Mistake(
                (9 / 16) ** 6 * (7 / 16) ** 2,
                "Round green peas are round as well, and the number of orders is missing.",
            ),
            *variants(
                "The chance of one order is right, but their number is not. It is 8! / (6! 2!).",
                *(orders * 0.75**6 * 0.25**2 for orders in (6, 8, 48, 20160, 40320)),
            ),
            *variants(
                "Each chance is raised to its own count: six peas are round, and two are wrinkled.",
                28 * 0.75**6 * 0.25,
                28 * 0.75**6 * 0.25**8,
            ),
            Mistake(28, "That is the number of orders. How likely is each of them?"),
            Mistake(6, "That is the expected count. We asked for its probability."),
        ],
    ),
    NumberExercise(
        "negative-covariance",
        expected=20,
        hint="Var(A - B) = Var(A) + Var(B) - 2 Cov(A, B), and the chapter derives each term.",
        mistakes=[
            Mistake(50 / 3, "That treats the two counts as independent. They share 60 throws."),
            Mistake(
                40 / 3,
                "That is the variance of the sum of the counts. "
                "For their difference the covariance "
                "is subtracted, and it is negative.",
            ),
            Mistake(55 / 3, "The cross term of a square appears twice."),
            Mistake(1 / 3, "That is the variance for one throw. There are 60."),
            Mistake(20**0.5, "That is the standard deviation. We asked for the variance."),
            Mistake(0, "That is the mean. Variances do not cancel when you subtract."),
            Mistake(25 / 3, "That is the variance of one count. Your winnings depend on two."),
            Mistake(
                -5 / 3,
                "That is the covariance of the two counts, which is only one ingredient.",
            ),
            Mistake(
                10 / 3,
                "That is only the cross term. The counts' own variances add to "
                "it, and do not cancel.",
            ),
            *variants(
                "Your covariance is that of one throw. Like the variances, it grows with N.",
                50 / 3 + 2 / 36,
                50 / 3 - 2 / 36,
            ),
            Mistake(
                15, "The cross term appears twice, and subtracting a negative covariance adds."
            ),
            *variants(
                "Variances and covariances grow with N, and not with N².", 1200, 50 / 3 + 200
            ),
            *variants("A count's variance is N θ (1 - θ). N θ is its mean.", 70 / 3, 10),
            *variants(
                "Your cross term is too large. The covariance of two counts is -N θ².",
                100 / 3,
                110 / 3,
            ),
            Mistake(10 / 3 + 10 / 36, "Your two variances are those of one throw. There are 60."),
            *variants(
                "That comes from the covariance alone. The two variances add to it.", 5 / 3, -10 / 3
            ),
            Mistake(
                10 / 36, "That is one throw, with the counts taken as independent. They are not."
            ),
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
            Mistake(
                lambda x, p: np.where(x > 0, _terms(x, _expected(x, p)), 0).sum(axis=-1),
                "You left out a class whose count is 0. It missed its expected count too.",
            ),
            *variants(
                "A small constant in the denominator is not small beside a rare class's expected "
                "count. The probabilities are positive, so none is needed.",
                *(partial(_padded_pearson, epsilon) for epsilon in EPSILONS[:5]),
            ),
            Mistake(
                lambda x, p: (abs(x - _expected(x, p)) / _expected(x, p)).sum(axis=-1),
                "You took the size of each gap. Pearson squares it.",
            ),
            Mistake(
                lambda x, p: _terms(x, _expected(x, p)),
                "These are the classes' terms. Add them up within each experiment.",
            ),
            Mistake(
                lambda x, p: _terms(x, _expected(x, p)).sum(axis=0),
                "You summed down the columns. The classes lie along the last axis.",
            ),
            *variants(
                "You took N from the columns. Each row is an experiment with its own total.",
                lambda x, p: _terms(x, x.sum(axis=0) * p).sum(axis=-1),
                lambda x, p: _terms(x, x.sum(axis=0) * p).sum(axis=0),
            ),
            *variants(
                "The values are right, but have an axis too many. One experiment gives one number.",
                lambda x, p: _pearson(x, p)[..., np.newaxis],
                lambda x, p: _pearson(np.atleast_2d(x), p),
            ),
            Mistake(
                lambda x, p: _pearson(x, 1 / len(p)),
                "You expected the same count in every class. The model's probabilities are `p`.",
            ),
            *variants(
                "You took N from the array's shape. It is the sum of the counts.",
                lambda x, p: _terms(x, len(x) * p).sum(axis=-1),
                lambda x, p: _terms(x, len(p) * p).sum(axis=-1),
            ),
            Mistake(
                lambda x, p: _terms(x, x.sum(axis=-1).mean() * p).sum(axis=-1),
                "You used the average total for all. The experiments differ in size.",
            ),
            Mistake(
                lambda x, p: _pearson(x, p) * x.sum(axis=-1),
                "You divided by the probabilities. Divide by the expected counts.",
            ),
            Mistake(
                lambda x, p: ((x - _expected(x, p)) ** 2).sum(axis=-1) / x.sum(axis=-1),
                "You divided by the total. Each square is divided by its own expected count.",
            ),
            *variants(
                "Each gap must be squared before the sum, or the gaps will cancel.",
                lambda x, p: (x / _expected(x, p) - 1).sum(axis=-1),
                lambda x, p: (x / _expected(x, p) - 1).sum(axis=-1) ** 2,
            ),
            Mistake(
                lambda x, p: (_terms(x, _expected(x, p)) * _expected(x, p) ** 0.5).sum(axis=-1),
                "You divided by the root of the expected count. "
                "A squared gap needs the count itself.",
            ),
            Mistake(lambda x, p: _pearson(x, p) ** 0.5, "That is χ. We asked for its square."),
            Mistake(
                lambda x, p: _terms(x, _expected(x, p).round()).sum(axis=-1),
                "You rounded the expected counts. A mean need not be a whole number.",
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
                lambda x, p: np.log(_whole_number_pmf(x, p)),
                "The number of orders is too large for a float, and the logarithm came too late.",
            ),
            *variants(
                "`math.log` refuses a probability of 0. Decide what such a class adds, when its "
                "count is 0 and when it is not, before you take a logarithm.",
                lambda x, p: _log_coefficient(x) + x @ list(map(math.log, p)),
                lambda x, p: _log_coefficient(x) + x[x > 0] @ list(map(math.log, p[x > 0])),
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
                "The gamma function is shifted by one: `lgamma(k)` is log (k - 1)!.",
                lambda x, p: math.lgamma(x.sum()) - sum(map(math.lgamma, x)) + x @ np.log(p),
                lambda x, p: _log_gamma(x.sum()) - _log_gamma(x).sum() + _x_log_y(x, p).sum(),
                lambda x, p: _logpmf(x, p) - np.log(x.sum()),
                lambda x, p: _logpmf(x, p) + np.log(x[x > 0]).sum(),
            ),
            Mistake(
                lambda x, p: _logpmf(x, p) if p.all() else -np.inf,
                "An impossible class makes the outcome impossible only if its count is above 0.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + _x_log_y(p, x).sum(),
                "Each term is a count times the logarithm of a probability. You have the reverse.",
            ),
            Mistake(
                lambda x, p: _x_log_y(x, p).sum(),
                "That is the log-probability of one sequence. The coefficient is missing.",
            ),
            *variants(
                "A small constant or a clip in the logarithm makes an impossible outcome possible.",
                *(partial(_padded_logpmf, epsilon) for epsilon in CONSTANTS),
                *(lambda x, p, k=k: _log_coefficient(x) + x @ np.log(p + k) for k in CONSTANTS[:3]),
            ),
            Mistake(
                lambda x, p: _log_gamma(x.sum() + 1) + _x_log_y(x, p).sum(),
                "N! counts orders that only swap equal results. The denominator is missing.",
            ),
            Mistake(
                lambda x, p: np.exp(_logpmf(x, p)),
                "That is the probability. We asked for its logarithm.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + np.nan_to_num(x * np.log(p)).sum(),
                "`np.nan_to_num` also replaces infinities, and this outcome is impossible.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + np.log(p[x > 0]).sum(),
                "Each probability is raised to its count, so its logarithm is multiplied by it.",
            ),
            Mistake(
                lambda x, p: _logpmf(x, p) + 2 * _log_gamma(x + 1).sum(),
                "The counts' factorials divide, so their logarithms are subtracted.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + np.log(p**x).sum(),
                "A power underflowed to 0 before you took its logarithm. "
                "Bring the count down first.",
            ),
            *variants(
                "Stirling's formula is too rough for small counts. "
                "`math.lgamma` is accurate for all.",
                partial(_logpmf_with, lambda k: k * np.log(k) - k),
                partial(_logpmf_with, lambda k: k * np.log(k) - k + np.log(2 * np.pi * k) / 2),
            ),
            Mistake(partial(_logpmf_with, np.log), "You took log k where log k! is needed."),
            Mistake(
                partial(_logpmf_with, lambda k: np.log(_log_gamma(k + 1))),
                "`lgamma` is already a logarithm. Do not take another.",
            ),
            *variants(
                "The factorials are in nats, so the probabilities need the natural logarithm too.",
                lambda x, p: _log_coefficient(x) + _x_log_y(x, p).sum() / np.log(2),
                lambda x, p: _log_coefficient(x) + _x_log_y(x, p).sum() / np.log(10),
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) + x @ p,
                "The counts multiply the logarithms of the probabilities, and "
                "not the probabilities.",
            ),
            Mistake(
                lambda x, p: _log_coefficient(x) - _x_log_y(x, p).sum(),
                "The sequence's probability multiplies the coefficient, so its logarithm is added.",
            ),
            *variants(
                "In logarithms, a product becomes a sum and a quotient becomes a difference.",
                lambda x, p: _log_coefficient(x) * _x_log_y(x, p).sum(),
                lambda x, p: (
                    _log_gamma(x.sum() + 1) / _log_gamma(x + 1).sum() + _x_log_y(x, p).sum()
                ),
                lambda x, p: (
                    _log_gamma(x.sum() + 1) - _log_gamma(x + 1).prod() + _x_log_y(x, p).sum()
                ),
            ),
            Mistake(
                lambda x, p: _logpmf(x, p) - _log_gamma(x.sum() + 1) + math.lgamma(len(x) + 1),
                "You took N to be the number of classes. It is the sum of the counts.",
            ),
            *variants(
                "An impossible outcome has a probability of 0, so its logarithm is `-np.inf`.",
                *(
                    lambda x, p, k=k: np.nan_to_num(_logpmf(x, p), neginf=k)
                    for k in (0, np.inf, np.nan)
                ),
            ),
            Mistake(
                lambda x, p: np.nan_to_num(_log_coefficient(x) + x @ np.log(p), neginf=-np.inf),
                "You replaced the whole sum by 0. Only the term 0 × log 0 counts as 0.",
            ),
            Mistake(
                partial(_logpmf_with, np.vectorize(lambda k: np.log(math.factorial(k)), [float])),
                "The factorial is formed first, and is too large for `np.log`. Use `math.lgamma`.",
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
                "Check the signs in R. The total's remainder is added, and both "
                "others are subtracted.",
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
    ),
    NumberExercise(
        "overdispersion",
        expected=10150,
        rtol=1e-6,
        hint="Find E[x²] for each topic from its mean and variance, average the two, and subtract "
        "the square of the overall mean.",
        mistakes=[
            Mistake(
                160,
                "That is one die with the average probability, as if every token chose its own "
                "topic. Here a whole document shares one.",
            ),
            Mistake(150, "That is the average variance within a topic. Their means differ too."),
            Mistake(
                10200,
                "That is close, but we asked for the exact value. Within a topic the variance is "
                "N θ (1 - θ), and not N θ.",
            ),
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
            *variants(
                "The spread of the means is right. Each topic's own variance has weight 1/2.",
                10300,
                10075,
            ),
            Mistake(
                75,
                "That averages a count from each topic. A document has just one topic, and their "
                "means differ.",
            ),
            *variants(
                "Measure each topic's mean from the overall mean, and not from the other topic's.",
                40150,
                40000,
            ),
            *variants("That is one topic's variance. The topic is random too.", 90, 210),
            Mistake(49950, "You subtracted the mean from E[x²]. Subtract its square."),
            Mistake(
                50000,
                "That averages the squared means. "
                "Add each topic's variance, and subtract the square "
                "of the overall mean.",
            ),
            Mistake(60300, "You added the topics' E[x²]. Each has weight 1/2."),
            Mistake(9850, "The two sources of variation add. Neither is subtracted."),
            Mistake(-39850, "A topic's E[x²] is its variance plus its squared mean."),
            *variants(
                "The means differ by 100 from the centre, and that gap must be squared.",
                250,
                260,
            ),
            Mistake(150.01, "The variance of the probability is scaled by N² in the count."),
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
                lambda n, p, rng: _chain(n, _shares_of_one_less_total(p), rng),
                lambda n, p, rng: _chain_without_a_remainder(n, _shares_by_subtraction(p), rng),
            ),
            Mistake(
                lambda n, p, rng: np.round(n * p),
                "The counts must vary from draw to draw, and all their randomness must come "
                "from the generator that you are given.",
            ),
            Mistake(
                lambda n, p, rng: _chain(n, p / (p[::-1].cumsum()[::-1] + 1e-12), rng),
                "The last possible class must take every trial that is left, so its share must "
                "be exactly 1. An epsilon or a clip lets a trial slip past it.",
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
            Mistake(
                lambda n, p, rng: _chain(n, np.fmin(p / (1 - np.r_[0, p[:-1]]), 1), rng),
                "Your shares allow for the class just before. All earlier classes are ruled out.",
            ),
            Mistake(
                lambda n, p, rng: [*(head := [rng.binomial(n, s) for s in p[:-1]]), n - sum(head)],
                "The classes drew independently from all n trials, so the last "
                "can even go negative. "
                "Each draws from the trials that are left.",
            ),
            Mistake(
                lambda n, p, rng: [
                    *(head := [rng.binomial(n, s) for s in np.fmin(_shares(p), 1)[:-1]]),
                    n - sum(head),
                ],
                "The shares are right, but each class drew from all n trials. How many are left?",
            ),
            Mistake(
                lambda n, p, rng: _chain(n, np.fmin(p / abs(1 - p.cumsum()), 1), rng),
                "You took a class's probability off before its own draw. What is left includes it.",
            ),
            Mistake(
                lambda n, p, rng: _chain(n, p * p[::-1].cumsum()[::-1].clip(max=1), rng),
                "You multiplied by the probability that is left. A share of it is a quotient.",
            ),
            *variants(
                "A share is a class's own probability over that of the classes still to come.",
                lambda n, p, rng: _chain(n, np.fmin(p / p.cumsum(), 1), rng),
                lambda n, p, rng: _chain(n, p.cumsum().clip(max=1), rng),
            ),
        ],
    ),
    NumberExercise(
        "suspect-die",
        expected=_LOGGED_CHI_SQUARED / 3,
        hint="Find what all the logged counts have in common. Then work out the real counts, and "
        "the real number of throws.",
        mistakes=[
            Mistake(_LOGGED_CHI_SQUARED, "That treats the 600 entries as 600 independent throws."),
            Mistake(5, "That is a fair die's average. We asked for the first run's own value."),
            Mistake(
                _LOGGED_CHI_SQUARED / 9,
                "The squared gaps shrink ninefold, but their denominators shrink too.",
            ),
            Mistake(
                _terms(_LOGGED / 3, 100).sum(),
                "You corrected the counts. The expected counts need the same correction.",
            ),
            Mistake(
                _LOGGED_CHI_SQUARED * 3, "The fault made χ² too large, so undoing it lowers χ²."
            ),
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
                _terms(_LOGGED, 100 / 3).sum(),
                "You corrected the expected counts. The logged ones need the same correction.",
            ),
            Mistake(
                _terms(_LOGGED / 3, 33).sum(),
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
    ),
    BreakExercise(
        "vanishing-pmf",
        inputs={"counts": 1, "p": 1},
        admit=_admit_outcome,
        faulty=_whole_number_pmf,
        judge=_judge_underflow,
        right=_true_pmf,
        explanation="The probability of one sequence underflowed to 0 before the number of orders "
        "could lift it back. Both factors must stay in logarithms.",
        mistakes=[
            Mistake(([500, 500], [0.5, 0.5]), NOT_ZERO),
            Mistake(([600, 600], [0.5, 0.5]), TOO_MANY_ORDERS),
            *variants(TOO_UNLIKELY, ([2000, 0], [0.5, 0.5]), ([1, 1], [1, 0])),
            *variants(NOT_COUNTS, ([5000, 5000], [0.5, 0.5]), ([0.5, 1], [0.5, 0.5])),
            Mistake(([1, 2, 3], [0.5, 0.5]), ONE_EACH),
        ],
    ),
]
