"""The folders that the commands work in."""

import tempfile
from pathlib import Path

from catlib_book._course.pages import chapters


class CommandError(Exception):
    """A failure that is reported in one line, without a traceback."""


def default_study_folder() -> Path:
    """Stay here if this is a study folder already, so that one never nests in another."""
    here = any(Path(chapter.name).exists() for chapter in chapters())
    return Path("." if here else "catlib-study")


def require_writable(folder: Path) -> None:
    """Create the folder if need be, and prove that a file can be made in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError as error:
        raise CommandError(f"cannot write to {folder}: it is not a folder") from error
    except OSError as error:
        raise CommandError(f"cannot write to {folder}: {error.strerror}") from error


def command_line(action: str, folder: Path) -> str:
    """Spell a command for the learner to type. Every common shell accepts double quotes."""
    return f'catlib-book {action} "{folder}"'
