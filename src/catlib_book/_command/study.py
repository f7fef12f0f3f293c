"""`catlib-book study`: add to a folder what it lacks, and never touch what it has."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from catlib_book._command.folders import command_line, require_writable
from catlib_book._course import pages
from catlib_book._course.copies import DamagedNotebookError, as_bytes, fresh_copy, read, version


def copy_course(folder: Path, *, update: bool) -> None:
    require_writable(folder)
    for page in pages.BOOK.rglob("*.md"):  # the chapters link to these
        with suppress(FileExistsError):
            _create(folder / page.relative_to(pages.BOOK), page.read_bytes())

    originals = pages.chapters() + pages.solutions()
    added, behind = 0, False
    for original in originals:
        name, fresh = original.relative_to(pages.BOOK), fresh_copy(original)
        path = folder / name
        if not path.exists():
            _create(path, as_bytes(fresh))
            added += 1
        elif reason := _why_outdated(path, version(fresh)):
            if update:
                names = (path.with_stem(f"{path.stem}-v{n}") for n in count(2))
                beside = next(free for free in names if not free.exists())
                _create(beside, as_bytes(fresh))
                print(f"{name} is untouched; the course's version is beside it as {beside.name}.")
            else:
                print(f"{name}: {reason}.")
                behind = True
    if behind:
        print(f"For fresh copies beside yours, run: {command_line('study --update', folder)}")
    print(f"Notebooks in {folder.resolve()}: {added} added, {len(originals) - added} kept.")


def _why_outdated(path: Path, current: str) -> str:
    """Say why the learner needs a fresh copy, or nothing if one is here already."""
    for beside in path.parent.glob(f"{path.stem}-v*.ipynb"):
        with suppress(DamagedNotebookError):
            if version(read(beside)) == current:
                return ""
    try:
        return "" if version(read(path)) == current else "the course has a newer version"
    except DamagedNotebookError as error:
        return f"cannot be read: {error}"


def _create(path: Path, content: bytes) -> None:
    require_writable(path.parent)
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # half a notebook would be kept for ever as the learner's work
        raise
