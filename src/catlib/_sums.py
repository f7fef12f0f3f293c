"""Sums whose rounding error stays small along any axis. They keep that axis, with length 1."""

import math

import numpy as np
from numpy.typing import NDArray

from catlib._logits import Axis, class_axes
from catlib._validation import Floats


def total(terms: Floats, axis: Axis) -> Floats:
    """Return the sum along `axis`."""
    if terms.ndim == 1:
        one: Floats = terms.sum(axis, keepdims=True)  # laying out rows would take longer than this
        return one
    rows, shape = _as_rows(terms, axis)
    return _row_sums(rows).reshape(shape)


def total_but_largest(terms: Floats, axis: Axis) -> Floats:
    """Return the sum along `axis`, leaving out one largest term, which must be 1.

    This may overwrite `terms`.
    """
    rows, shape = _as_rows(terms, axis)
    if not _are_many_and_short(rows):
        if rows.size:
            rows[np.arange(len(rows)), rows.argmax(axis=1)] = 0
        return _row_sums(rows).reshape(shape)
    ties = _take_out_ones(rows) - 1
    sums = _row_sums(rows)
    sums += ties
    return sums.reshape(shape)


def _take_out_ones(rows: Floats) -> NDArray[np.int8]:
    """Replace every 1 by 0, and return how many there were in each short row."""
    ones = (rows == 1).view(np.int8)
    rows -= ones
    counts: NDArray[np.int8] = np.einsum("nc->n", ones)
    return counts


def _are_many_and_short(rows: Floats) -> bool:
    """On such rows NumPy's sum and argmax are slow, and pairwise sums are no more exact."""
    return bool(rows.shape[1] <= 16 < len(rows))


def _row_sums(rows: Floats) -> Floats:
    short = _are_many_and_short(rows)
    sums: Floats = np.einsum("nc->n", rows) if short else np.add.reduce(rows, axis=1)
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
