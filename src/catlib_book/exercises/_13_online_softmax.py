"""Checks for chapter 13."""

import math
from collections.abc import Iterator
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
from catlib_book.exercises._shared import within_memory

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
    fixed += [(5.0, 2.0, -np.inf, 0.0), (3.0, 1.5, 3.0, 2.0), (-1000.0, 1.0, -1001.0, 2.0)]
    drawn = rng.uniform([-900, 1, -900, 1], [900, 9, 900, 9], (15, 4)).round(1).tolist()
    return [case(_merge, m1=m1, s1=s1, m2=m2, s2=s2) for m1, s1, m2, s2 in [*fixed, *drawn]]


def _unguarded_merge(m1: float, s1: float, m2: float, s2: float) -> Any:
    m = max(m1, m2)
    return m, s1 * np.exp(m1 - m) + s2 * np.exp(m2 - m)


def _merge_masks_to(empty: Any, m1: float, s1: float, m2: float, s2: float) -> Any:
    return _merge(m1, s1, m2, s2) if s1 + s2 else empty


def _merge_with(total: Function, m1: float, s1: float, m2: float, s2: float) -> Any:
    """Guard against masks as one should, and leave the sum to `total`."""
    m = max(m1, m2)
    return m, total(m, m1, s1, m2, s2) if s1 + s2 else 0


def _merge_as_rests(m1: float, s1: float, m2: float, s2: float) -> Any:
    (low, s_low), (m, s) = sorted([(m2, s2), (m1, s1)], key=lambda summary: summary[0])
    return m, s + (1 + s_low) * np.exp(low - m) if s_low else s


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


def _long_stream_case(reference: Function, shape: tuple[int, ...], *others: int) -> Case:
    """Stream too much to be stored. With hundreds of chunks, even their summaries are too much."""
    chunks = np.random.default_rng(0).normal(size=shape)

    def stream() -> Iterator[Any]:
        return (chunk.copy() for chunk in chunks)

    def run(function: Function) -> object:
        return within_memory(lambda: function(stream(), *others))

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
    own_shift: bool = False,
    finish: Function = lambda m, s, o: o / s,
) -> Any:
    """Take the online weighted mean. Each default is right, and a mistake overrides one."""
    s, o = 0, 0
    for logits, values in chunks:
        old, m = m, shift(m, logits.max())
        factor, terms = shrink(old, m), np.exp(logits - (logits.max() if own_shift else m))
        s = s * (factor if "s" in rescaled else 1) + terms.sum()
        o = o * (factor if "o" in rescaled else 1) + terms @ values
    return finish(m, s, o)


def _mean_shrunk_late(chunks: Any) -> Any:
    m, s, o = -np.inf, 0, 0
    for logits, values in chunks:
        old, m = m, max(m, logits.max())
        factor, terms = np.exp(old - m), np.exp(logits - m)
        s, o = (s + terms.sum()) * factor, (o + terms @ values) * factor
    return o / s


def _mean_of_shares(chunks: Any) -> Any:
    """Weight each chunk by its share of the total so far, and never revise the earlier ones."""
    total, mean = -np.inf, 0
    for logits, values in chunks:
        total = np.logaddexp(total, logsumexp(logits)).item()
        mean = mean + np.exp(logits - total) @ values
    return mean


