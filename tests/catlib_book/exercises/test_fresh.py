"""An exercise that is set again with fresh numbers has the right answer, and fair hints."""

import itertools
import math
import re
from fractions import Fraction
from functools import cache
from random import Random
from string import Formatter

import mpmath
import numpy as np
import pytest
from scipy import optimize, special, stats

from catlib import (
    Categorical,
    Multinomial,
    RunningLogSumExp,
    Tree,
    cross_entropy,
    fit_temperature,
    softmax,
    truncate,
)
from catlib_book._grading.exercise import NumberExercise
from catlib_book._messages import say
from catlib_book.exercises import EXERCISES

NUMBERS = {name: item for name, item in EXERCISES.items() if isinstance(item, NumberExercise)}
FRESH = [name for name, item in NUMBERS.items() if item.fresh]
SEEDS = range(100)
NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:/\d+)?"
ORACLES = {}

each_exercise = pytest.mark.parametrize("name", FRESH)


@cache
def draws(name):
    return [NUMBERS[name].fresh(Random(seed)) for seed in SEEDS]


def numbers(text):
    exact = [Fraction(number.replace(",", "")) for number in re.findall(NUMBER, text)]
    return [int(x) if x.denominator == 1 else float(x) for x in exact]


def fields(message):
    """Return the text that the reader sees in each placeholder."""
    parts = Formatter().parse(message.id)
    return {key: format(message.values[key], spec) for _, key, spec, _ in parts if key}


def shown(message):
    """Read the values back from their text, so that one which is shown rounded is noticed."""
    found = {key: numbers(text) for key, text in fields(message).items()}
    return {key: x[0] if len(x) == 1 else np.array(x) for key, x in found.items()}


def rounded(x):
    return float(f"{x:.3g}")


def test_only_a_fixed_fact_and_a_table_from_a_chapter_stay_as_they_are():
    assert set(NUMBERS) - set(FRESH) == {"greedy-descent", "too-good-a-score"}
    assert set(ORACLES) == set(FRESH)


@each_exercise
def test_the_answer_passes(name):
    for seed, fresh in enumerate(draws(name)):
        exercise = NUMBERS[name].with_numbers(seed)
        assert exercise.grade(fresh.expected).status == "passed", seed
        if exercise.rtol is None or "three significant" in fresh.statement.id:
            assert exercise.grade(rounded(fresh.expected)).status == "passed", seed


@each_exercise
def test_each_mistake_fails_with_its_own_hint(name):
    for seed, fresh in enumerate(draws(name)):
        exercise = NUMBERS[name].with_numbers(seed)
        assert 2 <= len(fresh.mistakes) <= 4
        for mistake in fresh.mistakes:
            for answer in [mistake.answer] + [rounded(mistake.answer)] * (exercise.rtol is None):
                verdict = exercise.grade(answer)
                assert (verdict.status, say(verdict.hint)) == ("failed", say(mistake.hint)), seed


@each_exercise
def test_the_working_ends_in_a_result_that_passes(name):
    for seed, fresh in enumerate(draws(name)):
        result = re.search(rf"({NUMBER})\$?\.$", str(fresh.working))[1]
        assert NUMBERS[name].with_numbers(seed).grade(*numbers(result)).status == "passed", seed


@each_exercise
def test_the_numbers_vary_and_the_templates_do_not(name):
    assert len({str(fresh.statement) for fresh in draws(name)}) >= 8
    assert len({fresh.expected for fresh in draws(name)}) >= 4
    assert len({(fresh.statement.id, fresh.working.id) for fresh in draws(name)}) == 1


@each_exercise
def test_the_text_is_clean(name):
    for message in (m for fresh in draws(name) for m in (fresh.statement, fresh.working)):
        text, values = str(message), fields(message)
        pieces = text.split("$")
        assert len(pieces) % 2, text
        assert not re.search(r"[{}\\^]", "".join(pieces[::2])), text
        for formula in pieces[1::2]:
            assert formula.count("{") == formula.count("}"), text
            assert not re.search(r"\{\{|%|\^-|\^\d\d", formula), text
            assert len(re.sub(r"[{}^_ ]", "", re.sub(r"\\[a-z]+", "x", formula))) <= 30, text
        assert set(values) == set(message.values)
        # No word, no 1e-05, and no 0.30000000000000004.
        assert not re.search(r"(?<![\\a-z])[a-zA-Z]|\.\d{9}", " ".join(values.values())), text


@each_exercise
def test_another_method_agrees(name):
    for fresh in {str(fresh.statement): fresh for fresh in draws(name)}.values():
        found = float(ORACLES[name](**shown(fresh.statement)))
        assert found == pytest.approx(fresh.expected, rel=1e-6), str(fresh.statement)


# Each oracle is named after its exercise, and is given only what the statement shows.


def oracle(function):
    ORACLES[function.__name__.replace("_", "-")] = function
    return function


def root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-13)


def lowest(function, low, high):
    return optimize.minimize_scalar(function, bounds=(low, high), options={"xatol": 1e-10}).x


