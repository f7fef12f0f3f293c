"""Fit the one temperature that makes a model's confidence match its record."""

import warnings
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from catlib._softmax import softmax
from catlib._validation import Floats, as_labels, as_numbers, require

_COLDEST, _HOTTEST = -708.0, 709.78  # the range of log T in float64
_ROUNDING = 1e-14
_BLOCK = 2**15  # logits at a time, which stay in the processor's cache
_NO_BETTER_THAN_UNIFORM = (
    "No finite temperature is best: on average the true class's logit is no higher than the "
    "others, so no temperature beats a uniform guess. Do the labels match the logits?"
)
_NEVER_WRONG = (
    "No positive temperature is best: the true class has the top logit in every example, so the "
    "loss keeps falling as T approaches 0. Use more examples, which the model was not trained on."
)
_PROBABILITIES = (
    "These logits look like probabilities: none is negative, and every row sums to 1. If they are, "
    "the temperature is meaningless: pass their logarithms."
)


def fit_temperature(logits: ArrayLike, labels: ArrayLike) -> float:
    """Return the T that minimises the mean cross-entropy of softmax(logits / T).

    Derived in :doc:`/book/12-calibration`. Fit it to examples that the model was not trained on.

    Parameters
    ----------
    logits : array_like, shape (..., C)
        Finite, or -inf for a masked class.
    labels : array_like, shape (...)
        The true classes.

    Raises
    ------
    ValueError
        If no finite, positive temperature is best: every example is classified correctly, the
        logits are no better than a uniform guess, or a true class is masked.

    Warns
    -----
    UserWarning
        If every row looks like probabilities, whose logarithms should be passed instead.

    Examples
    --------
    >>> print(round(fit_temperature([[np.log(9), 0]] * 4, [0, 0, 0, 1]), 6))  # 9 : 1 becomes 3 : 1
    2.0
    """
    examples = _Examples(logits, labels)  # checks that the slope has a root

    def slope(T: float) -> float:  # of the loss, with respect to 1 / T
        total = 0.0
        for a, gaps in examples:  # a few rows at a time; gaps = a - a[y]
            total += (softmax(a, temperature=T) * gaps).sum()
        return total

    return _root(slope)


class _Examples:
    """Checked logits and labels, for which some temperature is best."""

    def __init__(self, logits: ArrayLike, labels: ArrayLike) -> None:
        a = np.atleast_1d(as_numbers(logits, name="logits"))
        require(a < np.inf, a, name="logits", rule="logits must be finite or -inf")
        if not a.shape[-1]:
            raise ValueError(f"logits has shape {a.shape}, which leaves no classes to choose from")
        y = as_labels(labels, a.shape[-1], name="labels")
        if y.shape != a.shape[:-1] or not y.size:
            raise ValueError(
                f"labels has shape {y.shape}, but logits of shape {a.shape} need one label for "
                "each example, and at least one example"
            )
        self._rows = a.reshape(y.size, -1)
        self._true = np.take_along_axis(self._rows, y.reshape(-1, 1), axis=1).astype(np.float64)
        rule = "that class is masked, so the loss is infinite at every temperature"
        require((self._true > -np.inf).reshape(y.shape), y, name="labels", rule=rule)
        self._require_a_best_temperature()
        if _look_like_probabilities(self._rows):
            warnings.warn(_PROBABILITIES, stacklevel=3)

    def __iter__(self) -> Iterator[tuple[Floats, Floats]]:
        """Yield blocks of rows in float64, with their leads over the true class, 0 where masked."""
        scale = 0.5 ** (2 * self._rows.size).bit_length()  # exact, and no sum of gaps can overflow
        step = max(1, _BLOCK // self._rows.shape[1])
        for start in range(0, len(self._rows), step):
            a = self._rows[start : start + step].astype(np.float64)
            gaps = scale * a
            gaps -= scale * self._true[start : start + step]
            gaps[a == -np.inf] = 0
            yield a, gaps

    def _require_a_best_temperature(self) -> None:
        """Refuse unless the slope is negative at T = inf and positive at T = 0."""
        hot_slope = size = 0.0
        for a, gaps in self:
            hot_slope += (gaps.sum(axis=1) / (a > -np.inf).sum(axis=1)).sum()
            size += np.abs(gaps).sum()
        if hot_slope >= -_ROUNDING * size:
            raise ValueError(_NO_BETTER_THAN_UNIFORM)
        if not (self._rows.max(axis=1, keepdims=True) > self._true).any():
            raise ValueError(_NEVER_WRONG)


def _look_like_probabilities(rows: Floats) -> bool:
    """Allow for probabilities that were rounded, or computed in half precision."""
    in_range = rows.min() >= 0 and rows.max() <= 1
    return bool(in_range and (abs(rows.sum(axis=1, dtype=np.float64) - 1) < 0.025).all())


def _root(slope: Callable[[float], float]) -> float:
    """Return the T at which a slope that falls as T rises passes through zero."""
    from scipy.optimize import brentq  # slow to import

    @cache
    def slope_at(log_T: float) -> float:
        return slope(np.exp(log_T))

    too_cold = slope_at(0.0) > 0
    near, far = 0.0, 0.5 if too_cold else -0.5
    while (slope_at(far) > 0) == too_cold:
        if far in (_COLDEST, _HOTTEST):
            raise ValueError("The best temperature is beyond float64: rescale the logits")
        near, far = far, min(max(2 * far, _COLDEST), _HOTTEST)
    return float(np.exp(brentq(slope_at, near, far, maxiter=1000)))
