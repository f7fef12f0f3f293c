"""The refresher's worked numbers, recomputed by differentiating its losses numerically."""

import re
from pathlib import Path

import mpmath
import numpy as np
import pytest

PAGE = (Path(__file__).parents[1] / "book/reference/calculus.md").read_text(encoding="utf-8")
X = np.array([[0, 1], [1, 1], [2, 1]])
LEAVES, HEIGHTS = np.array([2, 5, 5]), np.array([1, 3, 4])
GUESS = np.array([2.0, 3.0])


def squares(*w, targets=LEAVES):
    return ((X @ w - targets) ** 2).sum() / 2


def poisson(*w):
    return sum(mpmath.exp(a) - t * a for a, t in zip(X @ w, LEAVES, strict=True))


def gradient(loss, w):
    return np.array([mpmath.diff(loss, w, order) for order in [(1, 0), (0, 1)]], dtype=float)


def hessian(loss, w):
    orders = [(2, 0), (1, 1), (1, 1), (0, 2)]
    return np.array([mpmath.diff(loss, w, order) for order in orders], dtype=float).reshape(2, 2)


def newton_step(loss, w):
    return np.linalg.solve(hessian(loss, w), -gradient(loss, w))


def pair(vector):
    return "({:g}, {:g})".format(*vector)


def matrix(rows):
    return r" \\ ".join(" & ".join(f"{entry:g}" for entry in row) for row in rows)


@pytest.fixture
def text():
    return " ".join(PAGE.replace("−", "-").split())


def test_the_gradient_and_the_steps_against_it(text):
    g = gradient(squares, GUESS)
    assert f"its loss is $L = {squares(*GUESS):g}$" in text
    assert f"to {squares(2.01, 3):g}, a rise" in text
    assert rf"\mathbf g = {pair(g)}" in text
    assert f"{pair(GUESS - g / 10)}$, where the loss has fallen to " in text
    assert f"fallen to {squares(*GUESS - g / 10):g}." in text
    assert f"at a loss of {squares(*GUESS - g):g}." in text


def test_the_slope_in_each_direction(text):
    rows = re.findall(r"\| \((\S+), (\S+)\) \|[^|]+\| (\S+) \|", text)
    table = np.array(rows, dtype=float)
    assert len(table) == 5
    np.testing.assert_allclose(table[:, :2] @ gradient(squares, GUESS), table[:, 2], atol=1e-12)


def test_the_gradient_of_a_matrix(text):
    heights = gradient(lambda *w: squares(*w, targets=HEIGHTS), [1, 1])
    assert matrix([gradient(squares, GUESS), heights]) in text


def test_the_constant_hessian(text):
    H, along, across = hessian(squares, GUESS), np.array([0.8, 0.6]), np.array([-0.6, 0.8])
    bottom = GUESS + newton_step(squares, GUESS)
    assert matrix(H) in text
    assert f"the gradient it is {along @ H @ along:g}," in text
    assert f"it is only {across @ H @ across:g}." in text
    assert f"{pair(bottom)}$, where the loss is {squares(*bottom):g} " in text


def test_newtons_method_on_the_poisson_loss(text):
    w = np.array([np.log(2), 0])
    assert f"the gradient is ${pair(gradient(poisson, w))}$" in text
    assert matrix(hessian(poisson, w)) in text
    assert f"is now ${pair(newton_step(poisson, w).round(3))}$" in text
    for steps in range(6):
        length = float(f"{np.linalg.norm(gradient(poisson, w)):.2g}")
        assert f"| {steps} | {np.format_float_positional(length)} |" in text
        w = w + newton_step(poisson, w)
