"""Tell whether an unpenalised regression has no optimum because its classes can be separated."""

import numpy as np

from catlib._regression.curvature import hessian
from catlib._regression.objective import Problem
from catlib._softmax import softmax
from catlib._validation import Floats

_MOST_WEIGHTS = 2000  # beyond this the Hessian costs far more than the fit


def is_separable(W: Floats, problem: Problem, *, settled: bool) -> bool:
    """Tell from the fitted weights whether the loss falls for ever along some direction."""
    A = problem.X @ W.T
    is_true = np.equal.outer(problem.labels, np.arange(len(W)))
    if np.all(A[is_true] > np.where(is_true, -np.inf, A).max(axis=1)):
        return True  # every example is classified correctly, so 2 W is better still
    if not settled or W.size > _MOST_WEIGHTS:
        return False

    # Only some classes may be separable. Near a true optimum a Newton step hardly moves the
    # log-probabilities. On an endless slope it lowers one of them by 1 or more, however far we
    # have come, until the curvature vanishes altogether.
    curvatures, directions = np.linalg.eigh(hessian(W, problem))
    if curvatures[0] < 1e-13:
        return True
    gradient = problem.loss_and_gradient(W)[1].ravel()
    step = -directions @ (gradient @ directions / curvatures)
    change = problem.X @ step.reshape(W.shape).T
    return bool(np.min(change - (softmax(A) * change).sum(axis=1, keepdims=True)) < -0.5)
