"""Walk a tree many nodes at a time, so that the fixed cost of each NumPy call is shared."""

from collections.abc import Iterator

import numpy as np

from catlib._trees.tree import Tree
from catlib._validation import Integers

_FEW_LEAVES = 24  # up to here, walking each path in Python is quicker


def levels(tree: Tree) -> Iterator[Integers]:
    """Yield the rows of the inner nodes at each depth, from the root down."""
    V = tree.n_leaves
    level = np.array([2 * V - 2])
    while (nodes := level[level >= V] - V).size:
        yield nodes
        level = tree.children[nodes].ravel()


def paths(tree: Tree, leaves: Integers) -> tuple[Integers, Integers, Integers]:
    """Lay the leaves' paths end to end: return each decision's example, node and sign."""
    depths = tree.depths[leaves]
    example = np.arange(len(leaves)).repeat(depths)
    if 0 < len(leaves) <= _FEW_LEAVES:
        nodes, signs = zip(*map(tree.path, leaves.tolist()), strict=True)
        return example, np.concatenate(nodes), np.concatenate(signs)

    V = tree.n_leaves
    places = np.empty_like(example)
    at, end = leaves, depths.cumsum()  # all climb together, filling their paths backwards
    while (climbing := at != 2 * V - 2).any():
        end = end[climbing] - 1
        places[end] = place = tree._place[at[climbing]]
        at = V + (place >> 1)
    return example, places >> 1, 1 - 2 * (places & 1)
