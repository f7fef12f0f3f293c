"""What several of these exercises use."""

from functools import partial
from typing import Any

import numpy as np

from catlib import sigmoid
from catlib_book._grading.exercise import Function, Mistake, variants

ADDED_SLICES = (
    "`ids` is an array, so `+` adds two of its slices instead of joining them. Use "
    "`np.concatenate`, or turn them into lists."
)


def left(ids: Any, i: int, window: int) -> Any:
    return ids[max(0, i - window) : i]


def right(ids: Any, i: int, window: int) -> Any:
    return ids[i + 1 : i + window + 1]


def added_slices(ids: Any, i: int, window: int) -> Any:
    return left(ids, i, window) + right(ids, i, window)


def _miss(scores: Any, signs: Any) -> Any:
    return (signs > 0) - sigmoid(scores)


def _step(
    vectors: Any, signs: Any, h: Any, alpha: float, *, stale: str = "", miss: Function = _miss
) -> Any:
    push = alpha * miss(vectors @ h, signs)
    new_vectors, new_h = vectors + np.outer(push, h), h + push @ vectors
    if stale == "vectors":
        new_h = h + push @ new_vectors
    if stale == "h":
        new_vectors = vectors + np.outer(push, new_h)
    return np.vstack([new_vectors, new_h])


def wrong_errors(step: Function) -> list[Mistake[Function]]:
    """Return the ways to get target minus prediction wrong, in any step that takes `miss`."""
    return [
        Mistake(
            partial(step, miss=lambda a, s: s - sigmoid(a)),
            "The target for a right turn is 0, although its sign is -1.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s > 0) - sigmoid(s * a)),
            "The sign is counted twice. With a target of 0 or 1, the prediction is σ(score).",
        ),
        Mistake(
            partial(step, miss=lambda a, s: sigmoid(-s * a)),
            "Every node pulls as if the path turned left. A right turn needs a negative g.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s < 0) - sigmoid(a)),
            "Your targets are swapped. A sign of +1 is a left turn, whose target is 1.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: 1 - sigmoid(a)),
            "You used a target of 1 at every node. Where the sign is -1, the target is 0.",
        ),
        *variants(
            "You used the chance of the opposite turn. The move follows the target minus σ(score).",
            partial(step, miss=lambda a, s: (s > 0) - sigmoid(-a)),
            partial(step, miss=lambda a, s: s * sigmoid(s * a)),
        ),
        Mistake(
            partial(step, miss=lambda a, s: _miss(a, s) * sigmoid(a) * sigmoid(-a)),
            "You multiplied the error by the sigmoid's slope. "
            "The logarithm in the loss cancels it.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s > 0) - a),
            "You used the raw score as the prediction. It must pass through the sigmoid.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s > 0) - np.exp(a) / (1 + np.exp(a))),
            "exp(score) overflowed, and inf / inf is nan. Use `sigmoid`, which is safe.",
        ),
    ]


def around(ids: Any, i: int, window: int) -> list[int]:
    return [*left(ids, i, window), *right(ids, i, window)]
