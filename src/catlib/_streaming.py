"""Log-sum-exp of numbers that arrive in pieces."""

from functools import reduce
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from catlib._logits import checked_terms
from catlib._sums import total_but_largest
from catlib._validation import Floats, as_numbers

# The largest entry m, and the sum of exp(a - m) over all the other entries.
Summary: TypeAlias = tuple[Floats, Floats]


class RunningLogSumExp:
    """The log-sum-exp of everything seen so far, without keeping what was seen.

    Derived in :doc:`/book/13-online-softmax#a-running-maximum-and-sum`. Summaries are merged in
    pairs, so the result is as accurate as `logsumexp` however the input is cut up, and n chunks
    leave log₂ n summaries.

    Examples
    --------
    >>> running = RunningLogSumExp().update([1000]).update([]).update([1001, 1000])
    >>> print(running.value.round(4))
    1001.5514
    """

    def __init__(self) -> None:
        self._summaries: dict[int, Summary] = {}  # the one at level k covers 2**k chunks

    def __repr__(self) -> str:
        return f"<RunningLogSumExp of {sum(2**level for level in self._summaries):,} chunks>"

    def update(self, chunk: ArrayLike) -> Self:
        """Take in more entries along the last axis, and return this accumulator.

        Each of the other positions has a sum of its own, so their shape may not change.
        """
        chunk = as_numbers(chunk, name="chunk")
        if chunk.shape != (0,):  # a bare empty list has no shape or dtype to impose
            self._carry(_summary(chunk), level=0)
        return self

    def merge(self, other: "RunningLogSumExp") -> Self:
        """Take in all that `other` has seen, leaving it as it is, and return this accumulator."""
        if not isinstance(other, RunningLogSumExp):
            raise TypeError(f"other is a {type(other).__name__}: use update for plain numbers")
        for level, summary in list(other._summaries.items()):
            self._carry(summary, level)
        return self

    @property
    def value(self) -> Floats:
        """The log-sum-exp so far. It is -inf at first, and float32 if every chunk was."""
        m, rest = reduce(merged, self._summaries.values() or [_summary([])])
        result: Floats = (m + np.log1p(rest)).astype(m.dtype)
        return result

    def _carry(self, summary: Summary, level: int) -> None:
        held = next(iter(self._summaries.values()), summary)[0].shape
        if summary[0].shape != held:
            raise ValueError(
                f"The new entries have shape {summary[0].shape} before their last axis, but the "
                f"earlier ones had {held}"
            )
        while level in self._summaries:  # as in counting in binary
            summary, level = merged(self._summaries.pop(level), summary), level + 1
        self._summaries[level] = summary


@np.errstate(all="ignore")
def merged(first: Summary, second: Summary) -> Summary:
    """Return the summary of two sets of entries together."""
    (m, rest_high), (m_low, rest_low) = _higher_first(first, second)
    rest = rest_high + (1 + rest_low) * np.exp(m_low - m)
    return m, np.where(np.isfinite(m), rest, 0)  # masks add nothing


def _higher_first(first: Summary, second: Summary) -> tuple[Summary, Summary]:
    """Put the two summaries at each position in order of their maxima, the lower in float64."""
    (m1, rest1), (m2, rest2) = first, second
    high = np.maximum(m1, m2), np.where(m1 >= m2, rest1, rest2)
    low = np.minimum(m1, m2, dtype=np.float64), np.where(m1 >= m2, rest2, rest1)
    return high, low


@np.errstate(all="ignore")
def _summary(chunk: ArrayLike) -> Summary:
    a = np.atleast_1d(checked_terms(chunk, -1, name="chunk")[0])
    m = a.max(axis=-1, keepdims=True)
    terms = np.subtract(a, m, order="C")
    rest = total_but_largest(np.exp(terms, out=terms), -1).astype(np.float64)
    return m[..., 0], np.where(np.isfinite(m), rest, 0)[..., 0]
