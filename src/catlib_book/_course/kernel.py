"""What the course does after each cell that a notebook runs."""

from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionResult

from catlib_book._course.answer_cells import UNDEFINED, exercises_checked
from catlib_book._course.passes import remember
from catlib_book._grading.result import Result


def watch_answers() -> None:
    """In a notebook, remember each pass, and say what to run when an answer lacks a name."""
    if not (shell := get_ipython()):
        return
    folder = Path.cwd()  # the notebook's, even if a later cell changes directory

    def after_cell(run: ExecutionResult | None) -> None:
        source = run.info.raw_cell if run and run.info else None
        if not (run and source and exercises_checked(source)):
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
