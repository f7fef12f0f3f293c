"""Checks for chapter 13."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from catlib import softmax
from catlib_book._grading.attempt import Attempt
from catlib_book._grading.exercise import (
    BadAnswer,
    Case,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book._grading.memory import peak_bytes


def _merge(m1: float, s1: float, m2: float, s2: float) -> Any:
    return (m1, 0) if m1 == m2 == -np.inf else _unguarded_merge(m1, s1, m2, s2)


def _merge_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    fixed = [(1.0, 2.0, 0.0, 3.0), (0.0, 3.0, 1.0, 2.0), (1000.0, 1.0, 1001.0, 1.0)]
    fixed += [(-np.inf, 0.0, 5.0, 2.0), (-np.inf, 0.0, -np.inf, 0.0), (0.0, 1.0, -2000.0, 4.0)]
    drawn = rng.uniform([-900, 1, -900, 1], [900, 9, 900, 9], (15, 4)).round(1).tolist()
    return [case(_merge, m1=m1, s1=s1, m2=m2, s2=s2) for m1, s1, m2, s2 in [*fixed, *drawn]]


def _unguarded_merge(m1: float, s1: float, m2: float, s2: float) -> Any:
    m = max(m1, m2)
    return m, s1 * np.exp(m1 - m) + s2 * np.exp(m2 - m)


def _merge_masks_to(empty: Any, m1: float, s1: float, m2: float, s2: float) -> Any:
    return _merge(m1, s1, m2, s2) if s1 + s2 else empty


def _merge_backwards(m1: float, s1: float, m2: float, s2: float) -> Any:
    m = max(m1, m2)
    return m, s1 * np.exp(m - m1) + s2 * np.exp(m - m2)


def _mean_at_once(chunks: Any) -> Any:
    logits, values = np.hstack(list(chunks))
    return softmax(logits) @ values


def _stream_case(chunks: list[Any]) -> Case:
    """Hand over the chunks one at a time, so that they cannot be read twice."""
    return Case(
        f"chunks = {chunks}",
        lambda function: function(np.array(chunk, dtype=np.float64) for chunk in chunks),
        Attempt(_mean_at_once(chunks)),
        atol=1e-9,
    )


def _long_stream_case() -> Case:
    """Stream 1.6 MB in chunks of 16 kB. Only a function that stores most of them reaches 1 MB."""

    def stream() -> Iterator[Any]:
        rng = np.random.default_rng(0)
        return (rng.normal(size=(2, 1000)) for _ in range(100))

    def run(function: Function) -> object:
        results = []
        peak = peak_bytes(lambda: results.append(function(stream())))
        if peak > 10**6:
            raise BadAnswer(f"You held {peak / 1e6:.1f} MB at once, and a chunk is only 0.016 MB.")
        return results[0]

    return Case("100 chunks of 1,000 logits", run, Attempt(_mean_at_once(stream())), atol=1e-9)


def _mean_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    streams: list[Any] = [
        [[[0, 1], [10, 20]]],
        [[[0], [10]], [[1], [20]]],
        [[[1000], [10]], [[1001, 999], [20, 30]]],
        [[[-1000], [10]], [[-1001], [20]]],
        [[[1000], [10]], [[-1000], [20]]],
        [[[-1000], [10]], [[1000], [20]]],
        *([rng.normal(0, 9, (2, 3)).round().tolist() for _ in range(n)] for n in range(2, 12)),
    ]
    return [*map(_stream_case, streams), _long_stream_case()]


def _running_mean(
    chunks: Any,
    m: float = -np.inf,
    *,
    rescaled: str = "s o",
    shrink: Function = lambda old, new: np.exp(old - new),
    shift: Function = max,
    finish: Function = lambda o, s: o / s,
) -> Any:
    """Take the online weighted mean. Each default is right, and a mistake overrides one."""
    s, o = 0, 0
    for logits, values in chunks:
        old, m = m, shift(m, logits.max())
        factor, terms = shrink(old, m), np.exp(logits - m)
        s = s * (factor if "s" in rescaled else 1) + terms.sum()
        o = o * (factor if "o" in rescaled else 1) + terms @ values
    return finish(o, s)


# Both streaming exercises are this mean, so they go wrong in the same ways.
RUNNING_MISTAKES: list[Mistake[Function]] = [
    Mistake(
        partial(_running_mean, rescaled="s"),
        "When the maximum rose you rescaled the sum, but not the weighted total.",
    ),
    Mistake(
        partial(_running_mean, rescaled="o"),
        "When the maximum rose you rescaled the weighted total, but not the sum.",
    ),
    Mistake(
        partial(_running_mean, rescaled=""),
        "When the maximum rises, the old terms are too large. Both totals must shrink.",
    ),
    Mistake(
        partial(_running_mean, shrink=lambda old, new: np.exp(new - old)),
        "When the maximum rose your old totals grew. They should shrink.",
    ),
    Mistake(
        partial(_running_mean, m=0),
        "You started the maximum at 0, so very negative logits all underflowed.",
    ),
    Mistake(
        partial(_running_mean, shift=lambda old, new: new),
        "You shifted by each chunk's own maximum. Keep the largest so far.",
    ),
    Mistake(
        partial(_running_mean, shift=lambda old, new: 0),
        "The exponentials left the range of a float. Keep a running maximum.",
    ),
    Mistake(
        partial(_running_mean, finish=lambda o, s: o),
        "Your weights do not sum to 1. What is still to be done after the last chunk?",
    ),
    Mistake(
        lambda chunks: np.mean([softmax(a) @ v for a, v in chunks], axis=0),
        "You gave every chunk an equal say. A chunk with higher logits deserves more.",
    ),
    Mistake(
        lambda chunks: sum(softmax(a) @ v for a, v in chunks),
        "Each chunk's probabilities sum to 1. They must share one normaliser.",
    ),
    Mistake(
        lambda chunks: _running_mean(list(chunks)[-1:]),
        "Only the last chunk counted. Are m and both totals carried over to the next?",
    ),
    Mistake(
        partial(_running_mean, shift=lambda old, new: new if old == -np.inf else old),
        "You kept the first chunk's maximum throughout, and a later chunk overflowed.",
    ),
]


def _mean_in_two_passes(chunks: Any) -> Any:
    return _running_mean(chunks, max(logits.max() for logits, _ in chunks))


def _gradient(h: Any, U: Any, label: int, size: int) -> Any:
    return softmax(U @ h) @ U - U[label]


def _gradient_from(mean: Function, h: Any, U: Any, label: int, size: int) -> Any:
    chunks = ((rows @ h, rows) for rows in np.split(U, range(size, len(U), size)))
    return mean(chunks) - U[label]


class WatchedMatrix(np.ndarray[Any, Any]):
    """A matrix that may be sliced, copied and measured, but not multiplied whole."""

    SHAPE = (60, 3)

    def _part(self) -> Any:
        if self.size == np.prod(self.SHAPE):
            raise BadAnswer("You multiplied by all the rows of U at once.")
        return np.asarray(self)

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __matmul__(self, other: Any) -> Any:
        return self._part() @ other

    def __rmatmul__(self, other: Any) -> Any:
        return other @ self._part()

    def dot(self, *arguments: Any, **options: Any) -> Any:
        return self._part().dot(*arguments, **options)

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        if function is np.dot:
            self._part()
        return super().__array_function__(function, types, arguments, options)


def _watched_case(h: Any, U: Any) -> Case:
    trial = case(_gradient, h=h, U=U, label=7, size=5)
    return replace(trial, run=lambda f: f(h.copy(), U.copy().view(WatchedMatrix), 7, 5))


def _gradient_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    U = [[1.0, 0.0], [0.0, 1.0], [2.0, 2.0]]
    cases = [case(_gradient, h=[1.0, 0.5], U=U, label=1, size=size) for size in (3, 2)]
    cases += [case(_gradient, h=[x, x + 1], U=U, label=1, size=2) for x in (-1000.0, 1000.0)]
    for V in range(4, 18):
        h = rng.normal(0, 3 ** (V % 7), 3)
        cases.append(case(_gradient, h=h, U=rng.normal(size=(V, 3)), label=V // 2, size=1 + V % 4))
    cases.append(_watched_case(rng.normal(size=3), rng.normal(size=WatchedMatrix.SHAPE)))
    return [replace(trial, atol=1e-9) for trial in cases]


EXERCISES: list[FunctionExercise | NumberExercise] = [
    NumberExercise(
        "merge-by-hand",
        expected=1.5 + 3 / np.e**2,
        hint="Rescale the sum that has the smaller maximum, and add it to the other.",
        mistakes=[
            Mistake(4.5, "The two sums are in different units: each is relative to its own m."),
            Mistake(3 + 1.5 / np.e**2, "You shrank the wrong sum. The larger m stays as it is."),
            Mistake(1.5 + 3 * np.e**2, "Against a larger maximum, the old terms get smaller."),
            Mistake(
                3 + 1.5 * np.e**2,
                "That is measured against the smaller maximum. The summary uses the larger.",
            ),
            Mistake(3 / np.e**2, "That is the first chunk's part. The second adds its own."),
            Mistake(
                4.5 / np.e**2,
                "You shrank both sums. One is already measured against the new maximum.",
            ),
            Mistake(5, "That is m. We asked for s."),
            Mistake(
                5 + np.log(1.5 + 3 / np.e**2),
                "That is the log-sum-exp, m + log s. We asked for s.",
            ),
            Mistake(
                3 * np.e**3 + 1.5 * np.e**5,
                "That is the unshifted sum. s is measured against the maximum.",
            ),
        ],
    ),
    NumberExercise(
        "score-memory",
        expected=40,
        hint="There is a score for every pair of a query and a key, and each takes four bytes.",
        mistakes=[
            Mistake(10, "That is billions of scores. Each is a float32."),
            Mistake(320, "A float32 is 32 bits, which is four bytes."),
            Mistake(4e10, "That is in bytes. We asked for gigabytes."),
            Mistake(4e10 / 2**30, "Here a gigabyte is a thousand million bytes."),
            Mistake(80, "A float32 takes four bytes, and not eight."),
            Mistake(
                20, "The mask makes half of them -inf, but the direct formula stores them all."
            ),
            Mistake(0.0004, "That is one score for each token. Every token scores every other."),
            Mistake(40_000, "That is in megabytes. We asked for gigabytes."),
        ],
    ),
    FunctionExercise(
        "masked-merge",
        _merge_cases,
        hint="Take the larger maximum, and multiply each sum by exp(its own m - the larger).",
        mistakes=[
            Mistake(
                _unguarded_merge,
                "With nothing but masks so far, -inf - (-inf) is NaN. What is the sum of no terms?",
            ),
            Mistake(
                lambda m1, s1, m2, s2: (max(m1, m2), s1 + s2),
                "Each sum is relative to its own maximum, so they cannot be added as they are.",
            ),
            Mistake(
                lambda m1, s1, m2, s2: (max(m1, m2), s1 + s2 * np.exp(m2 - m1)),
                "You assumed that the first maximum is the larger. Either may be.",
            ),
            Mistake(
                partial(_merge_masks_to, (0, 0)),
                "An m of 0 would pass for a real logit. What is the maximum of nothing?",
            ),
            *variants(
                "The maximum is right, but a chunk of masks has no terms. What do they sum to?",
                *(partial(_merge_masks_to, (-np.inf, s)) for s in (1, 2, -np.inf)),
            ),
            Mistake(
                lambda m1, s1, m2, s2: _merge(m1, s1, m2, s2) if s1 and s2 else (-np.inf, 0),
                "One masked chunk wiped out the other. It should change nothing.",
            ),
            Mistake(
                lambda m1, s1, m2, s2: _merge(m1, 1, m2, 1) if s1 + s2 else (m1, 0),
                "You treated each chunk as one logit. Its sum s says how much it holds.",
            ),
            Mistake(
                _merge_backwards,
                "The exponent is the wrong way round. Against a larger maximum, a sum shrinks.",
            ),
        ],
    ),
    FunctionExercise(
        "streaming-mean",
        _mean_cases,
        hint="Keep m, s and the weighted total. When m rises, shrink both of the others.",
        mistakes=[
            *RUNNING_MISTAKES,
            Mistake(
                lambda chunks: 1 / _running_mean(chunks),
                "Your fraction is upside down. Which total holds the values?",
            ),
            Mistake(
                lambda chunks: _running_mean((a, a) for a, _ in chunks),
                "You averaged the logits. They give the weights, and the values are averaged.",
            ),
            Mistake(
                lambda chunks: np.hstack(list(chunks))[1].mean(),
                "That is the plain mean. Weight each value by the softmax of its logit.",
            ),
            Mistake(
                _mean_in_two_passes,
                "The stream was empty the second time round. Find the maximum as you go.",
            ),
            Mistake(
                _mean_at_once,
                "The values are right, but you stored the stream. Keep only three numbers.",
            ),
        ],
    ),
    FunctionExercise(
        "chunked-gradient",
        _gradient_cases,
        hint="The gradient is the softmax-weighted mean of the rows of U, less the true row.",
        mistakes=[
            *(Mistake(partial(_gradient_from, m.answer), m.hint) for m in RUNNING_MISTAKES),
            Mistake(
                lambda h, U, label, size: (
                    _gradient_from(_running_mean, h, U, label, size) + U[label]
                ),
                "That is the gradient of the log-sum-exp. The loss has a second term.",
            ),
            Mistake(
                lambda h, U, label, size: _gradient(h, U[: len(U) // size * size], label, size),
                "The last chunk is shorter than the others, and you left it out.",
            ),
            Mistake(
                _gradient,
                "The values are right, but you formed every logit at once. Take `size` rows at a "
                "time.",
            ),
        ],
    ),
]
