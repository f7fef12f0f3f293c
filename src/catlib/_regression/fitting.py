"""Choose the features to fit in, and say what went wrong if the optimum was not reached."""

from typing import NamedTuple

import numpy as np

from catlib._regression import features
from catlib._regression.inputs import Matrix
from catlib._regression.objective import Problem
from catlib._regression.separation import is_separable
from catlib._regression.solver import one_blas_thread, solve
from catlib._validation import Floats, Integers


class Fit(NamedTuple):
    """The weights in the units of X, and a warning about them unless all is well."""

    coef: Floats
    intercept: Floats
    n_iter: int
    warning: str | None = None


def fit(X: Matrix, labels: Integers, share: Floats, l2: float, max_iter: int, tol: float) -> Fit:
    """Minimise the mean cross-entropy plus l2/2 |W|², for labels numbered from 0."""
    try:
        with one_blas_thread(), np.errstate(all="raise", under="ignore"):
            return _fit(X, labels, share, l2, max_iter, tol)
    except FloatingPointError:
        raise ValueError("X is too large or too small for float64: rescale it") from None


def _fit(X: Matrix, labels: Integers, share: Floats, l2: float, max_iter: int, tol: float) -> Fit:
    (N, D), C, spent = X.shape, int(labels.max()) + 1, 0
    new = features.scaled(X, share, l2)
    if new and isinstance(X, np.ndarray) and D > N:
        # No Hessian is affordable until whitening has cut D down to N. Try for as long without.
        patience = min(30 + N // 10, max_iter // 2)
        W, spent, converged = solve(Problem(new.X, labels, C, share, new.l2), patience, tol)
        if converged:
            return Fit(*new.coefficients(W), spent)
        new = None
    new = new or features.whitened(X, share, l2)
    problem = Problem(new.X, labels, C, share, new.l2)
    W, n_iter, converged = solve(problem, max_iter - spent, tol)
    n_iter += spent

    warning = None
    if l2 == 0 and is_separable(W, problem, settled=converged or n_iter < max_iter):
        warning = (
            "A linear boundary separates some of the classes, so with l2=0 there is no best fit: "
            "the loss keeps falling as the weights grow, and the size of coef_ means nothing. "
            "Set l2 above 0."
        )
    elif not converged:
        remedy = "max_iter" if n_iter >= max_iter else "tol"
        warning = (
            f"The fit did not converge in {n_iter} iterations. Raise {remedy}, "
            "or raise l2 to make the problem easier."
        )
    return Fit(*new.coefficients(W), n_iter, warning)
