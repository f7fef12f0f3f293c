"""Huffman's algorithm, merge by merge, for chapter 8."""

from collections.abc import Sequence

import numpy as np

from catlib import Tree
from catlib_book.figures import _svg as svg
from catlib_book.figures._palette import GREY, INK, PALE, SKY, VERMILION
from catlib_book.figures._slider import Frame, Slider
from catlib_book.figures._trees import layout, on_slider


def merge_slider(counts: Sequence[int], names: Sequence[str]) -> Slider:
    """Build Huffman's tree one merge at a time."""
    tree, V, weight = Tree.huffman(counts), len(counts), list(counts)
    rise = np.zeros(2 * V - 1)
    for row, (left, right) in enumerate(tree.children):
        weight.append(weight[left] + weight[right])
        rise[V + row] = 1 + max(rise[left], rise[right])
    at = on_slider(np.column_stack([layout(tree)[:, 0], rise.max() - rise]), V, step=58)

    frames = []
    for done in range(V):
        merges, shapes = tree.children[:done], []
        for (row, _), child in np.ndenumerate(merges):
            newest = row == done - 1
            shapes.append(svg.line(at[[V + row, child]], VERMILION if newest else GREY, 1 + newest))
        for node in range(V + done):
            waiting = node not in merges
            shapes.append(svg.circle(at[node], 16, SKY if waiting else "white", GREY))
            shapes.append(svg.text((at[node, 0], at[node, 1] + 5), str(weight[node]), colour=INK))
        readout = "No merges yet: every word is a tree by itself."
        if done:
            left, right = (weight[child] for child in merges[-1])
            merge = f"Merge {done} of {V - 1}: {left} + {right} = {left + right}."
            readout = f"{merge} Cost so far: {sum(weight[V : V + done])}."
        frames.append(Frame(readout, "".join(shapes)))
    floor = at[0, 1]
    background = [svg.text((x, floor + 34), name) for (x, _), name in zip(at, names, strict=False)]
    return Slider(
        "Merges",
        "Circles hold the counts of a few words. At each step the two smallest shaded circles are "
        "joined under a new one that holds their sum, until a single tree remains.",
        round(floor) + 44,
        "".join([svg.line([(0, floor), (400, floor)], PALE), *background]),
        frames,
    )
