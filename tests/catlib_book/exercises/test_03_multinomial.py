"""Chapter 3's checks, against SciPy and against answers that are nearly right."""

import math

import numpy as np
import pytest
from scipy import special, stats

from catlib_book import check

REAL_THROWS = np.array([35, 27, 32, 30, 35, 41])


def chain(share_of):
    def sample(n, p, rng):
        counts = []
        for c in range(len(p) - 1):
            left = n - sum(counts)
            counts.append(left and rng.binomial(left, share_of(p, c)))
        return [*counts, n - sum(counts)]

    return sample


def share_and_cross_out(p, c):
    share = p[c] / p.sum()
    p[c] = 0
    return share


def pearson(counts, p):
    expected = counts.sum(axis=-1, keepdims=True) * p
    return stats.chisquare(counts, expected, axis=-1).statistic


def log_orders(counts):
    return math.log(math.factorial(counts.sum())) - special.gammaln(counts + 1).sum()


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("pmf-by-hand", stats.multinomial.pmf([2, 1, 1], 4, [0.5, 0.3, 0.2])),
        ("merged-classes", stats.binom.pmf(6, 8, 0.75)),
        ("stirling-by-hand", stats.binom.logpmf(600, 1000, 0.5)),
        ("suspect-die", stats.chisquare(REAL_THROWS).statistic),
        ("pearson", pearson),
        ("factorial-overflow", lambda x, p: log_orders(x) + special.xlogy(x, p).sum()),
        ("chained-sampler", chain(lambda p, c: p[c] / p[c:].sum())),
        ("chained-sampler", chain(lambda p, c: min(1, p[c] / (1 - p[:c].sum())))),
        ("vanishing-pmf", ([500, 500], [0.8, 0.2])),
        ("vanishing-pmf", ([200, 200, 200], [0.7, 0.15, 0.15])),
    ],
)
def test_a_right_answer_passes(name, answer):
    assert check(name, answer).passed


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("pmf-by-hand", math.comb(4, 2) * 0.015, "4-choose-2"),
        ("pmf-by-hand", math.factorial(3) * 0.015, "3!"),
        ("merged-classes", stats.binom.sf(5, 8, 0.75), "six or more"),
        (
            "factorial-overflow",
            lambda x, p: log_orders(x) + special.xlogy(x, p + 1e-12).sum(),
            "small constant",
        ),
        ("chained-sampler", chain(share_and_cross_out), "changed an array"),
        ("chained-sampler", chain(lambda p, c: p[c] / (p[c:].sum() + 1e-10)), "exactly 1"),
        (
            "chained-sampler",
            lambda n, p, _: np.random.default_rng(n).multinomial(n, p),
            "generator that you are given",
        ),
        ("chained-sampler", chain(lambda p, c: p[c] / (1 - p[:c].sum())), "by subtracting"),
        ("vanishing-pmf", ([500, 500], [0.1, 0.9]), "below 1e-100"),
        ("vanishing-pmf", ([500, 500], [0.25, 0.25]), "sum within"),
    ],
)
def test_a_near_miss_fails_for_its_own_reason(name, answer, words):
    result = check(name, answer)
    assert result.status == "failed"
    assert words in result.hint


def test_the_generator_says_that_it_offers_binomials_alone():
    result = check("chained-sampler", lambda n, p, rng: rng.multinomial(n, p))
    assert "not `rng.multinomial`" in dict(result.details)["The trouble"]
