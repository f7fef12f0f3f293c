"""Sums whose rounding error stays small along any axis. They keep that axis, with length 1."""

import math

import numpy as np

from catlib._logits import Axis, class_axes
from catlib._validation import Floats

_ROWS_AT_ONCE = 4096  # with few classes, an index for every row would outweigh the terms


def total(terms: Floats, axis: Axis) -> Floats:
    """Return the sum along `axis`."""
    if terms.ndim == 1:
        one: Floats = terms.sum(axis, keepdims=True)  # laying out rows would take longer than this
        return one
    rows, shape = _as_rows(terms, axis)
    return _row_sums(rows).reshape(shape)


def total_but_largest(terms: Floats, axis: Axis) -> Floats:
    """Return the sum along `axis`, leaving out one largest term. This may overwrite `terms`."""
    rows, shape = _as_rows(terms, axis)
    for start in range(0, len(rows) if rows.size else 0, _ROWS_AT_ONCE):
        block = rows[start : start + _ROWS_AT_ONCE]
        block[np.arange(len(block)), block.argmax(axis=1)] = 0
    return _row_sums(rows).reshape(shape)


def _row_sums(rows: Floats) -> Floats:
    many_short = rows.shape[1] <= 16 < len(rows)  # sum is slow on these, and no more exact
    sums: Floats = np.einsum("nc->n", rows) if many_short else np.add.reduce(rows, axis=1)
    return sums


def _as_rows(terms: Floats, axis: Axis) -> tuple[Floats, tuple[int, ...]]:
    """Return a matrix with the terms of one sum in each row, and the shape of the sums."""
    # NumPy adds in pairs only along contiguous rows. Along any other axis it keeps a running
    # total, whose error grows with the number of terms.
    axes = class_axes(axis, terms.ndim)
    if axes == (terms.ndim - 1,):
        shape, length = (*terms.shape[:-1], 1), terms.shape[-1]
    else:
        shape = tuple(1 if i in axes else n for i, n in enumerate(terms.shape))
        length = math.prod(terms.shape[i] for i in axes)
        terms = np.moveaxis(terms, axes, range(-len(axes), 0))
    return np.ascontiguousarray(terms).reshape(math.prod(shape), length), shape
