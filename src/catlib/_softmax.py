"""From logits to probabilities and their logarithms, without overflow or lost tails."""

import numpy as np
from numpy.typing import ArrayLike

from catlib._logits import Axis, as_scores, checked, checked_terms
from catlib._sums import total, total_but_largest
from catlib._validation import Floats


@np.errstate(all="ignore")
def logsumexp(a: ArrayLike, axis: Axis = -1, *, keepdims: bool = False) -> Floats:
    """Return lse(a) = log Σ exp(a) = m + log Σ exp(a - m), where m is the largest entry.

    Derived in :doc:`/book/06-log-sum-exp#shift-by-the-maximum`.

    Parameters
    ----------
    a : array_like
        Any +inf gives +inf. A row that is empty or all -inf gives -inf.
    axis : int, tuple of int or None
        The axes to sum over; None means all of them.
    keepdims : bool
        Whether those axes stay in the result, with length 1.

    Examples
    --------
    >>> print(logsumexp([1000, 1001, 1000]).round(4))
    1001.5514
    """
    a, axis = checked_terms(a, axis)
    m = a.max(axis, keepdims=True)
    lse: Floats = m + log_normaliser(a - m, axis)
    lse = np.where(np.isinf(m), m, lse)  # inf - inf gave NaN
    lse = (lse if keepdims else lse.squeeze(axis))[()]
    return lse


@np.errstate(all="ignore")
def softmax(logits: ArrayLike, axis: Axis = -1, *, temperature: float = 1.0) -> Floats:
    """Return p = exp(a / T) / Σ exp(a / T) for logits a and temperature T.

    Introduced in :doc:`/book/04-softmax`, and made stable in
    :doc:`/book/06-log-sum-exp#a-numerically-stable-softmax`.

    Parameters
    ----------
    logits : array_like
        A logit of -inf masks its class, and a single +inf takes all the probability.
    axis : int, tuple of int or None
        The axes that hold the classes; None means all of them.
    temperature : float
        At 0 the largest logits share the probability; at infinity all unmasked classes do.

    Raises
    ------
    ValueError
        If a row has no limit: it is empty or all -inf, or holds NaN, several +inf, or one +inf
        at an infinite temperature.

    Examples
    --------
    >>> print(softmax([1000, 1001, 1000]).round(4))
    [0.2119 0.5761 0.2119]
    >>> print(softmax([1, 1, 0], temperature=0))
    [0.5 0.5 0. ]
    """
    a, axis, T = checked(logits, axis, temperature)
    z = a - a.max(axis, keepdims=True)
    if T != 1:
        z /= T
    p: Floats = np.exp(z)
    p /= total(p, axis)
    return p


@np.errstate(all="ignore")
def log_softmax(
    logits: ArrayLike,
    axis: Axis = -1,
    *,
    temperature: float = 1.0,
) -> Floats:
    """Return log p = a / T - lse(a / T), accurately even where p rounds to 0 or to 1.

    Derived in :doc:`/book/06-log-sum-exp`. The arguments and errors are those of `softmax`.

    Examples
    --------
    >>> print(log_softmax([0, -800]))
    [   0. -800.]
    >>> print(f"{log_softmax([0, -40])[0]:.1e}")
    -4.2e-18
    """
    a, axis, T = checked(logits, axis, temperature)
    z = shifted(a, axis, T)
    z -= log_normaliser(z, axis)
    return z


@np.errstate(all="ignore")
def sigmoid(a: ArrayLike) -> Floats:
    """Return σ(a) = 1 / (1 + exp(-a)) = exp(a) / (1 + exp(a)), accurately in both tails.

    Introduced in :doc:`/book/04-softmax`, and made stable in :doc:`/book/06-log-sum-exp`.

    Parameters
    ----------
    a : array_like
        Logits; infinities give their limits.

    Examples
    --------
    >>> print(sigmoid([-1000, 0, 1000]))
    [0.  0.5 1. ]
    """
    a = as_scores(a, name="a")
    e = np.exp(-np.abs(a))  # the exponent is never positive
    p: Floats = np.where(a >= 0, 1, e) / (1 + e)
    return p


@np.errstate(all="ignore")
def log_sigmoid(a: ArrayLike) -> Floats:
    """Return log σ(a) = -log(1 + exp(-a)), accurately in both tails.

    Derived in :doc:`/book/06-log-sum-exp`.

    Parameters
    ----------
    a : array_like
        Logits; infinities give their limits.

    Examples
    --------
    >>> print(log_sigmoid([-1000.0, 0.0]).round(4))
    [-1.000e+03 -6.931e-01]
    """
    a = as_scores(a, name="a")
    return np.minimum(a, 0) - np.log1p(np.exp(-np.abs(a)))


def shifted(a: Floats, axis: Axis = -1, T: float = 1) -> Floats:
    """Return z = (a - max a) / T, for a finite maximum and a finite, positive T."""
    z: Floats = a - a.max(axis, keepdims=True)
    if T != 1:
        z /= T
    return z


def log_normaliser(z: Floats, axis: Axis = -1) -> Floats:
    """Return log Σ exp(z) for logits whose maximum is 0, keeping `axis` with length 1."""
    rest = total_but_largest(np.exp(z), axis)
    return np.log1p(rest)  # the largest term is exactly 1
