"""Where the course's own pages are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKED = Path(__file__).parents[1] / "_packed"

ROOT = _PACKED if _PACKED.is_dir() else Path(__file__).parents[3]
BOOK = ROOT / "book"


def chapters() -> list[Path]:
    """Return the chapters' notebooks in order."""
    return sorted(BOOK.glob("[0-9]*.ipynb"))


def solutions() -> list[Path]:
    """Return the notebooks of worked solutions in order."""
    return sorted(BOOK.glob("solutions/[0-9]*.ipynb"))
