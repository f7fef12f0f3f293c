"""Checks for chapter 13."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np

from catlib import log_softmax, logsumexp, softmax
from catlib_book._grading.attempt import Attempt
from catlib_book._grading.exercise import (
    BadAnswer,
    BreakExercise,
    Case,
    Exercise,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book._grading.memory import peak_bytes

STORED = (
    "The values are right, but you stored the stream, or something from each chunk of it. "
    "Keep only a few running numbers."
)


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


def _guarded_summary(chunk: Any) -> Any:
    m = chunk.max()
    return m, 0.0 if m == -np.inf else np.exp(chunk - m).sum()


def _half_mended(chunks: Any) -> Any:
    m, s = reduce(lambda one, other: _unguarded_merge(*one, *other), map(_guarded_summary, chunks))
    return m + np.log(s)


NOT_LOGITS = "Each logit must be finite, or -inf for a mask."
ALL_MASKED = "At least one logit must be finite, so that there is a real answer to lose."
NO_EMPTY_CHUNK = "No chunk is wholly masked, so every maximum is finite and nothing goes wrong."
NEVER_MET = (
    "Each empty summary was merged with a real one, whose finite maximum kept the exponents "
    "safe. Can two empty summaries meet?"
)


def _admit_stream(chunks: Any) -> tuple[Any, ...]:
    if chunks.max() == np.inf:
        raise BadAnswer(NOT_LOGITS)
    if chunks.max() == -np.inf:
        raise BadAnswer(ALL_MASKED)
    if len(chunks) > 1000:
        raise BadAnswer("Use at most 1,000 chunks. A few are enough.")
    return (chunks,)


def _judge_stream(result: float, chunks: Any) -> str:
    if np.isnan(result):
        return ""
    return NEVER_MET if (chunks.max(axis=1) == -np.inf).any() else NO_EMPTY_CHUNK


def _mean_at_once(chunks: Any) -> Any:
    logits, values = np.hstack(list(chunks))
    return softmax(logits) @ values


def _stream_case(reference: Function, chunks: list[Any], **others: int) -> Case:
    """Hand over the chunks one at a time, so that they cannot be read twice."""

    def run(function: Function) -> object:
        return function((np.array(chunk, dtype=np.float64) for chunk in chunks), *others.values())

    lines = [f"{name} = {value}" for name, value in {"chunks": chunks, **others}.items()]
    return Case("\n".join(lines), run, Attempt(run(reference)), rtol=1e-10, atol=1e-10)


def _within_memory(call: Callable[[], object], most: int = 30_000) -> object:
    # Python keeps up to 2,000 spent tuples for reuse, which look like a hoard until it has enough.
    results = []
    for _ in range(4):
        peak = peak_bytes(lambda: results.append(call()))
        if peak <= most:
            return results[0]
    raise BadAnswer(f"You held {peak / 1000:,.0f} kB at once, and may hold {most // 1000} kB.")


def _long_stream_case(reference: Function, shape: tuple[int, ...], *others: int) -> Case:
    """Stream too much to be stored. With hundreds of chunks, even their summaries are too much."""
    chunks = np.random.default_rng(0).normal(size=shape)

    def stream() -> Iterator[Any]:
        return (chunk.copy() for chunk in chunks)

    def run(function: Function) -> object:
        return _within_memory(lambda: function(stream(), *others))

    expected = Attempt(reference(stream(), *others))
    return Case(f"{len(chunks)} chunks of {shape[-1]} logits", run, expected, atol=1e-9)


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
    cases = [_stream_case(_mean_at_once, chunks) for chunks in streams]
    return [*cases, _long_stream_case(_mean_at_once, (800, 2, 10))]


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
    *variants(
        "You are off by a hair, as if you had added an epsilon to s. It is at least 1 already.",
        *(partial(_running_mean, finish=lambda o, s, e=e: o / (s + e)) for e in (1e-6, 1e-8, 1e-9)),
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


class _WatchedRows(np.ndarray[Any, Any]):
    """A matrix that counts how often slices of it move from the second chunk to the third."""

    SIZE = 200
    passes, last_start = 0, -1

    def __getitem__(self, key: Any) -> Any:
        rows = key[0] if isinstance(key, tuple) and key else key
        if isinstance(rows, slice) and rows.start in (self.SIZE, 2 * self.SIZE):
            self.passes += self.last_start < rows.start == 2 * self.SIZE
            self.last_start = rows.start
        return np.asarray(self)[key]


def _large_vocabulary_case() -> Case:
    """Allow less memory than the logits would take, however they are computed."""
    rng, size = np.random.default_rng(0), _WatchedRows.SIZE
    h, U = rng.normal(size=2), rng.normal(size=(8000, 2))

    def run(function: Function) -> object:
        context, watched = h.copy(), U.copy().view(_WatchedRows)

        def call() -> object:
            watched.passes = 0
            return function(context, watched, 7, size)

        result = _within_memory(call)
        if watched.passes > 1:
            raise BadAnswer("You went through the rows of U more than once.")
        return result

    return Case(f"U with {len(U):,} rows\nsize = {size}", run, Attempt(_gradient(h, U, 7, size)))


def _gradient_in_two_passes(h: Any, U: Any, label: int, size: int) -> Any:
    starts = range(0, len(U), size)
    m = max((U[start : start + size] @ h).max() for start in starts)
    chunks = (U[start : start + size] for start in starts)
    return _running_mean(((rows @ h, rows) for rows in chunks), m) - U[label]


def _gradient_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    U = [[1.0, 0.0], [0.0, 1.0], [2.0, 2.0]]
    cases = [case(_gradient, h=[1.0, 0.5], U=U, label=1, size=size) for size in (3, 2)]
    cases += [case(_gradient, h=[x, x + 1], U=U, label=1, size=2) for x in (-1000.0, 1000.0)]
    for V in range(4, 18):
        h = rng.normal(0, 3 ** (V % 7), 3)
        cases.append(case(_gradient, h=h, U=rng.normal(size=(V, 3)), label=V // 2, size=1 + V % 4))
    cases.append(_large_vocabulary_case())
    return [replace(trial, rtol=1e-10, atol=1e-10) for trial in cases]


def _entropy_at_once(chunks: Any) -> Any:
    log_p = log_softmax(np.hstack(list(chunks)))
    return -np.exp(log_p) @ log_p


def _running_entropy(
    chunks: Any,
    m: float = -np.inf,
    *,
    rescale: bool = True,
    finish: Function = lambda m, s, o: m + np.log(s) - o / s,
) -> Any:
    s, o = 0, 0
    for logits in chunks:
        old, m = m, max(m, logits.max())
        shrink, terms = np.exp(old - m), np.exp(logits - m)
        s, o = s * shrink + terms.sum(), o * (shrink if rescale else 1) + terms @ logits
    return finish(m, s, o)


def _unshifted_entropy(chunks: Any) -> Any:
    logits = np.hstack(list(chunks))
    Z = np.exp(logits).sum()
    return np.log(Z) - np.exp(logits) @ logits / Z


def _entropy_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    streams: list[Any] = [
        [[1, 2]],
        [[1], [2]],
        *([rng.normal(2, 2, 3).round(1).tolist() for _ in range(n)] for n in range(2, 10)),
        [[1000], [1001, 999]],
        [[-1000], [-1001]],
        [[0, -800], [1]],
    ]
    cases = [replace(_stream_case(_entropy_at_once, chunks), atol=1e-9) for chunks in streams]
    return [*cases, _long_stream_case(_entropy_at_once, (800, 20))]


def _loss_at_once(chunks: Any, label: int) -> Any:
    return -log_softmax(np.hstack(list(chunks)))[label]


def _loss_from(finish: Function, chunks: Any, label: int) -> Any:
    """Stream the true logit and the log-sum-exp of its rivals, and hand both to `finish`."""
    true, rivals, start = np.nan, -np.inf, 0
    for logits in chunks:
        is_true = start + np.arange(len(logits)) == label
        true = logits[is_true][0] if is_true.any() else true
        rivals = np.logaddexp.reduce(logits[~is_true], initial=rivals)
        start += len(logits)
    return finish(true, rivals)


def _loss_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    trials: list[tuple[Any, int]] = [
        ([[1, 2]], 0),
        ([[1, 2], [3, 0]], 2),
        *(
            ([rng.normal(2, 2, 2 + i % 3).round(1).tolist() for i in range(n)], n + 1)
            for n in range(2, 9)
        ),
        ([[5, 45], [4, 3]], 1),
        ([[5, 4], [3, 105]], 3),
        ([[1000, 999], [1040, 998]], 2),
        ([[-1000, -1001], [-1002, -1003]], 1),
        ([[0, 1], [900, 2]], 0),
        ([[45], [5, 4]], 0),
    ]
    cases = [_stream_case(_loss_at_once, chunks, label=label) for chunks, label in trials]
    cases = [replace(trial, rtol=1e-7, atol=0) for trial in cases]
    return [*cases, _long_stream_case(_loss_at_once, (80, 200), 12_345)]


EXERCISES: list[Exercise] = [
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
                lambda m1, s1, m2, s2: (max(m1, m2), s1 * np.exp(m1) + s2 * np.exp(m2)),
                "That is the unshifted sum, which can overflow. s is measured against m.",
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
                STORED,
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
                "The values are right, but you held too much. Do you keep every logit at once, a "
                "one-hot vector, an index for each word or a copy of U?",
            ),
            Mistake(
                _gradient_in_two_passes,
                "The values are right, but one pass is enough. Rescale your totals whenever the "
                "maximum rises, and divide at the end.",
            ),
        ],
    ),
    BreakExercise(
        "break-the-stream",
        inputs={"chunks": 2},
        admit=_admit_stream,
        faulty=_half_mended,
        judge=_judge_stream,
        right=lambda chunks: logsumexp(chunks, axis=None),
        explanation="The first two summaries were both empty, so their merge computed "
        "-inf - (-inf). Once a real logit has been seen, masked chunks are harmless.",
        mistakes=[
            Mistake([[-np.inf, 1], [2, -np.inf]], NO_EMPTY_CHUNK),
            Mistake([[-np.inf], [1]], NEVER_MET),
            Mistake([[1], [-np.inf], [-np.inf]], NEVER_MET),
            Mistake([[-np.inf], [-np.inf]], ALL_MASKED),
            Mistake([[np.inf], [1]], NOT_LOGITS),
        ],
    ),
    FunctionExercise(
        "streaming-entropy",
        _entropy_cases,
        hint="The entropy is the log-sum-exp less the softmax-weighted mean of the logits.",
        mistakes=[
            Mistake(
                partial(_running_entropy, finish=lambda m, s, o: np.log(s) - o / s),
                "You are off by the largest logit. log Z is m + log s.",
            ),
            Mistake(
                partial(_running_entropy, finish=lambda m, s, o: m + np.log(s) - o),
                "Your weighted total has not been divided by s, so it is not yet a mean.",
            ),
            Mistake(
                partial(_running_entropy, finish=lambda m, s, o: m + np.log(s) + o / s),
                "You added the mean logit. The surprise of a class is log Z less its logit.",
            ),
            Mistake(
                partial(_running_entropy, finish=lambda m, s, o: o / s),
                "That is the mean logit. The entropy is what it lacks of log Z.",
            ),
            Mistake(
                partial(_running_entropy, rescale=False),
                "When the maximum rose you rescaled the sum, but not the weighted total.",
            ),
            Mistake(
                partial(_running_entropy, m=0),
                "You started the maximum at 0, so very negative logits all underflowed.",
            ),
            Mistake(
                lambda chunks: sum(_entropy_at_once([a]) for a in chunks),
                "You added the chunks' own entropies. They must share one normaliser.",
            ),
            Mistake(
                _unshifted_entropy,
                "The exponentials left the range of a float. Keep a running maximum.",
            ),
            Mistake(_entropy_at_once, STORED),
        ],
    ),
    FunctionExercise(
        "tiny-loss",
        _loss_cases,
        hint="Keep the true logit out of the running sum. The loss is log(1 + the rivals' odds).",
        mistakes=[
            Mistake(
                partial(_loss_from, lambda true, rivals: np.logaddexp(true, rivals) - true),
                "The tiny loss was rounded away. Its terms are lost as soon as they are added to "
                "the true class's own, so keep that one out of the sum, and finish with log1p.",
            ),
            Mistake(
                partial(_loss_from, lambda true, rivals: rivals - true),
                "That is the log-odds against the true class. Its own term is missing from Z.",
            ),
            Mistake(
                partial(_loss_from, lambda true, rivals: np.logaddexp(0, true - rivals)),
                "Your loss grows as the true class pulls ahead. Turn the difference round.",
            ),
            Mistake(
                partial(
                    _loss_from,
                    lambda true, rivals: np.logaddexp(0, np.logaddexp(true, rivals) - true),
                ),
                "The true class is counted twice: once in the sum, and again as the 1.",
            ),
            Mistake(
                partial(_loss_from, lambda true, rivals: np.log1p(np.exp(rivals - true))),
                "Small losses are right now, but exp overflows when the true class trails badly. "
                "`np.logaddexp(0, x)` is log(1 + exp(x)) for any x.",
            ),
            Mistake(_loss_at_once, STORED),
        ],
    ),
]
