"""Pictures for chapter 9."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from catlib import WordVectors
from catlib_book.figures import _svg as svg
from catlib_book.figures._palette import BLUE, GREY, INK, PALE, VERMILION, class_colour
from catlib_book.figures._picture import Picture, new_diagram
from catlib_book.figures._slider import WIDTH, Frame, Slider


def window_diagram(words: Sequence[str], centre: int, window: int) -> Picture:
    """Draw the examples that CBOW and skip-gram make from one word and its neighbours."""
    picture, axes = new_diagram(height=3.5)
    near = [i for i in range(len(words)) if 0 < abs(i - centre) <= window]

    def box(x: float, y: float, text: str, colour: str) -> None:
        frame = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": colour, "lw": 1.5}
        ink = GREY if colour == PALE else INK
        axes.text(x, y, text, ha="center", va="center", bbox=frame, color=ink, parse_math=False)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        style = {"arrowstyle": "->", "color": GREY, "shrinkA": 12, "shrinkB": 13}
        axes.annotate("", end, start, arrowprops=style)

    for top, title in (0, "CBOW: one example"), (-3.4, f"Skip-gram: {len(near)} examples"):
        axes.text(-0.5, top + 0.6, title, weight="bold")
        for i, word in enumerate(words):
            box(i, top, word, BLUE if i in near else PALE)
    for i in near:
        arrow((i, 0), (centre, -1))
        arrow((i, -3.4), (i, -4.5))
        box(i, -4.5, words[centre], VERMILION)
    box(centre, -1, "average", BLUE)
    arrow((centre, -1), (centre, -2.1))
    box(centre, -2.1, words[centre], VERMILION)
    axes.set(xlim=(-0.6, len(words) - 0.4), ylim=(-4.9, 1))
    return picture


class _StillMap(Slider):
    """A map with one frame, and so with nothing to slide."""

    def __repr__(self) -> str:
        return "<Map of words>"

    def _repr_html_(self) -> str:
        picture = svg.element(
            "svg",
            self.frames[0].shapes,
            viewBox=f"0 0 {WIDTH} {self.height}",
            role="img",
            aria_label="Named dots, one for each word. Words with similar vectors lie close.",
            style="display:block;max-width:480px;margin:auto;background:white;font:14px sans-serif",
        )
        return f'<div class="tex2jax_ignore mathjax_ignore">{picture}</div>'


def map_slider(
    snapshots: Mapping[float, WordVectors] | WordVectors, groups: Sequence[Sequence[str]]
) -> Slider:
    """Project some words' directions onto the plane in which they end up most spread out.

    Give a model's `snapshots_` to watch it train, or one table of vectors for a still map. The
    browser draws the words, so any script for which the reader has a font will do.
    """
    kind = Slider
    if isinstance(snapshots, WordVectors):
        kind, snapshots = _StillMap, {1: snapshots}
    words = [word for group in groups for word in group]
    if len(words) < 3:
        raise ValueError(f"A map needs at least 3 words, but groups holds {len(words)}")
    colours = [class_colour(c) for c, group in enumerate(groups) for _ in group]
    directions = {at: _centred_directions(wv, words) for at, wv in sorted(snapshots.items())}
    final = directions[max(directions)]
    plane = np.linalg.svd(final, full_matrices=False).Vh[:2]
    plane *= np.where(plane @ final[0] < 0, -1, 1)[:, np.newaxis]  # the signs are arbitrary
    reach = np.abs([points @ plane.T for points in directions.values()]).max(axis=(0, 1))

    frames = []
    for at, points in directions.items():
        places = np.array([200, 165]) + points @ plane.T / reach * [115, 105]
        dots, labels = [], []
        for word, colour, place, y in zip(words, colours, places, _rows(places), strict=True):
            side = 1 if place[0] >= 200 else -1
            crowd = places[np.linalg.norm(places - place, axis=1) < 45, 0]
            end = (side * (12 + (side * crowd).max()), y)  # clear of the nearby dots
            dots += [svg.line([place, end], colour, width=0.6), svg.circle(place, 4, colour)]
            labels.append(
                svg.text((end[0] + 2 * side, y + 5), word, "start" if side > 0 else "end")
            )
        frames.append(Frame(f"{100 * at:g}% of the way through training", "".join(dots + labels)))
    return kind(
        "Training",
        "Named dots, one for each word. They start in a heap at the centre, and as training runs "
        "they move apart into groups of related words.",
        330,
        "",
        frames,
        start=len(frames) - 1,
    )


def _centred_directions(wv: WordVectors, words: Sequence[str]) -> NDArray[np.float64]:
    vectors = np.array([wv[word] for word in words], dtype=np.float64)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    return vectors


def _rows(places: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a height for each label: the nearest to its dot at which it covers no other label."""
    heights = np.full(len(places), np.inf)
    for i in np.argsort(places[:, 1]):
        x, y = places[i]
        rivals = heights[(abs(places[:, 0] - x) < 75) & ((places[:, 0] >= 200) == (x >= 200))]
        nearest_first = sorted(range(12, 320), key=lambda height: abs(height - y))
        heights[i] = next((h for h in nearest_first if (abs(rivals - h) >= 15).all()), y)
    return heights
