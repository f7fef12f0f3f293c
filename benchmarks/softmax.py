"""Speed and peak memory of softmax, log_softmax and logsumexp, against scipy.special."""

from functools import partial
from statistics import geometric_mean

import numpy as np
from scipy import special

import catlib
from benchmarks.report import print_table
from benchmarks.timing import median_seconds
from catlib._validation import Floats
from catlib_book._grading.memory import peak_bytes

SHAPES = [(10,), (100_000, 10), (1000, 1000), (64, 50_257)]
FUNCTIONS = ["softmax", "log_softmax", "logsumexp"]
DTYPES = ["float64", "float32"]


def logits(shape: tuple[int, ...], dtype: str) -> Floats:
    return np.random.default_rng(0).normal(scale=3, size=shape).astype(dtype)


def speed_ups(name: str, dtype: str) -> list[str]:
    ratios = []
    for shape in SHAPES:
        a = logits(shape, dtype)
        ours, theirs = (partial(getattr(module, name), a, axis=-1) for module in (catlib, special))
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-4, atol=1e-6)
        seconds = median_seconds({"catlib": ours, "scipy": theirs}, rounds=15)
        ratios.append(seconds["scipy"] / seconds["catlib"])
    return [f"{ratio:.2f}" for ratio in (*ratios, geometric_mean(ratios))]


def peaks(name: str, dtype: str) -> list[str]:
    return [
        f"{peak_bytes(partial(getattr(module, name), a, axis=-1)) / a.nbytes:.1f}"
        for a in (logits((500_000, 2), dtype), logits((1000, 1000), dtype))
        for module in (catlib, special)
    ]


if __name__ == "__main__":
    for measure, columns in (
        (speed_ups, [*map(str, SHAPES), "Geometric mean"]),
        (peaks, ["2 classes", "2 classes, SciPy", "1,000 classes", "1,000 classes, SciPy"]),
    ):
        print_table(
            ["Function", "dtype", *columns],
            ([f"`{name}`", dtype, *measure(name, dtype)] for name in FUNCTIONS for dtype in DTYPES),
        )
