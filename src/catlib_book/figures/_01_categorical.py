"""Pictures for chapter 1."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catlib import Categorical
from catlib_book.figures import _svg as svg
from catlib_book.figures import _triangle as triangle
from catlib_book.figures._palette import BLUE, GREY, INK, PALE, SKY, VERMILION, class_colour
from catlib_book.figures._picture import Picture, new_chart, new_diagram
from catlib_book.figures._slider import Frame, Slider

LIKELIHOOD_BANDS = {0.01: "#CFE8F7", 0.1: SKY, 0.5: BLUE}


def simplex(points: Mapping[str, ArrayLike]) -> Picture:
    """Draw the triangle of all three-class distributions, with some of them named."""
    picture, axes = new_diagram(height=3.7)
    axes.set(aspect="equal", xlim=(0, 400), ylim=(triangle.HEIGHT, 0))
    for level in np.arange(0.2, 1, 0.2):
        for c in range(3):
            ends = np.roll([[level, 1 - level, 0], [level, 0, 1 - level]], c, axis=1)
            axes.plot(*triangle.place(ends).T, color=PALE, linewidth=0.8)
        x, y = triangle.place([level, 1 - level, 0])
        axes.text(x - 8, y, f"$\\theta_1$ = {level:.1f}", ha="right", va="center", color=GREY)
    axes.fill(*triangle.CORNERS.T, fill=False, edgecolor=GREY)
    for c, (x, y) in enumerate(triangle.CORNERS):
        axes.plot(x, y, "o", color=class_colour(c), markersize=8)
        corner = str(tuple(int(c == other) for other in range(3)))
        axes.text(x, y + (24 if c else -14), corner, ha="center")
    for name, p in points.items():
        x, y = triangle.place(Categorical(triangle.as_three(p, name)).p)
        axes.plot(x, y, "o", color=INK, markersize=5, label=name)
        axes.text(x + 7, y - 5, name, parse_math=False)
    return picture


def inverse_cdf(p: ArrayLike, u: float) -> Picture:
    """Draw the cumulative probabilities as steps, and the class that `u` selects."""
    p = Categorical(p).p
    classes, cdf = np.arange(1, p.size + 1), np.cumsum(p)
    picture, axes = new_chart("class $c$", "running total $F_c$")
    colours = [class_colour(c) for c in range(p.size)]
    axes.bar(classes, p, bottom=cdf - p, color=colours, width=0.7)
    axes.bar(0.2, p, bottom=cdf - p, color=colours, width=0.2)
    axes.hlines(cdf, 0.3, classes + 0.35, color=PALE, linewidth=0.8, zorder=0)
    chosen = classes[np.searchsorted(cdf / cdf[-1], u, side="right")]
    arrow = {"arrowstyle": "->", "color": INK, "shrinkA": 0, "shrinkB": 0}
    axes.plot([0.2, chosen], [u, u], color=INK, linewidth=1, marker="o", markersize=4)
    axes.annotate("", (chosen, 0), (chosen, u), arrowprops=arrow)
    axes.text(0.45, u + 0.02, f"$u$ = {u}")
    axes.set(xticks=classes, xlim=(0.1, p.size + 0.5), ylim=(0, 1.02))
    return picture


def likelihood_slider(
    labels: ArrayLike,
    truth: ArrayLike,
    sizes: Sequence[int] = (1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 200, 500, 1000),
) -> Slider:
    """Show the likelihood over the simplex after each number of three-class observations."""
    labels, frames = np.asarray(labels), []
    true_mark = svg.cross(triangle.place(triangle.as_three(truth, "truth")), VERMILION)
    for size in sizes:
        seen = labels[:size]
        best = Categorical.fit(seen, 3).p
        counts = np.rint(best * seen.size)
        shapes = [
            svg.polygon(triangle.place(likelihood_contour(counts, ratio)), colour)
            for ratio, colour in LIKELIHOOD_BANDS.items()
        ]
        shapes += [true_mark, svg.circle(triangle.place(best), 3.5, "white", stroke=INK)]
        readout = "N = {}: counts ({:.0f}, {:.0f}, {:.0f}), estimate ({:.2f}, {:.2f}, {:.2f})"
        frames.append(Frame(readout.format(seen.size, *counts, *best), "".join(shapes)))
    return Slider(
        "Rolls seen",
        "A triangle of all three-class distributions, shaded where the likelihood is high. "
        "The shaded region shrinks towards the true distribution as rolls are added.",
        triangle.HEIGHT,
        triangle.outline(["(1, 0, 0)", "(0, 1, 0)", "(0, 0, 1)"]) + _likelihood_key(),
        frames,
        start=min(3, len(frames) - 1),
    )


def likelihood_contour(counts: NDArray[np.float64], ratio: float) -> NDArray[np.float64]:
    """Trace the edge of the region where the likelihood is at least `ratio` times its peak.

    The region is convex, so bisection along rays from a point inside it finds the edge.
    """
    best, seen = counts / counts.sum(), counts > 0
    threshold = counts[seen] @ np.log(best[seen]) + np.log(ratio)
    steps = np.linspace(0, 1, 30, endpoint=False)
    side = np.column_stack([1 - steps, steps, 0 * steps])
    outside = np.vstack([np.roll(side, c, axis=1) for c in range(3)])
    nudge = 0.2 / counts.sum()  # off the triangle's edge, where half the rays would have no length
    inside = np.tile((1 - nudge) * best + nudge / 3, (len(outside), 1))
    for _ in range(40):
        middle = (inside + outside) / 2
        likely = (np.log(middle[:, seen]) @ counts[seen] >= threshold)[:, np.newaxis]
        inside, outside = np.where(likely, middle, inside), np.where(likely, outside, middle)
    return inside


def _likelihood_key() -> str:
    shapes = [svg.text((8, 40), "likelihood / peak", "start")]
    for row, (ratio, colour) in enumerate(reversed(LIKELIHOOD_BANDS.items())):
        shapes.append(svg.rectangle((8, 50 + 20 * row), 14, 14, colour))
        shapes.append(svg.text((28, 62 + 20 * row), f"over {ratio:.0%}", "start"))
    shapes += [svg.circle((310, 36), 3.5, "white", INK), svg.text((322, 40), "estimate", "start")]
    shapes += [svg.cross((310, 58), VERMILION), svg.text((322, 62), "truth", "start")]
    return "".join(shapes)
