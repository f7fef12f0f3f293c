"""Checks for chapter 9."""

from functools import partial
from typing import Any

import numpy as np

from catlib import sigmoid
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
from catlib_book.exercises._shared import summarise


def _pairs(ids: Any, window: int) -> list[tuple[int, int]]:
    places = range(len(ids))
    return [(ids[i], ids[j]) for i in places for j in places if 0 < abs(i - j) <= window]


def _pairs_within(span: Function) -> Function:
    """Pair each position with the positions in `span(centre, window, length)`."""
    return lambda ids, window: [
        (ids[i], ids[j]) for i in range(len(ids)) for j in span(i, window, len(ids)) if j != i
    ]


_ADDED_SLICES = (
    "`ids` is an array, so `+` adds two of its slices instead of joining them. Use "
    "`np.concatenate`, or turn them into lists."
)


def _left(ids: Any, i: int, window: int) -> Any:
    return ids[max(0, i - window) : i]


def _right(ids: Any, i: int, window: int) -> Any:
    return ids[i + 1 : i + window + 1]


def _added_slices(ids: Any, i: int, window: int) -> Any:
    return _left(ids, i, window) + _right(ids, i, window)


def _pairs_case(ids: list[int], window: int) -> Case:
    def in_order(pairs: Any) -> object:
        return np.array(sorted(map(tuple, pairs)))

    def run(function: Function) -> object:
        return summarise(function(np.array(ids), window), in_order, "a list of pairs")

    description = f"ids = {ids}\nwindow = {window}"
    return Case(description, run, Attempt(run(_pairs)), actual_label="Yours, sorted")


def _pairs_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    fixed = [([7, 8, 9], 1), ([7, 8, 9], 2), ([7, 7], 1), ([5], 2), ([7, 8], 5)]
    drawn = [(rng.integers(9, size=size).tolist(), 1 + size % 4) for size in range(3, 15)]
    return [_pairs_case(ids, window) for ids, window in [*fixed, *drawn]]


def _phrase_score(
    ids: Any,
    a: int,
    b: int,
    discount: float,
    formula: Function = lambda N, ab, a, b: N * ab / (a * b),
) -> Any:
    """Give `formula` the length of the text, the pair's discounted count, and the words' counts."""
    together = np.sum((ids[:-1] == a) & (ids[1:] == b))
    return formula(len(ids), together - discount, np.sum(ids == a), np.sum(ids == b))


def _phrase_counting(count: Function) -> Function:
    """Count the pair with `count(hits)`, where `hits` marks each place at which it starts."""

    def score(ids: Any, a: int, b: int, discount: float) -> Any:
        hits = (ids[:-1] == a) & (ids[1:] == b)
        return _phrase_score(ids, a, b, discount + hits.sum() - count(hits))

    return score


def _phrase_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_phrase_score, ids=[1, 2, 0, 1, 2, 1, 0], a=1, b=2, discount=0.0),
        case(_phrase_score, ids=[1, 2, 0, 1, 2, 1, 0], a=1, b=2, discount=0.5),
        case(_phrase_score, ids=[1, 2, 0, 1, 2, 1, 0], a=0, b=2, discount=1.0),
        *(
            case(_phrase_score, ids=rng.permutation(np.arange(n) % 3), a=0, b=n % 3, discount=1.0)
            for n in range(10, 30)
        ),
    ]


def _miss(scores: Any, signs: Any) -> Any:
    return (signs > 0) - sigmoid(scores)


def _step(
    vectors: Any, signs: Any, h: Any, alpha: float, *, stale: str = "", miss: Function = _miss
) -> Any:
    push = alpha * miss(vectors @ h, signs)
    new_vectors, new_h = vectors + np.outer(push, h), h + push @ vectors
    if stale == "vectors":
        new_h = h + push @ new_vectors
    if stale == "h":
        new_vectors = vectors + np.outer(push, new_h)
    return np.vstack([new_vectors, new_h])


def _step_in_halves(vectors: Any, signs: Any, h: Any, alpha: float, *, h_first: bool) -> Any:
    """Move one side, and take a fresh gradient for the other."""
    *new_vectors, new_h = _step(vectors, signs, h, alpha)
    if h_first:
        return [*_step(vectors, signs, new_h, alpha)[:-1], new_h]
    return [*new_vectors, _step(np.array(new_vectors), signs, h, alpha)[-1]]


def _step_node_by_node(vectors: Any, signs: Any, h: Any, alpha: float) -> Any:
    for j in range(len(signs)):
        vectors[j], h = _step(vectors[[j]], signs[[j]], h, alpha)
    return np.vstack([vectors, h])


def _step_scaled(vectors: Any, signs: Any, h: Any, alpha: float, nodes: float, own: float) -> Any:
    """Multiply the nodes' change by one factor, and h's own by another."""
    old = np.vstack([vectors, h])
    factors = np.append(np.full(len(signs), nodes), own)[:, np.newaxis]
    return old + factors * (_step(vectors, signs, h, alpha) - old)


