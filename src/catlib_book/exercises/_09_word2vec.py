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
_NOT_AT_REST = (
    "For these vectors the true step moves h too: compare the last row of the right result with "
    "(1, 2). The two nodes' pulls on h must cancel."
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


def _judge_hasty(hasty: Any, *arguments: Any) -> str:
    if abs(_step(*arguments)[-1] - _H).max() >= 1e-6:
        return _NOT_AT_REST
    return "" if np.linalg.norm(hasty[-1] - _H) >= 1e-3 else _TOO_SURE


def _around(ids: Any, i: int, window: int) -> list[int]:
    return [*ids[max(0, i - window) : i], *ids[i + 1 : i + window + 1]]


def _means(
    ids: Any, inputs: Any, window: int, context: Function = _around, divisor: Function = len
) -> Any:
    contexts = [context(ids, i, window) for i in range(len(ids))]
    return np.array([inputs[words].sum(axis=0) / divisor(words) for words in contexts])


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
            Mistake([[1, 1], [1, 1]], _NOT_AT_REST),
            Mistake([[2, -1], [-2, 1]], _NOT_AT_REST),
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
        ],
    ),
    FunctionExercise(
        "cbow-too-good",
        _means_cases,
        hint="Take one row that differs, list the words that belong in its context, and average "
        "their vectors by hand.",
        mistakes=[
            Mistake(
                partial(_means, context=lambda ids, i, w: [*_around(ids, i, w), ids[i]]),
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
                partial(_means, context=lambda ids, i, w: ids[max(0, i - w) : i]),
                partial(_means, context=lambda ids, i, w: ids[i + 1 : i + w + 1]),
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
        ],
    ),
]
