from functools import partial
from typing import Any

import numpy as np

from catlib import sigmoid, softmax
from catlib_book._grading.exercise import Case, Function, FunctionExercise, Mistake, case, variants
from catlib_book.exercises._shared import EPSILONS


def _newton(w: Any, X: Any, y: Any, l2: float) -> Any:
    return w - np.linalg.solve(_hessian(w, X, l2), _gradient(w, X, y, l2))


def _gradient(w: Any, X: Any, y: Any, l2: float) -> Any:
    return (sigmoid(X @ w) - y) @ X / len(X) + l2 * w


def _hessian(w: Any, X: Any, l2: float, slope: Function = lambda p: p * (1 - p)) -> Any:
    return (X.T * slope(sigmoid(X @ w))) @ X / len(X) + l2 * np.eye(len(w))


def _newton_with(hessian: Function) -> Function:
    return lambda w, X, y, l2: w - np.linalg.solve(hessian(w, X, l2), _gradient(w, X, y, l2))


def _newton_along(gradient: Function) -> Function:
    return lambda w, X, y, l2: w - np.linalg.solve(_hessian(w, X, l2), gradient(w, X, y, l2))


def _newton_to_the_end(w: Any, X: Any, y: Any, l2: float) -> Any:
    for _ in range(20):
        w = _newton(w, X, y, l2)
    return w


def _newton_with_softmax(w: Any, X: Any, y: Any, l2: float) -> Any:
    p = softmax(X @ w)
    hessian = (X.T * p * (1 - p)) @ X / len(X) + l2 * np.eye(len(w))
    return w - np.linalg.solve(hessian, (p - y) @ X / len(X) + l2 * w)


def _damped_hessian(epsilon: float, w: Any, X: Any, l2: float) -> Any:
    return _hessian(w, X, l2 + epsilon)


def _newton_with_free_bias(w: Any, X: Any, y: Any, l2: Any) -> Any:
    return _newton(w, X, y, l2 * (np.arange(len(w)) < len(w) - 1))


_WRONG_SLOPES: list[Function] = [
    np.square,
    lambda p: 1 - p,
    lambda p: np.mean(p * (1 - p)),
    lambda p: p @ (1 - p),
    lambda p: sigmoid(p) * sigmoid(-p),
]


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
        case(_newton, w=[400.0, -400.0], X=X, y=y, l2=0.5),
        case(_newton, w=[0.0], X=[[1e-4], [2e-4], [4e-4]], y=[0, 1, 1], l2=0.0),
    ]


