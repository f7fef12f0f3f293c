"""Checks for chapter 5."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from catlib import cross_entropy, one_hot, sigmoid, softmax
from catlib_book._grading.attempt import Attempt, describe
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
from catlib_book.exercises._shared import EPSILONS

_STEPS = (1e-4, 1e-5, 1e-6)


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
        _gradient_case("(W**2).sum()", lambda W: (W**2).sum(), lambda W: 2 * W, [[-1, 0, 2]]),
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


def _nudging(nudges: Function, f: Function, W: Any) -> Any:
    """Move along `nudges(units)`, where each unit matrix would have moved a single entry."""
    steps = 1e-5 * nudges(np.eye(W.size).reshape(-1, *W.shape))
    return np.reshape([f(W + step) - f(W - step) for step in steps], W.shape) / 2e-5


def _combining(formula: Function, step: float, f: Function, W: Any) -> Any:
    nudges = step * np.eye(W.size).reshape(-1, *W.shape)
    return np.reshape([formula(f(W + d), f(W - d), step) for d in nudges], W.shape)


def _slope_at_zero(f: Function, W: Any, *index: int) -> Any:
    return _two_sided(1e-5, f, _zeroed(index, W))[index]


def _never_restored(left: float, f: Function, W: Any) -> Any:
    slopes = np.zeros(W.shape)
    for index in np.ndindex(W.shape):
        slopes[index] = _two_sided(1e-5, f, W)[index]
        W[index] += left
    return slopes


def _loss_gradient(W: Any, X: Any, labels: Any) -> Any:
    return (softmax(X @ W.T) - one_hot(labels, len(W))).T @ X / len(X)


def _step(W: Any, X: Any, labels: Any, rate: float, l2: float) -> Any:
    return W - rate * (_loss_gradient(W, X, labels) + l2 * _without_biases(W))


def _without_biases(W: Any) -> Any:
    return W * (np.arange(W.shape[1]) < W.shape[1] - 1)


def _step_pulling(pull: Function) -> Function:
    """Take l2 times `pull(W)` for the penalty's gradient."""
    return lambda W, X, labels, rate, l2: W - rate * (_loss_gradient(W, X, labels) + l2 * pull(W))


def _step_dividing(axis: int | None, W: Any, X: Any, labels: Any, rate: float, l2: float) -> Any:
    """Take the step with a softmax that is not shifted, and sums along `axis`."""
    terms = np.exp(X @ W.T)
    errors = terms / terms.sum(axis=axis, keepdims=True) - one_hot(labels, len(W))
    return _decayed(W, rate, l2) - rate * errors.T @ X / len(X)


def _zeroed(index: Any, W: Any) -> Any:
    W = W.copy()
    W[index] = 0
    return W


def _decayed(W: Any, rate: float, l2: float) -> Any:
    return W - rate * l2 * _without_biases(W)


def _step_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    W, X, labels = [[1.0, 2.0], [-1.0, -2.0]], [[-2.0, 1.0], [1.0, 1.0]], [0, 1]
    return [
        case(_step, W=W, X=X, labels=labels, rate=0.5, l2=0.2),
        *(
            case(
                _step,
                W=size * rng.normal(size=(classes, 3)),
                X=np.c_[rng.normal(size=(5, 2)), np.ones(5)],
                labels=rng.integers(classes, size=5),
                rate=rate,
                l2=0.1,
            )
            for classes, rate, size in [(3, 0.3, 1), (2, 2.0, 1), (4, 0.1, 1), (3, 0.5, 1000)]
        ),
    ]


_OUT_OF_RANGE = "Keep every measurement between -1e6 and 1e6."
_OVERLAPPING = "Every measurement in `low` must be below every measurement in `high`."
_GENTLE = (
    "The loss did not rise. With measurements this small the bowl is gently curved, and a rate "
    "of 1 is safe."
)
_CENTRED = (
    "The loss did not rise. Your classes lie on opposite sides of 0, so even a long step along "
    "the weights helps them both."
)
_TOO_SMALL = (
    "The loss did not rise. Your classes are well placed, but the measurements are too small for "
    "the step to overshoot. Scale them up."
)
_SHORT = (
    "The loss did not rise. Work out the two logits of each example after the step: is any "
    "example confidently given to the wrong class?"
)


