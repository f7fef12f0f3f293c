"""Speed and peak memory of truncate and fit_temperature, at the size of a language model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import optimize, special

from benchmarks.report import print_table
from benchmarks.timing import median_seconds
from catlib import fit_temperature, truncate
from catlib_book._grading.memory import peak_bytes

V = 50_257


def plain_top_k(a: Any) -> Any:
    return np.where(a >= np.partition(a, -40)[:, [-40]], a, -np.inf)


def plain_min_p(a: Any) -> Any:
    return np.where(a - a.max(axis=1, keepdims=True) >= np.log(0.1), a, -np.inf)


def scipy_temperature(a: Any, labels: Any) -> float:
    def loss(log_T: float) -> float:
        log_p = special.log_softmax(a * np.float32(np.exp(-log_T)), axis=1)
        return -float(log_p[np.arange(len(a)), labels].mean(dtype=np.float64))

    return float(np.exp(optimize.minimize_scalar(loss, bounds=(-3, 3)).x))


def compare(ours: Callable[[], Any], theirs: Callable[[], Any], a: Any, rounds: int) -> list[str]:
    np.testing.assert_allclose(ours(), theirs(), rtol=1e-3)
    seconds = median_seconds({"catlib": ours, "peer": theirs}, rounds)
    return [
        f"{1000 * seconds['catlib']:,.0f}",
        f"{seconds['peer'] / seconds['catlib']:.2f}",
        *(f"{peak_bytes(run) / a.nbytes:.2f}" for run in (ours, theirs)),
    ]


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    honest = 3 * rng.standard_normal((512, V), dtype=np.float32)
    labels = np.array([np.argmax(row + rng.gumbel(size=V)) for row in honest])
    logits, batch = 1.5 * honest, honest[:64]
    top_k = partial(truncate, batch, top_k=40), partial(plain_top_k, batch)
    min_p = partial(truncate, batch, min_p=0.1), partial(plain_min_p, batch)
    fits = partial(fit_temperature, logits, labels), partial(scipy_temperature, logits, labels)
    print_table(
        ["Call", "Rows", "Peer", "Time (ms)", "Speed-up", "Peak memory", "Peer's peak"],
        [
            ["`truncate(top_k=40)`", "64", "one line of NumPy", *compare(*top_k, batch, 15)],
            ["`truncate(min_p=0.1)`", "64", "one line of NumPy", *compare(*min_p, batch, 15)],
            ["`fit_temperature`", "512", "SciPy's `minimize_scalar`", *compare(*fits, logits, 3)],
        ],
    )
