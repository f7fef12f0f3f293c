"""Pictures for chapter 3."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from catlib import Categorical, Multinomial
from catlib_book.figures import _svg as svg
from catlib_book.figures import _triangle as triangle
from catlib_book.figures._palette import BLUE, GREY, INK, PALE, VERMILION
from catlib_book.figures._picture import Picture, add_legend, new_chart, new_diagram
from catlib_book.figures._slider import Frame, Slider


def multinomial_slider(
    p: ArrayLike, sizes: Sequence[int] = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 80)
) -> Slider:
    """Show every vector of three counts as a dot whose area is proportional to its probability."""
    p, frames = triangle.as_three(p, "p"), []
    for n in sizes:
        counts = triangle.lattice(n)
        pmf = Multinomial(n, p).pmf(counts)
        radii = min(11, 155 / n) * np.sqrt(pmf / pmf.max())
        dots = zip(triangle.place(counts / n), radii, strict=True)
        shapes = [svg.circle(centre, radius, BLUE) for centre, radius in dots if radius >= 0.25]
        likeliest = counts[pmf.round(12).argmax()]  # rounding makes exact ties go by position
        readout = (
            f"N = {n}: {len(counts):,} possible count vectors. "
            f"None is likelier than {tuple(likeliest.tolist())}, at {pmf.max():.4f}."
        )
        frames.append(Frame(readout, "".join([*shapes, svg.cross(triangle.place(p), VERMILION)])))
    key = svg.cross((300, 58), VERMILION) + svg.text((312, 62), "mean, Nθ", "start")
    return Slider(
        "Trials",
        "A triangle of dots, one for each vector of three counts, sized by probability. "
        "As the number of trials grows, the large dots gather around the mean.",
        triangle.HEIGHT,
        triangle.outline(["(N, 0, 0)", "(0, N, 0)", "(0, 0, N)"], dots=False) + key,
        frames,
        start=min(3, len(frames) - 1),
    )


def binomial_chain(p: ArrayLike, counts: Sequence[int], names: Sequence[str]) -> Picture:
    """Draw the counts as a chain of yes-or-no questions, with the chance of each answer."""
    p = Categorical(p).p
    picture, axes = new_diagram(height=0.85 * p.size)

    def node(x: float, y: float, words: str, colour: str) -> None:
        box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": colour, "lw": 1.8}
        axes.text(x, y, words, ha="center", va="center", bbox=box, parse_math=False)

    for c in range(p.size - 1):
        share = Fraction(float(p[c] / p[c:].sum())).limit_denominator(1000)
        node(c, -c, f"{sum(counts[c:])} left" if c else f"{sum(counts)} in all", GREY)
        for side, answer in (-1, f"yes, {share}"), (1, f"no, {1 - share}"):
            axes.plot([c, c + side], [-c, -c - 1], color=GREY, linewidth=1)
            axes.text(c + 0.55 * side, -c - 0.42, answer, ha="left" if side > 0 else "right")
    for c, name in enumerate(names):
        x, y = (c - 1, -c - 1) if c < p.size - 1 else (c, -c)
        node(x, y, f"{name}\n{counts[c]}", BLUE)
    axes.set(xlim=(-1.8, p.size - 0.2), ylim=(0.6 - p.size, 0.25))
    return picture


def topic_rates(sizes: ArrayLike, observed: ArrayLike, simulated: ArrayLike, word: str) -> Picture:
    """Plot a word's rate in each topic, real and simulated, against the multinomial's range."""
    sizes, observed = np.asarray(sizes), np.asarray(observed)
    picture, axes = new_chart("tokens in the topic", "", height=3.4)
    axes.set_ylabel(f"“{word}” per 1,000 tokens", parse_math=False)
    rate, n = observed.sum() / sizes.sum(), np.geomspace(sizes.min(), sizes.max(), 100)
    margin = 2 * np.sqrt(rate * (1 - rate) / n)
    band = "mean ± 2 standard deviations"
    axes.fill_between(n, 1000 * (rate - margin), 1000 * (rate + margin), color=PALE, label=band)
    axes.plot(sizes, 1000 * observed / sizes, "o", color=VERMILION, markersize=4, label="WordNet")
    axes.plot(sizes, 1000 * np.asarray(simulated) / sizes, "+", color=INK, label="simulated")
    axes.set_xscale("log")
    add_legend(picture)
    return picture
