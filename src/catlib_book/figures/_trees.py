"""Trees, drawn with the root at the top, for chapters 7, 8 and 10."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from catlib import Tree
from catlib_book.figures._palette import BLUE, GREY, VERMILION
from catlib_book.figures._picture import Picture, new_diagram


def tree_diagram(
    tree: Tree,
    names: Sequence[str],
    *,
    nodes: Sequence[object] | None = None,
    edges: Sequence[Sequence[object]] | None = None,
    lit: int | None = None,
    notes: Sequence[str] = (),
) -> Picture:
    """Draw a small tree with named leaves, and perhaps light the path to one of them.

    For each row of ``tree.children``, `nodes` has a label to go in its circle, `notes` has one to
    go beside it, and `edges` has a pair.
    """
    V, (x, depth) = tree.n_leaves, layout(tree).T
    picture, axes = new_diagram(height=0.75 + 0.68 * depth.max())
    on_path = path_nodes(tree, lit)
    for row, pair in enumerate(tree.children):
        for column, child in enumerate(pair):
            ends, colour = [V + row, child], VERMILION if child in on_path else GREY
            axes.plot(x[ends], -depth[ends], color=colour, linewidth=3 if child in on_path else 1)
            if edges is not None:
                middle = x[ends].mean(), -depth[ends].mean()
                axes.annotate(
                    str(edges[row][column]),
                    middle,
                    xytext=(5 if column else -5, 4),
                    textcoords="offset points",
                    ha="left" if column else "right",
                    fontsize=9,
                )
    for node, label in enumerate([*names, *(nodes or [""] * (V - 1))]):
        colour = VERMILION if node in on_path else BLUE if node < V else GREY
        if node >= V:
            axes.plot(x[node], -depth[node], "o", ms=19 if nodes else 9, mfc="white", mec=colour)
        box = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": colour, "lw": 1.4}
        axes.text(
            x[node],
            -depth[node],
            str(label),
            ha="center",
            va="center",
            fontsize=9,
            bbox=box if node < V else None,
            parse_math=False,
        )
    for node, note in enumerate(notes, V):
        axes.annotate(
            note,
            (x[node], -depth[node]),
            xytext=(12, 0),
            textcoords="offset points",
            va="center",
            fontsize=8,
            parse_math=False,
        )
    axes.set(xlim=(-0.6, V - 0.4), ylim=(-depth.max() - 0.45, 0.3))
    return picture


def layout(tree: Tree) -> NDArray[np.float64]:
    """Return each node's column and depth: leaves side by side, and parents midway above."""
    V = tree.n_leaves
    at = np.zeros((2 * V - 1, 2))
    left_to_right = sorted(range(V), key=lambda leaf: (-tree.path(leaf)[1]).tolist())
    at[left_to_right, 0], at[:V, 1] = range(V), tree.depths
    for row, pair in enumerate(tree.children):
        at[V + row] = at[pair].mean(axis=0) - np.array([0, 1])
    return at


def on_slider(at: NDArray[np.float64], n_leaves: int, step: float = 78) -> NDArray[np.float64]:
    return np.column_stack([400 * (at[:, 0] + 0.5) / n_leaves, 22 + step * at[:, 1]])


def path_nodes(tree: Tree, leaf: int | None) -> set[int]:
    return set() if leaf is None else {leaf, *(tree.n_leaves + tree.path(leaf)[0]).tolist()}
