from typing import Any, NoReturn

import numpy as np

from catlib import Multinomial
from catlib_book._grading.attempt import Attempt, as_real_array, describe
from catlib_book._grading.exercise import (
    BadAnswer,
    Case,
    Function,
    FunctionExercise,
    Mistake,
    variants,
)
from catlib_book._messages import Message

DRAWS = 800


class BinomialsOnly:
    """A generator that allows one binomial draw for each class, as the exercise does."""

    def __init__(self, draw: Function, allowance: int) -> None:
        self._draw, self.allowance = draw, allowance

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # NumPy and Python probe for these
            raise AttributeError(name)
        raise BadAnswer(
            "This exercise allows `rng.binomial` alone, and not `rng.{name}`.",
            name=name,
            variety=name,
        )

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
                raise BadAnswer("A share was {p}, which is above 1.", p=describe(p)) from None
            raise


def _as_counts(draws: list[Any], n_classes: int) -> Any:
    counts = as_real_array(draws)
    if counts is None or counts.shape != (len(draws), n_classes) or (counts % 1).any():
        raise BadAnswer(
            "A draw should be {n_classes} whole numbers, not {draws}.",
            n_classes=n_classes,
            draws=describe(draws[0]),
        )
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
        Message(
            "n = {n}\np = {p}\nthe total count of the possible classes, when each binomial "
            "draw happens to be as small as it can be",
            n=n,
            p=p,
        ),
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
            Message(
                "n = {n}\np = {p}\n{summary}, over {draws} draws",
                n=n,
                p=p,
                summary=Message(summary),
                draws=DRAWS,
            ),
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


EXERCISE = FunctionExercise(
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
)
