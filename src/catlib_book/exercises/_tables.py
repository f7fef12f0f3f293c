"""Slips in writing down a table of children, whichever tree it is meant to describe."""

from functools import partial
from typing import Any

import numpy as np

from catlib_book._grading.exercise import Function, Mistake, variants


def numbering_mistakes(build: Function) -> list[Mistake[Function]]:
    """Return the ways to misnumber the inner nodes of the table that `build` makes."""

    def renumbered(number: Function, words: Any) -> Any:
        children, V = np.array(build(words)), len(words)
        return np.where(children < V, children, number(children - V, V))

    return [
        *variants(
            "A row names a node that has not been made yet. Row i makes node V + i. Do your "
            "numbers start too high, or does a parent come before its children?",
            partial(renumbered, lambda row, V: V + row + 1),
            lambda words: build(words)[::-1],
        ),
        *variants(
            "One number stands for two nodes, or one node is used twice. A leaf keeps its "
            "number in the whole vocabulary, and row i makes node V + i, not i or V + i - 1.",
            partial(renumbered, lambda row, V: row),
            partial(renumbered, lambda row, V: V + row - 1),
        ),
    ]
