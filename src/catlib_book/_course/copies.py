"""A learner's copy of a notebook, which remembers the version that it was made from."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from catlib_book import _languages
from catlib_book._course.answer_cells import exercises_checked
from catlib_book._course.chapter import read_chapter
from catlib_book._course.links import OnTheSite, for_jupyterlab
from catlib_book._course.passages import translated
from catlib_book._course.plain import without_directives
from catlib_book._course.routes import with_routes
from catlib_book._messages import Message

STAMP = "catlib_book"
# At the top of each answer cell, so that it can be the first to run after a restart.
IMPORTS = "import numpy as np\nfrom catlib_book import check\n\n"
SPEAK = 'from catlib_book import use_language\n\nuse_language("{}")\n\n'


class DamagedNotebookError(Message, Exception):
    """A file that cannot be read as a notebook. The message says why."""


def read(path: Path, *, translate: bool = False) -> NotebookNode:
    """Read a notebook without running it. One that has no stamp is stamped as it stands."""
    try:
        text = translated(path) if translate else path.read_text(encoding="utf-8-sig")
        # Not validated, since editors break the schema in harmless ways, such as repeating an id.
        notebook: NotebookNode = nbformat.convert(nbformat.reader.reads(text), to_version=4)
        notebook.metadata[STAMP] = {
            "version": _digest(notebook),
            **notebook.metadata.get(STAMP, {}),
        }
    except OSError as error:
        reason = "it links to nothing" if path.is_symlink() and not path.exists() else None
        raise DamagedNotebookError(reason or str(error.strerror)) from error
    except UnicodeDecodeError as error:
        raise DamagedNotebookError("it is not UTF-8 text") from error
    except nbformat.reader.NotJSONError as error:
        raise DamagedNotebookError(
            "it is not valid JSON ({fault})", fault=error.__cause__
        ) from error
    except Exception as error:  # nbformat raises many kinds for JSON of another shape
        raise DamagedNotebookError("its JSON is not a notebook") from error
    return notebook


def fresh_copy(
    original: Path, moved: Mapping[Path, Path] | None = None, on_the_site: OnTheSite | None = None
) -> NotebookNode:
    """Return a stamped copy of one of the course's notebooks, in plain Markdown.

    It lacks the cells that only confirm the prose, and a chapter loses its outputs. Its links
    lead to the site, or else follow `moved`, which says where a copy is if not in its usual place.
    """
    notebook = _for_learner(original)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = for_jupyterlab(cell.source, original, moved or {}, on_the_site)
    return notebook


def fresh_page(original: Path) -> str:
    """Return the learner's copy of one of the course's Markdown pages."""
    text = without_directives(with_routes(translated(original)))
    return f"{for_jupyterlab(text, original, {})}\n"


def current_version(original: Path) -> str:
    """Return the version that a fresh copy would have."""
    return version(_for_learner(original))


def as_bytes(notebook: NotebookNode) -> bytes:
    """Return the contents of the notebook's file."""
    return f"{nbformat.writes(notebook)}\n".encode()


def version(notebook: NotebookNode) -> str:
    """Identify the text that a notebook began as."""
    return str(notebook.metadata[STAMP]["version"])


def language(notebook: NotebookNode) -> str:
    found = str(notebook.metadata[STAMP].get("language"))
    return found if found in _languages.LANGUAGES else _languages.ENGLISH


def language_in(folder: Path) -> str:
    """Return the language of a learner's first chapter, in the copy that was made last."""
    for path in sorted(folder.glob("01-*.ipynb"), key=lambda path: path.stem, reverse=True):
        with suppress(DamagedNotebookError):
            return language(read(path))
    return _languages.ENGLISH


def holds_solutions(notebook: NotebookNode) -> bool:
    """Tell a copy of the worked solutions, wherever it has been moved."""
    return bool(notebook.metadata[STAMP].get("solutions"))


def _for_learner(original: Path) -> NotebookNode:
    notebook, chapter = read(original, translate=True), read_chapter(original)
    is_solutions = original.parent.name == "solutions"
    is_english = _languages.current == _languages.ENGLISH
    roles = {cell.id: cell.role for cell in chapter.cells}
    notebook.cells = [cell for cell in notebook.cells if roles[cell.id] != "assertion"]
    for cell in notebook.cells:
        cell.metadata = {"jupyter": {"source_hidden": True}} if roles[cell.id] == "drawing" else {}
        if cell.cell_type == "markdown":
            cell.source = without_directives(cell.source)
        elif cell.cell_type == "code" and not is_solutions:
            cell.update(outputs=[], execution_count=None)
            if roles[cell.id] == "answer":
                cell.source = IMPORTS + cell.source
        if cell.cell_type == "code" and not is_english and exercises_checked(cell.source):
            cell.source = SPEAK.format(_languages.current) + cell.source
    notebook.metadata[STAMP] = {"version": _digest(notebook), "solutions": is_solutions}
    if not is_english:
        notebook.metadata[STAMP]["language"] = _languages.current
    return notebook


def _digest(notebook: NotebookNode) -> str:
    sources = [cell.get("source") for cell in notebook.cells]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]
