"""Build a tree from the top down, by splitting groups in two with k-means."""

from collections import deque
from collections.abc import Hashable, Iterable
from itertools import compress
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catlib._validation import Floats, Integers, Seed, as_floats, require

Taxonomy: TypeAlias = Iterable[Iterable[Hashable]]
Group: TypeAlias = list[list[int]]  # classes of leaves; a split never cuts through one

_RESTARTS = 3


def split_repeatedly(paths: Taxonomy | None, vectors: ArrayLike, rng: Seed) -> Integers:
    """Return the `children` of a tree in which the leaves of each ancestor form a subtree."""
    points, generator = _as_points(vectors), np.random.default_rng(rng)
    V = len(points)
    ancestors = _as_paths([()] * V if paths is None else paths, V)
    everything = [list(range(V))]
    unsplit = deque([(everything, 0)] if V > 1 else [])  # groups, with their levels
    children, node = [], 2 * V - 2
    while unsplit:
        group, level = unsplit.popleft()
        while len(group) == 1:
            group, level = _subclasses(group[0], ancestors, level), level + 1
        on_left = two_means(_centres(group, points), generator)
        for side in ~on_left, on_left:
            half = list(compress(group, side))
            if len(half) == len(half[0]) == 1:  # a single word
                children.append(half[0][0])
            else:
                node -= 1
                children.append(node)
                unsplit.append((half, level))
    return np.array(children[::-1], np.int64).reshape(V - 1, 2)


def _centres(group: Group, points: Floats) -> Floats:
    return np.array([points[c].mean(axis=0) if len(c) > 1 else points[c[0]] for c in group])


def two_means(points: Floats, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Tell which points fall in the first of two clusters, neither of which is empty."""
    from scipy.cluster.vq import ClusterError, kmeans2  # slow to import

    best, least = np.arange(len(points)) < len(points) / 2, np.inf  # if none can be told apart
    points = points - points[0]
    if len(points) == 2 or not points.any():
        return best
    points /= abs(points).max()
    for _ in range(_RESTARTS):
        try:
            centres, labels = kmeans2(points, 2, minit="++", missing="raise", rng=rng)
        except ClusterError:
            continue
        if (scatter := np.square(points - centres[labels]).sum()) < least:
            best, least = labels == labels[0], scatter
    return best


def _subclasses(leaves: list[int], ancestors: list[tuple[Hashable, ...]], level: int) -> Group:
    """Sort leaves by their ancestor at `level`. One whose path has ended is a class by itself."""
    classes: dict[Hashable, list[int]] = {}
    for leaf in leaves:
        classes.setdefault(ancestors[leaf][level : level + 1] or leaf, []).append(leaf)
    return list(classes.values())


def _as_points(vectors: ArrayLike) -> Floats:
    points = as_floats(vectors, name="vectors").astype(np.float64)
    if points.ndim != 2 or not points.size:
        raise ValueError(f"vectors must have a row for each leaf, but has shape {points.shape}")
    require(np.isfinite(points), points, name="vectors", rule="vectors must be finite")
    scaled: Floats = points / (abs(points).max() or 1)  # so that no sum overflows
    return scaled


def _as_paths(paths: Taxonomy, n_leaves: int) -> list[tuple[Hashable, ...]]:
    listed = list(paths)
    if len(listed) != n_leaves:
        raise ValueError(f"paths has {len(listed):,} entries, but vectors has {n_leaves:,} rows")
    for leaf, path in enumerate(listed):
        if isinstance(path, str | bytes) or not isinstance(path, Iterable):
            raise TypeError(f"paths[{leaf}] is {path!r}, but must be a list of ancestors")
    return [tuple(path) for path in listed]
