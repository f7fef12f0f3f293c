"""Find which cells a page can run, by running them with no more than its packages.

The build starts this in a process of its own, with each chapter's cells as JSON on its input.
"""

import json
import sys
import threading
import time
from _thread import interrupt_main
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from catlib_book._grading.attempt import attempt
from catlib_book._page.cells.data import stand_in
from catlib_book._page.cells.run import displayed, lacking
from catlib_book._page.cells.session import Session
from catlib_book._statements import Statement

PACKAGES = {*sys.stdlib_module_names, "catlib", "catlib_book", "mpmath", "numpy"} - {"pydoc_data"}
MOST_SECONDS = 20  # of the processor's time, for a cell and what it needs; a page takes far longer
TOO_LONG, FAILS = "(time)", "(error)"


class OnlyThePagesPackages:
    def find_spec(self, name: str, *_: object) -> None:
        if name.partition(".")[0] not in PACKAGES:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def obstacles(book: Mapping[str, str], cells: list[str]) -> dict[str, str]:
    """Return each of these cells that cannot run, with the package that it lacks or the like."""
    session = Session(book)
    failed: dict[Statement | None, str] = {}
    found: dict[str, str] = {}
    for cell in cells:
        own = session.program.of_cell(cell)
        plan = session.plan([statement for statement in own if not statement.imports])
        known = [failed.get(step) or _absent(step) for step in plan]
        if not (obstacle := next(filter(None, known), "")):
            obstacle = _try(session, cell)
            failed[session.running] = obstacle
        if obstacle == FAILS:  # it may want a file that an earlier cell would have written
            obstacle = next((found[c] for c in session.needs(cell) if c in found), FAILS)
        if obstacle:
            found[cell] = obstacle
    return found


def _absent(step: Statement) -> str:
    return lacking(attempt(exec, step.source, {}).error) if step.imports else ""


def _try(session: Session, cell: str) -> str:
    try:
        with _time_limit():
            error = attempt(lambda: displayed(session.run(cell))).error
    except KeyboardInterrupt:
        return TOO_LONG
    return (lacking(error) or FAILS) if error else ""


@contextmanager
def _time_limit() -> Iterator[None]:
    deadline, finished = time.process_time() + MOST_SECONDS, threading.Event()

    def watch() -> None:
        while not finished.wait(0.2):
            if time.process_time() > deadline:
                return interrupt_main()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


if __name__ == "__main__":
    sys.meta_path.insert(0, OnlyThePagesPackages())
    stand_in(Path(sys.argv[1]))
    found = {page: obstacles(**chapter) for page, chapter in json.load(sys.stdin).items()}
    print(json.dumps(found))
