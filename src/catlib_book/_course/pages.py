"""Where the course's own pages are: inside the wheel, or at the top of a checkout."""

import re
import sys
from pathlib import Path

_PACKED = Path(__file__).parents[1] / "_packed"

ROOT = _PACKED if _PACKED.is_dir() else Path(__file__).parents[3]
BOOK = ROOT / "book"
# The command that builds them. -P keeps a learner's own numpy.py or random.py out of the build.
_JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"
BUILD = sys.executable, "-P", "-X", "utf8", "-c", _JUPYTER_BOOK, "build", str(ROOT), "--quiet"


def every_page() -> list[Path]:
    """Return the pages that the table of contents names, in its order."""
    contents = (ROOT / "_toc.yml").read_text(encoding="utf-8")
    names = re.findall(r"(?:root|file): book/(\S+)", contents)
    paths = (BOOK / f"{name}.{suffix}" for name in names for suffix in ("ipynb", "md", "rst"))
    return [path for path in paths if path.is_file()]


def coursework() -> list[Path]:
    """Return the notebooks of the chapters and the projects, in order."""
    notebooks = (path for path in every_page() if path.suffix == ".ipynb")
    return [path for path in notebooks if path.parent.name != "solutions"]


def chapters() -> list[Path]:
    """Return the chapters' notebooks in order."""
    return [path for path in coursework() if path.parent == BOOK]


def projects() -> list[Path]:
    """Return the projects' notebooks in order."""
    return [path for path in coursework() if path.parent != BOOK]


def solutions() -> list[Path]:
    """Return the notebooks of worked solutions in order."""
    return [path for path in every_page() if path.parent.name == "solutions"]


def number(path: Path) -> str:
    """Return what the figures and exercises of a notebook are numbered with: "4", or "P1"."""
    words = path.stem.split("-")
    return f"P{words[1]}" if words[0] == "project" else words[0].lstrip("0")


def place_of_copy(path: Path) -> Path:
    """A learner keeps the projects beside the chapters, so that all their work is in one folder."""
    return BOOK / path.name if path.parent == BOOK / "projects" else path