def slope(function, x=0.0):
    return (function(x + 1e-5) - function(x - 1e-5)) / 2e-5


@oracle
def entropy_by_hand(theta):
    assert theta.sum() == 1
    return stats.entropy(theta, base=2)


@oracle
def estimate_by_hand(rolls, alpha, face):
    return Categorical.fit(rolls - 1, 6, pseudocount=alpha).pmf(face - 1)


@oracle
def covariance_rank(theta):
    return np.linalg.matrix_rank(Multinomial(1, theta).cov(), tol=1e-9)


@oracle
def merged_classes(ratio, n, k):
    counts = [(a, b, k - a, n - k - b) for a in range(k + 1) for b in range(n - k + 1)]
    return Multinomial(n, ratio / ratio.sum()).pmf(counts).sum()


@oracle
def negative_covariance(faces, n):
    pay = np.array([-1, 1] + [0] * (faces - 2))
    return pay @ Multinomial(n, np.full(faces, 1 / faces)).cov() @ pay


@oracle
def overdispersion(n, p, q):
    counts = np.arange(n + 1)
    pmf = (stats.binom.pmf(counts, n, p) + stats.binom.pmf(counts, n, q)) / 2
    return pmf @ (counts - pmf @ counts) ** 2


@oracle
def pmf_by_hand(p, n, counts):
    return Multinomial(n, p).pmf(counts)


@oracle
def stirling_by_hand(n, heads):
    next_term = (1 / n - 1 / heads - 1 / (n - heads)) / 12  # which the statement leaves out
    return stats.binom.logpmf(heads, n, 0.5) - next_term