def _admit_measurements(low: Any, high: Any) -> tuple[Any, Any]:
    if max(abs(low).max(), abs(high).max()) > 1e6:
        raise BadAnswer(_OUT_OF_RANGE)
    if low.max() >= high.min():
        raise BadAnswer(_OVERLAPPING)
    return low, high


def _loss_after_a_step(low: Any, high: Any) -> float:
    X = np.c_[np.concatenate([low, high]), np.ones(len(low) + len(high))]
    labels = np.repeat([0, 1], [len(low), len(high)])
    W = -_loss_gradient(np.zeros((2, 2)), X, labels)
    return float(cross_entropy(X @ W.T, labels).mean())


def _judge_step(loss: float, low: Any, high: Any) -> str:
    if loss > np.log(2) + 1e-12:  # more than the mean's rounding
        return ""
    if max(-low.min(), high.max()) <= 1:
        return _GENTLE
    if low.max() < 0 < high.min():
        return _CENTRED
    return _TOO_SMALL if _loss_after_a_step(1000 * low, 1000 * high) > 1 else _SHORT


def _original_units(W: Any, mean: Any, std: Any) -> Any:
    """Read the weights off the model's logits at the origin and one unit along each axis."""
    points = np.vstack([np.eye(len(mean)), 0 * mean])
    logits = (points - mean) / std @ W[:, :-1].T + W[:, -1]
    return np.vstack([logits[:-1] - logits[-1], logits[-1]]).T


def _padded_units(epsilon: float, W: Any, mean: Any, std: Any) -> Any:
    return _original_units(W, mean, std + epsilon)


def _rescaled(power: int, bias_power: int, sign: int, W: Any, mean: Any, std: Any) -> Any:
    """Scale by powers of std. The right powers are -1 and -1, and the right sign is -1."""
    return np.c_[W[:, :-1] * std**power, W[:, -1] + sign * W[:, :-1] @ (mean * std**bias_power)]


def _with_weights_scaled(power: int) -> list[Function]:
    biases = [(0, 0), *product((-1, 0, 1), (-1, 1)), (power, -1)]
    return [partial(_rescaled, power, *bias) for bias in dict.fromkeys(biases)]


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
        case(_original_units, W=[[3.0, 1.0], [-3.0, -1.0]], mean=[5e-9], std=[1e-9]),
    ]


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


