"""Checks for chapter 5."""

from functools import partial
from typing import Any

import numpy as np

from catlib import sigmoid
from catlib_book._grading.attempt import Attempt, describe
from catlib_book._grading.exercise import (
    Case,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)


def _gradient_case(formula: str, f: Function, gradient: Function, W: Any) -> Case:
    W = np.array(W, dtype=np.float64)
    return Case(
        f"f(W) = {formula}\nW = {describe(W)}",
        lambda function: function(f, W.copy()),
        Attempt(gradient(W)),
        rtol=1e-7,
        atol=1e-7,
    )


def _gradient_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        _gradient_case("(3 * W).sum()", lambda W: (3 * W).sum(), lambda W: 3 + 0 * W, [[1, 2]]),
        _gradient_case("W.prod()", np.prod, lambda W: W.prod() / W, [[1, 2], [3, 4]]),
        _gradient_case(
            "np.exp(5 * W).sum()",
            lambda W: np.exp(5 * W).sum(),
            lambda W: 5 * np.exp(5 * W),
            [[0, 0.2]],
        ),
        *(
            _gradient_case("np.sin(W).sum()", lambda W: np.sin(W).sum(), np.cos, rng.random(shape))
            for shape in [(1, 1), (2, 3), (4, 1), (3, 5)]
        ),
    ]


def _differences(f: Function, W: Any, ahead: float, behind: float, width: float) -> Any:
    units = np.eye(W.size).reshape(-1, *W.shape)
    rises = [f(W + ahead * unit) - f(W - behind * unit) for unit in units]
    return np.reshape(rises, W.shape) / width


def _one_sided(step: float, f: Function, W: Any) -> Any:
    return _differences(f, W, step, 0, step)


def _two_sided(step: float, f: Function, W: Any) -> Any:
    return _differences(f, W, step, step, 2 * step)


def _never_restored(f: Function, W: Any) -> Any:
    slopes = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        slopes[index] = _two_sided(1e-5, f, W)[index]
        W[index] -= 1e-5
    return slopes


def _original_units(W: Any, mean: Any, std: Any) -> Any:
    """Read the weights off the model's logits at the origin and one unit along each axis."""
    points = np.vstack([np.eye(len(mean)), 0 * mean])
    logits = (points - mean) / std @ W[:, :-1].T + W[:, -1]
    return np.vstack([logits[:-1] - logits[-1], logits[-1]]).T


def _units_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_original_units, W=[[6.0, 1.0], [-6.0, -1.0]], mean=[10.0], std=[2.0]),
        *(
            case(
                _original_units,
                atol=1e-9,
                W=rng.normal(size=(3, d + 1)),
                mean=rng.normal(size=d),
                std=rng.uniform(0.1, 5, size=d),
            )
            for d in range(1, 12)
        ),
    ]


def _newton(w: Any, X: Any, y: Any, l2: float) -> Any:
    return w - np.linalg.solve(_hessian(w, X, l2), _gradient(w, X, y, l2))


def _gradient(w: Any, X: Any, y: Any, l2: float) -> Any:
    return (sigmoid(X @ w) - y) @ X / len(X) + l2 * w


def _hessian(w: Any, X: Any, l2: float, slope: Function = lambda p: p * (1 - p)) -> Any:
    return (X.T * slope(sigmoid(X @ w))) @ X / len(X) + l2 * np.eye(len(w))


def _newton_with(hessian: Function) -> Function:
    return lambda w, X, y, l2: w - np.linalg.solve(hessian(w, X, l2), _gradient(w, X, y, l2))


def _newton_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    X, y = [[1.0, 1.0], [2.0, 1.0], [3.0, 1.0], [4.0, 1.0]], [0, 1, 0, 1]
    return [
        case(_newton, w=[0.0, 0.0], X=X, y=y, l2=0.0),
        case(_newton, w=[1.0, -2.0], X=X, y=y, l2=0.0),
        case(_newton, w=[1.0, -2.0], X=X, y=y, l2=0.5),
        *(
            case(
                _newton,
                w=rng.normal(size=d),
                X=rng.normal(size=(12, d)),
                y=rng.integers(2, size=12),
                l2=0.1,
            )
            for d in range(1, 8)
        ),
    ]


