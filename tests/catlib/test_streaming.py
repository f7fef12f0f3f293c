import mpmath
import numpy as np
import pytest

from catlib import RunningLogSumExp
from catlib_book._grading.memory import peak_bytes


def streamed(chunks):
    running = RunningLogSumExp()
    for chunk in chunks:
        running.update(chunk)
    return running


def assert_within_bound(value, a):
    finite = a[np.isfinite(a)]
    with mpmath.workdps(60):
        m = mpmath.mpf(float(finite.max()))
        others = np.delete(finite, finite.argmax())
        exact = m + mpmath.log1p(mpmath.fsum(mpmath.exp(float(x) - m) for x in others))
        info = np.finfo(a.dtype)
        allowed = (8 + 2 * float(np.ptp(finite))) * float(info.eps) * max(abs(exact), abs(m))
        assert abs(float(value) - exact) <= allowed
    assert value.dtype == a.dtype


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("seed", range(30))
def test_any_chunking_and_merge_order_stays_within_the_bound(dtype, seed):
    rng = np.random.default_rng(seed)
    spread, offset = rng.choice([0, 0.1, 5, 1000]), rng.choice([0, -4, 1e3, -1e15])
    a = (offset + spread * rng.random(60)).astype(dtype)
    a[: rng.integers(30)] = -np.inf
    chunks = np.split(a, np.sort(rng.integers(61, size=25)))
    parts = [streamed([chunk]) for chunk in chunks]
    while len(parts) > 1:
        taken = parts.pop(rng.integers(len(parts)))
        parts[rng.integers(len(parts))].merge(taken)
    assert_within_bound(parts[0].value, a)
    assert_within_bound(streamed(chunks).value, a)


def test_error_does_not_build_up_when_every_entry_is_a_new_maximum():
    a = -8 + np.arange(3000) * 2.0**-55 * 97
    assert_within_bound(streamed(a[:, np.newaxis]).value, a)
    merged_singly = RunningLogSumExp()
    for entry in a:
        merged_singly = streamed([[entry]]).merge(merged_singly)
    assert_within_bound(merged_singly.value, a)


@pytest.mark.parametrize("chunks", [[[0], [-47]], [[-47], [0]]])
def test_a_tiny_tail_survives(chunks):
    assert streamed(chunks).value == pytest.approx(3.873997628687187e-21, rel=1e-14, abs=0)


@pytest.mark.parametrize(
    ("chunks", "expected"),
    [
        ([], -np.inf),
        ([[], []], -np.inf),
        ([[-np.inf, -np.inf], [-np.inf]], -np.inf),
        ([[-np.inf], [-np.inf], [], [3]], 3),
        ([[np.inf, 1], [np.inf], [2]], np.inf),
        ([[1e308], [-1e308]], 1e308),
    ],
)
def test_limits(chunks, expected):
    assert streamed(chunks).value == expected


def test_each_row_has_its_own_sum_and_the_input_is_not_changed():
    a = np.random.default_rng(0).normal(size=(2, 3, 10))
    a[0, 0, :6] = -np.inf
    a.flags.writeable = False
    value = streamed(np.split(a, [3, 3, 6], axis=-1)).value
    np.testing.assert_allclose(value, np.log(np.exp(a).sum(axis=-1)), rtol=1e-14)


def test_an_empty_list_fits_any_stream():
    value = streamed([[], np.zeros((2, 1), np.float32), []]).value
    assert (value.tolist(), value.dtype) == ([0, 0], np.float32)


def test_merging_leaves_the_other_alone_and_may_repeat():
    one, three = streamed([[0]]), streamed([[0], [0], [0]])
    assert np.exp(one.merge(three).value) == pytest.approx(4)
    assert np.exp(three.value) == pytest.approx(3)
    assert np.exp(three.merge(three).value) == pytest.approx(6)


def test_a_refused_chunk_is_named_and_changes_nothing():
    running = streamed([[[0], [1]]])
    with pytest.raises(ValueError, match=r"chunk\[1, 0\] is nan"):
        running.update([[0], [np.nan]])
    with pytest.raises(ValueError, match=r"shape \(\) before their last axis"):
        running.update([0, 1])
    with pytest.raises(TypeError, match="use update"):
        running.merge([0, 1])
    assert running.value.tolist() == [0, 1]


def test_a_long_stream_of_equal_small_terms_does_not_drift():
    a = np.r_[0, np.full(4000, -8.0)]
    running = streamed(a[:, np.newaxis])
    assert_within_bound(running.value, a)
    assert repr(running) == "<RunningLogSumExp of 4,001 chunks>"


def test_a_chunk_needs_one_working_copy():
    chunk = np.zeros((100, 2000), np.float32)
    assert peak_bytes(lambda: streamed([chunk])) < 1.3 * chunk.nbytes


def test_a_single_number_is_a_chunk():
    value = streamed([0.0, 0.0]).value
    assert (value, np.shape(value)) == (pytest.approx(np.log(2)), ())
