"""Chapter 2's checks, against SciPy and scikit-learn and against answers that are nearly right."""

import numpy as np
import pytest
from scipy import sparse, special
from sklearn.preprocessing import OneHotEncoder

from catlib_book import check


def by_sparse_product(labels, rows, n_classes):
    positions = labels, np.arange(len(labels))
    return sparse.coo_array((np.ones(len(labels)), positions), (n_classes, len(labels))) @ rows


def by_scikit_learn(codes, known):
    encoder = OneHotEncoder(categories=[known.astype(str)], handle_unknown="ignore")
    listed = encoder.fit_transform(codes.astype(str)[:, np.newaxis]).toarray()
    return np.column_stack([listed, 1 - listed.sum(axis=1)])


def shifted_in_place(intercept, weights):
    first = weights[0]
    weights -= first
    weights[0] = intercept + first
    return weights


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("encode", lambda y, c: y[:, np.newaxis] == np.arange(c)),
        ("encode", lambda y, c: [[float(k == label) for k in range(c)] for label in y]),
        ("zero-log-zero", lambda t, p: -special.xlogy(t, p).sum()),
        ("zero-log-zero", lambda t, p: (special.rel_entr(t, p) + special.entr(t)).sum()),
        ("reverse-look-up", by_sparse_product),
        ("reverse-look-up", lambda y, rows, c: [rows[y == k].sum(axis=0) for k in range(c)]),
        ("unsteady-encoder", by_scikit_learn),
        ("perfect-but-nan", ([0.5, 0, 0.5], [0.5, 0, 0.5])),
    ],
)
def test_a_right_answer_passes(name, answer):
    assert check(name, answer).passed


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("encode", lambda y, c: np.identity(c, dtype=bool)[y], "identity"),
        ("decode", lambda s: s.round(9).argmax(axis=-1), "very close"),
        ("decode", lambda s: np.exp(s).argmax(axis=-1), "huge"),
        ("zero-log-zero", lambda t, p: -special.xlogy(t, p)[t > 1e-15].sum(), "tiny target"),
        ("dummy-trap", shifted_in_place, "changed an array"),
        ("reverse-look-up", lambda y, rows, c: (np.c_[:c] == y) @ rows, "as large as Y"),
        ("perfect-but-nan", ([0, 0], [0, 0]), "sum within"),
    ],
)
def test_a_near_miss_fails_for_its_own_reason(name, answer, words):
    result = check(name, answer)
    assert result.status == "failed"
    assert words in result.hint


def test_a_guard_that_calls_any_before_comparing_is_told_the_order():
    def encode(labels, n_classes):
        if labels.any() < 0 or labels.any() >= n_classes:
            raise ValueError
        return labels[:, None] == np.arange(n_classes)

    assert "compare first" in check("label-minus-one", encode).hint