def _wrong_errors(step: Function) -> list[Mistake[Function]]:
    """Return the ways to get target minus prediction wrong, in any step that takes `miss`."""
    return [
        Mistake(
            partial(step, miss=lambda a, s: s - sigmoid(a)),
            "The target for a right turn is 0, although its sign is -1.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s > 0) - sigmoid(s * a)),
            "The sign is counted twice. With a target of 0 or 1, the prediction is σ(score).",
        ),
        Mistake(
            partial(step, miss=lambda a, s: sigmoid(-s * a)),
            "Every node pulls as if the path turned left. A right turn needs a negative g.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s < 0) - sigmoid(a)),
            "Your targets are swapped. A sign of +1 is a left turn, whose target is 1.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: 1 - sigmoid(a)),
            "You used a target of 1 at every node. Where the sign is -1, the target is 0.",
        ),
        *variants(
            "You used the chance of the opposite turn. The error is the target minus σ(score).",
            partial(step, miss=lambda a, s: (s > 0) - sigmoid(-a)),
            partial(step, miss=lambda a, s: s * sigmoid(s * a)),
        ),
        Mistake(
            partial(step, miss=lambda a, s: _miss(a, s) * sigmoid(a) * sigmoid(-a)),
            "You multiplied the error by the sigmoid's slope. "
            "The logarithm in the loss cancels it.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s > 0) - a),
            "You used the raw score as the prediction. It must pass through the sigmoid.",
        ),
        Mistake(
            partial(step, miss=lambda a, s: (s > 0) - np.exp(a) / (1 + np.exp(a))),
            "exp(score) overflowed, and inf / inf is nan. Use `sigmoid`, which is safe.",
        ),
    ]


def _step_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_step, vectors=[[1.0, -1.0]], signs=[1], h=[2.0, 2.0], alpha=1.0),
        *(
            case(
                _step,
                vectors=rng.normal(size=(depth, 3)),
                signs=rng.choice([1, -1], depth),
                h=rng.normal(size=3),
                alpha=0.1,
            )
            for depth in range(1, 15)
        ),
        case(_step, vectors=[[400.0, 0.0], [0.0, 400.0]], signs=[1, -1], h=[2.0, 2.0], alpha=0.1),
    ]


_SIGNS, _H = np.array([1, -1]), np.array([1.0, 2.0])
_TWO_BY_TWO = "Give two node vectors of two numbers each, none beyond a million in size."
_TOO_SHORT = "Each node vector must have a length of at least 1."
_NOT_AT_REST = "The true step moves h too, as the last row of the right result shows. "
_ASKEW = _NOT_AT_REST + "Your vectors do not lie along one line, so their pulls cannot cancel."
_OPPOSED = _NOT_AT_REST + (
    "Your vectors point opposite ways, but the two g have opposite signs too, so the pulls add."
)
_UNEQUAL = _NOT_AT_REST + (
    "The two pulls are opposed, but differ in size. Work out each g from its node's score."
)
_TOO_SURE = (
    "The true change is zero, but only because both nodes are all but certain, and right. Both g "
    "are nearly 0, so the hasty step hardly moves h either. Keep the nodes unsure."
)


def _admit_path(vectors: Any) -> tuple[Any, ...]:
    if vectors.shape != (2, 2) or abs(vectors).max() > 1e6:
        raise BadAnswer(_TWO_BY_TWO)
    if np.linalg.norm(vectors, axis=1).min() < 1 - 1e-6:
        raise BadAnswer(_TOO_SHORT)
    return vectors, _SIGNS, _H, 1.0


def _judge_hasty(hasty: Any, vectors: Any, *rest: Any) -> str:
    if abs(_step(vectors, *rest)[-1] - _H).max() >= 1e-6:
        cosine = vectors[0] @ vectors[1] / np.linalg.norm(vectors, axis=1).prod()
        if abs(cosine) < 1 - 1e-12:
            return _ASKEW
        return _UNEQUAL if cosine > 0 else _OPPOSED
    return "" if np.linalg.norm(hasty[-1] - _H) >= 1e-3 else _TOO_SURE


def _around(ids: Any, i: int, window: int) -> list[int]:
    return [*_left(ids, i, window), *_right(ids, i, window)]


def _means(
    ids: Any, inputs: Any, window: int, context: Function = _around, divisor: Function = len
) -> Any:
    contexts = [context(ids, i, window) for i in range(len(ids))]
    return np.array([inputs[words].sum(axis=0) / divisor(words) for words in contexts])


def _deleting(place: Function) -> Function:
    """Take the whole window, and delete its entry at `place(centre, window, length)`."""

    def context(ids: Any, i: int, window: int) -> Any:
        span = ids[max(0, i - window) : i + window + 1]
        return np.delete(span, place(i, window, len(span)))

    return partial(_means, context=context)


