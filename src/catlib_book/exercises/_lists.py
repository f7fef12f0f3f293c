"""Let an answer yield its items, as chapter 8's decoder does, where a list was asked for."""

from collections.abc import Iterator
from itertools import islice

_MOST_ITEMS = 10_000  # a generator may never end


def listed(result: object) -> object:
    """Return a generator's items as a list, and anything else as it is."""
    return list(islice(result, _MOST_ITEMS)) if isinstance(result, Iterator) else result
