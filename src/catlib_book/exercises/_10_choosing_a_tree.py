"""Checks for chapter 10."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np

from catlib import Tree, log_sigmoid, sigmoid, softmax
from catlib_book._grading.attempt import Attempt, describe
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
from catlib_book.exercises._shared import EPSILONS, summarise_tree
from catlib_book.exercises._tables import numbering_mistakes


def _nearest(points: Any, centres: Any, norm: int = 2) -> Any:
    return np.linalg.norm(points[:, np.newaxis] - centres, norm, axis=2).argmin(axis=1)


def _two_means(
    points: Any,
    *,
    rounds: int = 300,
    centre: Function = lambda group: group.mean(axis=0),
    norm: int = 2,
    start: Function = np.copy,
    on_a_tie: Function = np.zeros_like,
) -> Any:
    centres, groups = start(points[:2]), np.full(len(points), -1)
    for _ in range(rounds):
        old, groups = groups, _nearest(points, centres, norm)
        tied = groups == _nearest(points, centres[::-1], norm)
        groups[tied] = on_a_tie(old[tied])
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


def _slow_to_settle() -> Any:
    """Return points that crowd towards the middle, where the boundary can only creep."""
    side = -np.log((np.arange(50) + 0.5) / 50)
    return np.column_stack([np.r_[-side, side[::-1] + 0.01], np.ones(100)])


def _two_means_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_two_means, points=[[1.0, 1.0], [2.0, 1.0], [9.0, 1.0], [10.0, 2.0]]),
        case(_two_means, points=[[1.0, 0.1], [1.0, 0.9], [9.0, 0.2], [8.0, 7.0], [9.0, 3.0]]),
        *(case(_two_means, points=rng.normal(size=(n, 2 + n % 3))) for n in range(5, 40, 4)),
        case(_two_means, points=_slow_to_settle()),
        # A tie in the first round, and one in the second. Neither involves any rounding.
        case(_two_means, points=[[1.0, 1.0], [3.0, 1.0], [2.0, 1.0]]),
        case(_two_means, points=[[1.0, 1.0], [3.0, 1.0], [7.0, 1.0]]),
    ]


_NOT_POINTS = "Give from 3 to 8 points, each a pair of whole numbers from -1000 to 1000."
_SAME_START = "The first two points are the starting centres, so they must differ."
_FOUND_THE_BEST = (
    "k-means found a best split. Look for a poor split in which every point is nevertheless "
    "nearer to its own centre than to the other, and start there."
)
_NOT_BAD_ENOUGH = (
    "k-means did settle on a poor split, but its total is less than ten times the best. Can you "
    "stretch your picture without letting any point change sides?"
)


def _as_points(points: Any) -> tuple[Any]:
    whole = (abs(points) <= 1000) & (points == points.round())
    if not (3 <= len(points) <= 8 and points.shape[1] == 2 and whole.all()):
        raise BadAnswer(_NOT_POINTS)
    if np.array_equal(points[0], points[1]):
        raise BadAnswer(_SAME_START)
    return (points,)


def _scatter(points: Any, groups: Any) -> float:
    sides = points[groups == 0], points[groups == 1]
    return float(sum(np.square(side - side.mean(axis=0)).sum() for side in sides))


def _least_scatter(points: Any) -> float:
    splits = (np.array([0, *rest]) for rest in product((0, 1), repeat=len(points) - 1))
    return min(_scatter(points, groups) for groups in splits if groups.any())


def _judge_split(found: float, points: Any) -> str:
    least = _least_scatter(points)
    if found < least + 1e-6:
        return _FOUND_THE_BEST
    return _NOT_BAD_ENOUGH if found < 10 * least - 1e-6 else ""


def _node_scores(
    children: Any, logits: Any, join: Function = np.logaddexp, score: Function = np.subtract
) -> Any:
    """Give each node the `join` of its children's totals, and return the `score` of each pair."""
    totals = list(logits)
    for left, right in children:
        totals.append(join(totals[left], totals[right]))
    return score(*np.array(totals)[children].T)


def _from_probabilities(children: Any, logits: Any, *, shift: bool, epsilon: float = 0) -> Any:
    p = np.exp(logits - shift * logits.max())
    p = p / p.sum() if shift else p
    return _node_scores(children, p, np.add, lambda a, b: np.log(a + epsilon) - np.log(b + epsilon))


