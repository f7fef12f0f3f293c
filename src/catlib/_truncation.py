"""Mask the unlikely tail of a distribution before sampling from it."""

import numpy as np
from numpy.typing import ArrayLike

from catlib._logits import as_logits
from catlib._softmax import softmax
from catlib._validation import Floats, as_nonnegative, as_size


@np.errstate(all="ignore")
def truncate(
    logits: ArrayLike, *, top_k: int | None = None, top_p: float = 1.0, min_p: float = 0.0
) -> Floats:
    """Return the logits with -inf for each class that top-k, top-p or min-p rejects.

    Derived in :doc:`/book/11-sampling#top-k-top-p-and-min-p`. The rules apply in that order, each
    to the distribution that the last one left. The likeliest class is always kept, a masked class
    stays masked, and classes with equal logits are kept or dropped together. A probability that
    meets a limit exactly on paper may be rounded to either side of it.

    These are the rules of the transformers library, except that its top-p can cut between equal
    logits, and adds probabilities in the logits' precision where this uses float64.

    Parameters
    ----------
    logits : array_like, shape (..., C)
        As for `softmax`. To apply a temperature first, pass ``log_softmax(a, temperature=T)``.
        A row with one +inf comes back as its limit, a 0 among masks.
    top_k : int, optional
        Keep the k likeliest classes, or all of them if there are fewer.
    top_p : float
        Keep the fewest likeliest classes whose probabilities add up to at least this.
    min_p : float
        Keep the classes that are at least this fraction as likely as the likeliest.

    Examples
    --------
    >>> print(truncate([3, 1, 2, 0], top_k=2))
    [  3. -inf   2. -inf]
    >>> print(softmax(truncate(np.log([0.5, 0.3, 0.15, 0.05]), top_p=0.75)))
    [0.625 0.375 0.    0.   ]
    """
    a = as_logits(logits).copy()
    k, p, r = _as_limits(a, top_k, top_p, min_p)
    if k is not None:
        kth_largest = np.partition(a, -k)[..., [-k]]
        a[a < kth_largest] = -np.inf
    if p < 1:
        ranked = -np.sort(-a).astype(np.float64)  # the likeliest first
        totals = softmax(ranked).cumsum(axis=-1)
        n_short = (totals[..., :-1] < p).sum(axis=-1, keepdims=True)
        last_needed = np.take_along_axis(ranked, n_short, axis=-1)
        a[a < last_needed] = -np.inf
    if r > 0:
        m = a.max(axis=-1, keepdims=True).astype(np.float64)
        a[a - m < np.log(r)] = -np.inf
    return a[()]


def _as_limits(
    a: Floats, top_k: int | None, top_p: float, min_p: float
) -> tuple[int | None, float, float]:
    """Check the three limits, and switch off those that so few classes cannot exceed."""
    p = as_nonnegative(top_p, name="top_p", maximum=1)
    r = as_nonnegative(min_p, name="min_p", maximum=1)
    n_classes = a.shape[-1] if a.ndim else 1
    k = n_classes if top_k is None else as_size(top_k, name="top_k", minimum=1)
    return k if k < n_classes else None, p if n_classes > 1 else 1, r