def _leaky_means(ids: Any, inputs: Any, window: int) -> Any:
    return _means(ids, inputs, window, lambda ids, i, w: [*_around(ids, i, w), ids[i]])


def _means_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    table = [[6.0, 0.0], [0.0, 6.0], [12.0, 12.0]]
    fixed = [([0, 1, 2], 1), ([0, 1, 2, 0], 2), ([0, 1, 1, 2], 1), ([2, 0], 5)]
    drawn = [(rng.integers(3, size=size).tolist(), 1 + size % 3) for size in range(4, 14)]
    return [case(_means, ids=ids, inputs=table, window=window) for ids, window in fixed + drawn]


def _change(h: Any, vectors: Any, signs: Any, alpha: float, **mistake: Any) -> Any:
    return _step(vectors, signs, h, alpha, **mistake)[-1] - h


def _cbow(inputs: Any, context: Any, *rest: Any, pool: Function = np.mean, **mistake: Any) -> Any:
    shares = np.bincount(context, minlength=len(inputs)) / len(context)
    return inputs + np.outer(shares, _change(pool(inputs[context], axis=0), *rest, **mistake))


def _cbow_undivided(inputs: Any, context: Any, *rest: Any, pool: Function = np.mean) -> Any:
    return inputs + len(context) * (_cbow(inputs, context, *rest, pool=pool) - inputs)


def _cbow_without_repeats(inputs: Any, context: Any, *rest: Any, divided: bool = True) -> Any:
    change = _change(inputs[context].mean(axis=0), *rest)
    inputs[context] += change / len(context) if divided else change
    return inputs


def _cbow_shared_among(count: Function) -> Function:
    """Divide the change by `count(inputs, context)`, instead of by the context's length."""
    return lambda E, context, *rest: (
        E + (_cbow_undivided(E, context, *rest) - E) / count(E, context)
    )


def _cbow_word_by_word(inputs: Any, context: Any, *rest: Any, h: Function) -> Any:
    for word in context:
        inputs[word] += _change(h(inputs, context, word), *rest) / len(context)
    return inputs


def _cbow_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    contexts = [[1], [0, 2], [1, 1], *(rng.integers(3, size=n).tolist() for n in range(2, 12))]
    cases = [
        case(
            _cbow,
            inputs=rng.normal(size=(3, 2)).round(1),
            context=context,
            vectors=rng.normal(size=(2, 2)).round(1),
            signs=[1, -1],
            alpha=0.5,
        )
        for context in contexts
    ]
    overflows = case(
        _cbow, inputs=[[2.0], [1.0]], context=[0], vectors=[[400.0]], signs=[-1], alpha=0.5
    )
    return [*cases, overflows]


