import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp
from scipy import special
from scipy.optimize import approx_fprime

from catlib import log_sigmoid, log_softmax, logsumexp, sigmoid, softmax
from catlib_book._grading.memory import peak_bytes

inf = np.inf
NORMALISERS = [softmax, log_softmax]
ALONG_AN_AXIS = [*NORMALISERS, logsumexp]
ALL = [*ALONG_AN_AXIS, sigmoid, log_sigmoid]


def test_stored_softmax(softmax_case, reproduce):
    reproduce(softmax, softmax_case)


def test_stored_log_softmax(log_softmax_case, reproduce):
    reproduce(log_softmax, log_softmax_case)


def test_stored_logsumexp(logsumexp_case, reproduce):
    reproduce(logsumexp, logsumexp_case)


def test_stored_sigmoid(sigmoid_case, reproduce):
    reproduce(sigmoid, sigmoid_case)


def test_stored_log_sigmoid(log_sigmoid_case, reproduce):
    reproduce(log_sigmoid, log_sigmoid_case)


@pytest.mark.parametrize("T", [1, 0.03, 7.3])
def test_error_bound(hard_logits, T, exact_log_softmax, within):
    for a in hard_logits:
        log_p, spread = exact_log_softmax(a, T)
        assert within(log_softmax(a, temperature=T), log_p, 8 + 2 * spread), a
        assert within(softmax(a, temperature=T), map(mpmath.exp, log_p), 8 + 2 * spread), a


def test_error_bound_on_a_batch_of_short_rows(dtype, exact_log_softmax, within):
    batch = np.random.default_rng(0).normal(scale=0.1, size=(40, 16)).astype(dtype)
    for a, p, logs in zip(batch, softmax(batch), log_softmax(batch), strict=True):
        log_p, spread = exact_log_softmax(a)
        assert within(logs, log_p, 8 + 2 * spread), a
        assert within(p, map(mpmath.exp, log_p), 8 + 2 * spread), a


@pytest.mark.parametrize("function", ALONG_AN_AXIS)
@pytest.mark.parametrize("classes", [1, 2, 16, 17])
def test_a_row_gives_the_same_alone_and_among_thousands(function, classes, dtype):
    rng = np.random.default_rng(0)
    rows = rng.choice([-inf, -40, 0, 0, 1.5], size=(50, classes)).astype(dtype)  # ties and masks
    rows[np.arange(50), rng.integers(classes, size=50)] = 0
    alone, picks = np.array([function(row) for row in rows]), rng.integers(50, size=5000)
    np.testing.assert_allclose(function(rows[picks]), alone[picks], rtol=8 * np.finfo(dtype).eps)


def test_logsumexp_error_bound(hard_logits, dtype, exact_log_softmax):
    for a in hard_logits:
        log_p, spread = exact_log_softmax(a)
        exact = float(a.max()) - max(log_p)
        bound = (8 + 2 * spread) * float(np.finfo(dtype).eps) * max(abs(exact), abs(float(a.max())))
        assert abs(float(logsumexp(a)) - exact) <= bound, a


@pytest.mark.parametrize("T", [5e-324, 1e-50, 1e-45, 0.5, 1, 1.5, 3e38, 1e50, 1e308])
def test_the_ends_of_the_range_of_floats(dtype, T, exact_log_softmax, within):
    big, tiny = np.finfo(dtype).max, np.finfo(dtype).smallest_subnormal
    for row in ([big, -big], [big, big, -inf, 0], [-big, -big], [0, tiny, 3 * tiny], [1, 0]):
        a = np.array(row, dtype)
        log_p, spread = exact_log_softmax(a, T)
        epsilons = 8 + 2 * min(spread, 750)
        with np.errstate(all="raise"):
            p, logs = softmax(a, temperature=T), log_softmax(a, temperature=T)
        assert within(logs, log_p, epsilons), a
        assert within(p, [mpmath.exp(x) if x > -1e4 else 0 for x in log_p], epsilons), a


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("order", ["C", "F"])
def test_error_does_not_grow_with_the_classes_in_any_layout(dtype, axis, order, within):
    a = np.full((2, 100_000), -0.375, dtype)
    a[:, 0] = 0
    a = np.array(a if axis else a.T, order=order)
    total = 1 + 99_999 * mpmath.exp(-0.375)
    assert within(softmax(a, axis)[0, 0], [1 / total], 8.75)
    assert within(logsumexp(a, axis)[0], [mpmath.log(total)], 8.75)


