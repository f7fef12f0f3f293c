"""Check what a hierarchical softmax is given, and lay it out with one example in each row."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catlib._trees.tree import Tree
from catlib._trees.tree_inputs import as_leaf
from catlib._validation import Floats, Integers, as_floats, as_labels, as_size, require

Restore: TypeAlias = Callable[[NDArray[Any]], NDArray[Any]]


def as_node_vectors(values: ArrayLike, tree: Tree) -> Floats:
    """Return one finite vector for each inner node."""
    if not isinstance(tree, Tree):
        raise TypeError(f"tree must be a Tree, not {type(tree).__name__}")
    vectors = as_floats(values, name="node_vectors")
    if vectors.ndim != 2 or len(vectors) != tree.n_leaves - 1:
        raise ValueError(
            f"node_vectors must have a row for each of the tree's {tree.n_leaves - 1} inner nodes, "
            f"but has shape {vectors.shape}"
        )
    _require_finite(vectors, name="node_vectors")
    return vectors


def as_rows(values: ArrayLike, node_vectors: Floats) -> tuple[Floats, Restore]:
    """Return h as a matrix, and a function that gives results its batch shape and dtype."""
    h = _as_inputs(values, node_vectors)
    return _rows(h), partial(_restore, h.shape[:-1], h.dtype)


def as_examples(
    values: ArrayLike, labels: ArrayLike, node_vectors: Floats
) -> tuple[Floats, Integers, Restore]:
    """Return a row of h for each label, repeating a lone vector or a lone label."""
    h = _as_inputs(values, node_vectors)
    check = as_leaf if isinstance(labels, np.integer | int) else as_labels  # the first is quicker
    y, batch = np.asarray(check(labels, len(node_vectors) + 1, name="labels")), h.shape[:-1]
    if y.shape != batch:
        if not batch:
            h = np.broadcast_to(h, y.shape + h.shape)
        elif not y.shape:
            y = np.broadcast_to(y, batch)
        else:
            raise ValueError(
                f"labels has shape {y.shape}, but must be one label, "
                f"or have shape {batch} to give one for each vector of h"
            )
    return _rows(h), y.ravel(), partial(_restore, y.shape, h.dtype)


def as_k(value: int, n_leaves: int) -> int:
    """Return how many leaves to find."""
    k = as_size(value, name="k", minimum=0)
    if k > n_leaves:
        raise ValueError(f"k is {k}, but cannot exceed the number of leaves, {n_leaves}")
    return k


def checked(scores: Floats) -> Floats:
    """Refuse dot products that overflowed, since even their signs may be wrong."""
    if np.count_nonzero(np.isfinite(scores)) < scores.size:
        raise ValueError(
            f"a node's score is not finite: h or node_vectors is too large for {scores.dtype}"
        )
    return scores


def _as_inputs(values: ArrayLike, node_vectors: Floats) -> Floats:
    h, D = as_floats(values, name="h"), node_vectors.shape[1]
    if h.shape[-1:] != (D,):
        raise ValueError(
            f"h must have {D} entries along its last axis, as node_vectors does, "
            f"but has shape {h.shape}"
        )
    _require_finite(h, name="h")
    return h.astype(np.promote_types(h.dtype, node_vectors.dtype), copy=False)


def _require_finite(a: Floats, *, name: str) -> None:
    if np.count_nonzero(finite := np.isfinite(a)) < a.size:
        require(finite, a, name=name, rule="vectors must be finite")


def _rows(h: Floats) -> Floats:
    return h.reshape(math.prod(h.shape[:-1]), h.shape[-1])


def _restore(batch: tuple[int, ...], dtype: np.dtype[Any], results: NDArray[Any]) -> NDArray[Any]:
    if results.dtype.kind == "f":
        results = results.astype(dtype, copy=False)
    return results.reshape(batch + results.shape[1:])[()]
