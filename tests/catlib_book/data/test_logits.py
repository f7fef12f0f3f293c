import numpy as np
import pytest
from scipy import special

from catlib import softmax
from catlib_book import load_logits


def test_names_are_the_fifty_likeliest_tokens_in_order():
    for after in load_logits().values():
        assert (after.logits.shape, after.logits.dtype) == ((50257,), np.float32)
        largest = np.sort(after.logits)[::-1][:50]
        np.testing.assert_array_equal(after.logits[list(after.names)], largest)


def test_the_prompts_differ_in_character():
    certain, torn, wide_open, wrong = records = load_logits().values()
    p = {after: np.sort(special.softmax(after.logits))[::-1] for after in records}
    assert p[certain][0] > 0.95
    assert p[torn][0] < 0.25 < 0.75 < p[torn][:5].sum()
    assert p[wide_open][:50].sum() < 0.6
    assert p[wrong][0] > 0.85
    assert list(wrong.names.values())[:2] == [" States", " Kingdom"]


def test_the_naive_formula_underflows_where_the_library_does_not():
    a = load_logits()["The meeting was moved from Monday to"].logits
    assert np.exp(a / 0.5).sum() == 0
    expected = special.softmax(a.astype(float) / 0.5)
    np.testing.assert_allclose(softmax(a, temperature=0.5), expected, rtol=1e-5)


def test_records_are_read_only():
    after = load_logits()["It was the best of both"]
    with pytest.raises(ValueError, match="read-only"):
        after.logits[0] = 0
    with pytest.raises(TypeError):
        after.names[0] = ""
    with pytest.raises(AttributeError):
        after.logits = None
