"""Checks for chapter 10."""

from functools import partial
from typing import Any

import numpy as np

from catlib import Tree
from catlib_book._grading.attempt import Attempt, describe
from catlib_book._grading.exercise import (
    Case,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book.exercises._shared import summarise_tree


def _nearest(points: Any, centres: Any, norm: int = 2) -> Any:
    return np.linalg.norm(points[:, np.newaxis] - centres, norm, axis=2).argmin(axis=1)


def _two_means(
    points: Any,
    *,
    rounds: int = 300,
    centre: Function = lambda group: group.mean(axis=0),
    norm: int = 2,
    start: Function = np.copy,
) -> Any:
    centres, groups = start(points[:2]), np.full(len(points), -1)
    for _ in range(rounds):
        old, groups = groups, _nearest(points, centres, norm)
        if np.array_equal(old, groups):
            break
        for group in np.unique(groups):
            centres[group] = centre(points[groups == group])
    return groups


def _nearest_by_cosine(points: Any) -> Any:
    return _two_means(points / np.linalg.norm(points, axis=1, keepdims=True))


def _final_centres(points: Any) -> Any:
    groups = _two_means(points)
    return [points[groups == group].mean(axis=0) for group in (0, 1)]


def _two_means_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_two_means, points=[[1.0, 1.0], [2.0, 1.0], [9.0, 1.0], [10.0, 2.0]]),
        case(_two_means, points=[[1.0, 0.1], [1.0, 0.9], [9.0, 0.2], [8.0, 7.0], [9.0, 3.0]]),
        *(case(_two_means, points=rng.normal(size=(n, 2 + n % 3))) for n in range(5, 60, 3)),
        case(_two_means, points=rng.normal(size=(3000, 2))),  # round, so slow to settle
    ]


def _costs(counts: Any, formula: Function = lambda k, t, V: k + 1 + t * (V - k)) -> Any:
    """Return the cost of each head of k = 1 to V - 1 words, which leaves a share t to the tail."""
    tails = 1 - counts.cumsum()[:-1] / counts.sum()
    return formula(np.arange(1, len(counts)), tails, len(counts))


def _best_head(counts: Any, **mistake: Function) -> Any:
    return _costs(counts, **mistake).argmin() + 1


