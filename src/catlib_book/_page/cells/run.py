"""Answer one press of Run, with text and with data that the page draws as text or as an image."""

import json
import linecache
import traceback
import warnings
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from catlib_book._grading.attempt import (
    Printed,
    advise,
    at_line,
    attempt,
    name_and_message,
    shorten,
)
from catlib_book._messages import Message, Phrase, say
from catlib_book._page.cells.data import NotFetched, stand_in
from catlib_book._page.cells.session import Session, cell_of
from catlib_book._page.obstacles import attributes_set, syntax_slip
from catlib_book._page.typed import tidied
from catlib_book.figures import Slider, Table

LONGEST_OUTPUT = 10_000  # characters
LARGEST_SLIDER = 2_000_000
DATA = Path("/tmp")  # as in worker.js
LACKING = (
    "This page has NumPy, mpmath, catlib and the standard library, but not `{package}`. "
    "Check the spelling, or download the notebook and run it in Jupyter."
)


def run_cell(request: str, tell: Callable[[str, object], object], *_: object) -> str:
    """Take a cell's `id`, the `book` as pairs, the reader's `edits`, and those `imported`."""
    asked = json.loads(request)
    session, cell = _session(tuple(map(tuple, asked["book"]))), asked["id"]
    session.edit({other: tidied(code) for other, code in asked["edits"].items()})
    reply: dict[str, Any] = {"needs": {other: session.needs(other) for other in session.book}}
    if set(asked["imported"]) & set(reply["needs"][cell]):
        return json.dumps(reply | {"offer": "consent"})
    Printed.listener = lambda printed: tell("printed", printed.text)
    try:
        ran = attempt(_run, session, cell, tell, longest=LONGEST_OUTPUT)
    finally:
        Printed.listener = None
    if isinstance(ran.error, NotFetched):
        return json.dumps({"wants": str(ran.error)})
    error = _fault(ran.error, session, cell) if ran.error else None
    shared = (session.names.get(target.partition(".")[0]) for target in _targets(session))
    spoilt = any(isinstance(owner, ModuleType | type) for owner in shared)
    reply |= {"printed": ran.printed, "value": ran.value, "error": error, "spoilt": spoilt}
    return json.dumps(reply)


@lru_cache(maxsize=1)
def _session(book: tuple[tuple[str, str], ...]) -> Session:
    stand_in(DATA)
    return Session(dict(book))


def _targets(session: Session) -> list[str]:
    edited = (s.source for s in session.program.statements if s.cell in session.edits)
    return list(attributes_set(edited))


def _run(session: Session, cell: str, tell: Callable[[str, object], object]) -> object:
    def warn(message: Warning | str, category: type[Warning], *_: object) -> None:
        print(f"{category.__name__}: {message}")

    warnings.simplefilter("default", UserWarning)
    warnings.simplefilter("default", RuntimeWarning)
    warnings.showwarning = warn  # type: ignore[assignment]
    with np.printoptions():
        return displayed(session.run(cell, lambda earlier: tell("earlier", earlier)))


def displayed(value: object) -> dict[str, object] | None:
    """Return a `Value` of static/answers/types.d.ts."""
    if value is None:
        return None
    text = repr(value)
    if isinstance(value, Table) and len(text) <= LONGEST_OUTPUT:
        return {"text": text, "table": [value.header, *value.rows], "numeric": value.numeric()}
    if isinstance(value, Slider):
        frames = [[frame.readout, value.image(frame)] for frame in value.frames]
        if sum(len(image) for _, image in frames) <= LARGEST_SLIDER:
            parts = {"label": value.label, "description": value.description, "start": value.start}
            return {"text": text, "slider": parts | {"frames": frames}}
    return {"text": shorten(text, LONGEST_OUTPUT)}


def lacking(error: BaseException | None) -> str:
    """Return the package for want of which some code failed."""
    if not isinstance(error, ImportError):
        return ""
    return error.name.partition(".")[0] if error.name else lacking(error.__context__)


def _fault(error: BaseException, session: Session, cell: str) -> dict[str, str]:
    """Show the last line that the error passed in an edited cell, or else in the one that ran."""
    cell = session.running.cell if session.running else cell
    passed = [(f.f_code, line) for f, line in traceback.walk_tb(error.__traceback__)]
    edited = [(code, line) for code, line in passed if cell_of(code.co_filename) in session.edits]
    own = edited or [(code, line) for code, line in passed if cell_of(code.co_filename) == cell]
    text: Phrase = Message("{what}", what=name_and_message(error))
    hint = Message(LACKING, package=lacking(error)) if lacking(error) else advise(error)
    if own:
        code, line = own[-1]
        cell = cell_of(code.co_filename)
        text = at_line(text, line, linecache.getline(code.co_filename, line), code.co_name)
    elif isinstance(error, SyntaxError):
        text, hint = syntax_slip(error)
    return {"cell": cell, "text": str(text), "hint": say(hint)}
