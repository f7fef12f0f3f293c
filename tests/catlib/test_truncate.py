import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from catlib import Categorical, softmax, truncate
from catlib_book import load_logits

RECORDED = json.loads(Path(__file__).with_name("truncations.json").read_text(encoding="utf-8"))


def kept(logits, **rules):
    return np.flatnonzero(np.isfinite(truncate(logits, **rules))).tolist()


@pytest.mark.parametrize("case", RECORDED["cases"], ids=str)
def test_it_keeps_what_transformers_keeps_and_any_tie_at_the_cut(case):
    for after, n_theirs in zip(load_logits().values(), case["kept"], strict=True):
        logits = after.logits.astype(np.float64) / case["temperature"]
        expected = np.flatnonzero(logits >= np.sort(logits)[-n_theirs])
        assert kept(logits, **case["rules"]) == expected.tolist()


@given(
    st.lists(st.integers(0, 6), min_size=1, max_size=8).filter(any),
    st.integers(1, 9),
    st.integers(0, 101),
    st.integers(0, 101),
)
def test_it_equals_the_rules_worked_in_fractions(weights, k, top, least):
    top_p, min_p = Fraction(top, 101), Fraction(least, 101)  # 101 is prime: no total lands on it
    alive = [w for w in weights if w and sum(other > w for other in weights) < k]
    share_above = {
        w: Fraction(sum(other for other in alive if other > w), sum(alive)) for w in alive
    }
    alive = {w for w in alive if share_above[w] < top_p or w == max(weights)}
    expected = [c for c, w in enumerate(weights) if w in alive and w >= min_p * max(weights)]
    with np.errstate(divide="ignore"):
        logits = np.log(weights)
    assert kept(logits, top_k=k, top_p=float(top_p), min_p=float(min_p)) == expected


@pytest.mark.parametrize("rule", [{"top_k": 1}, {"top_p": 0}, {"min_p": 1}])
def test_the_strictest_setting_keeps_the_likeliest_classes(rule):
    assert kept([1, 3, 2], **rule) == [1]
    assert kept([3, 1, 3], **rule) == [0, 2]
    assert kept([1, np.inf, 2], **rule) == [1]


@pytest.mark.parametrize("rule", [{}, {"top_k": 99}, {"top_p": 1}, {"min_p": 0}])
def test_the_loosest_setting_changes_nothing_even_where_probabilities_underflow(rule):
    logits = [1e308, -np.inf, -2000, -1e308]
    assert truncate(logits, **rule).tolist() == logits


def test_rows_are_separate_and_the_input_and_dtype_are_kept():
    logits = np.random.default_rng(0).normal(size=(2, 3, 9)).astype(np.float32)
    logits.flags.writeable = False
    result = truncate(logits, top_p=0.7)
    assert result.dtype == np.float32
    np.testing.assert_array_equal(result, np.apply_along_axis(truncate, -1, logits, top_p=0.7))


def test_samples_follow_the_renormalised_head():
    p = softmax(truncate(np.log([0.1, 0.4, 0.05, 0.25, 0.2]), top_p=0.8))
    counts = np.bincount(Categorical(p).sample(85_000, rng=0), minlength=5)
    assert counts[[0, 2]].tolist() == [0, 0]
    assert stats.chisquare(counts[[1, 3, 4]], [40_000, 25_000, 20_000]).pvalue > 0.001


@pytest.mark.parametrize(
    ("name", "value"),
    [("top_k", 0), ("top_k", 1.5), ("top_p", 90), ("top_p", np.nan), ("min_p", -1), ("min_p", [1])],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        truncate([1, 2], **{name: value})


@pytest.mark.parametrize("logits", [[], [1, np.nan], [-np.inf, -np.inf]])
def test_logits_with_no_distribution_are_refused(logits):
    with pytest.raises(ValueError, match="logits"):
        truncate(logits, top_k=1)


def test_a_total_of_exactly_top_p_is_enough():
    assert softmax([np.log(2), 0, 0]).tolist() == [0.5, 0.25, 0.25]
    assert kept([np.log(2), 0, 0], top_p=0.5) == [0]


@pytest.mark.parametrize("rule", [{"top_k": 2}, {"min_p": 0.3}])
def test_top_k_and_min_p_need_no_sort(rule, monkeypatch):
    monkeypatch.delattr(np, "sort")
    monkeypatch.delattr(np, "argsort")
    assert kept([3, 1, 2, 0], **rule) == [0, 2]


def test_min_p_takes_the_gap_between_float32_logits_exactly():
    logits = np.array([1, -1e-9], np.float32)  # float32 would round the gap to 1
    assert kept(logits, min_p=np.exp(-1 - 5e-10)) == [0]
    assert kept(logits, min_p=np.exp(-1 - 2e-9)) == [0, 1]


@pytest.mark.parametrize("logits", [5.0, [5.0], np.zeros((0, 3))], ids=["scalar", "one", "no rows"])
def test_with_nothing_to_cut_the_shape_is_kept(logits):
    np.testing.assert_array_equal(
        truncate(logits, top_k=1, top_p=0.5, min_p=0.5), np.asarray(logits), strict=True
    )
