"""The classroom around `catlib`: source listings, exercise checks, data sets and figures."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from catlib_book._check import check
from catlib_book._data.corpus import Corpus, load_corpus
from catlib_book._data.counts import load_mendel_peas, load_wolf_die
from catlib_book._data.logits import NextToken, load_logits
from catlib_book._data.logprobs import Recording, load_logprobs
from catlib_book._data.taxonomy import load_taxonomy
from catlib_book._gpt.parts import Tokeniser
from catlib_book._gpt.pretrained import load_pretrained
from catlib_book._gpt.tiny import load_tiny_gpt
from catlib_book._grading.result import Result
from catlib_book._languages import use_language
from catlib_book._show import show

if "IPython" in sys.modules:
    from catlib_book._course.kernel import watch_answers as _watch_answers

    _watch_answers()

if TYPE_CHECKING:
    from catlib_book import figures
else:

    def __getattr__(name: str) -> object:
        if name == "figures":  # `check` does without it
            return import_module("catlib_book.figures")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Corpus",
    "NextToken",
    "Recording",
    "Result",
    "Tokeniser",
    "check",
    "figures",
    "load_corpus",
    "load_logits",
    "load_logprobs",
    "load_mendel_peas",
    "load_pretrained",
    "load_taxonomy",
    "load_tiny_gpt",
    "load_wolf_die",
    "show",
    "use_language",
]