EXERCISES: list[Exercise] = [
    NumberExercise(
        "free-weights",
        expected=9 * 65,
        rtol=0,
        hint="Fix one class's weights and bias at zero, and count what is left.",
        mistakes=[
            Mistake(650, "That is how many are stored. Some changes to them alter no prediction."),
            Mistake(649, "You can add a whole vector to every class, not just one number."),
            Mistake(576, "The weights are right. Each free class has a bias as well."),
            Mistake(
                640,
                "That is 64 for each class. Did you leave out the biases, or remove one number "
                "from each class? Count all that is stored. What is redundant is one whole class.",
            ),
            Mistake(586, "The biases can be shifted together, just as the weights can."),
            Mistake(
                65,
                "That is one class's worth, the number that are redundant. How many are left?",
            ),
            Mistake(
                64, "That is one class's weights. Count every class that is free, with its bias."
            ),
            Mistake(9, "That is the number of free classes. How many numbers does each hold?"),
            Mistake(577, "The weights are right, but each free class has a bias of its own."),
            Mistake(584, "One too few. Removing a whole class has already removed the spare bias."),
            *variants(
                "You removed a feature from each class. All 64 matter: what is spare is a class.",
                567,
                630,
            ),
            Mistake(639, "The biases are missing, and a whole class is redundant, not one number."),
            *variants(
                "You added features and classes. Each class has a weight for every feature.",
                73,
                74,
                75,
            ),
        ],
    ),
    NumberExercise(
        "one-step",
        expected=0.2,
        hint="Find p - y for class 1 in each example, multiply by x, average, and step downhill.",
        mistakes=[
            Mistake(-0.2, "That step goes uphill. We subtract the gradient."),
            Mistake(
                0.4,
                "Two slips give this. Did you divide by the number of examples? And did you give "
                "the two errors opposite signs? Class 1 is right in one and wrong in the other.",
            ),
            Mistake(0.5, "You counted both examples as class 1. In the second, its y is 0."),
            Mistake(
                -0.25,
                "That takes y as 0 in both examples, as for class 3. For class 1, the first "
                "example's error is p - 1.",
            ),
            Mistake(-2 / 3, "That is the gradient. Now take the step."),
            Mistake(0.3, "The second example has a say too: class 1 is too likely there."),
            Mistake(2 / 3, "That is the downhill direction. The step is only η times as long."),
            Mistake(0.6, "That is the first example alone. The loss is the mean over both."),
            Mistake(
                0.05,
                "That is class 2's weight, and also class 1's bias. We want class 1's weight: "
                "take class 1's error in each example, and multiply it by x.",
            ),
            Mistake(0.075, "With three classes, zero weights do not give a probability of 1/2."),
            Mistake(
                0.45,
                "You used the labels y alone. Each error is p - y, and p does not start at 0.",
            ),
            Mistake(-0.4, "You summed over the examples and stepped uphill. Subtract the mean."),
            *variants(
                "That is the sum of the examples' slopes, up to its sign. "
                "Average, and take the step.",
                4 / 3,
                -4 / 3,
            ),
            Mistake(0.4 / 3, "You divided by the 3 classes. The mean is over the 2 examples."),
            Mistake(
                0.15,
                "Did you start from p = 1/2, and sum? There are three classes, and L is a mean.",
            ),
            Mistake(-0.1, "That is the second example's share alone. The first has a say too."),
            Mistake(
                0.1, "Half the answer. Did you divide by 2 twice, or leave out both x and the mean?"
            ),
            Mistake(-0.05, "That step goes uphill, and for class 1's bias or class 2's weight."),
            Mistake(
                0.118, "You took a step for each example in turn. Take one, on their mean loss."
            ),
        ],
    ),
    NumberExercise(
        "factor-of-two",
        expected=0.02,
        hint="Write both rows of W in terms of their difference w, and compare the penalties.",
        mistakes=[
            Mistake(0.01, "That is the binary model's λ. Its w is a difference of two rows."),
            Mistake(8, "The factor is right, but λ is 1 / (C N), with the number of examples."),
            Mistake(
                0.5,
                "That is twice C, or the ratio of the two penalties. We want λ, and the binary "
                "model's is 1 / (C N).",
            ),
            Mistake(
                0.005,
                "That is half of the binary model's λ, 1 / (C N). Unless you left out C, the "
                "factor goes the other way. Are two halves, squared, more or less?",
            ),
            Mistake(0.04, "Each row costs a quarter as much as w does, but there are two rows."),
            Mistake(
                0.0025,
                "That is a quarter of the binary model's λ, 1 / (C N). "
                "Did you leave out C? If not: "
                "two short rows cost less than w, so λ must rise to make up for it.",
            ),
            Mistake(2, "That is the factor. We asked for the value of λ."),
            *variants(
                "You took λ to be C / N. A larger C means a weaker penalty: λ = 1 / (C N).",
                0.00125,
                0.000625,
                0.0003125,
            ),
            *variants(
                "You used C as if it were λ. The binary model's λ is 1 / (C N).", 0.25, 0.125
            ),
            *variants(
                "The number of examples is missing. The binary model's λ is 1 / (C N).", 4, 16
            ),
            *variants(
                "N belongs below the line. The binary model's λ is 1 / (C N).", 800, 1600, 3200
            ),
            *variants("You used C N. The binary model's λ is its reciprocal.", 50, 100, 200),
            Mistake(
                0.01 * 2**0.5, "You compared the vectors' sizes. The penalty is on their squares."
            ),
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
                *(partial(_one_sided, step) for step in (*_STEPS, 1e-2, 1e-3, 1e-7)),
                *(partial(_one_sided, -step) for step in _STEPS),
            ),
            *variants(
                "Your step is so long that f curves within it. Try a shorter one.",
                *(partial(_two_sided, step) for step in (1, 0.1, 1e-2, 1e-3)),
            ),
            *variants(
                "Your step is so short that rounding swamps the change in f. Try a longer one.",
                *(partial(_two_sided, step) for step in 10.0 ** -np.arange(9, 17)),
            ),
            Mistake(
                lambda f, W: _differences(f, W, 1e-5, 1e-5, 1),
                "That is the change in f. A slope is that change over the distance moved.",
            ),
            Mistake(
                lambda f, W: abs(_two_sided(1e-5, f, W)),
                "The sizes are right, but a slope has a sign too: it is negative where f falls.",
            ),
            *variants(
                "The first entry is right, but you left it nudged. Put each entry back.",
                *(partial(_never_restored, left) for left in (-1e-4, -1e-5, -1e-6, 1e-5, 1e-6)),
            ),
            Mistake(
                partial(_nudging, lambda units: units.cumsum(axis=0)),
                "Your nudges pile up, so each slope includes those before it. "
                "Start each entry from "
                "a fresh matrix of zeros.",
            ),
            Mistake(
                partial(
                    _nudging, lambda units: units + units.any(axis=2, keepdims=True) * (1 - units)
                ),
                "You nudged a whole row at once. An entry needs both its row and its column.",
            ),
            *variants(
                "Only the start of your result is filled in. Is `return` inside a loop?",
                lambda f, W: _two_sided(1e-5, f, W) * (np.arange(W.size) == 0).reshape(W.shape),
                lambda f, W: _two_sided(1e-5, f, W) * (np.arange(len(W)) == 0)[:, np.newaxis],
            ),
            *variants(
                "Every entry is half what it should be. "
                "Your two points are one step apart, and you "
                "divide by two steps. After going up, did you come down only as far as W?",
                *(partial(_differences, ahead=h, behind=0, width=2 * h) for h in _STEPS),
                *(partial(_differences, ahead=0, behind=h, width=2 * h) for h in _STEPS),
            ),
            *variants(
                "You added the two values of f. A slope needs their difference.",
                *(
                    partial(_combining, lambda up, down, h: (up + down) / (2 * h), h)
                    for h in _STEPS
                ),
            ),
            *variants(
                "Only the second value of f is divided by the distance. "
                "The difference needs brackets.",
                *(partial(_combining, lambda up, down, h: up - down / (2 * h), h) for h in _STEPS),
            ),
            Mistake(
                lambda f, W: np.where(W == 0, np.nan, _two_sided(1e-5, f, W)),
                "Is your step a multiple of the entry? Then it is 0 for an entry of 0. "
                "Use a fixed one.",
            ),
            Mistake(
                lambda f, W: _two_sided(1e-5, f, W).ravel(),
                "The slopes are right. Give them the shape of W.",
            ),
            Mistake(
                lambda f, W: [
                    [_slope_at_zero(f, W, i, j) for j in range(W.shape[1])] for i in range(len(W))
                ],
                "You set the entry to the step, instead of adding the step to it.",
            ),
        ],
    ),
    FunctionExercise(
        "climbing-loss",
        _step_cases,
        hint="The objective's gradient is the loss's plus l2 W, without the last column of W. "
        "Subtract `rate` times that from W.",
        mistakes=[
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate, -l2),
                "This step still has the fault. Does its penalty shrink the weights, or grow them?",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate, 0),
                "The loss no longer climbs, but the penalty has gone. Repair it instead.",
            ),
            Mistake(
                _step_pulling(lambda W: W),
                "The weights are right, but you penalised the biases, in the last column, too.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate, l2 / rate),
                "The penalty is part of the gradient, so `rate` multiplies it too.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, -rate, -l2),
                "The penalty now shrinks the weights, but the loss's part of the step goes uphill.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate, 2 * l2),
                "Your penalty is twice too strong. Its 1/2 cancels when you differentiate.",
            ),
            *variants(
                "A shorter step only delays the climb. It is the direction that is wrong.",
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate / 2, -l2),
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate / 10, -l2),
            ),
            Mistake(
                _step_pulling(partial(_zeroed, -1)),
                "You exempted the last row, which is a class. "
                "The biases are the last column, `[:, -1]`.",
            ),
            Mistake(
                _step_pulling(partial(_zeroed, np.s_[:, 0])),
                "You exempted the first column. The biases are in the last.",
            ),
            Mistake(
                _step_pulling(partial(_zeroed, np.s_[:, :-1])),
                "You penalised only the biases. They are the one column that is exempt.",
            ),
            Mistake(
                _step_pulling(np.negative),
                "The penalty still grows the weights, and now the biases too. Look at its sign.",
            ),
            Mistake(
                _step_pulling(lambda W: _without_biases(W) / 2),
                "Your penalty is half as strong as it should be. "
                "Its 1/2 cancels when you differentiate.",
            ),
            *variants(
                "The penalty is l2 w² / 2 for each weight. The step needs its derivative, l2 w.",
                *(
                    _step_pulling(lambda W, form=form: form(_without_biases(W)))
                    for form in (np.abs, np.sign, np.square, lambda w: w**2 / 2)
                ),
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate, l2 / len(X)),
                "You divided the penalty by the number of examples. Only the loss is a mean.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate * len(X), l2 / len(X)),
                "You summed the loss's gradient over the examples. The loss is a mean.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, -rate, l2),
                "The whole step goes uphill. Subtract the gradient.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, rate, -l2 / rate),
                "The penalty still grows the weights, and now `rate` does not multiply it.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, 1, rate * l2),
                "`rate` multiplies your penalty, but not the loss's gradient.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _step(W, X, labels, 1, l2),
                "`rate` has no effect on your step.",
            ),
            Mistake(
                lambda W, X, labels, rate, l2: _decayed(W, rate, l2),
                "You shrink the weights, but the loss's gradient has gone from the step.",
            ),
            *variants(
                "You took the step in two halves, and the second sees weights that have moved. "
                "Find "
                "both gradients at the old W.",
                lambda W, X, labels, rate, l2: _decayed(_step(W, X, labels, rate, 0), rate, l2),
                lambda W, X, labels, rate, l2: _step(_decayed(W, rate, l2), X, labels, rate, 0),
            ),
            Mistake(
                lambda W, *rest: np.c_[_step(W, *rest)[:, :-1], W[:, -1]],
                "Your biases never move. They are exempt from the penalty, but not from the loss.",
            ),
            *variants(
                "You set the biases themselves to 0. "
                "Only their penalty is 0, and `pull = W` makes no copy.",
                lambda W, *rest: _step(_without_biases(W), *rest),
                lambda W, *rest: _without_biases(_step(W, *rest)),
                lambda W, *rest: _step(W, *rest) - W + _without_biases(W),
            ),
            *variants(
                "You returned the step or the gradient. We want the weights after the step.",
                lambda W, *rest: _step(W, *rest) - W,
                lambda W, *rest: W - _step(W, *rest),
                lambda W, X, labels, rate, l2: W - _step(W, X, labels, 1, l2),
            ),
            Mistake(
                partial(_step_dividing, 1),
                "A logit here is so large that its exponential overflows. Use catlib's `softmax`.",
            ),
            *variants(
                "Your softmax sums over the examples. Each row of probabilities must sum to 1.",
                partial(_step_dividing, 0),
                partial(_step_dividing, None),
            ),
        ],
    ),
    BreakExercise(
        "break-descent",
        inputs={"low": 1, "high": 1},
        admit=_admit_measurements,
        faulty=_loss_after_a_step,
        judge=_judge_step,
        explanation="The loss started at 0.693. The step set off downhill, but large measurements "
        "curve the bowl so sharply that it went up the far side. Centring and scaling the feature "
        "make the same rate safe.",
        mistakes=[
            Mistake(([1], [1e9]), _OUT_OF_RANGE),
            Mistake(([100, 300], [200]), _OVERLAPPING),
            Mistake(([0.1], [0.9]), _GENTLE),
            Mistake(([-1000], [1000]), _CENTRED),
            Mistake(([1], [2]), _TOO_SMALL),
            Mistake(([0], [1000]), _SHORT),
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
            *variants(
                "You multiplied the weights by std. A feature with a wider spread needs a smaller "
                "weight for the same effect.",
                *_with_weights_scaled(1),
            ),
            *variants(
                "Your weights have not changed. What multiplies x in w (x - mean) / std?",
                *_with_weights_scaled(0),
            ),
            *variants(
                "You divided the weights by std twice, or by the variance.",
                *_with_weights_scaled(-2),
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
                lambda W, mean, std: np.c_[
                    W[:, :-1] / std, W[:, -1] - (W[:, :-1] * mean / std).sum()
                ],
                "Every bias got the same correction. Each class needs the sum over its own row.",
            ),
            *variants(
                "The result is off as if a small number had been added to std. That matters "
                "when std is small too, and no std here is 0.",
                *(partial(_padded_units, epsilon) for epsilon in EPSILONS[:5]),
            ),
            Mistake(
                lambda W, mean, std: W[:, :-1] / std,
                "The weights are right. The biases belong in a last column.",
            ),
            Mistake(
                partial(_rescaled, -1, -2, -1),
                "The bias's correction is divided by std twice. The new weights already hold one.",
            ),
            Mistake(
                partial(_rescaled, -1, 1, -1),
                "In the bias's correction you multiplied by std. The mean is divided by it.",
            ),
            Mistake(
                partial(_rescaled, -1, 0, 1),
                "The bias moved the wrong way, and by the old weights. "
                "Use the new ones, and subtract.",
            ),
            *variants(
                "The bias's correction lacks the weights. Each mean reaches the logit through one.",
                lambda W, mean, std: np.c_[W[:, :-1] / std, W[:, -1] - (mean / std).sum()],
                lambda W, mean, std: np.c_[W[:, :-1] / std, W[:, -1] - mean.sum()],
            ),
            Mistake(
                lambda W, mean, std: np.c_[
                    W[:, :-1] / std, W[:, -1] - (W[:, :-1] * mean / std).mean(axis=1)
                ],
                "You averaged the features' corrections to the bias. "
                "A logit is a sum, so they add.",
            ),
            Mistake(
                lambda W, mean, std: np.c_[(W[:, :-1] - mean) / std, W[:, -1]],
                "You standardised the weights as if they were data. The mean belongs in the bias.",
            ),
            Mistake(
                lambda *arguments: np.roll(_original_units(*arguments), 1, axis=1),
                "Your biases are in the first column. They belong in the last.",
            ),
            *variants(
                "You divided the old bias by std too. "
                "It multiplies no feature, so it is not rescaled.",
                lambda W, mean, std: np.c_[W[:, :-1], W[:, -1] - W[:, :-1] @ mean] / std[0],
                lambda W, mean, std: np.c_[W[:, :-1] / std, (W[:, -1] - W[:, :-1] @ mean) / std],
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
                _newton_with(partial(_hessian, slope=lambda p: (p * (1 - p)) ** 2)),
                "Each example's p (1 - p) is counted twice. "
                "Weight only one of the two copies of X.",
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
                _newton_along(lambda w, X, y, l2: _gradient(w, X, y, -l2)),
                "In your gradient the penalty has the wrong sign, so it grows the weights.",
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
                "The penalty's part of your gradient has the wrong size. "
                "It is l2 times w, no more.",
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
            Mistake(_newton_to_the_end, "You ran the method to the end. We want a single step."),
        ],
    ),
]
