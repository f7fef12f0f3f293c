"""Tell whether a built site was made from the course as it now stands."""

import hashlib
import json
from importlib.resources import files
from pathlib import Path

from catlib_book._course import pages

INDEX = "_static/answers/course.json"


def fingerprint() -> str:
    """Digest the pages, their configuration and the code that builds and checks them."""
    folders = pages.BOOK, *(Path(str(files(package))) for package in ("catlib", "catlib_book"))
    found = {path for folder in folders for path in folder.rglob("*") if path.is_file()}
    digest = hashlib.sha256()
    for path in sorted({*found, *pages.ROOT.glob("_*.yml")}):
        if path.parent.name not in {"__pycache__", ".ipynb_checkpoints"}:
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def is_current(site: Path) -> bool:
    try:
        return bool(json.loads((site / INDEX).read_bytes())["fingerprint"] == fingerprint())
    except (OSError, ValueError):
        return False
