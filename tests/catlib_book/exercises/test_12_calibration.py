from itertools import pairwise

import numpy as np
import pytest
from scipy import optimize, special

from catlib_book import check


def by_search(log_p):
    """Minimise the loss itself with SciPy, from a rough start on a grid."""

    def temperature(logits, labels):
        def loss(log_T):
            return -log_p(logits / np.exp(log_T))[np.arange(len(labels)), labels].mean()

        start = min(np.arange(-7, 7, 0.5), key=loss)
        found = optimize.minimize_scalar(
            loss, bounds=(start - 1, start + 1), options={"xatol": 1e-8}
        )
        return np.exp(found.x)

    return temperature


def test_a_temperature_may_be_found_by_searching_the_loss():
    assert check("fit-temperature", by_search(lambda a: special.log_softmax(a, axis=1))).passed


@pytest.mark.parametrize(
    "log_p",
    [
        lambda a: a - np.log(np.exp(a).sum(axis=1, keepdims=True)),
        lambda a: np.log(special.softmax(a, axis=1) + 1e-12),
        lambda a: np.log(special.softmax(a, axis=1).clip(1e-15)),
    ],
    ids=["unshifted", "epsilon", "clipped"],
)
def test_searching_a_faulty_loss_fails(log_p):
    assert check("fit-temperature", by_search(log_p)).status == "failed"


def ece_by_loop(epsilon):
    def ece(confidence, correct, n_bins):
        edges, total = np.linspace(0, 1, n_bins + 1), 0
        for low, high in pairwise(edges):
            inside = (low < confidence) & (confidence <= high)
            if inside.any():
                gap = (correct[inside].sum() - confidence[inside].sum()) / (inside.sum() + epsilon)
                total += inside.mean() * abs(gap)
        return total

    return ece


def test_the_ece_may_loop_over_bins_but_needs_no_epsilon():
    assert check("ece", ece_by_loop(0)).passed
    assert "epsilon" in check("ece", ece_by_loop(1e-8)).hint


def test_probabilities_may_be_raised_to_a_power_once_the_largest_is_one():
    def by_powers(p, T):
        weights = (p / p.max(axis=1, keepdims=True)) ** (1 / T)
        return weights / weights.sum(axis=1, keepdims=True)

    assert check("rescale-probabilities", by_powers).passed


@pytest.mark.parametrize("epsilon", [1e-8, 1e-12, 1e-300])
def test_an_epsilon_under_the_logarithm_is_named(epsilon):
    def rescale(p, T):
        return special.softmax(np.log(p + epsilon) / T, axis=1)

    assert "epsilon" in check("rescale-probabilities", rescale).hint


@pytest.mark.parametrize(
    ("confidence", "correct", "hides"),
    [
        ([0.9, 0.1], [0, 1], True),
        ([0.8, 0.8, 0.2, 0.2], [1, 0, 1, 0], True),  # an ECE of exactly 0.3
        ([0.7, 0.7, 0.3, 0.3], [1, 0, 1, 0], False),
        ([0.9, 0.2], [0, 1], False),
    ],
)
def test_miscalibration_must_be_both_large_and_hidden(confidence, correct, hides):
    assert check("hide-the-miscalibration", (confidence, correct)).passed == hides


def test_a_coarse_search_is_told_that_it_is_near(solution):
    fit = solution("fit-temperature")
    result = check("fit-temperature", lambda *data: round(fit(*data), 1))
    assert "finer steps" in dict(result.details)["The trouble"]


def test_whole_columns_in_place_of_the_true_logits_are_named():
    def temperature(logits, labels):
        def loss(log_T):
            return -special.log_softmax(logits / np.exp(log_T), axis=1)[:, labels].mean()

        bounds = np.log([1e-3, 1e3])
        return np.exp(optimize.minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-8}).x)

    assert "every example's label" in check("fit-temperature", temperature).hint
