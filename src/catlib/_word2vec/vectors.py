"""Words with their vectors, apart from whatever trained them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from catlib._engines.word2vec import vector_files
from catlib._engines.word2vec.files import FilePath
from catlib._validation import Floats, as_numbers, as_size, require
from catlib._word2vec.words import WordList

Query: TypeAlias = str | ArrayLike | Iterable[str | ArrayLike]

_ROUNDING = 2 * float(np.finfo(np.float32).eps)


class WordVectors(WordList):
    """An immutable table of words and their vectors, compared by cosine.

    Introduced in :doc:`/book/09-word2vec#cosine-similarity`.

    Parameters
    ----------
    words : iterable of str
        V distinct words. They keep their spelling, but any Unicode form of a word looks it up.
    vectors : array_like, shape (V, D)
        Finite numbers. They are copied to float32, the precision of word2vec's files.

    Attributes
    ----------
    words : tuple of str
        The words, in the order of the rows. ``in``, ``len`` and iteration refer to them.
    vectors : ndarray, shape (V, D)
        The read-only float32 matrix. ``wv[word]`` is one of its rows.

    Examples
    --------
    >>> wv = WordVectors(["cat", "dog", "car"], [[4, 3], [3, 4], [-3, 4]])
    >>> print(wv["cat"], round(wv.similarity("cat", "dog"), 2))
    [4. 3.] 0.96
    >>> [word for word, cosine in wv.most_similar("cat")]
    ['dog', 'car']
    """

    def __init__(self, words: Iterable[str], vectors: ArrayLike) -> None:
        listed = tuple(words)
        if isinstance(words, str) or not all(isinstance(word, str) for word in listed):
            raise TypeError("words must be a list of strings")
        super().__init__(map(str, listed))
        if len(self._ids) < len(self._words):
            word = next(word for i, word in enumerate(self) if self._ids[word] != i)
            raise ValueError(f"The word {word!r} is repeated: it has {listed.count(word)} vectors")
        given = as_numbers(vectors, name="vectors")
        if given.ndim != 2 or len(given) != len(self._words) or not given.size:
            raise ValueError(
                f"vectors has shape {given.shape}, but must be a matrix that is not empty, with a "
                f"row for each of the {len(self._words)} words"
            )
        self._vectors = _as_float32(given, name="vectors")
        self._vectors.flags.writeable = False

    @property
    def vectors(self) -> Floats:
        return self._vectors

    def __getitem__(self, word: str) -> Floats:
        return self._vectors[self._id(word), :]

    def __repr__(self) -> str:
        return f"<WordVectors of {len(self):,} words in {self._vectors.shape[1]} dimensions>"

    def __reduce__(self) -> tuple[type[Self], tuple[tuple[str, ...], Floats]]:
        return type(self), (self._words, self._vectors)  # a copied array would come back writeable

    def similarity(self, a: str, b: str) -> float:
        """Return the cosine of the angle between two words' vectors, or 0 if either is zero."""
        return float(self._unit[self._id(a)] @ self._unit[self._id(b)])

    def most_similar(
        self, positive: Query, negative: Query = (), topn: int = 10
    ) -> list[tuple[str, float]]:
        """Return the words nearest to Σ positive - Σ negative, with their cosines, best first.

        Parameters
        ----------
        positive : a word, a vector, or a list of words and vectors
            What to add. A word stands for its unit vector, and is left out of the result. A
            vector, such as the mean of a sentence, is taken at its own length, as in gensim.
        negative : the same
            What to subtract.
        topn : int
            The most words to return.
        """
        topn = as_size(topn, name="topn", minimum=0)
        plus, minus = _as_terms(positive), _as_terms(negative)
        added, taken = self._rows(plus, name="positive"), self._rows(minus, name="negative")
        query = added.sum(axis=0) - taken.sum(axis=0)
        length = np.linalg.norm(query)
        if length <= _ROUNDING * np.linalg.norm([*added, *taken], axis=-1).sum():
            raise ValueError("positive and negative add up to the zero vector, with no direction")
        cosines = self._unit @ (query / length).astype(np.float32)
        order = np.argsort(-cosines, kind="stable")
        asked = [self._id(term) for term in plus + minus if isinstance(term, str)]
        best = order[~np.isin(order, asked)][:topn]
        return [(self._words[i], float(cosines[i])) for i in best]

    def save_word2vec_format(self, path: FilePath, binary: bool = False) -> None:
        """Write word2vec's text or binary format, keeping every bit.

        A name that ends in .gz or .bz2 is compressed. The file is replaced in one step, so a
        save that fails leaves the old one as it was.

        Raises
        ------
        ValueError
            If a word is empty or contains a space, tab or line end, which the formats cannot hold.
        """
        vector_files.save(path, self._words, self._vectors, binary=binary)

    @classmethod
    def load_word2vec_format(
        cls,
        path: FilePath,
        binary: bool = False,
        *,
        no_header: bool = False,
        encoding: str = "utf-8",
        unicode_errors: str = "strict",
    ) -> Self:
        """Read word2vec's text or binary format, as gensim writes them.

        Parameters
        ----------
        path : str or path
            The file, which may be compressed with gzip or bzip2.
        binary : bool
            Whether the numbers are stored as bytes, and not as text.
        no_header : bool
            Whether a text file lacks the first line "V D", as GloVe's files do.
        encoding : str
            The encoding of the words, such as "cp949".
        unicode_errors : str
            What to do with a word that is not in that encoding, as in `bytes.decode`: "strict"
            refuses it, and "replace", "ignore" and "backslashreplace" read what they can.

        Raises
        ------
        ValueError
            If the file is truncated, disagrees with its header or repeats a word.
        """
        try:
            return cls(*vector_files.load(path, binary, no_header, encoding, unicode_errors))
        except ValueError as error:
            kind = "binary" if binary else "text"
            raise ValueError(f"Cannot read {path} as word2vec's {kind} format. {error}") from None

    def _rows(self, terms: list[Any], *, name: str) -> Floats:
        """Return a query's words as unit vectors, and its vectors as they are, in float64."""
        rows = np.empty((len(terms), self._vectors.shape[1]))
        for row, term in zip(rows, terms, strict=True):
            vector = self._unit[self._id(term)] if isinstance(term, str) else term
            if np.shape(vector) != row.shape:
                raise ValueError(
                    f"{name} must hold words, or vectors of {len(row)} numbers, but holds "
                    f"something of shape {np.shape(vector)}"
                )
            row[:] = _as_float32(vector, name=name)
        return rows

    @cached_property
    def _unit(self) -> Floats:
        # A float32 sum of squares could overflow or vanish.
        squares = np.einsum("vd,vd->v", self._vectors, self._vectors, dtype=np.float64)
        lengths = np.sqrt(np.where(squares > 0, squares, 1))[:, np.newaxis]
        unit: Floats = np.divide(self._vectors, lengths, out=np.empty_like(self._vectors))
        return unit


def _as_terms(query: Any) -> list[Any]:
    """Take a lone word or a lone vector as a list of one."""
    if isinstance(query, str):
        return [query]
    terms = list(query)
    return [query] if terms and not (isinstance(terms[0], str) or np.ndim(terms[0])) else terms


def _as_float32(values: ArrayLike, *, name: str) -> Floats:
    given = as_numbers(values, name=name)
    with np.errstate(over="ignore"):
        copy = given.astype(np.float32, order="C")
    require(np.isfinite(copy), given, name=name, rule="vectors must be finite in float32")
    return copy
