"""Chapter 1's checks, against SciPy and against answers that are nearly right."""

import numpy as np
import pytest
from scipy import stats

from catlib_book import check


def frequencies(labels, n_classes):
    return np.bincount(labels, minlength=n_classes) / len(labels)


def search(cdf, u):
    return np.searchsorted(cdf, u, side="right")


def counted_from_one(labels, n_classes, alpha):
    labels += 1
    counts = np.bincount(labels, minlength=n_classes + 1)[1:] + alpha
    return counts / counts.sum()


def totals_in_place(p, u):
    np.cumsum(p, out=p)
    return search(p / p[-1], u)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("entropy-by-hand", stats.entropy([4, 2, 1, 1, 0], base=2)),
        ("estimate-by-hand", stats.dirichlet.mean([2, 5, 1, 1, 2, 3])[1]),
        ("too-good-a-score", 4.48),
        ("smoothing", lambda y, c, a: (len(y) * frequencies(y, c) + a) / (len(y) + c * a)),
        ("inverse-cdf", lambda p, u: np.digitize(u, p.cumsum())),
        ("inverse-cdf", lambda p, u: [next(np.flatnonzero(x < p.cumsum()).flat) for x in u]),
        ("short-cdf", lambda p, u: search(p.cumsum() / p.cumsum()[-1], u)),
        ("short-cdf", lambda p, u: search(p.cumsum(), u * p.cumsum()[-1])),
        ("short-cdf", lambda p, u: search(p.cumsum()[: np.flatnonzero(p)[-1]], u)),
        (
            "unseen-letter",
            lambda train, test, c: (
                stats.entropy(frequencies(test, c), frequencies(train, c), base=2)
                + stats.entropy(frequencies(test, c), base=2)
            ),
        ),
        ("flattering-score", [13, 13]),
        ("break-the-patch", ([0.9999999, 0], 0.99999995)),
        ("break-the-patch", ([0, *[1 / 7] * 7, 0, 0], 1 - 2**-53)),
    ],
)
def test_a_right_answer_passes(name, answer):
    assert check(name, answer).passed


def walk_without_a_reset(p, u):
    start = 0.0
    labels = []
    for x in u:
        labels.append(np.argmax(x < start + p.cumsum()))
        start += p.cumsum()[labels[-1]]
    return labels


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("smoothing", counted_from_one, "changed an array"),
        (
            "smoothing",
            lambda y, c, a: (np.bincount(y, minlength=c) + a) / (len(y) + c * a + 1e-8),
            "small constant",
        ),
        ("inverse-cdf", totals_in_place, "changed an array"),
        ("inverse-cdf", lambda p, u: search(p.cumsum(), u.round(9)), "just below a boundary"),
        ("short-cdf", lambda p, u: search(p.cumsum(), u.clip(0, 0.999999)), "cut it off"),
        (
            "short-cdf",
            lambda p, u: search(p.cumsum(), u).clip(0, np.flatnonzero(p > 1e-9)[-1]),
            "cut it off",
        ),
        ("inverse-cdf", walk_without_a_reset, "carries over"),
        ("too-good-a-score", 3.82, "N + alpha"),
        ("flattering-score", [0, 1], "still surprise the model"),
        ("break-the-patch", ([0.5, 0.3, 0], 0.9), "sum within"),
        ("break-the-patch", ([1.5, -0.5, 0], 0.9), "none negative"),
    ],
)
def test_a_near_miss_fails_for_its_own_reason(name, answer, words):
    result = check(name, answer)
    assert result.status == "failed"
    assert words in result.hint
