"""`catlib-book progress`: the state of every checked exercise, and what to do next."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from unicodedata import east_asian_width

from catlib_book._command.folders import command_line
from catlib_book._command.verdicts import verdicts
from catlib_book._course import pages
from catlib_book._course.answer_cells import bare_code
from catlib_book._course.copies import (
    DamagedNotebookError,
    current_version,
    holds_solutions,
    read,
    version,
)
from catlib_book._course.passes import remembered
from catlib_book._grading.result import Status
from catlib_book._messages import CommandError, Message, say

INDENT = 17
RANKS: tuple[Status, ...] = ("not attempted", "failed", "passed")
LABELS: dict[Status, Message] = {
    "passed": Message("passed"),
    "failed": Message("failing"),
    "not attempted": Message("not attempted"),
}


@dataclass(frozen=True)
class Standing:
    """Where one exercise stands, and the name of the notebook to work on it in."""

    exercise: str
    status: Status
    notebook: str
    has_cell: bool = True


def report(folder: Path) -> None:
    course, damaged = _survey(folder)
    everything = [standing for standings in course.values() for standing in standings]
    first = _first_to_do(everything)
    for name, standings in course.items():
        print(f"{name}: {_score(standings)}")
        # Listing the whole course would push the learner's own results off the screen.
        if first not in standings and all(s.status == "not attempted" for s in standings):
            continue
        for status, label in LABELS.items():
            if exercises := [s.exercise for s in standings if s.status == status]:
                lead = f"  {label}:"
                wide = sum(east_asian_width(letter) == "W" for letter in lead)
                lines = textwrap.wrap(", ".join(exercises), 80 - INDENT, break_on_hyphens=False)
                print(lead.ljust(INDENT - wide) + f"\n{'':{INDENT}}".join(lines))

    print()
    for name, reason in damaged.items():
        print(say("{name} is damaged and was not counted: {reason}.", name=name, reason=reason))
    print(say("In all: {score}, as last saved.", score=_score(everything)))
    print(_next_step(everything, folder, damaged))


def next_notebook(folder: Path) -> str | None:
    """Name the notebook to work in next, unless there is none or it cannot be opened."""
    course, damaged = _survey(folder)
    first = _first_to_do([standing for standings in course.values() for standing in standings])
    return first.notebook if first and first.notebook not in damaged else None


def _survey(folder: Path) -> tuple[dict[str, list[Standing]], dict[str, str]]:
    """Return the standings in each chapter and project, and why any notebook is unreadable."""
    best, damaged = _read_folder(folder)
    course = {
        chapter.stem: [
            best.get(exercise, Standing(exercise, "not attempted", chapter.name, has_cell=False))
            for exercise, _ in verdicts(read(chapter))
        ]
        for chapter in pages.coursework()
    }
    return course, damaged


def _read_folder(folder: Path) -> tuple[dict[str, Standing], dict[str, str]]:
    """Return each exercise's best result in any notebook, and why the others are unreadable."""
    listing = folder.iterdir() if folder.exists() else ()
    # macOS leaves hidden "._" companions beside notebooks on shared drives.
    paths = [path for path in listing if path.suffix == ".ipynb" and path.name[0] != "."]
    if not paths:
        raise CommandError(
            "no notebooks in {folder}; begin with: {command}",
            folder=folder,
            command=command_line("study", folder),
        )
    passes = {(exercise, bare_code(source)) for exercise, source in remembered(folder)}
    standings, damaged = [], {}
    for path in sorted(paths, key=lambda path: path.stem):
        try:
            notebook = read(path)
            if not holds_solutions(notebook):
                standings += [Standing(*found, path.name) for found in verdicts(notebook, passes)]
        except DamagedNotebookError as error:
            damaged[path.name] = str(error)
    standings.sort(key=lambda standing: RANKS.index(standing.status))
    return {standing.exercise: standing for standing in standings}, damaged


def _score(standings: list[Standing]) -> str:
    passed = sum(s.status == "passed" for s in standings)
    return say("{passed} of {total} passed", passed=passed, total=len(standings))


def _first_to_do(standings: list[Standing]) -> Standing | None:
    """Finish what was begun before starting anything new."""
    failing = [s for s in standings if s.status == "failed"]
    waiting = [s for s in standings if s.status == "not attempted"]
    return next(iter(failing + waiting), None)


def _next_step(standings: list[Standing], folder: Path, damaged: dict[str, str]) -> str:
    first = _first_to_do(standings)
    if first is None:
        return say("Every checked exercise is passed. Well done.")
    name = first.notebook
    if first.status == "failed":
        return say(
            'Next: read what went wrong with "{exercise}" in {name}, and retry.',
            exercise=first.exercise,
            name=name,
        )
    if name not in damaged and not (folder / name).exists():
        return say(
            "Next: get a fresh copy of {name} with: {command}",
            name=name,
            command=command_line("study", folder),
        )
    if name in damaged or (not first.has_cell and _is_outdated(folder / name)):
        return say(
            "Next: get a fresh copy of {name} with: {command}",
            name=name,
            command=command_line("study --update", folder),
        )
    return say('Next: try "{exercise}" in {name}.', exercise=first.exercise, name=name)


def _is_outdated(copy: Path) -> bool:
    original = next(path for path in pages.coursework() if path.name == copy.name)
    return version(read(copy)) != current_version(original)
