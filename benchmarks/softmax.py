"""Speed and peak memory of softmax, log_softmax and logsumexp, against scipy.special."""

from functools import partial
from statistics import geometric_mean

import numpy as np
from scipy import special

import catlib
from benchmarks.report import print_table, verdict
from benchmarks.timing import median_seconds
from catlib_book._grading.memory import peak_bytes

SHAPES = [(10,), (100_000, 10), (1000, 1000), (64, 50_257)]
TARGETS = {"softmax": 1, "log_softmax": 1, "logsumexp": 2}


def compare(name: str, dtype: str) -> list[str]:
    speed_ups, peaks = [], []
    for shape in SHAPES:
        a = np.random.default_rng(0).normal(scale=3, size=shape).astype(dtype)
        ours, theirs = (partial(getattr(module, name), a, axis=-1) for module in (catlib, special))
        np.testing.assert_allclose(ours(), theirs(), rtol=1e-4, atol=1e-6)
        seconds = median_seconds({"catlib": ours, "scipy": theirs}, rounds=21)
        speed_ups.append(seconds["scipy"] / seconds["catlib"])
        if a.ndim > 1:  # ten numbers take less room than an array's header
            peaks.append(peak_bytes(ours) / a.nbytes)
    mean = geometric_mean(speed_ups)
    ratios = [f"{ratio:.2f}" for ratio in (*speed_ups, mean)]
    return [f"`{name}`", dtype, *ratios, verdict(mean, TARGETS[name]), f"{max(peaks):.1f}"]


if __name__ == "__main__":
    print_table(
        ["Function", "dtype", *map(str, SHAPES), "Geometric mean", "Target", "Peak memory"],
        (compare(name, dtype) for name in TARGETS for dtype in ("float64", "float32")),
    )
