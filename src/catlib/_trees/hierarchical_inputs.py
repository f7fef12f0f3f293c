"""Check what a hierarchical softmax is given, and keep shapes and dtypes out of its formulas."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from catlib._trees.tree import Tree
from catlib._validation import Floats, Integers, as_floats, as_labels, as_size, require

Others = ParamSpec("Others")
Result = TypeVar("Result")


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


def on_a_batch(
    method: Callable[Concatenate[Any, Floats, Others], Result],
) -> Callable[Concatenate[Any, ArrayLike, Others], Result]:
    """Give a method h as a matrix with an example in each row, whatever shape the caller used."""

    @wraps(method)
    def wrapper(self: Any, h: ArrayLike, *args: Any, **kwargs: Any) -> Any:
        h = _as_inputs(h, self.node_vectors)
        with np.errstate(all="ignore"):
            return _shaped_like(h, method(self, _as_matrix(h), *args, **kwargs))

    return cast(Callable[..., Result], wrapper)  # Concatenate cannot say that h has a name


def on_each_example(
    method: Callable[Concatenate[Any, Floats, Others], Result],
) -> Callable[Concatenate[Any, ArrayLike, Others], Result]:
    """Give a method one vector of h at a time, and stack each of the arrays that it returns."""

    @wraps(method)
    def wrapper(self: Any, h: Floats, *args: Any, **kwargs: Any) -> Any:
        examples = h if len(h) else np.zeros((1, h.shape[1]))  # a stand-in, to learn the shapes
        results: list[Any] = [method(self, example, *args, **kwargs) for example in examples]
        return tuple(np.array(parts)[: len(h)] for parts in zip(*results, strict=True))

    return on_a_batch(wrapper)


def on_a_labelled_batch(
    method: Callable[[Any, Floats, Integers], Floats],
) -> Callable[[Any, ArrayLike, ArrayLike], Floats]:
    """Give a method a row of h for each label, repeating a lone vector or a lone label."""

    @wraps(method)
    def wrapper(self: Any, h: ArrayLike, labels: ArrayLike) -> Any:
        h = _as_inputs(h, self.node_vectors)
        y, batch = as_labels(labels, self.tree.n_leaves, name="labels"), h.shape[:-1]
        if not batch:
            h = np.broadcast_to(h, y.shape + h.shape)
        elif not y.shape:
            y = np.broadcast_to(y, batch)
        elif y.shape != batch:
            raise ValueError(
                f"labels has shape {y.shape}, but must be one label, "
                f"or have shape {batch} to give one for each vector of h"
            )
        with np.errstate(all="ignore"):
            return _shaped_like(h, method(self, _as_matrix(h), y.ravel()))

    return wrapper


def as_k(value: int, n_leaves: int) -> int:
    """Return how many leaves to find."""
    k = as_size(value, name="k", minimum=0)
    if k > n_leaves:
        raise ValueError(f"k is {k}, but cannot exceed the number of leaves, {n_leaves}")
    return k


def finite(scores: Floats) -> Floats:
    """Refuse dot products that overflowed, since even their signs may be wrong."""
    if not np.isfinite(scores).all():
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
    require(np.isfinite(a), a, name=name, rule="vectors must be finite")


def _as_matrix(h: Floats) -> Floats:
    return h.reshape(math.prod(h.shape[:-1]), h.shape[-1])


def _shaped_like(h: Floats, result: Any) -> Any:
    if isinstance(result, tuple):
        return tuple(_shaped_like(h, part) for part in result)
    dtype = h.dtype if result.dtype.kind == "f" else result.dtype
    return np.asarray(result, dtype, order="C").reshape(h.shape[:-1] + result.shape[1:])[()]
