"""The course's languages, and their gettext catalogues in `_locale`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from catlib_book import _messages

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


@cache
def translations(language: str, name: str) -> dict[str, str]:
    """Read one catalogue. It leaves out what is marked fuzzy, whose English has changed."""
    if not (path := LOCALE / language / f"{name}.po").is_file():
        return {}
    from babel.messages.pofile import read_po

    entries = read_po(path.read_text(encoding="utf-8-sig").splitlines(), abort_invalid=True)
    return {str(e.id): str(e.string) for e in entries if e.id and e.string and not e.fuzzy}


@cache
def _all_messages(language: str) -> dict[str, str]:
    names = sorted(path.stem for path in (LOCALE / language).glob("messages*.po"))
    return {id: text for name in names for id, text in translations(language, name).items()}
