"""Pictures for chapter 6."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from catlib import softmax
from catlib_book.figures import _svg as svg
from catlib_book.figures._numbers import written
from catlib_book.figures._palette import BLUE, GREY, INK, PALE, VERMILION, class_colour
from catlib_book.figures._picture import Picture, new_chart
from catlib_book.figures._slider import Frame, Slider, nearest

FLOATS = (np.float16, np.float32, np.float64)
SHIFTS = (-1000, -500, -100, -30, -15, 0, 5, 15, 100, 500, 1000, 10**4, 10**7, 10**15)


def safe_exponents(spans: Mapping[str, tuple[float, float]]) -> Picture:
    """Draw the exponents that each type of float survives, above some named spans of logits."""
    rows: dict[str, tuple[float, float]] = {}
    for dtype in FLOATS[:2]:
        info = np.finfo(dtype)
        rows[dtype.__name__] = math.log(info.smallest_subnormal), math.log(info.max)
    picture, axes = new_chart("a, in exp(a)", "", height=1 + 0.38 * (len(rows) + len(spans)))
    for row, (name, (low, high)) in enumerate({**rows, **spans}.items()):
        axes.barh(row, high - low, left=low, height=0.5, color=BLUE if name in rows else VERMILION)
        axes.text(low - 3, row, written(low, ".0f"), ha="right", va="center")
        axes.text(high + 3, row, written(high, ".0f"), va="center")
    axes.axvspan(*rows["float32"], color=BLUE, alpha=0.15, linewidth=0, zorder=0)
    axes.set_yticks(range(len(rows) + len(spans)), [*rows, *spans], parse_math=False)
    axes.use_sticky_edges = False
    axes.margins(x=0.16)
    axes.invert_yaxis()
    return picture


def precision_slider(
    logits: ArrayLike, formulas: Mapping[str, Callable[[Any], Any]], shifts: Sequence[int] = SHIFTS
) -> Slider:
    """Run each softmax formula in each precision on shifted logits, and stack up its outputs."""
    logits, frames = np.asarray(logits, dtype=np.float64), []
    truth = softmax(logits)
    background = [svg.text((150 + 100 * j, 18), d.__name__) for j, d in enumerate(FLOATS)]
    for i, name in enumerate(formulas):
        background.append(svg.line([(2, 28 + 62 * i), (398, 28 + 62 * i)], PALE))
        background.append(svg.text((2, 62 + 62 * i), name, "start"))
    for shift in shifts:
        shapes, moved = [], logits + shift
        for i, formula in enumerate(formulas.values()):
            for j, dtype in enumerate(FLOATS):
                with np.errstate(all="ignore"):
                    stored = moved.astype(dtype)
                    p = formula(stored).astype(np.float64) if (stored == moved).all() else None
                shapes.append(_outcome(p, truth, 112 + 100 * j, 38 + 62 * i))
        readout = f"Every logit moved by {written(shift, '+,')}" if shift else "No shift"
        frames.append(Frame(readout, "".join(shapes)))
    return Slider(
        "Shift",
        "A table of stacked bars, with a row for each formula and a column for each precision. "
        "As the logits move away from zero, only the shifted formula keeps its bars intact.",
        30 + 62 * len(formulas),
        "".join(background),
        frames,
        start=nearest(shifts, 1000),
    )


def _outcome(p: Any, truth: Any, x: float, y: float) -> str:
    if p is None:
        return svg.text((x + 38, y + 24), "no room", colour=GREY)
    if not np.isfinite(p).all():
        return svg.text((x + 38, y + 24), "✗ nan", colour=VERMILION)
    edges = x + 76 * np.r_[0, np.cumsum(p)]
    shapes = [svg.rectangle((edges[c], y), 76 * p[c], 20, class_colour(c)) for c in range(len(p))]
    right = np.abs(p - truth).max() < 0.005
    verdict = f"{'✓' if right else '✗'} sum {p.sum():.2f}"
    return "".join(
        [*shapes, svg.text((x + 38, y + 38), verdict, colour=INK if right else VERMILION)]
    )
