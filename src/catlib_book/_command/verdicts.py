"""Read what `check` said from a saved notebook. No code is run."""

import re

from nbformat import NotebookNode

from catlib_book._course.copies import DamagedNotebookError
from catlib_book._grading.result import HEADLINES, Status

CALL = re.compile(r"""\bcheck\(\s*["']([\w-]+)["']""")


def verdicts(notebook: NotebookNode) -> list[tuple[str, Status]]:
    """Return each exercise id with its status, in the order of the cells."""
    found: list[tuple[str, Status]] = []
    try:
        for cell in notebook.cells:
            for output in cell.get("outputs", []):
                if record := output.get("metadata", {}).get("catlib_check"):
                    if record["status"] in HEADLINES:
                        found.append((str(record["id"]), record["status"]))
                elif output.output_type == "error":  # the answer raised before `check` saw it
                    found += [(exercise, "failed") for exercise in CALL.findall(cell.source)]
    except (AttributeError, KeyError, TypeError) as error:
        raise DamagedNotebookError("a cell's outputs are malformed") from error
    return found
