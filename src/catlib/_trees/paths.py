"""Walk a tree many nodes at a time, so that the fixed cost of each NumPy call is shared."""

from collections.abc import Iterator

import numpy as np

from catlib._trees.tree import Tree
from catlib._validation import Integers


def levels(tree: Tree) -> Iterator[Integers]:
    """Yield the rows of the inner nodes at each depth, from the root down."""
    V = tree.n_leaves
    level = np.array([2 * V - 2])
    while (rows := level[level >= V] - V).size:
        yield rows
        level = tree.children[rows].ravel()


def paths(tree: Tree, leaves: Integers) -> tuple[Integers, Integers, Integers]:
    """Lay the leaves' paths end to end: return each decision's example, row and sign."""
    depths = tree.depths[leaves]
    example = np.arange(len(leaves)).repeat(depths)
    V = tree.n_leaves
    places = np.empty_like(example)
    at, end = leaves, depths.cumsum()  # all climb together, filling their paths backwards
    while (climbing := at != 2 * V - 2).any():
        end = end[climbing] - 1
        places[end] = place = tree._place[at[climbing]]
        at = V + (place >> 1)
    return example, places >> 1, 1 - 2 * (places & 1)
