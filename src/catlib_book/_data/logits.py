"""A real language model's scores for the next token, as stored by tools/make_logits.py."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class NextToken:
    """What distilgpt2 expects after one prompt.

    Attributes
    ----------
    logits : ndarray of float32, shape (50257,)
        A score for each token id; read-only.
    names : mapping from int to str
        The text of the 50 likeliest token ids, likeliest first. Words begin with a space.
    """

    logits: NDArray[np.float32]
    names: Mapping[int, str] = field(repr=False)


def load_logits() -> dict[str, NextToken]:
    """Return the next-token logits of distilbert/distilgpt2 (Apache-2.0) for four prompts.

    In order, the model is nearly certain, torn between a few answers, wide open, and
    confidently wrong.

    Examples
    --------
    >>> after = load_logits()["It was the best of both"]
    >>> after.names[after.logits.argmax()]
    ' worlds'
    """
    data = files("catlib_book._data")
    names = json.loads((data / "distilgpt2_names.json").read_text(encoding="utf-8"))
    with (data / "distilgpt2_logits.npz").open("rb") as file:
        logits = np.load(file)["logits"]
    logits.flags.writeable = False
    return {
        prompt: NextToken(row, MappingProxyType({int(i): text for i, text in tokens.items()}))
        for (prompt, tokens), row in zip(names.items(), logits, strict=True)
    }