def test_sigmoids_in_both_tails(dtype, within):
    size = np.append(np.geomspace(1e-20, 800, 80), np.linspace(0, 110, 45))
    a = np.append(size, -size).astype(dtype)
    exact = [1 / (1 + mpmath.exp(-x)) for x in a.tolist()]
    assert within(sigmoid(a), exact, 4)
    assert within(log_sigmoid(a), map(mpmath.log, exact), 4)
    assert sigmoid([-inf, inf]).tolist() == [0, 1]
    assert log_sigmoid([-inf, inf]).tolist() == [-inf, 0]


@given(
    hnp.arrays(np.float32, st.integers(1, 6), elements=st.floats(allow_nan=False, width=32)),
    st.floats(min_value=0),
)
def test_any_input_gives_a_distribution_or_has_no_limit(a, T):
    if (a == -inf).all() or (a == inf).sum() > (inf > T):
        with pytest.raises(ValueError, match="logits"):
            softmax(a, temperature=T)
    else:
        p = softmax(a, temperature=T)
        assert p.sum() == pytest.approx(1, abs=1e-6)
        assert p[a.argmax()] == p.max()
        np.testing.assert_allclose(np.exp(log_softmax(a, temperature=T)), p, atol=1e-6)


@given(st.lists(st.integers(-900, 900), min_size=1), st.integers(-(10**15), 10**15))
def test_an_exact_shift_changes_nothing(a, shift):
    for function in NORMALISERS:
        np.testing.assert_array_equal(function(np.add(a, shift)), function(a))
    assert logsumexp(np.add(a, shift)) == pytest.approx(logsumexp(a) + shift, rel=1e-15)


@given(st.floats(-300, 300), st.floats(-300, 300))
def test_two_classes_give_the_sigmoid(a, b):
    np.testing.assert_allclose(softmax([a, b])[0], sigmoid(a - b), rtol=1e-15)
    np.testing.assert_allclose(log_softmax([a, b])[0], log_sigmoid(a - b), rtol=1e-15)


def test_gradients_match_finite_differences():
    a = np.random.default_rng(0).normal(size=5)
    p = softmax(a)
    np.testing.assert_allclose(approx_fprime(a, logsumexp), p, atol=1e-6)
    np.testing.assert_allclose(approx_fprime(a, softmax), np.diag(p) - np.outer(p, p), atol=1e-6)
    np.testing.assert_allclose(approx_fprime(a, log_softmax), np.eye(5) - p, atol=1e-6)


def test_the_sigmoids_slopes_match_finite_differences():
    a = np.array([-4, -0.5, 0, 0.5, 4])  # the formulas change at 0
    p = sigmoid(a)
    np.testing.assert_allclose(approx_fprime(a, sigmoid), np.diag(p * (1 - p)), atol=1e-6)
    np.testing.assert_allclose(approx_fprime(a, log_sigmoid), np.diag(1 - p), atol=1e-6)


@pytest.mark.parametrize("axis", [0, 1, -1, -3, np.int8(2), (0, 2), (-1, 0), (1,), (), None])
def test_axes_mean_what_they_do_in_scipy(axis):
    a = np.random.default_rng(0).normal(size=(3, 8, 5))[::-1, ::2]
    for function in ALONG_AN_AXIS:
        expected = getattr(special, function.__name__)(a, axis=axis)
        np.testing.assert_allclose(function(a, axis), expected, atol=1e-14, strict=True)
    expected = special.logsumexp(a, axis, keepdims=True)
    np.testing.assert_allclose(logsumexp(a, axis, keepdims=True), expected, strict=True)


@pytest.mark.parametrize("function", ALL)
@pytest.mark.parametrize("given", ["f2", "f4", ">f4", "f8", "g", "u1", "i8", "?"])
def test_only_float32_stays_narrow(function, given):
    for a in (np.array([1, 0], given), np.array(1, given)):
        result = function(a)
        assert result.dtype == (np.float32 if "f4" in given else np.float64)
        np.testing.assert_allclose(result, function(a.tolist()), rtol=1e-6)


