"""A table of results, as HTML for the site and for Jupyter, and as text everywhere else."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

# A number begins the cell, and may be followed by a unit: "−0.5", "12%", "3.2 s", "-inf".
NUMBER = re.compile(r"[-−+±<>≈\s]*(\.?\d|∞|inf\b|nan\b)", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text under a header. Columns of numbers are aligned on the right."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def __repr__(self) -> str:
        columns = [
            [(cell.rjust if numeric else cell.ljust)(max(map(len, column))) for cell in column]
            for column, numeric in zip(
                zip(self.header, *self.rows, strict=True), self.numeric(), strict=True
            )
        ]
        return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))

    def _repr_html_(self) -> str:
        numeric = self.numeric()
        head = _html_row("th", self.header, numeric)
        body = "\n".join(_html_row("td", row, numeric) for row in self.rows)
        return (
            '<table class="catlib-table tex2jax_ignore mathjax_ignore" '
            'style="font-variant-numeric:tabular-nums">\n'
            f"<thead>{head}</thead>\n<tbody>{body}</tbody></table>"
        )

    def numeric(self) -> list[bool]:
        """Say of each column whether it holds mostly numbers, leaving dashes and blanks aside."""
        columns = [
            [row[c] for row in self.rows if row[c].strip(" -–—")] for c in range(len(self.header))
        ]
        return [2 * sum(bool(NUMBER.match(cell)) for cell in c) > len(c) for c in columns]


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Table:
    """Set out rows under a header. Give a column's numbers the same decimals, to line them up.

    Examples
    --------
    >>> table(["face", "share"], [["six", "0.25"], ["other", "0.75"]])
    face   share
    six     0.25
    other   0.75
    """
    cells = tuple(tuple(map(str, row)) for row in rows)
    for number, row in enumerate(cells):
        if len(row) != len(header):
            raise ValueError(f"rows[{number}] has {len(row)} cells, but header has {len(header)}")
    return Table(tuple(map(str, header)), cells)


def _html_row(tag: str, cells: Sequence[str], numeric: Sequence[bool]) -> str:
    # Jupyter applies none of the book's styles, so each cell carries its own alignment.
    written = (
        f'<{tag} style="text-align:{"right" if right else "left"}">{escape(cell)}</{tag}>'
        if cell or tag == "td"
        else "<td></td>"  # a screen reader would announce an empty heading for the whole column
        for cell, right in zip(cells, numeric, strict=True)
    )
    return f"<tr>{''.join(written)}</tr>"
