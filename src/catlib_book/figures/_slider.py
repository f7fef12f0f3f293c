"""A slider over frames drawn in advance, which needs neither a kernel nor a network."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from catlib_book.figures._svg import element

WIDTH = 400

# An inline handler needs no ids, so any number of sliders can share a page.
ON_INPUT = (
    "const root = this.closest('.catlib-slider');"
    "root.querySelectorAll('.frame').forEach((frame, i) => {"
    "frame.style.display = i == this.value ? '' : 'none';"
    "if (i == this.value) {"
    "root.querySelector('.readout').textContent = frame.dataset.readout;"
    "this.setAttribute('aria-valuetext', frame.dataset.readout);"
    "}});"
)


def nearest(positions: Sequence[float], value: float) -> int:
    """Return the frame whose position is closest to `value`, for a slider to start on."""
    return min(range(len(positions)), key=lambda i: abs(positions[i] - value))


@dataclass(frozen=True)
class Frame:
    """One position of a slider: its SVG shapes, and a line of plain text that describes it."""

    readout: str
    shapes: str


@dataclass(frozen=True, repr=False)
class Slider:
    """A picture with a slider that chooses among its frames."""

    label: str
    description: str
    height: int
    background: str
    frames: Sequence[Frame]
    start: int = 0
    foreground: str = ""

    def __repr__(self) -> str:
        return f"<Slider: {self.label}, {len(self.frames)} positions>"

    def image(self, frame: Frame) -> str:
        """Return one frame as an SVG file."""
        return element(
            "svg",
            self.background + frame.shapes + self.foreground,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {WIDTH} {self.height}",
            style="background:white;font:14px sans-serif",
        )

    def _repr_html_(self) -> str:
        frames = "\n".join(
            f'<g class="frame" data-readout="{_as_markup(frame.readout)}"  '
            f'style="{"" if i == self.start else "display:none"}">{frame.shapes}</g>'
            for i, frame in enumerate(self.frames)
        )
        picture = element(
            "svg",
            f"{self.background}\n{frames}{self.foreground}",
            viewBox=f"0 0 {WIDTH} {self.height}",
            role="img",
            aria_label=self.description,
            style="display:block;width:100%;height:auto;background:white;font:14px sans-serif",
        )
        readout = _as_markup(self.frames[self.start].readout)
        # Without data-lm-suppress-shortcuts, JupyterLab takes some of the keys for itself.
        return (
            '<div class="catlib-slider tex2jax_ignore mathjax_ignore" '
            f'style="width:100%;max-width:480px;margin:auto">{picture}\n'
            '<label style="display:flex;gap:0.8em;align-items:center;margin:0.4em 0">'
            f'{escape(self.label)}<input type="range" min="0" max="{len(self.frames) - 1}" '
            f'value="{self.start}" aria-valuetext="{readout}" autocomplete="off" '
            'data-lm-suppress-shortcuts="true" style="flex:1;min-width:0;height:1.8em" '
            f'oninput="{escape(ON_INPUT)}"></label>'
            f'<div class="readout" style="min-height:3.2em">{readout}</div></div>'
        )


def _as_markup(readout: str) -> str:
    # A vector such as (3, 1, 1) is hard to read if it breaks across two lines.
    return re.sub(r"\(.*?\)", lambda vector: vector[0].replace(" ", "&nbsp;"), escape(readout))
