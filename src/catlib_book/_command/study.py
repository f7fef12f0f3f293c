"""`catlib-book study`: add to a folder what it lacks, and never touch what it has."""

from contextlib import suppress
from itertools import count
from os.path import lexists
from pathlib import Path

from catlib_book import _languages
from catlib_book._command.conversion import convert_copies
from catlib_book._command.folders import command_line, require_writable, write_whole
from catlib_book._course import pages
from catlib_book._course.copies import (
    DamagedNotebookError,
    as_bytes,
    current_version,
    fresh_copy,
    fresh_page,
    language,
    read,
    version,
)
from catlib_book._course.passes import PASSES
from catlib_book._messages import CommandError, say


def copy_course(folder: Path, *, update: bool) -> None:
    if folder.resolve() == pages.BOOK.resolve():
        raise CommandError(
            "{folder} holds the book's originals: name another folder", folder=folder.resolve()
        )
    require_writable(folder)
    convert_copies(folder)
    if not lexists(folder / PASSES):
        write_whole(folder / PASSES, b"")
    for page in pages.every_page():  # the chapters link to these
        if page.suffix == ".md" and not lexists(path := folder / page.relative_to(pages.BOOK)):
            write_whole(path, fresh_page(page).encode())

    originals = pages.coursework() + pages.solutions()
    homes, wanted = {}, []
    added, behind = 0, False
    for original in originals:
        name = pages.place_of_copy(original).relative_to(pages.BOOK)
        home = folder / name
        if not lexists(home):
            wanted.append(original)
            added += 1
        elif current := _current_copy(home, current_version(original)):
            home = current
        elif update:
            names = (home.with_stem(f"{name.stem}-v{n}") for n in count(2))
            home = next(free for free in names if not lexists(free))
            wanted.append(original)
            print(
                say(
                    "{name} is untouched; the course's version goes beside it as {fresh}.",
                    name=name,
                    fresh=home.name,
                )
            )
        else:
            print(f"{name}: {_why_outdated(home)}.")
            behind = True
        homes[original] = home

    # A new chapter must link to the new solutions. They stay as `start_lab` will sign them.
    moved = {original: pages.BOOK / home.relative_to(folder) for original, home in homes.items()}
    for original in wanted:
        fresh = fresh_copy(original, None if original in pages.solutions() else moved)
        if not lexists(homes[original]):  # another `study` may have got there first
            write_whole(homes[original], as_bytes(fresh))
    if behind:
        print(
            say(
                "For fresh copies beside yours, run: {command}",
                command=command_line("study --update", folder),
            )
        )
    print(
        say(
            "Notebooks in {folder}: {added} added, {kept} kept.",
            folder=folder.resolve(),
            added=added,
            kept=len(originals) - added,
        )
    )


def _current_copy(path: Path, current: str) -> Path | None:
    """Find the copy, under this name or beside it, that began as today's text."""
    for copy in [path, *path.parent.glob(f"{path.stem}-v*.ipynb")]:
        with suppress(DamagedNotebookError):
            if version(read(copy)) == current:
                return copy
    return None


def _why_outdated(path: Path) -> str:
    try:
        theirs = language(read(path))
    except DamagedNotebookError as error:
        return say("cannot be read: {error}", error=error)
    if theirs != _languages.current:
        return say("your copy is in another language")
    return say("the course has a newer version")