@pytest.mark.parametrize("function", ALL)
def test_input_is_neither_written_nor_shared(function):
    for a in (np.array([[1.0, 2], [3, 4]]), np.array([[1, inf], [0, -inf]])):
        a.flags.writeable = False
        assert not np.shares_memory(function(a), a)


@pytest.mark.parametrize("function", ALONG_AN_AXIS)
def test_axes_may_be_given_as_a_list(function):
    a = np.arange(24.0).reshape(2, 3, 4)
    np.testing.assert_array_equal(function(a, [0, 2]), function(a, (0, 2)))


@pytest.mark.parametrize("function", NORMALISERS)
@pytest.mark.parametrize("T", [0, 0.3, 7, inf])
def test_no_temperature_widens_float32(function, T):
    for a in (np.float32(3), np.array([1, 0], "f4"), np.array([1, 0], ">f4")):
        assert function(a, temperature=T).dtype == np.float32


def test_scalars_and_empty_batches():
    assert (softmax(3), log_softmax(3), logsumexp(3), softmax(inf)) == (1, 0, 3, 1)
    assert all(isinstance(function(3), float) for function in ALL)
    assert softmax(np.empty((0, 3))).shape == (0, 3)
    assert log_softmax(np.empty((3, 0)), 0).shape == (3, 0)
    assert logsumexp(np.empty((0, 3))).shape == (0,)
    assert logsumexp(np.empty((2, 0)), keepdims=True).tolist() == [[-inf], [-inf]]


def test_limits_are_taken_row_by_row():
    a = np.array([[1, inf, -inf], [2, 2, 1], [0, -inf, 5]])
    assert softmax(a, temperature=0).tolist() == [[0, 1, 0], [0.5, 0.5, 0], [0, 0, 1]]
    np.testing.assert_allclose(softmax(a.T, 0).T, [[0, 1, 0], *special.softmax(a[1:], 1)])
    assert log_softmax(a[2], temperature=inf).tolist() == [-np.log(2), -inf, -np.log(2)]
    rows = [[inf, inf], [-inf, -inf], [inf, -inf], [-inf, 2], [1e308, -1e308]]
    assert logsumexp(rows).tolist() == [inf, -inf, inf, 2, 1e308]


def test_certainty_is_not_negative_zero():
    assert not np.signbit([log_softmax([-0.0, -inf])[0], log_sigmoid(inf), log_sigmoid(1e3)]).any()


@pytest.mark.parametrize("function", NORMALISERS)
@pytest.mark.parametrize(
    ("logits", "keywords", "message"),
    [
        ([[0, 1], [2, np.nan]], {}, r"logits\[1, 1\] is nan"),
        ([[0, 1], [-inf, -inf]], {}, r"logits\[1, :\] is all -inf"),
        ([[0, inf], [1, inf]], {"axis": 0}, r"logits\[:, 1\] holds \+inf more than once"),
        ([0, inf], {"temperature": inf}, "logits holds .* infinite temperature"),
        ([], {}, "logits .* no classes"),
        ([1j], {}, "logits must hold real numbers"),
        ([0], {"temperature": np.nan}, "temperature is nan"),
        ([0], {"temperature": [1, 2]}, "temperature .* single number"),
        ([0], {"axis": 1}, "axis 1 is out of bounds"),
        ([0], {"axis": 0.5}, "axis is 0.5"),
        ([0], {"axis": (0, -1)}, "repeated axis"),
    ],
)
def test_errors_name_the_argument_and_row(function, logits, keywords, message):
    with pytest.raises(ValueError, match=message):
        function(logits, **keywords)


@pytest.mark.parametrize("function", [logsumexp, sigmoid, log_sigmoid])
def test_nan_is_refused_even_beside_infinity(function):
    with pytest.raises(ValueError, match=r"a\[1\] is nan"):
        function([inf, np.nan])


@pytest.mark.parametrize(
    ("function", "classes"), [*((f, 10) for f in ALONG_AN_AXIS), *((f, 2) for f in NORMALISERS)]
)
def test_peak_memory_is_at_most_three_times_the_input(function, classes, dtype):
    a = np.zeros((200_000 // classes, classes), dtype)
    assert peak_bytes(lambda: function(a)) <= 3 * a.nbytes
