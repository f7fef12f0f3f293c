"""The penalised cross-entropy of a linear model, and its gradient."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from catlib._regression.inputs import Matrix
from catlib._validation import Floats, Integers

_BATCH = 2**19  # numbers that stay in the processor's cache from one step to the next


def loss_and_gradient(
    W: Floats, X: Matrix, Y: Floats, share: Floats, l2: Floats
) -> tuple[float, Floats]:
    """Return the mean cross-entropy plus l2/2 |W|², and its gradient in W.

    Derived in :doc:`/book/05-logistic-regression`.

    Parameters
    ----------
    W : ndarray, shape (C, D)
        Weights. An intercept is the weight of a constant feature.
    X, Y : ndarray, shapes (N, D) and (N, C)
        Features and one-hot labels.
    share : ndarray, shape (N,)
        Each example's share of the mean: 1/N, unless the examples are weighted.
    l2 : ndarray, shape (D,)
        The penalty on each feature's weights.
    """
    P, log_P = softmax_and_log(X @ W.T)
    losses = -(Y * log_P).sum(axis=1)
    loss = share @ losses + (l2 / 2 * W**2).sum()
    gradient = (share * (P - Y).T) @ X + l2 * W
    return loss, gradient


def softmax_and_log(A: Floats) -> tuple[Floats, Floats]:
    """Return softmax and log-softmax of finite logits, for the price of one exponential."""
    log_P = np.array(A, order="F")  # short rows are summed far faster a column at a time
    log_P -= log_P.max(axis=1, keepdims=True)
    P = np.exp(log_P)
    Z = P.sum(axis=1, keepdims=True, dtype=np.float64)  # float32 would round 1 + a small loss
    P /= Z.astype(P.dtype)
    log_P -= np.log(Z).astype(P.dtype)
    return P, log_P


class Problem(NamedTuple):
    """The data that the objective is summed over. The last column of X is 1."""

    X: Matrix
    labels: Integers
    n_classes: int
    share: Floats
    l2: Floats

    def batches(self) -> Iterator[tuple[Matrix, Floats, Floats]]:
        """Yield X, Y and the shares for runs of rows, so that no N × C table is ever held."""
        (N, D), C = self.X.shape, self.n_classes
        numbers = max(_BATCH, 16 * C * D)  # each batch also pays for a few passes over W
        length = numbers // (self.X.size // N + 8 * C)
        for start in range(0, N, length):
            rows = slice(start, start + length)
            Y = np.equal.outer(np.arange(C), self.labels[rows]).T.astype(self.X.dtype)
            yield self.X[rows], Y, self.share[rows]

    def loss_and_gradient(self, W: Floats) -> tuple[float, Floats]:
        """Add up the objective, each batch paying its share of the penalty."""
        loss, gradient = 0.0, np.zeros_like(W)
        W = W.astype(self.X.dtype)
        for X, Y, share in self.batches():
            more_loss, more_gradient = loss_and_gradient(W, X, Y, share, share.sum() * self.l2)
            loss += float(more_loss)
            gradient += more_gradient
        return loss, gradient

    def in_float32(self) -> "Problem":
        """Return a copy whose objective is computed in single precision."""
        X, share, l2 = (values.astype(np.float32) for values in (self.X, self.share, self.l2))
        return self._replace(X=X, share=share, l2=l2)
