"""Run a learner's code without letting it raise, and describe what came of it."""

import contextlib
import io
import linecache
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

LONGEST_TEXT = 600

# Words in an exception's name or message, and what they usually mean. The first match is used.
ADVICE = {
    "truth value of an array": "A whole array went into an `if`, an `and` or an `or`, which need "
    "one True or False. Do you mean any of its entries, all of them, or each in turn?",
    "broadcast": "Two shapes did not line up. Print both: NumPy matches them from the right, and "
    "a sum or a maximum loses its axis unless you keep it.",
    "AxisError": "You named an axis that this array does not have. How many does it have here?",
    "IndexError": "An index does not fit its array or list. Print the index and the length.",
    "positional argument": "A function was given too many arguments or too few. Keep the `def` "
    "line as the exercise wrote it, and check your own calls.",
}


@dataclass(frozen=True)
class Attempt:
    """A value or an exception, and whatever was printed on the way."""

    value: object = None
    error: BaseException | None = None
    printed: str = ""


def attempt(action: Callable[..., object], *arguments: object) -> Attempt:
    """Call `action`, catching everything but Ctrl-C, which must still stop an endless loop."""
    printed = io.StringIO()
    with (
        contextlib.redirect_stdout(printed),
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
    ):
        try:
            value = action(*arguments)
        except (Exception, SystemExit) as error:
            return Attempt(error=error, printed=printed.getvalue())
    return Attempt(value, printed=printed.getvalue())


def as_real_array(value: object) -> NDArray[np.float64] | None:
    """Return `value` as floats, or None if it is anything other than real numbers."""

    def convert() -> NDArray[np.float64]:
        array = np.asarray(value)
        if array.dtype.kind == "O":  # float() takes fractions; unlike astype, it refuses None
            return np.array([float(item) for item in array.flat]).reshape(array.shape)
        return array.astype(np.float64, casting="same_kind")

    array = attempt(convert).value
    return array if isinstance(array, np.ndarray) else None


def describe(value: object) -> str:
    """Return a short text for any value, with numbers in full so that near misses show."""

    def text() -> str:
        if not isinstance(value, np.ndarray | np.generic):
            return str(value) if isinstance(value, BaseException) else repr(value)
        numbers = np.asarray(value)
        return np.array2string(
            numbers,
            separator=", ",
            threshold=40,
            formatter={"float_kind": lambda number: repr(float(number))},
        )

    described = attempt(text).value
    return shorten(described) if isinstance(described, str) else f"<{type(value).__name__}>"


def shorten(text: str) -> str:
    """Cut text that would flood the notebook."""
    return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + " …"


def describe_error(error: BaseException, function: Callable[..., Any]) -> str:
    """Name the exception and the last line of the learner's own code that it passed through."""
    text = f"{type(error).__name__}: {describe(error)}"
    namespace = getattr(function, "__globals__", None)
    own = [
        step for step in traceback.walk_tb(error.__traceback__) if step[0].f_globals is namespace
    ]
    if not own:
        return text
    frame, number = own[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    return f"{text}\nin {frame.f_code.co_name}, line {number}:\n    {line}"


def advise(error: BaseException) -> str:
    """Say what an exception usually means, or else how to find out."""
    text = f"{type(error).__name__}: {describe(error)}"
    usual = (advice for words, advice in ADVICE.items() if words in text)
    return next(usual, "Call your function on this input in a new cell to see the whole traceback.")
