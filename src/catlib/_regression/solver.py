"""Minimise the objective by rounds of L-BFGS, each in variables that even out the curvature."""

from contextlib import AbstractContextManager
from functools import cache

import numpy as np
from scipy.optimize import fmin_l_bfgs_b
from threadpoolctl import ThreadpoolController

from catlib._regression import curvature
from catlib._regression.objective import Problem
from catlib._validation import Floats

_RESOLUTION = 1e-7  # a smaller gradient promises a gain that a float64 loss cannot show
_MAGNIFIED = 2.0**40  # SciPy measures a gain relative to the loss only if the loss is above 1


def one_blas_thread() -> AbstractContextManager[object]:
    """Keep NumPy's and SciPy's thread pools from fighting, which can slow a fit tenfold."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def solve(problem: Problem, max_iter: int, tol: float) -> tuple[Floats, int, bool]:
    """Return the weights, the number of iterations, and whether they converged."""
    C, D = problem.n_classes, len(problem.l2)
    W: Floats = np.zeros((C, D))
    W[:, -1] = np.log(np.bincount(problem.labels, problem.share))
    W -= W.mean(axis=0)  # as at the optimum; no step changes this mean
    # The first round lasts about as long as a Hessian takes to build, so easy fits need none.
    R, length, n_iter = curvature.diagonal_rescaling(problem, 1 / C), 6 + D // 20, 0
    # Steps in float32 are much quicker, and as good until rounding stops their progress.
    for stage in problem.in_float32(), problem:
        lowest = np.inf
        while n_iter < max_iter:
            allowed = min(length, max_iter - n_iter)
            W, loss, steps, slope = _lbfgs_round(W, stage, R, allowed, tol)
            n_iter += steps
            stalled = steps < allowed
            if stage is problem and (slope <= tol or (stalled and slope <= _RESOLUTION)):
                return W - W.mean(axis=0), n_iter, True
            if steps == 0 or loss >= lowest or (stalled and stage is not problem):
                break
            R, length, lowest = curvature.rescaling(W, problem), 2 * length, loss
    return W - W.mean(axis=0), n_iter, False


def _lbfgs_round(
    start: Floats, problem: Problem, R: Floats, max_iter: int, tol: float
) -> tuple[Floats, float, int, float]:
    """Run L-BFGS on v, the weights being start + v R; return them, the loss, steps and slope."""
    times = np.matmul if R.ndim == 2 else np.multiply  # a vector stands for a diagonal matrix

    def weights(v: Floats) -> Floats:
        step: Floats = times(unit * v.reshape(-1, len(R)), R)
        return start + step.reshape(start.shape)

    def rescaled(gradient: Floats) -> Floats:
        slopes: Floats = times(gradient.reshape(-1, len(R)), R.T)
        return slopes.ravel()

    def objective(v: Floats) -> tuple[float, Floats]:
        loss, gradient = problem.loss_and_gradient(weights(v)) if v.any() else at_start
        return _MAGNIFIED * loss, _MAGNIFIED * unit * rescaled(gradient)

    at_start = problem.loss_and_gradient(start)
    # SciPy's first step has length 1. In this unit that is the Newton step, or less.
    unit = min(max(float(np.linalg.norm(rescaled(at_start[1]))), _RESOLUTION), 1)
    least_gain = 2**29 if problem.X.dtype == np.float32 else 0  # its epsilon, in float64's
    v, loss, info = fmin_l_bfgs_b(
        objective,
        np.zeros(start.size),
        factr=least_gain,
        pgtol=_MAGNIFIED * unit * tol,
        maxiter=max_iter,
        maxls=50,
    )
    slope = float(np.abs(info["grad"]).max()) / (_MAGNIFIED * unit)
    return weights(v), loss / _MAGNIFIED, info["nit"], slope
