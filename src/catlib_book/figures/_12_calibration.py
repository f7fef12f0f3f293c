"""Pictures for chapter 12."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from catlib import cross_entropy, softmax
from catlib_book.figures import _svg as svg
from catlib_book.figures._palette import BLUE, GREY, PALE, SKY
from catlib_book.figures._picture import Picture, add_legend, new_chart
from catlib_book.figures._slider import Frame, Slider, nearest


def reliability_diagram(table: ArrayLike) -> Picture:
    """Plot accuracy against confidence, from rows of (size, confidence, accuracy)."""
    size, confidence, accuracy = np.transpose(table)
    picture, axes = new_chart("mean confidence", "fraction correct", height=3.6)
    axes.plot([0, 1], [0, 1], ":", color=GREY, label="calibrated")
    spread = 2 * np.sqrt(confidence * (1 - confidence) / size)
    low, high = np.clip([confidence - spread, confidence + spread], 0, 1)
    axes.vlines(confidence, low, high, PALE, linewidth=5, label="chance")
    axes.plot(confidence, accuracy, "o-", color=BLUE, label="the model")
    for n, x, y in zip(size, confidence, accuracy, strict=True):
        axes.annotate(f"{n:.0f}", (x, y), xytext=(4, -12), textcoords="offset points", size=9)
    axes.set(xlim=(0.25, 1.06), ylim=(-0.1, 1.04))
    add_legend(picture)
    return picture


def calibration_slider(
    logits: ArrayLike,
    labels: ArrayLike,
    tabulate: Callable[[NDArray[np.floating], ArrayLike], ArrayLike],
    temperatures: Sequence[float] = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 20),
) -> Slider:
    """Redraw the reliability diagram at each temperature, with a disc for each bin's size.

    `tabulate(p, labels)` returns a row of (size, confidence, accuracy) for each bin.
    """
    logits, frames = np.asarray(logits, dtype=np.float64), []

    def place(confidence: float, accuracy: float) -> tuple[float, float]:
        return round(60 + 310 * confidence), round(265 - 235 * accuracy)

    for T in temperatures:
        p = softmax(logits, temperature=T)
        size, confidence, accuracy = np.transpose(tabulate(p, labels))
        bits = cross_entropy(logits / T, labels).mean() / np.log(2)
        points = list(map(place, confidence, accuracy))
        radii = np.round(2 + 18 * np.sqrt(size / size.sum()))
        discs = "".join(svg.circle(at, r, SKY) for at, r in zip(points, radii, strict=True))
        dots = [svg.circle(at, 2.5, BLUE) for at in points]
        readout = (
            f"T = {T:g}: {p.max(axis=1).mean():.1%} confident, {size @ accuracy / size.sum():.1%} "
            f"correct, loss {bits:.2f} bits"
        )
        shapes = [svg.element("g", discs, opacity=0.4), svg.line(points, BLUE), *dots]
        frames.append(Frame(readout, "".join(shapes)))
    background = [
        svg.line([place(0, 1), place(0, 0), place(1, 0)]),
        svg.text((215, 304), "confidence"),
    ]
    for level in 0, 0.5, 1:
        background.append(svg.text((place(level, 0)[0], 284), str(level)))
        background.append(svg.text((52, place(0, level)[1] + 5), str(level), "end"))
    background += [
        svg.text((4, 16), "fraction correct", "start"),
        svg.text(place(0.19, 0.42), "underconfident", colour=GREY),
        svg.text(place(0.8, 0.08), "overconfident", colour=GREY),
        svg.line([place(0, 0), place(1, 1)], GREY),
    ]
    return Slider(
        "Temperature",
        "Dots of accuracy against confidence. At low temperatures they lie below the diagonal, "
        "at high ones above it, and in between they lie close to it.",
        312,
        "".join(background),
        frames,
        start=nearest(temperatures, 1),
    )
