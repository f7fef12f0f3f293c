"""Run a learner's code without letting it raise, and describe what came of it."""

import contextlib
import io
import linecache
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from catlib_book._grading.verdict import Row
from catlib_book._messages import Message, Phrase, as_message

LONGEST_TEXT = 600

_NO_LOGARITHM = "A function of `math` refused its argument, as `math.log` refuses 0 or less."
POWER = "In Python a power is written `**`, as in `0.5**3`. The sign `^` means something else."

# Names that a calculator knows, and what Python calls them.
_SPELLINGS = {
    "ln": "np.log",
    **{name: f"np.{name}" for name in ("log", "log2", "log10", "exp", "sqrt", "e", "pi")},
    **{name: f"math.{name}" for name in ("factorial", "comb")},
}

_IN_NUMPY = (
    "Python does not know `{name}`. If you mean the one from mathematics, write `{spelling}`."
)
_IN_MATH = (
    "Python does not know `{name}`. If you mean the one from mathematics, write `{spelling}`, "
    "after `import math`."
)

# Python's own words in an exception's name or message, and what they usually mean.
# The first match is used.
ADVICE: dict[str, Phrase] = {
    "truth value of an array": "A whole array went where one True or False is needed: into an "
    "`if`, an `and`, an `or`, or Python's own `max` or `min`. "
    "Do you mean any of its entries, all of them, or each in turn?",
    "for ^:": POWER,
    "bitwise_xor": POWER,
    **{
        f"name '{name}' is not defined": Message(
            _IN_MATH if spelling.startswith("math") else _IN_NUMPY, name=name, spelling=spelling
        )
        for name, spelling in _SPELLINGS.items()
    },
    "broadcast": "Two shapes did not line up. Print both: NumPy matches them from the right, and "
    "a sum or a maximum loses its axis unless you keep it.",
    "AxisError": "You named an axis that this array does not have. How many does it have here?",
    "IndexError": "An index does not fit its array or list. Print the index and the length.",
    "NameError": "Python does not know this name. Is it misspelt, or not yet defined or imported?",
    "MemoryError": "There was not enough memory. Is an array far larger than you meant it to be?",
    "RecursionError": "The calls never reached a case that returns without calling again.",
    "math domain error": _NO_LOGARITHM,
    "expected a positive input": _NO_LOGARITHM,
    "converted to Python scalars": "A whole array went where one number is needed. The functions "
    "of `math` take one number, and those of NumPy take arrays.",
    "OverflowError": "A number on the way was too large to hold. Can you keep to its logarithm?",
    "KeyError": "A dictionary lacks this key. Print the keys that it has.",
    "ZeroDivisionError": "Something was divided by 0. What is it that is empty, or 0, here?",
    "positional argument": "A function was given too many arguments or too few. Keep the `def` "
    "line as the exercise wrote it, and check your own calls.",
}


@dataclass(frozen=True)
class Attempt:
    """A value or an exception, and whatever was printed on the way."""

    value: object = None
    error: BaseException | None = None
    printed: str = ""


class Stopped(BaseException):
    """The checker ended a learner's code. `except Exception` in that code must not catch it."""

    def __init__(self, reason: Phrase, advice: Phrase) -> None:
        self.reason, self.advice = as_message(reason), advice


class OutOfTime(Stopped):
    """This says nothing of whether the code is right."""


class Printed(io.TextIOBase):
    """Keep the start of what is printed, however much follows."""

    # A page may kill its Python at any moment, so it listens for each addition.
    listener: ClassVar[Callable[["Printed"], object] | None] = None

    def __init__(self, longest: int) -> None:
        self.text, self.longest = "", longest

    def write(self, text: str) -> int:
        if len(self.text) <= self.longest:
            self.text = shorten(self.text + text, self.longest)
            if Printed.listener:
                Printed.listener(self)
        return len(text)

    def close(self) -> None:
        """Stay open, so that later prints still work."""


def attempt(
    action: Callable[..., object], *arguments: object, longest: int = LONGEST_TEXT
) -> Attempt:
    """Call `action`, catching everything but Ctrl-C, and keeping `longest` printed characters."""
    printed = Printed(longest)
    try:
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            value = action(*arguments)
    except KeyboardInterrupt:
        print(printed.text, end="")
        raise
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # its variables may fill the memory
        return Attempt(error=error, printed=printed.text)
    return Attempt(value, printed=printed.text)


def as_real_array(value: object) -> NDArray[np.float64] | None:
    """Return `value` as floats, or None if it is anything other than real numbers."""

    def convert() -> NDArray[np.float64]:
        array = np.asarray(value)
        if array.dtype.kind == "O":  # float() takes fractions; unlike astype, it refuses None
            return np.array([float(item) for item in array.flat]).reshape(array.shape)
        return array.astype(np.float64, casting="same_kind")

    array = attempt(convert).value
    return array if isinstance(array, np.ndarray) else None


def describe(value: object, *, roughly: bool = False) -> str:
    """Return a short text for any value: an array's numbers in full, or to six figures."""

    def written(number: Any) -> str:
        return repr(float(f"{number:.6g}" if roughly and abs(number) < 1e5 else number))

    @np.printoptions(legacy="1.25")  # so that a list shows 3, and not np.int64(3)
    def text() -> str:
        if not isinstance(value, np.ndarray | np.generic):
            return str(value) if isinstance(value, BaseException | Message) else repr(value)
        numbers = np.asarray(value)
        return np.array2string(
            numbers,
            separator=", ",
            threshold=40,
            formatter={"float_kind": written},
        )

    described = attempt(text).value
    return shorten(described) if isinstance(described, str) else f"<{type(value).__name__}>"


def shorten(text: str, longest: int = LONGEST_TEXT) -> str:
    """Cut text that would flood the notebook."""
    return text if len(text) <= longest else text[:longest] + " …"


def name_and_message(error: BaseException) -> str:
    """Return what the last line of a traceback would say."""
    return f"{type(error).__name__}: {describe(error)}"


def describe_error(error: BaseException, namespace: dict[str, Any]) -> Row:
    """Label an exception, and show the last line that it passed in the learner's `namespace`."""
    label = "Your code was stopped" if isinstance(error, Stopped) else "Your code raised"
    what = error.reason if isinstance(error, Stopped) else name_and_message(error)
    steps = traceback.walk_tb(error.__traceback__)
    if not (own := [(frame.f_code, n) for frame, n in steps if frame.f_globals is namespace]):
        return label, what
    code, number = own[-1]
    return label, at_line(what, number, linecache.getline(code.co_filename, number), code.co_name)


def at_line(what: Message | str, number: int, line: str, function: str = "<module>") -> Message:
    """Follow an account of a fault with the learner's line."""
    values = {"what": what, "number": number, "line": shorten(line.strip())}
    if function == "<module>":
        return Message("{what}\nline {number}:\n    {line}", **values)
    return Message("{what}\nin {function}, line {number}:\n    {line}", function=function, **values)


def advise(error: BaseException) -> Phrase:
    """Say what an exception usually means, or else how to find out."""
    if isinstance(error, Stopped):
        return error.advice
    text = name_and_message(error)
    usual = (advice for words, advice in ADVICE.items() if words in text)
    return next(usual, "Print the values that this line uses, just before it, and try again.")