@oracle
def suspect_die(n, counts, each, average):
    repeats = math.gcd(*counts)
    assert (n, n, average) == (counts.sum(), 6 * each, 5 * repeats)
    return stats.chisquare(counts // repeats).statistic


@oracle
def cooling_by_hand(p, power):
    assert p.sum() == pytest.approx(1)
    return softmax(np.log(p), temperature=1 / power)[0]


@oracle
def how_cold(classes, delta, percent):
    return root(lambda t: 1 - (classes - 1) * math.exp(-delta / t) - percent / 100, 0.01, 10)


@oracle
def recover_sigmoid(first, second, p):
    return root(lambda t: softmax([first, second], temperature=t)[0] - p, 0.1, 100)


@oracle
def softmax_twice(classes):
    return cross_entropy(softmax([1000] + [0] * (classes - 1)), 0)


@oracle
def factor_of_two(c, n):
    """Match the penalties for a weight of 1, beside a mean loss, with the cheapest two rows."""
    cheapest = optimize.minimize_scalar(lambda w: (w**2 + (w + 1) ** 2) / 2).fun
    return 0.5 / (c * n) / cheapest


@oracle
def free_weights(classes, features):
    """The rank of a Kronecker product is the product of the ranks."""
    return np.linalg.matrix_rank(np.eye(classes) - 1 / classes, tol=1e-9) * (features + 1)


@oracle
def one_step(classes, first, second, eta):
    logits = np.outer([first, second], np.eye(classes)[0])
    return -eta * slope(lambda w: cross_entropy(w * logits, [0, 1]).mean())


@oracle
def epsilon_in_the_log(digit, p_power, k_power):
    logit = special.logit(digit * 10.0**p_power)
    return mpmath.diff(lambda a: -mpmath.log(mpmath.sigmoid(a) + 10.0**k_power), logit)


@oracle
def loss_by_hand(logits):
    return cross_entropy(logits, len(logits) - 1)


@oracle
def thresholds(logit):
    smallest = float(np.finfo(np.float32).smallest_subnormal)
    return root(lambda t: math.exp(logit / t) / smallest - 1, 0.01, 1)


@oracle
def longest_path(words):
    return 1 if words == 1 else 1 + longest_path(words - words // 2)


@oracle
def path_by_hand(turns):
    return special.expit(-special.logit(turns)).prod()


@oracle
def another_text(old, new):
    assert [old.sum(), new.sum()] == pytest.approx([1, 1])
    return Tree.huffman(old).depths @ new


@oracle
def huffman_by_hand(counts, total):
    assert counts.sum() == total
    return Tree.huffman(counts).depths @ counts


@oracle
def kraft(depths):
    """Join siblings from the bottom up. Just one leaf, or one subtree, finds none."""
    assert len(depths) == 6
    nodes, alone = 0, []
    for depth in range(max(depths), 0, -1):
        nodes += list(depths).count(depth)
        alone += [depth] * (nodes % 2)
        nodes = (nodes + 1) // 2
    assert (nodes, len(alone)) == (1, 1)
    return alone[0]


@oracle
def negative_optimum(k, p, q):
    return lowest(lambda a: -p * special.log_expit(a) - k * q * special.log_expit(-a), -10, 10)


@oracle
def subsampling(first, second, tau):
    p = np.array([first, second]) / 100
    left = np.minimum(p, np.sqrt(tau * p) + tau)
    return left[0] / left[1]


@oracle
def adaptive_cost(words, head, cut, common, middle, last):
    assert common + middle + last == 100
    tails = [tail.size for tail in np.split(np.arange(words), [head, cut])[1:]]
    return np.average(head + len(tails) + np.array([0, *tails]), weights=[common, middle, last])


@oracle
def cluster_on_the_test_set(words, seen):
    return Tree.huffman([1] * seen + [0] * (words - seen)).depths[:seen].mean()


@oracle
def perplexity(first, second):
    return math.exp(first * math.log(2)) / math.exp(second * math.log(2))


@oracle
def min_p_order(t, fraction):
    """Find the token that only just survives the first program, and look at it unheated."""
    gap = root(lambda a: np.divide(*softmax([a, 0], temperature=t)) - fraction, -50, 0)
    return np.divide(*softmax([gap, 0]))


@oracle
def nucleus_by_hand(probabilities, p):
    assert probabilities.sum() == pytest.approx(1)
    return softmax(truncate(np.log(probabilities), top_p=p)).max()


@oracle
def tail_risk(percent, n):
    return stats.binom.sf(0, n, percent / 100)


@oracle
def improper_score(p):
    return lowest(lambda q: -p * math.sqrt(q) - (1 - p) * math.sqrt(1 - q), 0, 1)


@oracle
def smoothed_gap(classes, epsilon):
    y = np.eye(classes)[0]
    target = (1 - epsilon) * y + epsilon / classes
    return lowest(lambda gap: cross_entropy(gap * y, target), 0, 10)


@oracle
def temperature_by_hand(p, percent):
    labels = [0] * percent + [1] * (100 - percent)
    return fit_temperature(np.log([[p, 1 - p]] * 100), labels)


@oracle
def merge_by_hand(first, second):
    """Make up chunks that have these summaries."""
    logits = [[m, *[m + math.log((s - 1) / 10)] * 10] for m, s in (first, second)]
    total = RunningLogSumExp().update(logits[0]).update(logits[1]).value
    return math.exp(total - np.max(logits))


@oracle
def score_memory(n):
    return np.broadcast_to(np.float32(0), (n, n)).nbytes / 1e9


@oracle
def backprop_by_hand(w, u, h, p):
    b, c = np.arctanh(h), np.log(p) - h * u  # with these, an embedding of 0 gives the forward pass
    return slope(lambda x: cross_entropy(np.tanh(w @ [x, x] + b) * u + c, 1))


@oracle
def bits_per_character(characters, few, dear, many, cheap):
    return min(dear / (characters / few), cheap / (characters / many))


@oracle
def count_the_weights(words, context, size, hidden):
    shapes = [(words, size), (hidden, context, size), (hidden,), (words, hidden), (words,)]
    return sum(map(math.prod, shapes))


@oracle
def saturated_start(context, size, spread):
    return root(lambda d: np.linalg.norm(np.full((context, size), spread * d)) - 1, 0, 10)


@oracle
def forgotten_zero_grad(start, rate):
    """A store that is never cleared is a momentum of 1."""
    before = w = start
    for _ in range(3):
        before, w = w, w + (w - before) - rate * slope(np.square, w)
    return w


@oracle
def stalled_total(step, times):
    total = np.float16(0)
    for addend in np.full(times, step, np.float16):
        total += addend
    return total


@oracle
def undo_the_weight(weight, p):
    def best_report(real):
        return root(lambda q: weight * real / q - (1 - real) / (1 - q), 1e-9, 1 - 1e-9)

    return root(lambda real: best_report(real) - p, 0.001, 0.999)


@oracle
def weighted_mean_by_hand(labels, p, weight):
    return -np.log(np.repeat(p, np.where(labels, weight, 1))).mean()


@oracle
def cache_size(blocks, heads, d, tokens):
    keys = values = np.broadcast_to(np.float16(0), (blocks, heads, tokens, d))
    return (keys.nbytes + values.nbytes) / 1e6


@oracle
def head_by_hand(first, second, third, values, query):
    scores = np.array([first, second, third]) @ query / math.sqrt(len(query))
    return special.softmax(np.where(np.tri(3)[1], scores, -np.inf)) @ values


@oracle
def loss_floor(length, drawn, top, copied):
    assert length - drawn == copied <= drawn
    lines = (top + 1) ** drawn  # all equally likely
    return math.log2(lines) / length


@oracle
def logprobs_to_perplexity(logprobs):
    return np.exp(logprobs).prod() ** (-1 / len(logprobs))


@oracle
def mask_or_condition(short, long, sure, really):
    return softmax(np.log([short, long]))[1] * softmax(np.log([sure, really]))[0]


@oracle
def missing_mass(listed):
    assert list(listed) == sorted(listed, reverse=True)
    return -math.log2(min(listed.min(), 1 - listed.sum()))


@oracle
def tokens_a_pass(k, p, q):
    """Go through every pattern of acceptances and refusals."""
    accept = q @ np.minimum(1, p / q)
    return sum(
        math.prod(accept if kept else 1 - accept for kept in fates) * ([*fates, 0].index(0) + 1)
        for fates in itertools.product([0, 1], repeat=k)
    )
