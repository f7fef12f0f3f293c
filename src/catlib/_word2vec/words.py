"""The numbered list of words that a vocabulary and a table of vectors both hold."""

from collections.abc import Iterable, Iterator
from unicodedata import normalize


class WordList:
    """Words in a fixed order. A word's id is its place in that order."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = tuple(words)
        self._ids = {word: i for i, word in enumerate(self._words)}

    @property
    def words(self) -> tuple[str, ...]:
        return self._words

    def __contains__(self, word: object) -> bool:
        return word in self._ids

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)

    def _id(self, word: str) -> int:
        """Return the word's id, or say that it is missing, and why if it only looks present."""
        if word in self._ids:
            return self._ids[word]
        message = f"{word!r} is not in the vocabulary"
        for form in "NFC", "NFD":
            if isinstance(word, str) and normalize(form, word) in self._ids:
                raise KeyError(f"{message}, but unicodedata.normalize({form!r}, {word!r}) is")
        raise KeyError(message)
