"""Carry out a chapter's "Try this" notes, and print what each gives.

A note's cell says what it asks in its metadata: "try": {"cell": ID, "change": [OLD, NEW], "shows":
[TEXT, ...]}. If the output to look at is another cell's, "look" gives that cell's id.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat

from catlib_book._course.chapter import read_chapter
from catlib_book._grading.attempt import attempt, name_and_message
from catlib_book._page.cells.session import Session


def outcomes(path: Path) -> Iterator[tuple[Any, str]]:
    """Yield each note's cell, and the text that the change leads to."""
    session = Session(read_chapter(path).code)
    for note in nbformat.read(path, as_version=4).cells:
        if asked := note.metadata.get("try"):
            code, (old, new) = session.book[asked.cell], asked.change
            if code.count(old) != 1:
                raise ValueError(f"{note.id}: {old!r} must stand once in the cell {asked.cell}")
            session.edit({asked.cell: code.replace(old, new)})
            ran = attempt(session.run, asked.get("look", asked.cell), longest=10_000)
            last = name_and_message(ran.error) if ran.error else repr(ran.value)
            yield note, ran.printed + last.removeprefix("None")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", type=Path)
    for note, text in outcomes(parser.parse_args().notebook):
        print(note.source, text, sep="\n", end="\n\n")
        for missing in (part for part in note.metadata["try"].shows if part not in text):
            print(f"NOT SHOWN: {missing!r}\n")
