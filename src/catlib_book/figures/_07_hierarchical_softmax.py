"""Probability flowing down a tree, for chapter 7."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from catlib import Tree
from catlib_book.figures import _svg as svg
from catlib_book.figures._palette import GREY, SKY, VERMILION
from catlib_book.figures._slider import Frame, Slider
from catlib_book.figures._trees import layout, on_slider, path_nodes


def flow_slider(tree: Tree, p_left: ArrayLike, names: Sequence[str], *, start: int = 0) -> Slider:
    """Draw branches as wide as the probability that they carry, and light each word's path."""
    V, turns = tree.n_leaves, np.column_stack([p_left, np.subtract(1, p_left)])
    at = on_slider(layout(tree), V)
    flow = np.ones(2 * V - 1)
    for row in reversed(range(V - 1)):
        flow[tree.children[row]] = flow[V + row] * turns[row]

    frames = []
    for leaf, name in enumerate(names):
        shapes, on_path = [], path_nodes(tree, leaf)
        for (row, _), child in np.ndenumerate(tree.children):
            colour = VERMILION if child in on_path else SKY
            shapes.append(svg.line(at[[V + row, child]], colour, width=26 * flow[child]))
        rows, signs = tree.path(leaf)
        product = " × ".join(f"{p:.2f}" for p in turns[rows, (1 - signs) // 2])
        frames.append(Frame(f"p({name}) = {product} = {flow[leaf]:.6f}", "".join(shapes)))

    labels = [svg.circle(point, 9, "white", GREY) for point in at[V:]]
    for (row, column), child in np.ndenumerate(tree.children):
        x, y = at[[V + row, child]].mean(axis=0)
        side, clear = (1 if column else -1), 4 + 9 * flow[child]
        place, anchor = (x + side * clear, y - clear), "start" if column else "end"
        labels.append(svg.text(place, f"{turns[row, column]:.2f}".lstrip("0"), anchor))
    for (x, y), name, p in zip(at, names, flow, strict=False):
        labels += [svg.text((x, y + 18), name), svg.text((x, y + 36), f"{p:.3f}", colour=GREY)]
    return Slider(
        "Word",
        "A binary tree whose branches narrow as the probability divides at each node. The path "
        "from the root to the chosen word is highlighted.",
        round(at[:, 1].max()) + 44,
        "",
        frames,
        start=start,
        foreground="".join(labels),
    )
