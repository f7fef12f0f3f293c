"""The verdict on one exercise, and how it displays."""

import re
from dataclasses import dataclass
from typing import Literal

from catlib_book._messages import Message, say

Status = Literal["passed", "failed", "not attempted", "undecided"]
Details = tuple[tuple[str, str], ...]

HEADLINES: dict[Status, tuple[str, Message, str]] = {
    "passed": ("✓", Message("correct"), "#009E73"),
    "failed": ("✗", Message("not right yet"), "#D55E00"),
    "not attempted": ("○", Message("not attempted yet"), "#8A8A8A"),
    "undecided": ("…", Message("no verdict yet"), "#8A8A8A"),
}


@dataclass(frozen=True, repr=False)
class Result:
    """What `check` found. It displays itself in a notebook and is true when the answer passed.

    Attributes
    ----------
    exercise_id : str
    status : {"passed", "failed", "not attempted", "undecided"}
        It is undecided if the answer ran out of time, which does not make it wrong.
    details : tuple of (str, str)
        Labelled evidence, such as the input that failed and what was expected.
    hint : str
    """

    exercise_id: str
    status: Status
    details: Details = ()
    hint: str = ""

    @property
    def passed(self) -> bool:
        """Whether the answer was right."""
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [f"{self.exercise_id}: {say(HEADLINES[self.status][1])}"]
        lines += [f"{label}: {text}" for label, text in self.details]
        return "\n".join([*lines, self.hint]).rstrip()

    def _repr_html_(self) -> str:
        from html import escape  # it would delay a page's first verdict

        mark, verdict, colour = HEADLINES[self.status]
        details = "".join(
            f'<div style="margin-top:0.4em">{escape(label)}<div style="font-family:monospace;'
            f'white-space:pre-wrap;margin-left:1em">{escape(text)}</div></div>'
            for label, text in self.details
        )
        hint = re.sub("`(.+?)`", r"<code>\1</code>", escape(self.hint))
        hint = hint and f'<div style="margin-top:0.6em">{hint}</div>'
        return (
            '<div class="catlib-check tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {colour};padding:0.3em 0.8em;overflow-wrap:anywhere">'
            f"<strong>{mark} {escape(self.exercise_id)}: {escape(say(verdict))}</strong>"
            f"{details}{hint}</div>"
        )

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        """Save the verdict in the output's metadata, to be read without running anything."""
        return {}, {"catlib_check": {"id": self.exercise_id, "status": self.status}}
