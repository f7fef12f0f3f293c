"""One draw from a fixed set of classes, and its encoding as a vector."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from catlib._probabilities import ClassProbabilities, complement
from catlib._validation import Floats, Integers, Seed, Shape, as_labels, as_nonnegative, as_size


def one_hot(labels: ArrayLike, n_classes: int) -> Floats:
    """Return y with y[..., c] = 1 where the label is c, and 0 elsewhere.

    Derived in :doc:`/book/02-one-hot`.

    Parameters
    ----------
    labels : array_like
        Whole numbers from 0 to ``n_classes - 1``, in any shape.
    n_classes : int
        Length of the new last axis.

    Examples
    --------
    >>> print(one_hot([2, 0], 3))
    [[0. 0. 1.]
     [1. 0. 0.]]
    """
    n_classes = as_size(n_classes, name="n_classes", minimum=1)
    labels = as_labels(labels, n_classes, name="labels")
    y = np.zeros((*labels.shape, n_classes))
    np.put_along_axis(y, labels[..., np.newaxis], 1.0, axis=-1)
    return y


class Categorical(ClassProbabilities):
    """The distribution Cat(y | p) of one label, in which class c has probability p[c].

    Derived in :doc:`/book/01-categorical#a-categorical-variable`. Instances are immutable.

    Parameters
    ----------
    p : array_like, shape (C,)
        Probabilities. A sum within 1e-6 of 1 (1e-4 for float32) is renormalised.

    Attributes
    ----------
    p : ndarray, shape (C,)
        The probabilities after renormalising, as a read-only vector.

    Examples
    --------
    >>> print(Categorical([0.5, 0.3, 0.2]).pmf([2, 0]))
    [0.2 0.5]
    """

    __slots__ = ("_log_p",)

    def __init__(self, p: ArrayLike) -> None:
        super().__init__(p)
        others = complement(self._p)
        with np.errstate(divide="ignore"):
            self._log_p = np.where(self._p > 0.5, np.log1p(0 - others), np.log(self._p))

    def __repr__(self) -> str:
        return f"Categorical({np.array2string(self.p, separator=', ')})"

    @classmethod
    def fit(cls, labels: ArrayLike, n_classes: int, *, pseudocount: float = 0.0) -> Self:
        """Estimate p[c] = (N_c + α) / (N + Cα) from labels; α = 0 is maximum likelihood.

        Parameters
        ----------
        labels : array_like
            Observed classes, from 0, in any shape.
        n_classes : int
            The number of classes C, seen or not.
        pseudocount : float
            The count α added to every class. Infinity gives the uniform distribution.

        Examples
        --------
        >>> print(Categorical.fit([0, 0, 1], 3, pseudocount=1).p.round(3))
        [0.5   0.333 0.167]
        """
        n_classes = as_size(n_classes, name="n_classes", minimum=1)
        labels = as_labels(labels, n_classes, name="labels")
        pseudocount = _as_pseudocount(pseudocount, labels)
        counts = np.bincount(labels.ravel(), minlength=n_classes) + pseudocount
        return cls(counts / counts.sum())

    def pmf(self, y: ArrayLike) -> Floats:
        """Return the probability p[y] of each label in `y`."""
        return self._result(self._p[as_labels(y, self._p.size, name="y")])

    def logpmf(self, y: ArrayLike) -> Floats:
        """Return log p[y] for each label in `y`, which is -inf for an impossible class."""
        return self._result(self._log_p[as_labels(y, self._p.size, name="y")])

    def entropy(self) -> Floats:
        """Return H = -Σ p log p, in nats.

        Examples
        --------
        >>> print(Categorical([0.5, 0.25, 0.25, 0]).entropy() / np.log(2))
        1.5
        """
        possible = self._p > 0  # 0 log 0 counts as 0
        surprise = -self._log_p[possible]
        return self._result(self._p[possible] @ surprise)

    def sample(self, shape: Shape = (), *, rng: Seed = None) -> Integers:
        """Draw labels by inverting the cumulative distribution.

        Parameters
        ----------
        shape : int or tuple of int
            Shape of the result; the default gives one label.
        rng : numpy.random.Generator or int, optional
            A generator, or a seed for a new one.

        Examples
        --------
        >>> print(Categorical([0, 1, 0]).sample(4, rng=0))
        [1 1 1 1]
        """
        cdf = np.cumsum(self._p)
        cdf /= cdf[-1]  # rounding can leave the last total just short of 1
        u = np.random.default_rng(rng).random(shape)
        return np.searchsorted(cdf, u, side="right")


def _as_pseudocount(value: float, labels: Integers) -> float:
    pseudocount = as_nonnegative(value, name="pseudocount")
    if labels.size == 0 and pseudocount == 0:
        raise ValueError("labels is empty, so there is no estimate without a pseudocount")
    # From 2**200 up, adding a count changes nothing in float64: this is the limit, not a clip.
    return min(pseudocount, 2.0**200)
