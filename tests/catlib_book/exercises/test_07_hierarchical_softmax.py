import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_expit

from catlib import Tree
from catlib_book import check


def test_the_search_may_yield_its_leaves(solution):
    top_k = solution("tree-top-k")
    assert check("tree-top-k", lambda *search: iter(top_k(*search))).passed


@pytest.mark.parametrize(
    "log_sigmoid",
    [
        lambda a: a - np.log1p(np.exp(a)),
        lambda a: -np.log1p(np.exp(-a)),
        lambda a: log_expit(np.clip(a, -500, 500)),
    ],
)
def test_a_log_sigmoid_must_hold_in_both_tails(log_sigmoid):
    assert check("flipped-sign", lambda v, s, h: log_expit(s * (v @ h)).sum()).passed
    assert not check("flipped-sign", lambda v, s, h: log_sigmoid(s * (v @ h)).sum()).passed


def test_the_batch_step_follows_the_slope_of_the_summed_loss(solution):
    rows, signs = np.concatenate([Tree.balanced(5).path(w) for w in (0, 0, 3, 1, 4)], axis=1)
    scores = np.array([0.3, -1.0, 2.0, 0.5])
    slope = approx_fprime(scores, lambda a: -log_expit(signs * a[rows]).sum())
    moved = solution("repair-the-batch")(scores, rows, signs, 1.0)
    np.testing.assert_allclose(moved, scores - slope, atol=1e-6)


def test_signs_that_multiply_the_columns_are_named():
    assert "brackets" in check("flipped-sign", lambda v, s, h: log_expit(s * v @ h).sum()).hint


def test_an_uphill_step_is_not_told_that_its_direction_is_right():
    def step(scores, rows, signs, rate):
        errors = np.exp(log_expit(scores[rows])) - (signs > 0)
        return scores + rate * np.bincount(rows, errors, len(scores))

    hint = check("repair-the-batch", step).hint
    assert "uphill" in hint
    assert "right" not in hint


def test_a_search_that_counts_rows_as_leaves_is_named():
    def search(children, p_left, k):
        V, leaves = len(children), []
        waiting = [(1.0, 2 * V - 2)]
        while len(leaves) < k:
            *waiting, (p, node) = sorted(waiting)
            if node < V:
                leaves.append(node)
            else:
                left = p_left(node - V)
                waiting += zip((p * left, p * (1 - left)), children[node - V], strict=True)
        return leaves

    assert "number of rows" in check("tree-top-k", search).hint


def test_a_tie_of_three_words_is_named():
    assert "two rivals" in check("greedy-descent", 0.333).hint


def test_a_search_that_ignores_k_is_told_so(solution):
    def search(children, p_left, k):
        return solution("tree-top-k")(children, p_left, len(children) + 1)

    assert "every leaf" in check("tree-top-k", search).hint