EXERCISES: list[Exercise] = [
    NumberExercise(
        "subsampling",
        expected=10 * (0.01**0.5 + 0.01) / (0.1**0.5 + 0.1),
        hint="Find each word's chance of being kept, and multiply it by the word's frequency.",
        mistakes=[
            Mistake(10, "That is the ratio before subsampling. The commoner word loses more."),
            Mistake(10**0.5, "That uses only the square root. The rule has a second term."),
            Mistake(
                0.11 / (0.1**0.5 + 0.1),
                "That compares the chances of being kept. One word was commoner to begin with.",
            ),
            Mistake(
                1,
                "Subsampling narrows the gap, but does not close it. Use the square root too.",
            ),
            Mistake(
                (0.1**0.5 + 0.1) / 0.11,
                "That compares the chances of being kept, rarer word first. Frequencies count too.",
            ),
            Mistake(
                (0.1**0.5 + 0.1) / 1.1,
                "That is the other way up. The first word is still the commoner.",
            ),
            Mistake(0.011, "That is what remains of the first word. Compare it with the second."),
            Mistake(
                8.9 / (0.9 - 0.1**0.5),
                "That compares what is thrown away. The formula gives the chance of being kept.",
            ),
            Mistake(
                9 / (1 - 0.1**0.5),
                "1 - √r is the paper's chance of dropping a word. We keep it with chance √r + r.",
            ),
            *variants(
                "That is one word's chance of being kept. "
                "Multiply each word's by its frequency, and compare.",
                0.11,
                0.1**0.5 + 0.1,
            ),
            Mistake(
                0.1**0.5,
                "That uses only the square root, and either leaves out the frequencies "
                "or is upside "
                "down. What remains of a word is its frequency times √r + r.",
            ),
            Mistake(
                1100 / (10**0.5 + 10), "Your r is upside down. It is τ divided by the frequency."
            ),
            Mistake(
                0.101 / (0.001**0.5 + 0.001),
                "You used 10 and 1 as the frequencies. They are 0.1 and 0.01.",
            ),
            Mistake(
                0.01 * (0.1**0.5 + 0.1),
                "That is what remains of the second word. Compare the first with it.",
            ),
            Mistake(
                0.01 - 0.01 * 0.1**0.5,
                "That is the difference of what remains. We asked for the ratio.",
            ),
            Mistake(1.1, "You thinned only the first word. The second is above the threshold too."),
        ],
    ),
    FunctionExercise(
        "window-pairs",
        _pairs_cases,
        hint="Pair each position with every other position at most `window` away, on both sides.",
        mistakes=[
            Mistake(
                lambda ids, w: _pairs(ids, w) + list(zip(ids, ids, strict=True)),
                "A word is not its own neighbour. Skip the centre's position.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(i, min(n, i + w + 1))),
                "You looked only to the right. The window reaches both ways.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(i - w, min(n, i + w + 1))),
                "A negative position has wrapped round to the end of the sentence.",
            ),
            Mistake(
                lambda ids, w: set(_pairs(ids, w)),
                "A pair that occurs twice is two examples. Do not remove repeats.",
            ),
            Mistake(
                lambda ids, w: [(a, b) for a, b in _pairs(ids, w) if a != b],
                "You skipped equal words. The same word at another position is a true neighbour.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(0, i - w), min(n, i + w))),
                "Your window is one short on the right. A range leaves out its upper end.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(0, i - w), i)),
                "You looked only to the left. The window reaches both ways.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(0, i - w), min(n - 1, i + w + 1))),
                "The last word is never a neighbour. A range already stops before its upper end.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(0, i - w), i + w + 1)),
                "Your window runs past the end of the sentence.",
            ),
            Mistake(
                lambda ids, w: _pairs(ids, w - 1),
                "Your reach is one short. A word exactly `window` away is a neighbour.",
            ),
            Mistake(
                lambda ids, w: _pairs(ids, 1),
                "You paired only adjacent words, whatever the window.",
            ),
            Mistake(
                lambda ids, w: _pairs(range(len(ids)), w),
                "These are positions. We want the ids of the words that stand there.",
            ),
            Mistake(
                lambda ids, w: [
                    (a, b)
                    for i, a in enumerate(ids)
                    for b in [*ids[i - w : i], *ids[i + 1 : i + w + 1]]
                ],
                "Near the start of the sentence, your slice begins at a negative position.",
            ),
            Mistake(
                lambda ids, w: [
                    (a, b) for i, a in enumerate(ids) for b in _added_slices(ids, i, w)
                ],
                _ADDED_SLICES,
            ),
            Mistake(
                lambda ids, w: _pairs(ids, w + 1), "Your reach is one too long, on both sides."
            ),
            Mistake(
                lambda ids, w: _pairs(ids, w // 2),
                "You halved the window. It is the reach on each side.",
            ),
            Mistake(
                lambda ids, w: 2 * _pairs(ids, w),
                "Every pair is there twice. Each position gets its own turn as the centre.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(0, i - w + 1), min(n, i + w + 1))),
                "Your window is one short on the left. A range includes its lower end.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(0, i - w - 1), min(n, i + w + 1))),
                "Your window is one too long on the left.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(max(1, i - w), min(n, i + w + 1))),
                "The first word is never a neighbour. Position 0 is in the sentence too.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: range(i - w, i + w + 1) if w <= i < n - w else []),
                "You skipped the centres near the ends. They count too, with a shorter window.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: [j for j in (i - w, i + w) if 0 <= j < n]),
                "You took only the words exactly `window` away. The nearer ones count too.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: np.arange(i - w, i + w + 1) % n),
                "Your window wraps round the ends of the sentence. It should stop there.",
            ),
            Mistake(
                _pairs_within(lambda i, w, n: np.arange(i - w, i + w + 1).clip(0, n - 1)),
                "You moved positions that fall outside the sentence to its ends. Leave them out.",
            ),
            Mistake(
                _pairs_within(
                    lambda i, w, n: range(max(0, i - w), min(n, i + w + 1)) if i == 0 else []
                ),
                "Only the first word is ever the centre. Is `return` inside the loop?",
            ),
            Mistake(
                lambda ids, w: [(a, b) for a in ids for b in _around(ids, list(ids).index(a), w)],
                "`index` finds only a word's first occurrence. Loop over the positions.",
            ),
        ],
    ),
    FunctionExercise(
        "phrase-score",
        _phrase_cases,
        hint="Count the places where a is directly followed by b, and put that in the formula.",
        mistakes=[
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, b, a, d),
                "You counted b followed by a. A phrase has an order.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, d) / len(ids),
                "The factor N is missing. With it, chance alone scores about 1.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, 0),
                "The discount has no effect on your score.",
            ),
            Mistake(
                lambda ids, a, b, d: max(_phrase_score(ids, a, b, d), 0),
                "You return 0 where the formula is negative. Keep the negative score.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, -d),
                "You added the discount. It is taken off the pair's count.",
            ),
            Mistake(
                partial(_phrase_score, formula=lambda N, ab, a, b: (N - 1) * ab / (a * b)),
                "N is the number of tokens, not of adjacent pairs.",
            ),
            Mistake(
                partial(_phrase_score, formula=lambda N, ab, a, b: N * ab / (a + b)),
                "You added the two words' counts. How often would they meet by chance?",
            ),
            Mistake(
                partial(_phrase_score, formula=lambda N, ab, a, b: N * ab / a * b),
                "`x / a * b` multiplies by b. The denominator needs brackets.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, d) / len(ids) * len(set(ids)),
                "N is the number of tokens, not of different words.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, d / len(ids)),
                "The discount comes off the pair's count, before that is multiplied by N.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, d - (ids[-1] == a and ids[0] == b)),
                "You wrapped round, and paired the last token with the first.",
            ),
            Mistake(
                _phrase_counting(lambda hits: hits[:-1].sum()),
                "Your count misses the last pair of the text.",
            ),
            Mistake(
                _phrase_counting(lambda hits: hits[1:].sum()),
                "Your count misses the first pair of the text.",
            ),
            Mistake(
                _phrase_counting(lambda hits: hits[::2].sum()),
                "You moved along two tokens at a time. A pair can start at any position.",
            ),
            Mistake(
                _phrase_counting(np.any),
                "You count the pair at most once. Count every place where it occurs.",
            ),
            Mistake(
                _phrase_counting(lambda hits: 0),
                "Your count of the pair is always 0. Compare each token with the one after it.",
            ),
            Mistake(
                lambda ids, a, b, d: _phrase_score(ids, a, b, d) + _phrase_score(ids, b, a, 0),
                "You counted the pair in both orders. Only a followed by b is the phrase.",
            ),
            *variants(
                "You took the discount off after dividing. It comes off the pair's count.",
                lambda ids, a, b, d: _phrase_score(ids, a, b, 0) - d,
                lambda ids, a, b, d: _phrase_score(ids, a, b, 0) - d * len(ids),
            ),
            *variants(
                "You took a logarithm, as for the PMI. The phrase score is the ratio itself.",
                lambda *arguments: np.log(_phrase_score(*arguments)),
                lambda *arguments: np.log2(_phrase_score(*arguments)),
            ),
            Mistake(
                lambda *arguments: abs(_phrase_score(*arguments)),
                "You dropped the sign. Keep the negative score.",
            ),
            *variants(
                "Your score has the wrong power of N. "
                "With counts, not frequencies, multiply by N once.",
                partial(_phrase_score, formula=lambda N, ab, a, b: N**2 * ab / (a * b)),
                partial(_phrase_score, formula=lambda N, ab, a, b: N**3 * ab / (a * b)),
                partial(_phrase_score, formula=lambda N, ab, a, b: ab / (N * a * b)),
            ),
            *variants(
                "Your denominator uses only one word's count. It is the product of both.",
                partial(_phrase_score, formula=lambda N, ab, a, b: N * ab / a),
                partial(_phrase_score, formula=lambda N, ab, a, b: N * ab / a**2),
                partial(_phrase_score, formula=lambda N, ab, a, b: N * ab / b**2),
            ),
            Mistake(
                lambda ids, a, b, d: (
                    len(ids)
                    * (np.sum((ids[:-1] == a) & (ids[1:] == b)) - d)
                    / (np.sum(ids[:-1] == a) * np.sum(ids[1:] == b))
                ),
                "You counted the words in the shortened slices. Count each in the whole text.",
            ),
        ],
    ),
    NumberExercise(
        "negative-optimum",
        expected=np.log(4),
        hint="At the optimum σ(a) / σ(-a) is the ratio of real pairs to noise pairs.",
        mistakes=[
            Mistake(np.log(20), "There are k noise words for each real one."),
            Mistake(0.8, "That is σ(a), the chance that such a pair is real. We asked for a."),
            Mistake(2, "That is a logarithm to base 2. A score is a natural logarithm."),
            Mistake(4, "Those are the odds. The score is their logarithm."),
            Mistake(
                np.log(0.02 / (5 * 0.001**0.75)),
                "0.001 is already the probability as noise. The power 3/4 applies to the counts.",
            ),
            Mistake(
                np.log(0.02 / 5 * 0.001),
                "You multiplied by the noise probability. It divides, along with k: are the "
                "brackets round the denominator missing?",
            ),
            Mistake(np.log(0.02), "That is a log-probability, which this loss does not learn."),
            Mistake(np.log10(4), "That is a logarithm to base 10. A score is a natural logarithm."),
            Mistake(
                np.log(100),
                "More noise words should lower the score, and yours went up with k.",
            ),
            Mistake(
                20,
                "That is the ratio of the probabilities. Allow for k, and take a logarithm.",
            ),
            Mistake(
                -np.log(4), "Your ratio is upside down. The real word's probability goes on top."
            ),
            Mistake(0.25, "Those are the odds against. Turn them over, and take the logarithm."),
            Mistake(0.2, "That is σ(-a), the chance that such a pair is noise. We asked for a."),
            Mistake(np.log(0.8), "That is log σ(a). The score is the logarithm of the odds."),
            Mistake(np.log(20 / 6), "You used k + 1. Only the k noise words come from q."),
            Mistake(100, "k belongs below the line, and the score is the ratio's logarithm."),
            *variants(
                "k is missing, and the score is a natural logarithm.", np.log2(20), np.log10(20)
            ),
            *variants(
                "k belongs inside the logarithm, where it multiplies q.",
                np.log(20) / 5,
                np.log(20) * 5,
                np.log(20) - 5,
            ),
            Mistake(
                np.log(0.02) / np.log(0.005),
                "You divided two logarithms. Take the logarithm of the ratio.",
            ),
            Mistake(
                -0.02 * np.log(0.8) - 0.005 * np.log(0.2),
                "That is the lowest expected loss. We asked for the score that reaches it.",
            ),
        ],
    ),
    BreakExercise(
        "break-hasty-step",
        inputs={"vectors": 2},
        admit=_admit_path,
        faulty=partial(_step, stale="vectors"),
        judge=_judge_hasty,
        right=_step,
        explanation="The last row is h. The true pulls cancel, but each moved node vector has "
        "picked up g h, and hands back g² h. Squares cannot cancel, so h is stretched.",
        mistakes=[
            Mistake([[2, -1]], _TWO_BY_TWO),
            Mistake([[0, 0], [0, 0]], _TOO_SHORT),
            Mistake([[1, 1], [1, 1]], _UNEQUAL),
            Mistake([[1, 0], [0, 1]], _ASKEW),
            Mistake([[2, -1], [-2, 1]], _OPPOSED),
            Mistake([[20, 20], [-20, -20]], _TOO_SURE),
        ],
    ),
    FunctionExercise(
        "stale-gradient",
        _step_cases,
        hint="The last row is h, and the others are the nodes. See which rows differ, and work "
        "the chapter's formulas for g, Δv and Δh by hand for one of them.",
        may_change_arguments=True,
        mistakes=[
            Mistake(
                partial(_step, stale="vectors"),
                "The change in h used node vectors that had already moved.",
            ),
            Mistake(
                partial(_step, stale="h"),
                "Now the node vectors use an h that has already moved. Swapping the lines is not "
                "enough.",
            ),
            Mistake(
                lambda v, s, h, alpha: _step(v, s, h, -alpha),
                "You climbed the loss. Add target minus prediction, or subtract the reverse.",
            ),
            Mistake(
                lambda v, s, h, alpha: _step(v, s, h, 1),
                "The rate alpha has no effect on your step.",
            ),
            Mistake(
                lambda v, s, h, alpha: [*_step(v, s, h, alpha)[:-1], h],
                "Now h does not move at all. It has a gradient too.",
            ),
            Mistake(
                lambda v, s, h, alpha: _step(v, s, h, alpha) - np.vstack([v, h]),
                "These are the changes. We want the values after them.",
            ),
            *variants(
                "You found g again after half of the step. Both changes use the first g.",
                partial(_step_in_halves, h_first=True),
                partial(_step_in_halves, h_first=False),
            ),
            Mistake(
                _step_node_by_node,
                "h moves inside your loop, so later nodes see a new h. Add up its change, and "
                "apply that at the end.",
            ),
            Mistake(
                partial(_step_scaled, nodes=0, own=1),
                "Now the node vectors do not move at all. They have gradients too.",
            ),
            *variants(
                "One of your two changes has the wrong sign. Both are added: g holds the minus.",
                partial(_step_scaled, nodes=1, own=-1),
                partial(_step_scaled, nodes=-1, own=1),
            ),
            Mistake(
                lambda v, s, h, alpha: _step_scaled(v, s, h, alpha, 1, 1 / len(s)),
                "You averaged the nodes' pulls on h. The loss is a sum over the path, so they add.",
            ),
            Mistake(
                lambda v, s, h, alpha: _step(v, s, h, alpha**2),
                "The rate is applied twice. g already holds alpha.",
            ),
            *_wrong_errors(_step),
            *variants(
                "One of your two changes has alpha twice. g already holds it.",
                lambda v, s, h, alpha: _step_scaled(v, s, h, alpha, 1, alpha),
                lambda v, s, h, alpha: _step_scaled(v, s, h, alpha, alpha, 1),
            ),
            *variants(
                "One of your two changes lacks alpha. Both are multiplied by it.",
                lambda v, s, h, alpha: _step_scaled(v, s, h, alpha, 1, 1 / alpha),
                lambda v, s, h, alpha: _step_scaled(v, s, h, alpha, 1 / alpha, 1),
            ),
            Mistake(
                lambda v, s, h, alpha: _step(v, s, h, alpha / len(s)),
                "You averaged over the path. The loss is a sum over its nodes.",
            ),
            Mistake(
                lambda v, s, h, alpha: np.roll(_step(v, s, h, alpha), 1, axis=0),
                "Your h is in the first row. It belongs in the last.",
            ),
            Mistake(
                lambda v, s, h, alpha: _step(v, s, h, alpha) - np.vstack([0 * v, h]),
                "Your last row is the change in h. Add it to h.",
            ),
            Mistake(
                lambda v, s, h, alpha: np.vstack([v, h]),
                "Nothing has moved. Return the new values, not the old ones.",
            ),
            *variants(
                "Only one node pulls on your h. Add up the pulls of all the nodes.",
                lambda v, s, h, a: [*_step(v, s, h, a)[:-1], _step(v[-1:], s[-1:], h, a)[-1]],
                lambda v, s, h, a: [*_step(v, s, h, a)[:-1], _step(v[:1], s[:1], h, a)[-1]],
            ),
        ],
    ),
    FunctionExercise(
        "cbow-too-good",
        _means_cases,
        hint="Take one row that differs, list the words that belong in its context, and average "
        "their vectors by hand.",
        mistakes=[
            Mistake(
                _leaky_means,
                "The leak is still there. Which word must not be among those that you average?",
            ),
            Mistake(
                partial(
                    _means, context=lambda ids, i, w: [c for c in _around(ids, i, w) if c != ids[i]]
                ),
                "You left out every word that equals the centre, and that gives the answer away "
                "too: it is never in the bag. Leave out only the centre's position.",
            ),
            Mistake(
                partial(_means, divisor=lambda words: len(words) + 1),
                "The centre has left the sum, but you still count it when you divide.",
            ),
            Mistake(
                lambda ids, inputs, w: _means(ids, inputs, w, divisor=lambda _: 2 * w),
                "You divided by 2 × window. Near the ends of the sentence there are fewer words.",
            ),
            Mistake(
                partial(_means, divisor=lambda _: 1),
                "You summed the context's rows. In CBOW, h is their mean.",
            ),
            *variants(
                "Your context lies on one side only. CBOW looks both ways.",
                partial(_means, context=_left),
                partial(_means, context=_right),
            ),
            Mistake(
                partial(_means, context=lambda ids, i, w: ids[max(0, i - w) : i + w]),
                "You dropped the last word on the right. The word that leaks is in the middle.",
            ),
            Mistake(
                partial(
                    _means, context=lambda ids, i, w: [*ids[i - w : i], *ids[i + 1 : i + w + 1]]
                ),
                "Near the start of the sentence, your slice begins at a negative position.",
            ),
            Mistake(
                partial(_means, context=lambda ids, i, w: np.unique(_around(ids, i, w))),
                "You removed the repeats. A word that occurs twice counts twice in the mean.",
            ),
            Mistake(partial(_means, context=_added_slices), _ADDED_SLICES),
            Mistake(
                partial(_means, context=lambda ids, i, w: _around(ids[: i + w], i, w)),
                "Your window is one short on the right. A slice leaves out its upper end.",
            ),
            Mistake(
                partial(
                    _means,
                    context=lambda ids, i, w: [
                        *ids[max(0, i - w + 1) : i],
                        *ids[i + 1 : i + w + 1],
                    ],
                ),
                "Your window is one short on the left. A slice includes its lower end.",
            ),
            Mistake(
                partial(
                    _means,
                    context=lambda ids, i, w: [*ids[max(0, i - w) : i], *ids[i + 1 : i + w + 2]],
                ),
                "Your window is one too long on the right.",
            ),
            Mistake(
                lambda ids, inputs, w: _means(ids, inputs, w - 1),
                "Your reach is one short. A word exactly `window` away is a neighbour.",
            ),
            *variants(
                "Your context does not follow `window`. Take up to that many words on each side.",
                lambda ids, inputs, w: _means(ids, inputs, 1),
                lambda ids, inputs, w: _means(ids, inputs, len(ids)),
            ),
            *variants(
                "You deleted the wrong place of the slice. The centre is at `i - start`, which is "
                "neither `i` nor always the middle.",
                _deleting(lambda i, w, n: i),
                _deleting(lambda i, w, n: w),
                _deleting(lambda i, w, n: n // 2),
                _deleting(lambda i, w, n: 0),
                partial(
                    _means,
                    context=lambda ids, i, w: [
                        c for j, c in enumerate(ids[max(0, i - w) : i + w + 1]) if j != i
                    ],
                ),
            ),
            Mistake(
                partial(
                    _means,
                    context=lambda ids, i, w: [c for c in ids[max(0, i - w) : i + w + 1] if c != i],
                ),
                "You compared words' ids with the position i. Leave out the word at that position.",
            ),
            Mistake(
                lambda ids, inputs, w: _means(np.arange(len(ids)), inputs, w),
                "You looked up positions in the table. "
                "The word at position j has the row `ids[j]`.",
            ),
            Mistake(
                lambda ids, inputs, w: _leaky_means(ids, inputs, w) - inputs[ids],
                "You took the whole centre off the mean. Take it off the sum, and then divide.",
            ),
            Mistake(
                lambda ids, inputs, w: _means(ids, inputs, w, divisor=lambda _: w),
                "You divided by the window. Divide by the number of words in the context.",
            ),
            Mistake(
                partial(
                    _means,
                    context=lambda ids, i, w: np.take(ids, i + np.r_[-w:0, 1 : w + 1], mode="wrap"),
                ),
                "Your window wraps round the ends of the sentence. It should stop there.",
            ),
            Mistake(
                lambda *arguments: _means(*arguments).mean(axis=1),
                "Each row has become one number. Average over the words only, with `axis=0`.",
            ),
            Mistake(
                lambda ids, inputs, w: (
                    sum(_means(ids, inputs, w, side) for side in (_left, _right)) / 2
                ),
                "You averaged each side apart. "
                "They can differ in length, so take one mean of both.",
            ),
        ],
    ),
    FunctionExercise(
        "cbow-step",
        _cbow_cases,
        hint="Find the step for the mean h, and give each occurrence of a word its share of it.",
        may_change_arguments=True,
        mistakes=[
            Mistake(
                lambda inputs, *rest: 2 * inputs - _cbow(inputs, *rest),
                "The embeddings moved uphill. g is alpha times target minus prediction.",
            ),
            Mistake(
                _cbow_without_repeats,
                "A word occurs twice, but moved only once. `a[i] += b` does not accumulate.",
            ),
            *variants(
                "That is word2vec's own rule, which hands everyone the whole step. In the true "
                "gradient, the mean brings in a factor.",
                _cbow_undivided,
                partial(_cbow_without_repeats, divided=False),
            ),
            *variants(
                "You summed the context's rows. In CBOW, h is their mean.",
                partial(_cbow, pool=np.sum),
                partial(_cbow_undivided, pool=np.sum),
            ),
            Mistake(
                lambda inputs, context, *rest: _cbow(inputs, np.unique(context), *rest),
                "You removed the repeats. A word that occurs twice counts twice in the mean.",
            ),
            Mistake(
                lambda *arguments: _cbow(*arguments[:-1], 1),
                "The rate alpha has no effect on your step.",
            ),
            Mistake(
                partial(_cbow, stale="vectors"),
                "The change in h used node vectors that had already moved.",
            ),
            Mistake(
                lambda E, context, *rest: (
                    E + _change(E[context].mean(axis=0), *rest) / len(context)
                ),
                "Every row of the table moved. Only the words in the context have a gradient.",
            ),
            Mistake(
                lambda inputs, context, *rest: _cbow(inputs, context, *rest)[context],
                "These are only the context's rows. Return the whole table.",
            ),
            *_wrong_errors(_cbow),
            Mistake(
                _cbow_shared_among(lambda E, context: len(set(context))),
                "You divided by the number of different words. Each position gets a share.",
            ),
            Mistake(
                _cbow_shared_among(lambda E, context: len(E)),
                "You divided by the size of the table. The mean is over the context.",
            ),
            Mistake(
                _cbow_shared_among(lambda E, context: len(context) ** 2),
                "You divided by the context's length twice. The mean brings in that factor once.",
            ),
            Mistake(
                lambda E, context, v, s, alpha: _cbow(E, context, v, s, alpha / len(s)),
                "Your step is divided by the length of the path or of a vector. "
                "The nodes' pulls add.",
            ),
            Mistake(
                lambda *arguments: _cbow(*arguments[:-1], arguments[-1] ** 2),
                "The rate is applied twice. g already holds alpha.",
            ),
            Mistake(
                partial(_cbow_word_by_word, h=lambda E, context, word: E[context].mean(axis=0)),
                "You found h again after moving a word. Find the change once, before the loop.",
            ),
            *variants(
                "You gave each word its own h, as skip-gram does. "
                "CBOW has one, the context's mean.",
                partial(_cbow_word_by_word, h=lambda E, context, word: E[word]),
                lambda E, context, *rest: (
                    E + sum(_cbow(E, [word], *rest) - E for word in context) / len(context)
                ),
            ),
            Mistake(
                lambda E, *rest: _cbow(E, *rest, pool=lambda _, axis: E.mean(axis)),
                "You averaged the whole table. h is the mean of the context's rows.",
            ),
            Mistake(
                lambda E, *rest: _cbow(E, *rest) - E,
                "These are the changes. We want the table after them.",
            ),
            Mistake(
                lambda E, *rest: E,
                "Your table has not changed. `inputs[context]` is a copy, so changing that does "
                "nothing. Did you write to the table that you return?",
            ),
        ],
    ),
]
