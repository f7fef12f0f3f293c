"""A learner's copy of a notebook, which remembers the version that it was made from."""

import hashlib
import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode

STAMP = "catlib_book"


class DamagedNotebookError(Exception):
    """A file that cannot be read as a notebook. The message says why."""


def read(path: Path) -> NotebookNode:
    """Read a notebook without running it. One that has no stamp is stamped as it stands."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        # Editors break the schema in harmless ways, so complaints are collected and dropped.
        notebook: NotebookNode = nbformat.reads(text, as_version=4, capture_validation_error={})
        notebook.metadata[STAMP] = {
            "version": _digest(notebook),
            **notebook.metadata.get(STAMP, {}),
        }
    except OSError as error:
        raise DamagedNotebookError(error.strerror) from error
    except UnicodeDecodeError as error:
        raise DamagedNotebookError("it is not UTF-8 text") from error
    except nbformat.reader.NotJSONError as error:
        raise DamagedNotebookError(f"it is not valid JSON ({error.__cause__})") from error
    except Exception as error:  # nbformat raises many kinds for JSON of another shape
        raise DamagedNotebookError("its JSON is not a notebook") from error
    return notebook


def fresh_copy(original: Path) -> NotebookNode:
    """Return a stamped copy of one of the course's notebooks. A chapter loses its outputs."""
    notebook = read(original)
    is_solutions = original.parent.name == "solutions"
    notebook.metadata[STAMP]["solutions"] = is_solutions
    for cell in notebook.cells:
        if cell.cell_type == "code" and not is_solutions:
            cell.update(outputs=[], execution_count=None)
    return notebook


def as_bytes(notebook: NotebookNode) -> bytes:
    """Return the contents of the notebook's file."""
    return f"{nbformat.writes(notebook)}\n".encode()


def version(notebook: NotebookNode) -> str:
    """Identify the text that a notebook began as."""
    return str(notebook.metadata[STAMP]["version"])


def holds_solutions(notebook: NotebookNode) -> bool:
    """Tell a copy of the worked solutions, wherever it has been moved."""
    return bool(notebook.metadata[STAMP].get("solutions"))


def _digest(notebook: NotebookNode) -> str:
    sources = [cell.get("source") for cell in notebook.cells]
    return hashlib.sha256(json.dumps(sources).encode()).hexdigest()[:16]
