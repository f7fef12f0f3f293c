from functools import partial
from typing import Any

import numpy as np

from catlib import Tree, sigmoid
from catlib_book._grading.exercise import Case, Function, FunctionExercise, Mistake, case, variants


def _step(scores: Any, rows: Any, signs: Any, rate: float, pool: Function = np.sum) -> Any:
    """Move each visited node's score against the errors there, which `pool` makes into one."""
    errors, moved = sigmoid(scores[rows]) - (signs > 0), scores.copy()
    for row in np.unique(rows):
        moved[row] -= rate * pool(errors[rows == row])
    return moved


def _step_by_step(scores: Any, rows: Any, signs: Any, rate: float) -> Any:
    for row, sign in zip(rows, signs, strict=True):
        scores = _step(scores, np.array([row]), np.array([sign]), rate)
    return scores


def _step_cases() -> list[Case]:
    rng = np.random.default_rng(0)

    def drawn(V: int, n_words: int) -> Case:
        paths = map(Tree.random(V, rng=rng).path, rng.integers(V, size=n_words))
        rows, signs = map(np.concatenate, zip(*paths, strict=True))
        return case(_step, scores=rng.normal(size=V - 1), rows=rows, signs=signs, rate=0.1)

    return [
        case(_step, scores=[0.0], rows=[0], signs=[1], rate=0.5),
        case(_step, scores=[0.0, 1.0, 0.0], rows=[2, 0], signs=[1, -1], rate=0.5),
        case(_step, scores=[0.0], rows=[0, 0, 0, 0], signs=[1, 1, 1, -1], rate=0.5),
        *(drawn(V, n_words) for V in (3, 8, 20) for n_words in (2, 5, 12)),
        case(_step, scores=[800.0, -800.0, 0.0], rows=[0, 1, 0], signs=[-1, 1, 1], rate=0.5),
    ]


EXERCISE = FunctionExercise(
    "repair-the-batch",
    _step_cases,
    hint="Work out by hand what the trial's decisions should add up to at one node, and "
    "compare that with how far your function moves it.",
    mistakes=[
        Mistake(
            partial(_step, pool=lambda errors: errors[-1]),
            "Each node moved by the error of its last visit alone, as in the broken run. What "
            "does `x[rows] -= ...` do when a row is listed twice?",
        ),
        Mistake(
            _step_by_step,
            "You moved the score after each decision, so later errors saw a changed score. "
            "That is stochastic descent. Here all the errors use the scores that came in.",
        ),
        Mistake(
            partial(_step, pool=np.mean),
            "You averaged the errors at each node. The loss is a sum, so they add up.",
        ),
        Mistake(
            lambda scores, rows, signs, rate: _step(scores, rows, signs, rate / len(rows)),
            "You divided by the number of decisions. The loss is their sum, not their mean.",
        ),
        *variants(
            "Your step goes uphill. Subtract the rate times each error, which is σ(score) less "
            "the target.",
            lambda scores, rows, signs, rate: _step(scores, rows, signs, -rate),
            partial(_step, pool=lambda errors: -errors[-1]),
        ),
        Mistake(
            lambda scores, rows, signs, rate: _step(scores, rows, signs, 1),
            "The rate has dropped out of your step.",
        ),
        Mistake(
            lambda scores, rows, signs, rate: (
                scores - rate * np.bincount(rows, sigmoid(scores[rows]) - signs, len(scores))
            ),
            "The target for a right turn is 0, although its sign is -1.",
        ),
        Mistake(
            lambda a, rows, s, rate: a - rate * np.bincount(rows, sigmoid(a[rows]) - (s > 0)),
            "Your totals stop at the highest row that was visited. `np.bincount` needs "
            "`minlength` to give one for every node.",
        ),
        Mistake(
            partial(_step, pool=lambda errors: errors[0]),
            "Each node moved by the error of its first visit alone. Every visit counts.",
        ),
        Mistake(
            partial(_step, pool=lambda errors: len(errors) * errors[-1]),
            "You multiplied one visit's error by the number of visits. Left and right turns "
            "have different errors.",
        ),
        Mistake(
            lambda a, rows, s, rate: _step(a, rows, s, rate / np.bincount(rows).max()),
            "You divided by the number of words. The loss is their sum, not their mean.",
        ),
        *variants(
            "Every node moved by the errors of the whole batch. Each should get only its own.",
            lambda a, rows, s, rate: a - rate * (sigmoid(a[rows]) - (s > 0)).sum(),
            lambda a, rows, s, rate: _step(
                a, rows, s, rate, lambda _: (sigmoid(a[rows]) - (s > 0)).sum()
            ),
        ),
        *variants(
            "That is the gradient or the step alone. Return the scores after the step.",
            lambda a, rows, s, rate: _step(a, rows, s, rate) - a,
            lambda a, rows, s, rate: a - _step(a, rows, s, 1),
        ),
        Mistake(
            lambda a, rows, s, rate: _step(a, rows, -s, rate),
            "The targets are swapped. A left turn, with the sign +1, has the target 1.",
        ),
        Mistake(
            lambda a, rows, s, rate: a,
            "The scores did not move. `x[rows]` is a copy, so changing it afterwards does "
            "nothing to `x`. Which array do you change, and which do you return?",
        ),
    ],
)
