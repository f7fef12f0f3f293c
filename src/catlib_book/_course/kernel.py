"""What the course does after each cell that a notebook runs."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from catlib_book._course.passes import remember
from catlib_book._grading.result import Result

if TYPE_CHECKING:
    from IPython.core.interactiveshell import ExecutionResult

UNDEFINED = re.compile(r"name '(\w+)' is not defined")


def watch_answers() -> None:
    """In a notebook, remember each pass, and say what to run when an answer lacks a name."""
    if "ipykernel" not in sys.modules or not (shell := sys.modules["IPython"].get_ipython()):
        return
    folder = Path.cwd()  # the notebook's, even if a later cell changes directory

    def after_cell(run: "ExecutionResult | None") -> None:
        source = run.info.raw_cell if run and run.info else None
        if not (run and source and "check(" in source):
            return
        verdict = run.result if isinstance(run.result, Result) else None
        if verdict:
            try:
                remember(folder, verdict.exercise_id, source)
            except OSError as error:
                print(f"Keep this output: the pass could not be recorded ({error.strerror}).")
        elif missing := UNDEFINED.search(str(run.error_in_exec or verdict)):
            print(
                f"If {missing[1]} comes from a cell above, run that cell first:\n"
                "choose Run → Run All Above Selected Cell, then run this one again."
            )

    shell.events.register("post_run_cell", after_cell)
