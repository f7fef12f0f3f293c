"""The counts of repeated draws from a fixed set of classes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from catlib._probabilities import ClassProbabilities, complement
from catlib._validation import Floats, Integers, Seed, Shape, as_counts, as_size

# r(k) = log(k! eᵏ / kᵏ) by its definition, for the counts too small for Stirling's series.
_SMALL_REMAINDERS = np.log([math.factorial(k) / k**k * math.exp(k) for k in range(100)])


class Multinomial(ClassProbabilities):
    """The distribution M(counts | n, p) of the class counts in n independent trials.

    Derived in :doc:`/book/03-multinomial`. Instances are immutable.

    Parameters
    ----------
    n : int
        The number of trials, from 0 to 2**53 - 1.
    p : array_like, shape (C,)
        Probabilities. A sum within 1e-6 of 1 (1e-4 for float32) is renormalised.

    Attributes
    ----------
    p : ndarray, shape (C,)
        The probabilities after renormalising, as a read-only vector.

    Examples
    --------
    >>> print(Multinomial(4, [0.5, 0.3, 0.2]).pmf([2, 1, 1]).round(12))
    0.18
    """

    __slots__ = ("_n",)

    def __init__(self, n: int, p: ArrayLike) -> None:
        self._n = as_size(n, name="n", minimum=0)
        super().__init__(p)

    def __repr__(self) -> str:
        return f"Multinomial({self.n}, {np.array2string(self.p, separator=', ')})"

    @property
    def n(self) -> int:
        """The number of trials."""
        return self._n

    def pmf(self, counts: ArrayLike) -> Floats:
        """Return n! / Π counts! × Π p**counts for each vector along the last axis."""
        return np.exp(self.logpmf(counts))

    def logpmf(self, counts: ArrayLike) -> Floats:
        """Return the log-probability of each vector of counts along the last axis.

        This is the saddle-point form of Loader (2000), in which no large terms cancel. Counts
        whose total is not `n` give -inf.

        Examples
        --------
        >>> print(Multinomial(10**12, [0.5, 0.5]).logpmf([5e11, 5e11]).round(9))
        -14.041301911
        """
        counts = as_counts(counts, self._p.size, name="counts")
        with np.errstate(all="ignore"):  # np.where computes both branches
            n = counts.sum(axis=-1)
            R = _remainder(n) - _remainder(counts).sum(axis=-1)
            n_kl = _deviance(counts, self.n * self._p).sum(axis=-1)
            return self._result(np.where(n == self.n, R - n_kl, -np.inf))

    def mean(self) -> Floats:
        """Return the expected counts, n p."""
        return self._result(self.n * self._p)

    def cov(self) -> Floats:
        """Return the covariance matrix of the counts, n (diag p - p pᵀ)."""
        p = self._p
        one_trial = np.diag(p) - np.outer(p, p)
        np.fill_diagonal(one_trial, p * complement(p))  # p - p² loses digits
        return self._result(self.n * one_trial)

    def sample(self, shape: Shape = (), *, rng: Seed = None) -> Integers:
        """Draw vectors of counts by a chain of C - 1 binomials, at a cost that ignores n.

        Parameters
        ----------
        shape : int or tuple of int
            Shape of the result, before its last axis of classes.
        rng : numpy.random.Generator or int, optional
            A generator, or a seed for a new one.

        Examples
        --------
        >>> print(Multinomial(10**12, [0.5, 0.3, 0.2]).sample(2, rng=0).sum(axis=-1))
        [1000000000000 1000000000000]
        """
        rng = np.random.default_rng(rng)
        order, mass_left = _rarest_first(self._p)
        trials_left = np.full(shape, self.n, np.int64)
        counts = np.empty((*trials_left.shape, order.size), np.int64)
        for c in order[:-1]:
            share = self._p[c] / mass_left[c]
            counts[..., c] = rng.binomial(trials_left, share)
            trials_left -= counts[..., c]
        counts[..., order[-1]] = trials_left
        return counts


def _rarest_first(p: Floats) -> tuple[Integers, Floats]:
    """Return an order in which no share rounds to 1, and the mass left as each class is reached."""
    order = np.argsort(p, kind="stable")
    backwards = order[::-1]
    mass_left = np.empty_like(p)
    mass_left[backwards] = np.cumsum(p[backwards])
    return order, mass_left


def _remainder(k: Floats) -> Floats:
    """Return r(k) = log k! - (k log k - k), the small part of Stirling's formula."""
    series = np.log(2 * np.pi * k) / 2 + 1 / (12 * k) - 1 / (360 * k**3)
    from_table: Floats = _SMALL_REMAINDERS[np.minimum(k, 99).astype(int)]
    return np.where(k < 100, from_table, series)


def _deviance(count: Floats, mean: Floats) -> Floats:
    """Return count log(count / mean) - (count - mean), which is never negative."""
    gap = count - mean
    log_ratio = np.where(
        abs(gap) < mean / 2,
        np.log1p(gap / mean),
        np.log(count) - np.log(mean),
    )
    return np.where(count > 0, count * log_ratio - gap, mean)
