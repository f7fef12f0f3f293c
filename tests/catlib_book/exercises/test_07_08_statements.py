"""The faulty code that a statement prints behaves as the statement and the checker say."""

import re
from itertools import combinations_with_replacement

import nbformat
import numpy as np
from scipy.special import expit, log_expit

from catlib import Tree
from catlib_book import check
from catlib_book._course.pages import chapters
from catlib_book.exercises import EXERCISES

CELLS = [cell.source for path in chapters()[6:8] for cell in nbformat.read(path, 4).cells]


def statement(name):
    return next(source for source in CELLS if f":label: {name}\n" in source)


def printed_function(name):
    code, function = re.search(r"```python\n(def (\w+).*?)```", statement(name), re.S).groups()
    names = {"np": np, "sigmoid": expit}
    exec(code, names)
    return names[function]


def test_the_broken_run_is_what_the_printed_step_gives():
    step = printed_function("repair-the-batch")
    assert "last visit" in check("repair-the-batch", step).hint
    words = np.repeat(range(8), [11, 28, 11, 7, 26, 9, 4, 4])
    rows, signs = np.concatenate([Tree.balanced(8).path(w) for w in words], axis=1)
    scores = np.zeros(7)
    for steps in range(101):
        if steps in (0, 10, 30, 100):
            bits = -log_expit(signs * scores[rows]).sum() / 100 / np.log(2)
            assert f"| {steps} | {bits:.2f} |" in statement("repair-the-batch")
        scores = step(scores, rows, signs, 0.05)


def test_the_beam_is_broken_just_when_the_printed_search_misses_a_likely_word():
    search, rng = printed_function("break-the-beam"), np.random.default_rng(0)
    verdicts = []
    for p in rng.dirichlet([32, 1, 17, 17, 17, 17, 1, 1], 300):
        assert EXERCISES["break-the-beam"].faulty(p) == search(p)
        verdicts.append(check("break-the-beam", p).passed)
        assert verdicts[-1] == (search(p) != p.argmax() and p.max() >= 0.3)
    assert 0 < sum(verdicts) < len(verdicts)


def test_halving_is_beaten_just_when_the_printed_code_costs_more():
    cost, sizes = printed_function("beat-halving"), set()
    for V in 4, 5:
        for counts in combinations_with_replacement(range(1, 7), V):
            beaten = cost(counts) > Tree.huffman(counts).depths @ counts
            assert check("beat-halving", counts).passed == beaten
            sizes |= {V} if beaten else set()
    assert sizes == {5}  # as the hint claims


def test_the_checker_garbles_a_message_as_the_printed_code_does():
    for message in np.random.default_rng(0).integers(7, size=(50, 10)).tolist():
        assert EXERCISES["one-bad-bit"].faulty(message) == printed_function("one-bad-bit")(message)