# Three exercises keep these running totals, so they go wrong in the same ways.
RESCALING_MISTAKES: list[Mistake[Function]] = [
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
        "When the maximum rises, both old totals must shrink, and yours do not. Is the factor "
        "missing, or worked out after m has been overwritten?",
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
        partial(_running_mean, own_shift=True),
        "Each chunk's terms are measured against its own maximum. Bring them to the running one.",
    ),
    Mistake(
        partial(_running_mean, shift=lambda old, new: new if old == -np.inf else old),
        "You kept the first chunk's maximum throughout, and a later chunk overflowed.",
    ),
    Mistake(
        partial(_running_mean, shrink=lambda old, new: 0),
        "Only the last chunk counted. Are m and both totals carried over to the next?",
    ),
]
RUNNING_MISTAKES: list[Mistake[Function]] = [
    *RESCALING_MISTAKES,
    Mistake(
        partial(_running_mean, finish=lambda m, s, o: o),
        "Your weights do not sum to 1. What is still to be done after the last chunk?",
    ),
    *variants(
        "You are off by a hair, as if you had added an epsilon to s. It is at least 1 already.",
        *(
            partial(_running_mean, finish=lambda m, s, o, e=e: o / (s + e))
            for e in (1e-6, 1e-8, 1e-9)
        ),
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
        lambda chunks: _running_mean(list(chunks)[:1]),
        "Only the first chunk counted. Is your `return` inside the loop?",
    ),
    Mistake(
        _mean_shrunk_late,
        "Even one chunk gives nan. Does the starting m of -inf reach that chunk's own terms? "
        "Raise m, shrink the old totals, and only then add the new terms.",
    ),
    Mistake(
        _mean_of_shares,
        "Your weights are shares of the total so far. When it grows, earlier ones must shrink.",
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

        result = within_memory(call)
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
    mean: Function = _running_mean,
    finish: Function = lambda m, s, o: m + np.log(s) - o / s,
) -> Any:
    return mean(((logits, logits) for logits in chunks), finish=finish)


def _shifted_entropy(chunks: Any, carry: Function) -> Any:
    """Average the logits less m. When m rises by -drop, `carry` brings their total up to date."""
    m, s, o = -np.inf, 0, 0
    for logits in chunks:
        old, m = m, max(m, logits.max())
        terms = np.exp(logits - m)
        o = (carry(o, s, old - m) if s else 0) + terms @ (logits - m)
        s = s * np.exp(old - m) + terms.sum()
    return np.log(s) - o / s


def _entropy_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    streams: list[Any] = [
        [[1, 2]],
        [[1], [2]],
        *([rng.normal(2, 2, 3).round(1).tolist() for _ in range(n)] for n in range(2, 10)),
        [[1000], [1001, 999]],
        [[-1000], [-1001]],
        [[0, -800], [1]],
        [[1000, 999], [-1000]],
        [[-1000], [1000, 999]],
    ]
    cases = [replace(_stream_case(_entropy_at_once, chunks), atol=1e-9) for chunks in streams]
    return [*cases, _long_stream_case(_entropy_at_once, (800, 20))]


def _loss_at_once(chunks: Any, label: int) -> Any:
    return -log_softmax(np.hstack(list(chunks)))[label]


def _loss_from(
    finish: Function,
    chunks: Any,
    label: int,
    rivals_in: Function = lambda logits, is_true, true: logits[~is_true],
) -> Any:
    """Stream the true logit and the log-sum-exp of its rivals, and hand both to `finish`."""
    true, rivals, start = np.nan, -np.inf, 0
    for logits in chunks:
        is_true = start + np.arange(len(logits)) == label
        true = logits[is_true][0] if is_true.any() else true
        rivals = np.logaddexp.reduce(rivals_in(logits, is_true, true), initial=rivals)
        start += len(logits)
    return finish(true, rivals)


def _loss_against(rivals_in: Function) -> Function:
    return partial(
        _loss_from, lambda true, rivals: np.logaddexp(0, rivals - true), rivals_in=rivals_in
    )


def _loss_without_offset(chunks: Any, label: int) -> Any:
    """Look for the label in every chunk, as if each were the first."""
    found, rivals = [], -np.inf
    for logits in chunks:
        is_true = np.arange(len(logits)) == label
        found.extend(logits[is_true])
        rivals = np.logaddexp.reduce(logits[~is_true], initial=rivals)
    if not found:
        raise UnboundLocalError
    return np.logaddexp(0, rivals - found[-1])


def _loss_counting_rivals(chunks: Any, label: int) -> Any:
    """Advance by the length of each chunk after the true logit has been taken out of it."""
    true, rivals, start = np.nan, -np.inf, 0
    for logits in chunks:
        is_true = start + np.arange(len(logits)) == label
        true = logits[is_true][0] if is_true.any() else true
        rivals = np.logaddexp.reduce(logits[~is_true], initial=rivals)
        start += np.sum(~is_true)
    return np.logaddexp(0, rivals - true)


def _lse_by_hand(logits: Any) -> Any:
    return logits.max() + np.log(np.exp(logits - logits.max()).sum(keepdims=True))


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
        ([[1000, 999], [-1000, -1001]], 0),
        ([[-1000, -1001], [1000, 999]], 2),
        ([[2, 2, 1], [0, 1]], 1),
        ([[3, 0], [3, 1], [3, 2]], 2),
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
            Mistake(
                1 + 3 / np.e**2,
                "You added 1 for the second chunk, as if it were one logit. It brings its own s.",
            ),
            Mistake(
                1.5 + 1 / np.e**2,
                "You treated the first chunk as one logit. Rescale its whole sum.",
            ),
            Mistake(
                1.5,
                "That is the second chunk's part. The first still adds something.",
            ),
            *variants(
                "You scaled by a ratio or a power of 2. The factor is e to the difference of the "
                "maxima.",
                1.5 + 3 * 3 / 5,
                1.5 + 3 / 4,
            ),
            *variants(
                "You shrank the sum by one maximum alone. The exponent is the difference of the "
                "two.",
                1.5 + 3 / np.e**5,
                1.5 + 3 / np.e**3,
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
                20,
                "That is half. The direct formula stores every score, masked or not, and each "
                "takes four bytes.",
            ),
            Mistake(0.0004, "That is one score for each token. Every token scores every other."),
            Mistake(40_000, "That is in megabytes. We asked for gigabytes."),
            Mistake(
                1e10 / 128**2,
                "That is the number of tiles in the matrix. Enter the whole matrix's gigabytes.",
            ),
            *variants(
                "That is one tile. Enter the whole matrix's gigabytes.",
                4 * 128**2,
                4 * 128**2 / 1e3,
                4 * 128**2 / 1e9,
            ),
            Mistake(
                4 * 128 * 1e5 / 1e9,
                "That is one strip of 128 rows. Every token scores every other.",
            ),
            Mistake(
                1e10,
                "That is the number of scores. Each takes four bytes, and we asked for gigabytes.",
            ),
            *variants(
                "A power of ten has slipped. How many zeros has 100,000 squared?",
                0.04,
                0.4,
                4,
                400,
                4000,
            ),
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
            *variants(
                "One masked chunk wiped out the other. It should change nothing.",
                lambda m1, s1, m2, s2: _merge(m1, s1, m2, s2) if s1 and s2 else (-np.inf, 0),
                lambda m1, s1, m2, s2: _merge(m1, s1, m2, s2) if s1 else (-np.inf, 0),
                lambda m1, s1, m2, s2: _merge(m1, s1, m2, s2) if s2 else (-np.inf, 0),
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
                _merge_as_rests,
                "You added 1 to the sum that you rescaled. That suits `rest`, which leaves out the "
                "largest term, but s holds that term already.",
            ),
            Mistake(
                _merge_backwards,
                "The exponent is the wrong way round. Against a larger maximum, a sum shrinks.",
            ),
            Mistake(
                partial(
                    _merge_with,
                    lambda m, m1, s1, m2, s2: (s1 * np.exp(m1) + s2 * np.exp(m2)) / np.exp(m),
                ),
                "You went through exp(m) itself, which left the range of a float. Subtract the "
                "maxima before you exponentiate.",
            ),
            Mistake(
                partial(_merge_with, lambda m, m1, s1, m2, s2: s1 * np.exp(m1 - m2) + s2),
                "You assumed that the second maximum is the larger. Either may be.",
            ),
            *variants(
                "You rescaled only one of the sums. Either maximum may be the smaller.",
                partial(_merge_with, lambda m, m1, s1, m2, s2: s1 * np.exp(m1 - m) + s2),
                partial(_merge_with, lambda m, m1, s1, m2, s2: s1 + s2 * np.exp(m2 - m)),
            ),
            Mistake(
                partial(
                    _merge_with, lambda m, m1, s1, m2, s2: s1 * np.exp(m2 - m) + s2 * np.exp(m1 - m)
                ),
                "You shrank the wrong sum. Each is multiplied by exp(its own m - the larger).",
            ),
            Mistake(
                partial(_merge_with, lambda m, m1, s1, m2, s2: s1 if m1 > m2 else s2),
                "You kept only the sum with the larger maximum. The other adds to it.",
            ),
            *variants(
                "Two equal maxima need no rescaling, but their sums must still be added.",
                lambda m1, s1, m2, s2: (m1, 0) if m1 == m2 else _merge(m1, s1, m2, s2),
                lambda m1, s1, m2, s2: (m1, s1) if m1 == m2 else _merge(m1, s1, m2, s2),
            ),
            Mistake(
                lambda *both: _merge(*both)[::-1],
                "The pair is the wrong way round. m comes first.",
            ),
            *variants(
                "That is s alone, or the log-sum-exp. Return the pair (m, s).",
                lambda *both: _merge(*both)[1],
                lambda *both: _merge(*both)[0] + np.log(_merge(*both)[1]),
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
            Mistake(
                lambda h, U, label, size: softmax(U @ h) @ U - math.ceil(len(U) / size) * U[label],
                "You subtracted the true row once for each chunk. The loss has it only once.",
            ),
            Mistake(
                lambda h, U, label, size: softmax(U @ h) @ U + U[label],
                "You added the true row. The loss subtracts the true logit.",
            ),
            Mistake(
                lambda h, U, label, size: softmax(U @ h) @ U - U[label] * softmax(U @ h).max(),
                "You subtracted the true row before dividing by s. Only the weighted total is "
                "divided.",
            ),
            *variants(
                "You subtracted h or the true logit. The slope of that logit with respect to h is "
                "the true row of U.",
                lambda h, U, label, size: softmax(U @ h) @ U - h,
                lambda h, U, label, size: softmax(U @ h) @ U - U[label] @ h,
            ),
            Mistake(
                lambda h, U, label, size: softmax(U @ h) - (np.arange(len(U)) == label),
                "That is the gradient with respect to the logits. Carry it back to h through U.",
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
            *(
                Mistake(partial(_running_entropy, mean=m.answer), m.hint)
                for m in RESCALING_MISTAKES
            ),
            Mistake(
                lambda chunks: sum(_entropy_at_once([a]) for a in chunks),
                "You added the chunks' own entropies. They must share one normaliser.",
            ),
            Mistake(_entropy_at_once, STORED),
            Mistake(
                partial(_shifted_entropy, carry=lambda o, s, drop: o * np.exp(drop)),
                "Your total holds logits less the old maximum. When the maximum rises, each of "
                "those falls, besides having its weight shrunk.",
            ),
            *variants(
                "When the maximum rose you rescaled the sum, but not the weighted total.",
                partial(_shifted_entropy, carry=lambda o, s, drop: o + s * drop),
                partial(_shifted_entropy, carry=lambda o, s, drop: o),
            ),
            Mistake(
                partial(_shifted_entropy, carry=lambda o, s, drop: (o - s * drop) * np.exp(drop)),
                "When the maximum rises, the old logits less m fall. Your correction raises them.",
            ),
            *variants(
                "Your correction for a new maximum lacks its weight. Every old term falls, so it "
                "is multiplied by s, and then shrunk too.",
                partial(_shifted_entropy, carry=lambda o, s, drop: (o + drop) * np.exp(drop)),
                partial(_shifted_entropy, carry=lambda o, s, drop: o * np.exp(drop) + s * drop),
            ),
            Mistake(
                partial(_running_entropy, finish=lambda m, s, o: 2 * m + np.log(s) - o / s),
                "You added m to log s, but your mean is of the logits less m. Shift both or "
                "neither.",
            ),
            *variants(
                "Your log Z lacks its logarithm of s. It is m + log s.",
                partial(_running_entropy, finish=lambda m, s, o: m - o / s),
                partial(_running_entropy, finish=lambda m, s, o: m + s - o / s),
            ),
            Mistake(
                partial(_running_entropy, finish=lambda m, s, o: m + np.log(s)),
                "That is log Z. The entropy is log Z less the mean logit.",
            ),
            Mistake(
                lambda chunks: np.mean([_entropy_at_once([a]) for a in chunks]),
                "You averaged the chunks' own entropies. They must share one normaliser.",
            ),
            Mistake(
                lambda chunks: _running_entropy(
                    chunks, partial(_running_mean, m=max(map(max, chunks)))
                ),
                "The stream was empty the second time round. Find the maximum as you go.",
            ),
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
            *variants(
                "You left out every logit that equals the true one. A rival may tie with it, so "
                "remove it by its position.",
                _loss_against(lambda a, is_true, true: a[a != true]),
                _loss_against(lambda a, is_true, true: a[a != true] if is_true.any() else a),
            ),
            Mistake(
                _loss_against(lambda a, is_true, true: [] if is_true.any() else a),
                "You left out the whole chunk that holds the label. Its other logits are rivals "
                "too.",
            ),
            Mistake(
                _loss_against(lambda a, is_true, true: np.where(is_true, 0, a)),
                "You replaced the true logit by 0, which still adds 1 to the sum. A mask is -inf.",
            ),
            *variants(
                "A chunk that holds only the true class has no rivals, so it has no finite "
                "maximum. Skip it.",
                _loss_against(lambda a, is_true, true: _lse_by_hand(a[~is_true])),
                _loss_against(lambda a, is_true, true: _lse_by_hand(np.where(is_true, -np.inf, a))),
            ),
            *variants(
                "That is log(1 + x) replaced by x, or by x / (1 + x), which is right only for tiny "
                "losses.",
                partial(_loss_from, lambda true, rivals: np.exp(rivals - true)),
                partial(_loss_from, lambda true, rivals: np.exp(-np.logaddexp(0, true - rivals))),
            ),
            Mistake(
                partial(_loss_from, lambda true, rivals: np.log1p(np.exp(rivals) / np.exp(true))),
                "The exponentials of the logits left the range of a float. Keep the rivals' total "
                "as a logarithm.",
            ),
            Mistake(
                partial(_loss_from, lambda true, rivals: np.log1p(rivals - true)),
                "`log1p` was given the log-odds. It needs the odds themselves.",
            ),
            Mistake(
                _loss_counting_rivals,
                "The label ends its chunk, and you found it again at the start of the next. Count "
                "a chunk's length before you take the true logit out.",
            ),
            Mistake(
                _loss_without_offset,
                "The label counts from the start of the whole stream. Keep count of the logits "
                "that have gone by.",
            ),
        ],
    ),
]
