"""Pictures for chapter 4."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from catlib import Categorical, softmax
from catlib_book.figures import _svg as svg
from catlib_book.figures import _triangle as triangle
from catlib_book.figures._palette import BLUE, GREY, INK, PALE, class_colour
from catlib_book.figures._picture import Picture, new_figure
from catlib_book.figures._slider import Frame, Slider, nearest

TEMPERATURES = (0, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 4, 6, 10, 20, 50, np.inf)


def token_bars(names: Sequence[str], logits: ArrayLike, p: ArrayLike) -> Picture:
    """Draw each token's logit as a dot, beside its probability as a bar."""
    figure = new_figure(0.7 + 0.25 * len(names))
    left, right = figure.subplots(1, 2, sharey=True)
    rows = range(len(names))
    left.plot(logits, rows, "o", color=BLUE)
    left.grid(axis="y", color=PALE)
    left.set_yticks(rows, [name.strip() for name in names], parse_math=False)
    left.set(xlabel="score (logit)", ylim=(len(names) - 0.4, -0.6))
    right.bar_label(right.barh(rows, p, color=BLUE), fmt="%.3f", padding=3)
    right.set(xlabel="probability", xlim=(0, 1.35 * np.max(p)))
    for axes in left, right:
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(axis="y", length=0)
    return Picture(figure)


def temperature_slider(
    logits: ArrayLike, names: Sequence[str], temperatures: Sequence[float] = TEMPERATURES
) -> Slider:
    """Show three classes at each temperature, as a point on the simplex and as bars."""
    logits, frames = triangle.as_three(logits, "logits"), []
    names = [name.strip() for name in names]
    rows = triangle.HEIGHT + 12 + 26 * np.arange(3)
    for T in temperatures:
        p = softmax(logits, temperature=T)
        shapes = [svg.circle(triangle.place(p), 6, "white", stroke=INK)]
        for c, y in enumerate(rows):
            shapes.append(svg.rectangle((95, y), 250 * p[c], 18, class_colour(c)))
            shapes.append(svg.text((101 + 250 * p[c], y + 14), f"{p[c]:.3f}", "start"))
        bits = Categorical(p).entropy() / np.log(2)
        readout = f"T = {T:g}: entropy {bits:.2f} bits".replace("inf", "∞")
        frames.append(Frame(readout, "".join(shapes)))
    path = [softmax(logits, temperature=T) for T in [0, *np.geomspace(0.05, 200, 60), np.inf]]
    background = [triangle.outline(names), svg.line(triangle.place(path), INK, width=1.5)]
    x, y = triangle.place(path[-1])
    background.append(svg.text((x, y + 24), "uniform", colour=GREY))
    background += [svg.text((88, y + 14), name, "end") for name, y in zip(names, rows, strict=True)]
    return Slider(
        "Temperature",
        "A point on a curved path in a triangle, above three bars. As the temperature rises, the "
        "point leaves the corner of the highest score for the centre, and the bars become equal.",
        triangle.HEIGHT + 92,
        "".join(background),
        frames,
        start=nearest(temperatures, 1),
    )
