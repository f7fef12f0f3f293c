"""The answers that have passed in a study folder, which a notebook forgets with its outputs."""

import json
from contextlib import suppress
from pathlib import Path

# A line of JSON for each pass. `study` makes the file, so no other folder is ever written to.
PASSES = ".catlib-book-passes"


def remember(folder: Path, exercise: str, source: str) -> None:
    """Record that a cell with this source passed, if the folder is a study folder."""
    if (folder / PASSES).is_file() and (exercise, source) not in remembered(folder):
        record = json.dumps({"format": 1, "id": exercise, "source": source})
        with (folder / PASSES).open("a", encoding="ascii") as file:
            file.write(f"\n{record}")  # a line that a full disk cut short spoils no other


def remembered(folder: Path) -> set[tuple[str, str]]:
    """Return the exercise and the cell's source for each pass."""
    passes = set()
    for line in (folder / PASSES).read_bytes().splitlines() if (folder / PASSES).is_file() else ():
        with suppress(KeyError, TypeError, ValueError):
            record = json.loads(line)
            passes.add((str(record["id"]), str(record["source"])))
    return passes
