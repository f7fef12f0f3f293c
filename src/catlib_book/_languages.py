"""The course's languages, and their gettext catalogues in `_locale`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from catlib_book import _messages

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "ko": "한국어"}
LOCALE = Path(__file__).with_name("_locale")

current = ENGLISH


def use_language(language: str) -> None:
    """Have `check` give its verdicts and hints in a language, as far as they are translated.

    Parameters
    ----------
    language : {"en", "ko"}
        English or Korean.
    """
    global current
    if language not in LANGUAGES:
        raise ValueError(f"language is {language!r}, but must be one of {list(LANGUAGES)}")
    current, _messages.catalogue = language, _all_messages(language)


def folder_of(language: str | None = None) -> str:
    """Return where an edition lies in the site, by default the current language's."""
    language = language or current
    return "" if language == ENGLISH else f"{language}/"


@contextmanager
def using(language: str) -> Iterator[None]:
    global current
    before = current, _messages.catalogue
    use_language(language)
    try:
        yield
    finally:
        current, _messages.catalogue = before


def read_catalogue(path: Path) -> "Catalog":
    """Read a .po file, which is empty if it is missing."""
    from babel.messages.pofile import PoFileError, read_po

    try:
        text = path.read_text(encoding="utf-8-sig") if path.is_file() else ""
        return read_po(text.splitlines(), abort_invalid=True)
    except (PoFileError, UnicodeDecodeError) as error:
        raise _messages.CommandError(
            "{path} is damaged: {error}", path=path, error=error
        ) from error


@cache
def translations(language: str, name: str) -> dict[str, str]:
    """Return one catalogue, without what is marked fuzzy, whose English has changed."""
    entries = read_catalogue(LOCALE / language / f"{name}.po") if language != ENGLISH else ()
    return {str(e.id): str(e.string) for e in entries if e.id and e.string and not e.fuzzy}


@cache
def _all_messages(language: str) -> dict[str, str]:
    names = sorted(path.stem for path in (LOCALE / language).glob("messages*.po"))
    return {id: text for name in names for id, text in translations(language, name).items()}
