"""Lay out the numbers of an exercise that is set again for review."""

from collections.abc import Iterable
from typing import SupportsFloat


def row(numbers: Iterable[SupportsFloat], between: str = ", ") -> str:
    """Return numbers as one value for a message. A long row goes outside $...$, where it wraps."""
    return between.join(f"{float(number):g}" for number in numbers)
