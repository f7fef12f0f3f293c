"""The objective's Hessian, cheaper stand-ins for it, and variables in which it is the identity."""

import numpy as np
from scipy.linalg import blas, cholesky, lapack

from catlib._regression.inputs import Matrix
from catlib._regression.objective import Problem, softmax_and_log
from catlib._validation import Floats

_FEW_WEIGHTS = 64  # up to here the whole Hessian costs only a few gradients
_FLAT = 1e-12  # less curvature than this is lost in rounding


def rescaling(W: Floats, problem: Problem) -> Floats:
    """Return R for which R H Rᵀ = I, where H is the Hessian at W or a stand-in no larger than X."""
    if W.size <= _FEW_WEIGHTS:
        H = hessian(W, problem)
    elif W.shape[1] ** 2 <= max(problem.X.size, 2**20):
        H = _shared_hessian(W, problem)
    else:
        mean = sum(share @ _curvatures(W, X) for X, _, share in problem.batches())
        return diagonal_rescaling(problem, float(mean))
    H[np.diag_indices_from(H)] += _FLAT
    factor = cholesky(H, lower=True, overwrite_a=True)
    inverse: Floats = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    return inverse


def diagonal_rescaling(problem: Problem, curvature: float) -> Floats:
    """Return the diagonal of R, supposing uncorrelated features and one curvature in every row."""
    return 1 / np.sqrt(curvature * (1 - problem.l2) + problem.l2 + _FLAT)


def hessian(W: Floats, problem: Problem) -> Floats:
    """Return the mean of (diag p - p pᵀ) ⊗ x xᵀ, with the penalty on its diagonal.

    Adding one vector to every class's weights changes no probability. The gradient never points
    that way, so those directions are given an extra curvature of 1, which makes it invertible.
    """
    C, D = W.shape
    H = np.diag(np.tile(problem.l2, C))
    grid = H.reshape(C, D, C, D)
    np.einsum("cdkd->ckd", grid)[:] += 1 / C  # einsum's diagonals are views
    for X, _, share in problem.batches():
        P, _ = softmax_and_log(X @ W.T)
        root_x = (X if isinstance(X, np.ndarray) else X.toarray()).T * np.sqrt(share)
        p_x = (P.T[:, np.newaxis] * root_x).reshape(C * D, -1)
        H -= p_x @ p_x.T
        np.einsum("cdce->cde", grid)[:] += (p_x @ root_x.T).reshape(C, D, D)
    return H


def _shared_hessian(W: Floats, problem: Problem) -> Floats:
    """Return the lower triangle of a D × D stand-in for the Hessian, which all classes share."""
    H = np.diag(problem.l2).T  # column by column, so that BLAS adds to it in place
    for X, _, share in problem.batches():
        root_x = X.T * np.sqrt(share * _curvatures(W, X))
        if isinstance(root_x, np.ndarray):
            H = blas.dsyrk(1.0, root_x, beta=1.0, c=H, lower=True, overwrite_c=True)
        else:
            H += (root_x @ root_x.T).toarray()
    return H


def _curvatures(W: Floats, X: Matrix) -> Floats:
    """Return the mean of the C - 1 positive eigenvalues of each row's diag p - p pᵀ."""
    P, _ = softmax_and_log(X @ W.T)
    means: Floats = (P * (1 - P)).sum(axis=1) / (len(W) - 1)
    return means