def _cut_off_cases() -> list[Case]:
    return [
        case(_best_head, counts=[50, 30, 5, 5, 4, 3, 2, 1]),
        *(case(_best_head, counts=10**6 // np.arange(1, V)) for V in (12, 30, 100, 1000, 5000)),
        case(_best_head, counts=[97, 1, 1, 1]),
    ]


def _halve(vectors: Any, axis_of: Function, cut_of: Function) -> list[list[int]]:
    children: list[list[int]] = []

    def build(leaves: Any) -> int:
        if len(leaves) == 1:
            return int(leaves[0])
        ordered = leaves[np.argsort(vectors[leaves, axis_of(vectors[leaves])])]
        children.append([build(half) for half in np.split(ordered, [cut_of(len(leaves))])])
        return len(vectors) + len(children) - 1

    build(np.arange(len(vectors)))
    return children


def _widest(points: Any) -> Any:
    return points.var(axis=0).argmax()


def _rounded_up(n: int) -> int:
    return (n + 1) // 2


def _tree_case(vectors: Any) -> Case:
    def layout(tree: Tree) -> object:
        order = sorted(range(tree.n_leaves), key=lambda leaf: (-tree.path(leaf)[1]).tolist())
        return np.array([order, tree.depths[order]])

    def run(function: Function) -> object:
        return summarise_tree(function(np.array(vectors)), len(vectors), layout)

    shown = describe(np.array(vectors))
    return Case(
        f"vectors = {shown}\nthe leaves from left to right, above their depths",
        run,
        Attempt(run(lambda v: _halve(v, _widest, _rounded_up))),
        actual_label="Your tree has",
    )


def _tree_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        _tree_case([[0.0, 9.0], [1.0, 2.0]]),
        _tree_case([[0.0, 3.0], [1.0, 0.0], [9.0, 1.0], [8.0, 4.0]]),
        _tree_case([[5.0], [1.0], [2.0]]),
        *(_tree_case(rng.normal(size=(V, 3))) for V in range(5, 20)),
    ]


EXERCISES: list[FunctionExercise | NumberExercise] = [
    NumberExercise(
        "perplexity",
        expected=2**0.2,
        hint="Turn each score into a perplexity, and divide the larger by the smaller.",
        mistakes=[
            Mistake(7.3 / 7.1, "That is the ratio of the bits. Perplexity is 2 to that power."),
            *variants(
                "The scores are in bits, so the base is 2.",
                np.exp(0.2),
                10**0.2,
            ),
            Mistake(
                2**-0.2, "That is the other way up. The worse model has the higher perplexity."
            ),
            Mistake(0.2, "That is the difference in bits. What does it do to 2 to that power?"),
            Mistake(
                2**7.3 - 2**7.1,
                "That is the difference of the perplexities. We asked for their ratio.",
            ),
            Mistake(
                100 * (2**0.2 - 1),
                "That is the rise as a percentage. We asked how many times as large.",
            ),
            Mistake((7.3 / 7.1) ** 2, "You squared the bits. They belong in the exponent."),
        ],
    ),
    NumberExercise(
        "adaptive-cost",
        expected=2002 + 0.15 * 8000 + 0.05 * 40_000,
        rtol=1e-9,
        hint="Every token pays for the head, with its extra classes. A tail is paid for only by "
        "the tokens that are in it.",
        mistakes=[
            Mistake(5200, "The head also needs one logit for each tail."),
            *variants(
                "A cut-off is where a tail ends, and not how many it holds.",
                2002 + 1500 + 2500,
                2002 + 1500 + 2000,
            ),
            Mistake(5201, "There are two tails, and each has its own logit in the head."),
            *variants(
                "A word in a tail needs the head too, for the probability of its tail.",
                0.8 * 2002 + 1200 + 2000,
                0.8 * 2000 + 1200 + 2000,
            ),
            Mistake(2002, "That is the head alone. Some tokens need a tail as well."),
            Mistake(
                50_002,
                "That computes both tails for every token. How often is each one needed?",
            ),
            *variants(
                "A token needs only its own tail, and not both.",
                2002 + 0.2 * 48_000,
                2002 + 1200 + 0.05 * 48_000,
            ),
            Mistake(
                2002 + 48_000 / 3,
                "The three groups are not equally common. Weight them by their tokens.",
            ),
        ],
    ),
    FunctionExercise(
        "adaptive-cut-off",
        _cut_off_cases,
        hint="For each k, the cost is k + 1, plus V - k times the share of tokens in the tail.",
        mistakes=[
            Mistake(
                lambda counts: _best_head(counts) - 1,
                "You are one too low. Check which k each entry of your array of costs stands for.",
            ),
            Mistake(
                lambda counts: _best_head(np.ones_like(counts)),
                "You weighted the tail by its share of the words. What matters is its tokens.",
            ),
            Mistake(
                lambda counts: _costs(counts).min(),
                "That is the lowest cost. We want the k that achieves it.",
            ),
            Mistake(
                partial(_best_head, formula=lambda k, t, V: k + 1 + t * V),
                "Your tail holds all V words, but the head's words are not in it.",
            ),
            Mistake(
                partial(_best_head, formula=lambda k, t, V: (1 - t) * (k + 1) + t * (V - k)),
                "Every token pays for the head, even one whose word is in the tail.",
            ),
            Mistake(
                lambda counts: 1,
                "Your head is as small as can be. Is t the share of all the tokens beyond the "
                "head?",
            ),
            Mistake(
                lambda counts: len(counts) - 1,
                "Your head is as large as can be. Is t a share of the tokens, and not a count? "
                "And did you look for the lowest cost?",
            ),
        ],
    ),
    FunctionExercise(
        "split-a-node",
        _two_means_cases,
        hint="Give each point to its nearer centre, move each centre to the mean of its points, "
        "and repeat until no point changes sides.",
        mistakes=[
            Mistake(
                lambda points: _nearest(points, points[:2]),
                "That is the first assignment. Move the centres and assign again.",
            ),
            Mistake(
                lambda points: 1 - _two_means(points),
                "The groups are right but swapped. Group 0 grows from the first point.",
            ),
            Mistake(_nearest_by_cosine, "You compared directions. Use plain distances here."),
            Mistake(
                partial(_two_means, start=np.asarray),
                "Moving the centres also moved the first two points. A slice is not a copy.",
            ),
            *variants(
                "You stopped after a fixed number of rounds. Go on until no point changes sides.",
                *(partial(_two_means, rounds=rounds) for rounds in (2, 3, 5, 10)),
            ),
            Mistake(
                partial(_two_means, centre=np.mean),
                "Each centre became one number. Average over the points, and keep the coordinates.",
            ),
            Mistake(
                partial(_two_means, norm=1),
                "You added the gaps along the axes. k-means uses the straight-line distance.",
            ),
            Mistake(
                _final_centres,
                "These are the centres. We want the group of each point.",
            ),
        ],
    ),
    NumberExercise(
        "cluster-on-the-test-set",
        expected=(15 * 4 + 5) / 16,
        hint="The words of count 0 merge into one tree of weight 0, which still needs a place.",
        mistakes=[
            Mistake(4, "Sixteen leaves at depth 4 spend the whole budget. Where are the others?"),
            Mistake(10, "That is the honest score. This tree has seen the test set."),
            Mistake(5, "The unseen words push down only one of the sixteen, not all of them."),
            Mistake(
                np.log2(17),
                "The unseen words weigh nothing, so the 17 branches are not equally likely.",
            ),
            Mistake(
                4.125,
                "One of the two leaves that move down holds the unseen words, and is never scored.",
            ),
            Mistake(16, "That would be a perplexity. We asked for bits a token."),
        ],
    ),
    FunctionExercise(
        "tree-from-vectors",
        _tree_cases,
        hint="Write a function that takes some leaves, builds both halves, appends their row, and "
        "returns the new node's number.",
        mistakes=[
            *variants(
                "Your tree is a mirror image. The lower half goes in column 0.",
                lambda v: np.fliplr(_halve(v, _widest, _rounded_up)),
                lambda v: _halve(-v, _widest, _rounded_up),
            ),
            Mistake(
                lambda v: _halve(v, lambda points: 0, _rounded_up),
                "You always sorted by the first coordinate. Choose the one that varies most.",
            ),
            Mistake(
                lambda v: _halve(v, lambda points: _widest(v), _rounded_up),
                "You chose the coordinate once. Each group needs its own.",
            ),
            Mistake(
                lambda v: _halve(v, _widest, lambda n: n // 2),
                "When a group is odd, its middle word should go to the left.",
            ),
            Mistake(
                lambda v: _halve(v, lambda points: points.var(axis=0).argmin(), _rounded_up),
                "You chose the coordinate that varies least.",
            ),
            Mistake(
                lambda v: _halve(v, lambda points: np.ptp(points, axis=0).argmax(), _rounded_up),
                "You chose the coordinate with the widest range. The rule uses the variance.",
            ),
            Mistake(
                lambda v: _halve(np.c_[: len(v)], _widest, _rounded_up),
                "You halved the words in their given order. Sort each group first.",
            ),
        ],
    ),
]