def _score_cases() -> list[Case]:
    rng, lopsided = np.random.default_rng(0), [[1, 2], [0, 3]]
    trial = partial(case, _node_scores, atol=1e-9)
    return [
        trial(children=[[0, 1]], logits=[3.0, 1.0]),
        trial(children=lopsided, logits=[2.0, 1.0, 0.0]),
        *(
            trial(children=Tree.huffman(rng.random(V)).children.copy(), logits=rng.normal(size=V))
            for V in range(4, 12)
        ),
        trial(children=lopsided, logits=[1002.0, 1001.0, 1000.0]),
        trial(children=lopsided, logits=[0.0, -800.0, -801.0]),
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


def _halve(vectors: Any, axis_of: Function | None, cut_of: Function | None) -> list[list[int]]:
    """With no `axis_of`, take the coordinates in turn. With no `cut_of`, cut at the mean."""
    children: list[list[int]] = []

    def build(leaves: Any, depth: int) -> int:
        if len(leaves) == 1:
            return int(leaves[0])
        values = vectors[leaves, axis_of(vectors[leaves]) if axis_of else depth % vectors.shape[1]]
        cut = cut_of(len(leaves)) if cut_of else np.sum(values <= values.mean())
        halves = np.split(leaves[values.argsort()], [cut])
        children.append([build(half, depth + 1) for half in halves])
        return len(vectors) + len(children) - 1

    build(np.arange(len(vectors)), 0)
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


EXERCISES: list[Exercise] = [
    NumberExercise(
        "perplexity",
        expected=2**0.2,
        hint="Turn each score into a perplexity, and divide the larger by the smaller.",
        mistakes=[
            Mistake(
                7.3 / 7.1,
                "That is the ratio of the bits. Turn each score into its own perplexity first.",
            ),
            Mistake(
                2 ** (7.3 / 7.1),
                "You divided the exponents. What happens to them when one power of 2 is divided "
                "by another?",
            ),
            *variants(
                "The scores are in bits, so the base is 2.",
                np.exp(0.2),
                10**0.2,
            ),
            Mistake(
                2**-0.2, "That is the other way up. The worse model has the higher perplexity."
            ),
            Mistake(
                2 - 2**-0.2,
                "The second perplexity is 13% below the first, but that does not put the first "
                "13% above the second. Divide one by the other, and round only at the end.",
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
            Mistake(
                2**0.2 - 1,
                "That is the rise as a share of the smaller. We asked how many times as large.",
            ),
            *variants(
                "That is one model's perplexity. Divide the larger by the smaller.",
                2**7.3,
                2**7.1,
            ),
            Mistake(
                np.exp(-0.2),
                "The base should be 2, and the worse model's perplexity goes on top.",
            ),
            *variants(
                "You multiplied by 2 or squared. The difference in bits belongs in the exponent.",
                0.4,
                0.04,
            ),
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
            Mistake(
                5600,
                "The head lacks its extra classes, and the rarest words pay for both tails. A "
                "token needs the head, and its own tail alone.",
            ),
            Mistake(
                6000,
                "A cut-off is where a tail ends, and not how many it holds. The head also needs "
                "one logit for each tail.",
            ),
            Mistake(
                5203,
                "The head has an extra class for each tail, and none for itself.",
            ),
            *variants(
                "The extra classes are part of the head, so every token pays for both.",
                5200.2,
                5200.4,
            ),
            Mistake(
                3200,
                "That is the tails alone. Every token also pays for the head.",
            ),
            *variants(
                "The second tail holds the words beyond 10,000. How many are those?",
                2002 + 1200 + 2500,
                2002 + 1200 + 2100,
            ),
            Mistake(
                50_000,
                "That is the flat softmax. Most tokens need only the head.",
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
                "You are one too low. Which k does position 0 stand for, and does the head's "
                "share count exactly k words?",
            ),
            Mistake(
                lambda counts: _best_head(counts) + 1,
                "You are one too high. The extra class is not one of the head's k words, and "
                "position 0 of an array may stand for k = 0 or for k = 1.",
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
                "Your head is as small as can be. Is the tail's cost weighted by the share of "
                "all the tokens beyond the head? And do you compare every k before you return?",
            ),
            Mistake(
                lambda counts: len(counts) - 1,
                "Your head is as large as can be. Is t a share of the tokens, and not a count? "
                "And did you look for the lowest cost?",
            ),
            *variants(
                "Your share t is for a head one word larger or smaller than k. The head is "
                "`counts[:k]`.",
                partial(_best_head, formula=lambda k, t, V: k + 1 + np.r_[t[1:], 0] * (V - k)),
                partial(_best_head, formula=lambda k, t, V: k + 1 + np.r_[1, t[:-1]] * (V - k)),
            ),
            *variants(
                "You cut where the head holds a fixed share of the tokens. Work out the cost of "
                "each k instead.",
                *(
                    lambda counts, t=t: np.sum(counts.cumsum() < t * counts.sum()) + 1
                    for t in (0.5, 0.8, 0.9)
                ),
            ),
            Mistake(
                lambda counts: len(counts) - _best_head(counts),
                "That is the size of the tail. We want the head's.",
            ),
            *variants(
                "That is the square root of V, which suits equal counts only. Use the counts.",
                lambda counts: int(len(counts) ** 0.5),
                lambda counts: round(len(counts) ** 0.5),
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
                "That is the first assignment. Do the centres move, and does the loop go round "
                "again when they have?",
            ),
            Mistake(
                lambda points: 1 - _two_means(points),
                "The groups are right but swapped. Group 0 grows from the first point, and each "
                "point goes to the nearer centre.",
            ),
            *variants(
                "A point was equally far from both centres, and you put it in group 1. A tie goes "
                "to centre 0, in every round.",
                partial(_two_means, on_a_tie=np.ones_like),
                partial(_two_means, on_a_tie=lambda old: old == 1),
            ),
            Mistake(_nearest_by_cosine, "You compared directions. Use plain distances here."),
            Mistake(
                partial(_two_means, start=np.asarray),
                "Moving the centres also moved the first two points. A slice is not a copy.",
            ),
            *variants(
                "You stopped while points were still changing sides. Is the number of rounds "
                "fixed, or does your test pass before all the points stay put?",
                *(partial(_two_means, rounds=rounds) for rounds in (2, 3, 4, 5, 10)),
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
            Mistake(
                partial(_two_means, centre=partial(np.sum, axis=0), rounds=20),
                "Each centre moved to the sum of its points. Divide by how many there are.",
            ),
            Mistake(
                partial(_two_means, centre=partial(np.median, axis=0)),
                "Each centre moved to the median of its points. k-means uses the mean.",
            ),
            Mistake(
                lambda points: _two_means(points, start=lambda _: points[[0, -1]]),
                "You started from the first point and the last. Centre 1 starts at the second.",
            ),
            Mistake(
                lambda points: _two_means(points.sum(axis=1, keepdims=True)),
                "You added the gaps along the axes before you squared them, so they can cancel. "
                "Square each first.",
            ),
            Mistake(
                lambda points: _two_means(points[:, :1]),
                "You measured along the first coordinate alone. A distance uses them all.",
            ),
            Mistake(
                lambda points: _two_means(points[:, :2]),
                "You used only two coordinates. The points may have more.",
            ),
        ],
    ),
    BreakExercise(
        "break-two-means",
        inputs={"points": 2},
        admit=_as_points,
        faulty=lambda points: _scatter(points, _two_means(points)),
        judge=_judge_split,
        right=_least_scatter,
        explanation="Neither step could lower the total, so k-means stopped, far from the best "
        "split. That is why it is run from several starts.",
        mistakes=[
            Mistake([[0, 0, 0], [1, 1, 1], [2, 2, 2]], _NOT_POINTS),
            Mistake([[0, 0], [0, 0], [5, 5]], _SAME_START),
            Mistake([[0, 0], [9, 0], [0, 1], [9, 1]], _FOUND_THE_BEST),
            Mistake([[0, 0], [0, 1], [2, 0], [2, 1]], _NOT_BAD_ENOUGH),
        ],
    ),
    NumberExercise(
        "cluster-on-the-test-set",
        expected=(15 * 4 + 5) / 16,
        rtol=6.2e-4,  # admits 4.06, but not 4 + 1/17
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
            *variants(
                "You averaged over 17 branches. The test set has 16 tokens, and the branch of "
                "unseen words is never scored.",
                4 + 1 / 17,
                4 + 2 / 17,
            ),
            Mistake(4.1, "That is rounded too far to judge. Give the exact fraction."),
            Mistake(16, "That would be a perplexity. We asked for bits a token."),
            Mistake(
                65,
                "That is the total for the 16 tokens. We asked for the mean.",
            ),
            *variants(
                "That is in nats. Each untrained decision costs one bit.",
                65 / 16 * np.log(2),
                np.log(16),
            ),
            Mistake(
                81 / 16,
                "You counted the nodes on each path. Only the decisions cost a bit each.",
            ),
            Mistake(
                1 / 16,
                "That is only the extra cost. Every token also pays for its first four decisions.",
            ),
        ],
    ),
    FunctionExercise(
        "imitate-the-softmax",
        _score_cases,
        hint="A node's score is the log-sum-exp of the logits below its left child, less that of "
        "the logits below its right.",
        mistakes=[
            Mistake(
                lambda children, logits: -_node_scores(children, logits),
                "Left and right are swapped. A score is the log-odds of the child in column 0.",
            ),
            Mistake(
                partial(_node_scores, join=np.add),
                "You added the logits below a child. It is their exponentials that add up.",
            ),
            Mistake(
                partial(_node_scores, join=max),
                "You kept only the largest logit below a child. The others have probability too.",
            ),
            Mistake(
                partial(_node_scores, join=lambda a, b: (a + b) / 2),
                "You averaged logits. A child needs the total probability of its words.",
            ),
            Mistake(
                lambda children, logits: sigmoid(_node_scores(children, logits)),
                "These are the chances of turning left. We want their log-odds.",
            ),
            Mistake(
                lambda children, logits: log_sigmoid(_node_scores(children, logits)),
                "That is the log of left over the whole node. The odds are left over right.",
            ),
            Mistake(
                lambda children, logits: np.exp(_node_scores(children, logits)),
                "These are the odds. A score is their logarithm.",
            ),
            Mistake(
                lambda children, logits: _node_scores(children, logits)[::-1],
                "The scores are right, but in reverse. Follow the rows, with the root last.",
            ),
            Mistake(
                partial(_from_probabilities, shift=False),
                "The exponentials of large logits overflowed. Keep each total as a logarithm.",
            ),
            Mistake(
                partial(_from_probabilities, shift=True),
                "Some probabilities underflowed to 0, although the odds between them are modest. "
                "One shift cannot suit every node: keep each total as a logarithm.",
            ),
            *variants(
                "An epsilon swamps the probabilities that are smaller than it. Keep each total "
                "as a logarithm, and none is needed.",
                *(partial(_from_probabilities, shift=True, epsilon=e) for e in EPSILONS),
            ),
            Mistake(
                partial(_node_scores, join=np.subtract),
                "You passed each node's score up to its parent. The parent needs the node's total, "
                "the log-sum-exp of its two children.",
            ),
            *variants(
                "You passed up only one child's logit. A node's total covers both.",
                partial(_node_scores, join=lambda a, b: a),
                partial(_node_scores, join=lambda a, b: b),
            ),
            *variants(
                "These are totals. A score compares the left child's total with the right's.",
                partial(_node_scores, score=np.logaddexp),
                partial(_node_scores, score=lambda a, b: a),
            ),
            Mistake(
                partial(_node_scores, score=np.divide),
                "You divided the two totals. They are logarithms, so a ratio is their difference.",
            ),
            Mistake(
                lambda children, logits: _node_scores(children, softmax(logits), np.add),
                "You subtracted the two probabilities. The log-odds subtracts their logarithms.",
            ),
            Mistake(
                partial(
                    _node_scores, score=lambda a, b: np.log(sigmoid(a - b) / (1 - sigmoid(a - b)))
                ),
                "The chance of turning left rounded to 1 before you took its log-odds. Subtract "
                "the two log totals directly.",
            ),
            Mistake(
                lambda children, logits: np.subtract(*logits[children].T),
                "A child numbered V or more is an inner node, and has no logit. Work out its total "
                "first, from its own row.",
            ),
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
            *numbering_mistakes(lambda v: _halve(v, _widest, _rounded_up)),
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
            *variants(
                "You chose the coordinate by the size of its values. The variance measures their "
                "spread about the mean.",
                lambda v: _halve(v, lambda points: points.mean(axis=0).argmax(), _rounded_up),
                lambda v: _halve(v, lambda points: (points**2).sum(axis=0).argmax(), _rounded_up),
            ),
            Mistake(
                lambda v: _halve(v, lambda points: points.var(axis=1).argmax(), _rounded_up),
                "You took the variance within each word. We need one for each coordinate, along "
                "`axis=0`.",
            ),
            *variants(
                "You split off one word at a time. Cut each group in the middle.",
                lambda v: _halve(v, _widest, lambda n: 1),
                lambda v: _halve(v, _widest, lambda n: n - 1),
            ),
            Mistake(
                lambda v: _halve(v, _widest, lambda n: round(n / 2)),
                "`round` sends a half to the even number, so the middle word sometimes goes right. "
                "Use `(n + 1) // 2`.",
            ),
            Mistake(
                lambda v: _halve(v, None, _rounded_up),
                "You took the coordinates in turn. Choose the one that varies most in each group.",
            ),
            Mistake(
                lambda v: _halve(v, _widest, None),
                "You cut at the mean value, so the halves can be unequal. Cut the sorted words in "
                "the middle.",
            ),
        ],
    ),
]