EXERCISE = FunctionExercise(
    "newton",
    _newton_cases,
    hint="The gradient is the mean of (p - y) x, plus l2 w. Differentiate it once more, "
    "using σ' = p (1 - p), and solve for the step.",
    mistakes=[
        *variants(
            "You stepped uphill. When the gradient is made of p - y, the step goes against it.",
            lambda w, X, y, l2: 2 * w - _newton(w, X, y, l2),
            lambda w, X, y, l2: w + np.linalg.solve(_hessian(w, X, l2), _gradient(w, X, y, -l2)),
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
            _newton_with(partial(_hessian, slope=lambda p: (p * (1 - p)) ** 2)),
            "Each example's p (1 - p) is counted twice. Weight only one of the two copies of X.",
        ),
        *variants(
            "Your Hessian gives the examples the wrong weights. Each has its own p (1 - p).",
            *(_newton_with(partial(_hessian, slope=slope)) for slope in _WRONG_SLOPES),
        ),
        Mistake(
            _newton_with(lambda w, X, l2: _hessian(w, X, 0)),
            "The penalty is in your gradient, but not in your Hessian.",
        ),
        Mistake(
            _newton_along(lambda w, X, y, l2: _gradient(w, X, y, 0)),
            "The penalty is in your Hessian, but not in your gradient.",
        ),
        Mistake(
            _newton_with(lambda w, X, l2: _hessian(w, X, 0) + l2),
            "You added l2 to every entry of the Hessian. Does the penalty couple two weights?",
        ),
        Mistake(
            lambda w, X, y, l2: _newton(w, X, y, l2 / len(X)),
            "Your penalty is N times too weak. Either you summed over the examples, or you "
            "divided the penalty by N too. Only the loss is a mean.",
        ),
        Mistake(
            lambda w, X, y, l2: _newton(w, X, y, 2 * l2),
            "Your penalty is twice too strong. Its 1/2 cancels when you differentiate.",
        ),
        Mistake(
            lambda w, X, y, l2: w - _hessian(w, X, l2) @ _gradient(w, X, y, l2),
            "You multiplied by the Hessian. The step solves g + H s = 0.",
        ),
        Mistake(
            _newton_with_free_bias,
            "You exempted the last weight from the penalty. Here every entry of w pays.",
        ),
        Mistake(
            lambda w, X, y, l2: _newton(w, X, y, l2) + 0 * np.exp(X @ w).sum(),
            "A logit here is over 709, so its exponential overflows, and inf / inf is nan. "
            "`sigmoid` from catlib avoids that.",
        ),
        *variants(
            "The step is short, as if a small number had been added to the Hessian. With "
            "small features the Hessian is small too, so solve with it as it is.",
            *(_newton_with(partial(_damped_hessian, e)) for e in (1e-6, *EPSILONS[:4])),
        ),
        *variants(
            "You returned a step. We want the weights after it.",
            lambda w, *rest: _newton(w, *rest) - w,
            lambda w, *rest: w - _newton(w, *rest),
        ),
        Mistake(
            _newton_along(lambda w, X, y, l2: len(X) * _gradient(w, X, y, l2 / len(X))),
            "Your Hessian is a mean but your gradient is a sum. Both need the 1 / N.",
        ),
        Mistake(
            _newton_along(lambda w, X, y, l2: _gradient(w, X, y, 0) + l2),
            "You added l2 itself to the gradient. The penalty's slope is l2 times w.",
        ),
        Mistake(
            _newton_along(lambda w, X, y, l2: (X @ w - y) @ X / len(X) + l2 * w),
            "You used the logits as predictions. They must pass through the sigmoid.",
        ),
        *variants(
            "The penalty's part of your gradient has the wrong size. It is l2 times w, no more.",
            _newton_along(lambda w, X, y, l2: _gradient(w, X, y, l2 / 2)),
            _newton_along(lambda w, X, y, l2: _gradient(w, X, y, l2 * 2)),
            _newton_along(lambda w, X, y, l2: _gradient(w, X, y, l2 / len(X))),
        ),
        *variants(
            "The penalty's part of your Hessian is wrong. Differentiate l2 w once more: that "
            "leaves +l2 on the diagonal, with no w and no other factor.",
            *(_newton_with(lambda w, X, l2, c=c: _hessian(w, X, c * l2)) for c in (-1, 0.5, 2)),
            _newton_with(lambda w, X, l2: _hessian(w, X, l2 / len(X))),
            _newton_with(lambda w, X, l2: _hessian(w, X, l2 * w)),
            _newton_with(lambda w, X, l2: _hessian(w, X, 0) + l2 * w),
            _newton_with(lambda w, X, l2: _hessian(w, X, 1)),
        ),
        Mistake(
            lambda w, X, y, l2: _newton(w, X, y, l2 / 2),
            "Your penalty is half as strong as it should be. "
            "Its 1/2 cancels when you differentiate.",
        ),
        Mistake(
            _newton_with(lambda w, X, l2: np.diag(np.diag(_hessian(w, X, l2)))),
            "You used only the Hessian's diagonal. Its other entries couple the weights.",
        ),
        Mistake(
            lambda w, X, y, l2: w - (1 / _hessian(w, X, l2)) @ _gradient(w, X, y, l2),
            "`1 / H` inverts each entry, not the matrix. Use `np.linalg.solve`.",
        ),
        Mistake(
            lambda w, X, y, l2: w - _gradient(w, X, y, l2) / _hessian(w, X, l2),
            "`g / H` divides entry by entry, and gives a matrix. Use `np.linalg.solve`.",
        ),
        Mistake(
            _newton_with_softmax,
            "A softmax of `X @ w` makes the examples compete for one unit of probability. "
            "Each example has a single logit, and needs its own sigmoid.",
        ),
        Mistake(_newton_to_the_end, "You ran the method to the end. We want a single step."),
    ],
)
