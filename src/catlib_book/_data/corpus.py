"""The one text that runs through the book, and its fixed held-out split."""

import hashlib
import re
import sys
from dataclasses import dataclass
from functools import cache

from catlib_book._data.wordnet import Synset, read_synsets

WORD = re.compile(r"[a-z]+(?:'[a-z]+)?")


@dataclass(frozen=True, repr=False)
class Corpus:
    """WordNet 3.0 as text, one line for each synset: headwords, definition and examples.

    Attributes
    ----------
    train : tuple of tuple of str
        Nine tenths of the lines, as lower-case words, in a fixed shuffled order.
    held_out : tuple of tuple of str
        The other tenth.
    train_topics : tuple of str
        The lexicographers' topic for each training line, such as "noun.animal".
    held_out_topics : tuple of str
        The same for each held-out line.
    """

    train: tuple[tuple[str, ...], ...]
    held_out: tuple[tuple[str, ...], ...]
    train_topics: tuple[str, ...]
    held_out_topics: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.train):,} training and {len(self.held_out):,} held-out lines>"


@cache
def load_corpus() -> Corpus:
    """Return the corpus, read from the installed copy of WordNet 3.0 (Princeton University)."""
    # Ordering by a hash shuffles the lines the same way under every version of Python and NumPy.
    synsets = sorted(read_synsets(), key=lambda s: hashlib.sha256(s.key.encode()).digest())
    lines = tuple(map(_words, synsets))
    topics = tuple(synset.topic for synset in synsets)
    cut = len(lines) // 10
    return Corpus(lines[cut:], lines[:cut], topics[cut:], topics[:cut])


def _words(synset: Synset) -> tuple[str, ...]:
    text = " ".join([*synset.headwords, synset.gloss]).lower()
    return tuple(map(sys.intern, WORD.findall(text)))
