"""The files in released/ were pickled by the first release, and must never be made again."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("name", "expression", "printed"),
    [
        ("tree", "loaded.children.tolist(), loaded.depths", "[[1, 2], [0, 3]] [1 2 2]"),
        ("hierarchical", "np.exp(loaded.log_softmax([1.0])).round(6)", "[0.4 0.3 0.3]"),
        ("word2vec", "round(loaded.cross_entropy([['a', 'b', 'c']]), 5)", "1.15176"),
    ],
)
def test_a_released_pickle_loads_before_catlib_is_imported(name, expression, printed):
    program = (
        "import pickle, sys, numpy as np\n"
        "loaded = pickle.load(sys.stdin.buffer)\n"
        f"print({expression})"
    )
    stored = (Path(__file__).parent / "released" / f"{name}.pickle").read_bytes()
    output = subprocess.check_output([sys.executable, "-c", program], input=stored)
    assert output.decode().strip() == printed