EXERCISES: list[FunctionExercise | NumberExercise] = [
    NumberExercise(
        "free-weights",
        expected=9 * 65,
        rtol=0,
        hint="Fix one class's weights and bias at zero, and count what is left.",
        mistakes=[
            Mistake(650, "That is how many are stored. Some changes to them alter no prediction."),
            Mistake(649, "You can add a whole vector to every class, not just one number."),
            Mistake(576, "The weights are right. Each free class has a bias as well."),
            Mistake(640, "Count the biases too, and then ask which numbers are redundant."),
            Mistake(586, "The biases can be shifted together, just as the weights can."),
            Mistake(
                65,
                "That is one class's worth, the number that are redundant. How many are left?",
            ),
        ],
    ),
    NumberExercise(
        "one-step",
        expected=0.2,
        hint="Find p - y for class 1 in each example, multiply by x, average, and step downhill.",
        mistakes=[
            Mistake(-0.2, "That step goes uphill. We subtract the gradient."),
            Mistake(0.4, "The loss is a mean, so divide by the number of examples."),
            Mistake(-2 / 3, "That is the gradient. Now take the step."),
            Mistake(0.3, "The second example has a say too: class 1 is too likely there."),
            Mistake(2 / 3, "That is the downhill direction. The step is only η times as long."),
            Mistake(0.6, "That is the first example alone. The loss is the mean over both."),
            Mistake(0.05, "That is the bias. For a weight, each error is multiplied by x."),
            Mistake(0.075, "With three classes, zero weights do not give a probability of 1/2."),
            Mistake(
                0.45,
                "You used the labels y alone. Each error is p - y, and p does not start at 0.",
            ),
        ],
    ),
    NumberExercise(
        "factor-of-two",
        expected=0.02,
        hint="Write both rows of W in terms of their difference w, and compare the penalties.",
        mistakes=[
            Mistake(0.01, "The two penalties are on different vectors: w is a difference of rows."),
            Mistake(0.005, "The factor goes the other way. Are two halves, squared, more or less?"),
            Mistake(0.04, "Each row costs a quarter as much as w does, but there are two rows."),
            Mistake(
                0.0025,
                "That is how much one row's penalty shrinks. λ must make up for both rows.",
            ),
            Mistake(2, "That is the factor. We asked for the value of λ."),
        ],
    ),
    FunctionExercise(
        "gradient-check",
        _gradient_cases,
        hint="Nudge one entry of a fresh copy of W up and down by about 1e-5, and divide the "
        "change in f by the whole distance between the two points.",
        mistakes=[
            Mistake(
                lambda f, W: _differences(f, W, 1e-5, 1e-5, 1e-5),
                "Every entry is twice too large. How far apart are your two points?",
            ),
            Mistake(
                lambda f, W: np.full(W.shape, (f(W + 1e-5) - f(W - 1e-5)) / 2e-5),
                "You nudged all the entries at once, which gives the sum of their slopes.",
            ),
            Mistake(
                lambda f, W: 0 * W,
                "Your slopes are 0, or nearly. Either f saw the same point twice, since `V = W` "
                "makes no copy, or you multiplied by the step, as `/ 2 * step` does.",
            ),
            *variants(
                "Nudging to one side only leaves an error as large as the step. Go both ways.",
                *(partial(_one_sided, step) for step in (1e-4, 1e-5, 1e-6)),
            ),
            *variants(
                "Your step is so long that f curves within it. Try a shorter one.",
                *(partial(_two_sided, step) for step in (1e-2, 1e-3)),
            ),
            *variants(
                "Your step is so short that rounding swamps the change in f. Try a longer one.",
                *(partial(_two_sided, step) for step in (1e-10, 1e-12)),
            ),
            Mistake(
                lambda f, W: _differences(f, W, 1e-5, 1e-5, 1),
                "That is the change in f. A slope is that change over the distance moved.",
            ),
            Mistake(
                _never_restored,
                "The first entry is right, but you left it nudged. Put each entry back.",
            ),
        ],
    ),
    FunctionExercise(
        "unscaled-features",
        _units_cases,
        hint="Substitute z = (x - mean) / std into w · z + b, and collect the terms without x.",
        mistakes=[
            Mistake(
                lambda W, mean, std: np.column_stack([W[:, :-1] / std, W[:, -1]]),
                "The weights are right, but subtracting the mean also moved every logit.",
            ),
            Mistake(
                lambda W, mean, std: np.column_stack(
                    [W[:, :-1] / std, W[:, -1] - W[:, :-1] @ mean]
                ),
                "The mean is divided by std too, so the bias is corrected with the new weights.",
            ),
            Mistake(
                lambda W, mean, std: _original_units(W, mean, 1 / std),
                "A feature with a wider spread needs a smaller weight for the same effect.",
            ),
            Mistake(
                lambda W, mean, std: _original_units(W, -mean, std),
                "The bias moved the wrong way. The mean is subtracted from x.",
            ),
            Mistake(
                lambda W, mean, std: _original_units(np.c_[W[:, :-1], np.zeros(len(W))], mean, std),
                "The correction is right, but the old bias is still part of every logit.",
            ),
            Mistake(
                lambda W, mean, std: _original_units(W, -mean / std, 1 / std),
                "You used x = std × z + mean, as for the data. Weights change the opposite way.",
            ),
            Mistake(
                lambda W, mean, std: np.c_[
                    W[:, :-1] / std, W[:, -1] - (W[:, :-1] * mean / std).sum()
                ],
                "Every bias got the same correction. Each class needs the sum over its own row.",
            ),
            Mistake(
                lambda W, mean, std: W[:, :-1] / std,
                "The weights are right. The biases belong in a last column.",
            ),
        ],
    ),
    FunctionExercise(
        "newton",
        _newton_cases,
        hint="The gradient is the mean of (p - y) x, plus l2 w. Differentiate it once more, "
        "using σ' = p (1 - p), and solve for the step.",
        mistakes=[
            *variants(
                "You stepped uphill. The step is subtracted when the gradient is p - y.",
                lambda w, X, y, l2: 2 * w - _newton(w, X, y, l2),
                lambda w, X, y, l2: (
                    w + np.linalg.solve(_hessian(w, X, l2), _gradient(w, X, y, -l2))
                ),
            ),
            Mistake(
                lambda w, X, y, l2: w - _gradient(w, X, y, l2),
                "That is a step of gradient descent. Newton's step also uses the Hessian.",
            ),
            Mistake(
                _newton_with(partial(_hessian, slope=np.ones_like)),
                "Each example's x xᵀ must be weighted by the slope of the sigmoid there.",
            ),
            Mistake(
                lambda w, X, y, l2: _newton(w, X, y, 0),
                "The penalty is missing. It adds a term to the gradient and one to the Hessian.",
            ),
            Mistake(
                _newton_with(lambda w, X, l2: len(X) * _hessian(w, X, l2 / len(X))),
                "Your gradient is a mean but your Hessian is a sum. Both need the 1 / N.",
            ),
            Mistake(
                _newton_with(partial(_hessian, slope=lambda p: p)),
                "You weighted each example by p. What is the sigmoid's slope?",
            ),
            Mistake(
                _newton_with(lambda w, X, l2: _hessian(w, X, 0)),
                "The penalty is in your gradient, but not in your Hessian.",
            ),
            Mistake(
                lambda w, X, y, l2: w - np.linalg.solve(_hessian(w, X, l2), _gradient(w, X, y, 0)),
                "The penalty is in your Hessian, but not in your gradient.",
            ),
            Mistake(
                _newton_with(lambda w, X, l2: _hessian(w, X, 0) + l2),
                "You added l2 to every entry of the Hessian. Does the penalty couple two weights?",
            ),
            Mistake(
                lambda w, X, y, l2: _newton(w, X, y, l2 / len(X)),
                "You summed over the examples, which weakens the penalty. The loss is a mean.",
            ),
            Mistake(
                lambda w, X, y, l2: _newton(w, X, y, 2 * l2),
                "Your penalty is twice too strong. Its 1/2 cancels when you differentiate.",
            ),
            Mistake(
                lambda w, X, y, l2: w - _hessian(w, X, l2) @ _gradient(w, X, y, l2),
                "You multiplied by the Hessian. The step solves g + H s = 0.",
            ),
            *variants(
                "You returned a step. We want the weights after it.",
                lambda w, *rest: _newton(w, *rest) - w,
                lambda w, *rest: w - _newton(w, *rest),
            ),
        ],
    ),
]
