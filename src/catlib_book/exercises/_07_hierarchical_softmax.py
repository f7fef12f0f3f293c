"""Checks for chapter 7."""

import heapq
import math
from functools import partial
from typing import Any

import numpy as np

from catlib import HierarchicalSoftmax, Tree, log_sigmoid, sigmoid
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
from catlib_book.exercises._lists import listed
from catlib_book.exercises._shared import EPSILONS


def _log_p(vectors: Any, signs: Any, h: Any) -> Any:
    return log_sigmoid(signs * (vectors @ h)).sum()


def _padded_log_p(epsilon: float, vectors: Any, signs: Any, h: Any) -> Any:
    return np.log(sigmoid(signs * (vectors @ h)) + epsilon).sum()


def _gradients(vectors: Any, signs: Any, h: Any) -> Any:
    return _from_errors(_errors(vectors, signs, h), vectors, h)


def _from_errors(errors: Any, vectors: Any, h: Any) -> Any:
    return np.vstack([np.outer(errors, h), errors @ vectors])


def _scaled(vector_rows: float, last_row: float, v: Any, s: Any, h: Any) -> Any:
    return _gradients(v, s, h) * np.c_[[vector_rows] * len(s) + [last_row]]


def _errors(vectors: Any, signs: Any, h: Any) -> Any:
    return sigmoid(vectors @ h) - (signs > 0)


def _path_cases(reference: Function) -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(reference, vectors=[[1.0, 0.0]], signs=[1], h=[2.0, 3.0]),
        case(reference, vectors=[[1.0, 0.0], [0.5, -1.0]], signs=[1, -1], h=[2.0, 3.0]),
        *(
            case(reference, vectors=[[weight, 0.0]], signs=[sign], h=[2.0, 3.0])
            for weight in (400.0, -400.0)
            for sign in (-1, 1)
        ),
        *(
            case(
                reference,
                vectors=rng.normal(size=(depth, 3)),
                signs=rng.choice([1, -1], depth),
                h=rng.normal(size=3),
            )
            for depth in range(1, 15)
        ),
    ]


def _search_case(tree: Tree, p_left: Any, k: int, allowance: int | None = None) -> Case:
    log_odds = np.log(p_left) - np.log1p(-p_left)
    log_p = HierarchicalSoftmax(tree, log_odds[:, np.newaxis]).log_softmax([1.0])

    def run(search: Function) -> object:
        asked = set()

        def ask(row: int) -> float:
            asked.add(row)
            if allowance is not None and len(asked) > allowance:
                raise BadAnswer(f"You asked about more than {allowance} of the inner nodes.")
            return float(p_left[row])

        return listed(search(tree.children.copy(), ask, k))

    shown = f"children = {describe(tree.children)}\np_left gives {describe(p_left)}\nk = {k}"
    return Case(shown, run, Attempt(np.argsort(-log_p)[:k]))


def _search_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    lopsided = Tree([[1, 2], [0, 3]])
    return [
        _search_case(Tree.balanced(2), np.array([0.3]), 1),
        _search_case(lopsided, np.array([0.55, 0.4]), 1),
        _search_case(lopsided, np.array([0.9, 0.2]), 1),
        *(_search_case(Tree.random(v, rng=rng), rng.random(v - 1), v // 2) for v in range(4, 16)),
        _search_case(Tree.balanced(1024), sigmoid(rng.normal(0, 3, 1023)), 3, allowance=100),
    ]


def _best_first(
    children: Any,
    p_left: Function,
    k: int,
    rank: Function = lambda turns: -math.prod(turns),
    *,
    hasty: bool = False,
    right: Function = lambda left: 1 - left,
    extra_leaves: int = 0,
) -> list[int]:
    """Keep opening the waiting node whose turns have the lowest `rank`.

    A `hasty` search accepts a leaf as soon as it sees one.
    """
    V = len(children) + 1 + extra_leaves
    leaves: list[int] = []
    waiting: list[tuple[float, int, list[float]]] = [(0, 2 * V - 2, [])]
    while len(leaves) < k:
        _, node, turns = heapq.heappop(waiting)
        if node < V:
            leaves.append(node)
            continue
        left = p_left(node - V)
        for child, p in zip(children[node - V], (left, right(left)), strict=True):
            if hasty and child < V:
                leaves.append(child)
            else:
                heapq.heappush(waiting, (rank([*turns, p]), child, [*turns, p]))
    return leaves


def _probability(children: Any, p_left: Function, leaf: int) -> float:
    turns = zip(*Tree(children).path(leaf), strict=True)
    return float(math.prod((sign < 0) + sign * p_left(row) for row, sign in turns))


def _best_seen(children: Any, p_left: Function, k: int) -> list[int]:
    seen = _best_first(children, p_left, k, hasty=True)
    return sorted(seen, key=partial(_probability, children, p_left), reverse=True)[:k]


def _descend_greedily(children: Any, p_left: Function, k: int) -> list[int]:
    return _best_first(children, p_left, 1, lambda turns: -len(turns) - turns[-1])


def _step(scores: Any, rows: Any, signs: Any, rate: float, pool: Function = np.sum) -> Any:
    """Move each visited node's score against the errors there, which `pool` makes into one."""
    errors, moved = sigmoid(scores[rows]) - (signs > 0), scores.copy()
    for row in np.unique(rows):
        moved[row] -= rate * pool(errors[rows == row])
    return moved


def _step_by_step(scores: Any, rows: Any, signs: Any, rate: float) -> Any:
    for row, sign in zip(rows, signs, strict=True):
        scores = _step(scores, np.array([row]), np.array([sign]), rate)
    return scores


def _step_cases() -> list[Case]:
    rng = np.random.default_rng(0)

    def drawn(V: int, n_words: int) -> Case:
        paths = map(Tree.random(V, rng=rng).path, rng.integers(V, size=n_words))
        rows, signs = map(np.concatenate, zip(*paths, strict=True))
        return case(_step, scores=rng.normal(size=V - 1), rows=rows, signs=signs, rate=0.1)

    return [
        case(_step, scores=[0.0], rows=[0], signs=[1], rate=0.5),
        case(_step, scores=[0.0, 1.0, 0.0], rows=[2, 0], signs=[1, -1], rate=0.5),
        case(_step, scores=[0.0], rows=[0, 0, 0, 0], signs=[1, 1, 1, -1], rate=0.5),
        *(drawn(V, n_words) for V in (3, 8, 20) for n_words in (2, 5, 12)),
        case(_step, scores=[800.0, -800.0, 0.0], rows=[0, 1, 0], signs=[-1, 1, 1], rate=0.5),
    ]


_NOT_EIGHT = "The tree has eight words, so `p` needs eight probabilities."
_NOT_A_DIE = "Probabilities are 0 or more, and add up to 1."
_BEAM_WON = (
    "The search found a likeliest word. To lose it, the beam must fill up with two groups that "
    "each outweigh the best word's group, and yet hold only less likely words."
)
_TOO_LIKELY = (
    "The search found the likeliest word, which is too likely to lose: there is not enough "
    "probability left for two other groups that each outweigh it."
)
_SMALL_LOSS = (
    "The search did miss the likeliest word, but that word's probability is below 0.3. Take "
    "probability from the words that play no part."
)


def _eight_probabilities(p: Any) -> tuple[Any]:
    if len(p) != 8:
        raise BadAnswer(_NOT_EIGHT)
    if p.min() < 0 or abs(p.sum() - 1) > 1e-6:
        raise BadAnswer(_NOT_A_DIE)
    return (p,)


def _beam_search(p: Any) -> int:
    beam = [np.arange(8)]
    for _ in range(3):
        halves = [half for group in beam for half in np.split(group, 2)]
        beam = sorted(halves, key=lambda half: -p[half].sum())[:2]
    return int(beam[0][0])


def _judge_beam(found: int, p: Any) -> str:
    if p[found] > p.max() - 1e-12:
        return _TOO_LIKELY if p.max() > 1 / 3 + 1e-6 else _BEAM_WON
    return _SMALL_LOSS if p.max() < 0.3 - 1e-12 else ""


EXERCISES: list[Exercise] = [
    NumberExercise(
        "path-by-hand",
        expected=0.43 * 0.32 * 0.28,
        hint="Negating h negates every score, and σ(-x) = 1 - σ(x). The path stays the same.",
        mistakes=[
            Mistake(1 - 0.279072, "Each coin is reversed, but that does not reverse the product."),
            Mistake(0.43 * 0.32 * 0.72, "The last coin is reversed too, though it turns right."),
            Mistake(0.279072, "That is the probability for h. What happens to each score for -h?"),
            Mistake(-0.279072, "A probability is never negative. Negating h negates the scores."),
            Mistake(
                0.43 + 0.32 + 0.28,
                "The turns must all happen, so their probabilities are not added.",
            ),
            *variants(
                "You reversed only one of the three coins. Every score changes sign.",
                0.43 * 0.68 * 0.72,
                0.57 * 0.32 * 0.72,
                0.57 * 0.68 * 0.28,
            ),
            *variants(
                "You reversed only two of the three coins. Every score changes sign.",
                0.57 * 0.32 * 0.28,
                0.43 * 0.68 * 0.28,
            ),
            *variants(
                "That is one reversed turn. The word needs all three.",
                0.43,
                0.32,
                0.28,
            ),
            Mistake(
                1 / 0.279072,
                "σ(-x) is 1 - σ(x), and not 1 / σ(x).",
            ),
            Mistake(
                1 - 0.43 * 0.32 * 0.28,
                "You reversed the coins, and then took the product from 1 as well.",
            ),
        ],
    ),
    NumberExercise(
        "longest-path",
        expected=17,
        rtol=0,
        hint="Find the least number of halvings that brings 50,257 down to 1. Then count nodes.",
        mistakes=[
            Mistake(
                16,
                "That is one too few. Did you round the number of decisions up? And "
                "L(w) counts nodes, with both ends.",
            ),
            Mistake(15, "Fifteen decisions can tell only 32,768 words apart."),
            *variants(
                "The tree halves at each level, so the logarithm is to base 2.",
                *(5, 6, 11, 12, np.log(50_257), np.log(50_257) + 1),
            ),
            *variants(
                "A path has a whole number of nodes, and we want the longest.",
                np.log2(50_257),
                np.log2(50_257) + 1,
            ),
            Mistake(18, "That is one too many. A path with one decision has two nodes."),
            *variants("That would suit a chain. This tree is balanced.", 50_256, 50_257),
            Mistake(
                2 * 50_257 - 1,
                "That counts the nodes of the whole tree. L(w) counts those on one path.",
            ),
            *variants(
                "You halved the words once. Every level halves them again.",
                25_128,
                25_128.5,
                25_129,
            ),
        ],
    ),
    FunctionExercise(
        "flipped-sign",
        lambda: _path_cases(_log_p),
        hint="Multiply each node's score by its sign, take log σ of each, and add them up.",
        mistakes=[
            Mistake(
                lambda v, s, h: (s * log_sigmoid(v @ h)).sum(),
                "The sign is outside the sigmoid. A right turn has the factor σ(-x), not 1/σ(x).",
            ),
            Mistake(
                lambda v, s, h: _log_p(v, -s, h),
                "Left and right are swapped. That is a valid model, but not the chapter's.",
            ),
            Mistake(
                lambda v, s, h: log_sigmoid(s * v @ h).sum(),
                "The signs multiplied the columns of `vectors`, and not its rows. Python reads "
                "`signs * vectors @ h` from the left, so put the scores in brackets.",
            ),
            Mistake(lambda v, s, h: -_log_p(v, s, h), "That is the loss. We asked for log p."),
            Mistake(lambda v, s, h: _log_p(v, 1, h), "You treated every turn as a left turn."),
            *variants(
                "An epsilon or a clip puts a floor under log p, and the true value is far below "
                "it. Stay in log space, and no floor is needed.",
                *(partial(_padded_log_p, epsilon) for epsilon in EPSILONS),
            ),
            Mistake(
                lambda v, s, h: np.exp(_log_p(v, s, h)),
                "That is the probability. We asked for its logarithm.",
            ),
            Mistake(
                lambda v, s, h: log_sigmoid(s * (v @ h)).prod(),
                "Probabilities multiply along a path. What do their logarithms do?",
            ),
            Mistake(
                lambda v, s, h: _log_p(v, s, h) / len(s),
                "You averaged over the path. Every turn counts in full.",
            ),
            Mistake(
                lambda v, s, h: log_sigmoid(s * (v @ h)),
                "These are the separate turns. Combine them into the word's log-probability.",
            ),
            Mistake(
                lambda v, s, h: log_sigmoid(s @ v @ h),
                "You added the scores before the sigmoid. Each node tosses its own coin.",
            ),
            *variants(
                "A large score overflowed an exponential, or underflowed a probability, before you "
                "took the logarithm. Stay in log space.",
                lambda v, s, h: np.log(sigmoid(s * (v @ h))).sum(),
                lambda v, s, h: (s * (v @ h) - np.log1p(np.exp(s * (v @ h)))).sum(),
                lambda v, s, h: np.log(np.exp(s * (v @ h)) / (1 + np.exp(s * (v @ h)))).sum(),
            ),
            *variants(
                "You clipped the scores, but a score of -800 really does cost 800.",
                *(
                    lambda v, s, h, c=c: log_sigmoid(np.clip(s * (v @ h), -c, c)).sum()
                    for c in (20, 30, 50, 100, 500, 700)
                ),
            ),
            *variants(
                "You added the turns' probabilities. They multiply, so it is their logarithms that "
                "add.",
                lambda v, s, h: sigmoid(s * (v @ h)).sum(),
                lambda v, s, h: np.log(sigmoid(s * (v @ h)).sum()),
            ),
            *variants(
                "Only one node counted. Every turn on the path adds its own term.",
                lambda v, s, h: _log_p(v[:1], s[:1], h),
                lambda v, s, h: _log_p(v[-1:], s[-1:], h),
            ),
            *variants(
                "You used the signs as if they were targets of 1 and 0. A right turn has the sign "
                "-1.",
                lambda v, s, h: s @ log_sigmoid(v @ h) + (1 - s) @ log_sigmoid(-v @ h),
                lambda v, s, h: _log_p(v, s > 0, h),
            ),
            Mistake(
                lambda v, s, h: ((s < 0) + s * log_sigmoid(v @ h)).sum(),
                "A right turn has the probability 1 - σ(x). Take that from 1 before the logarithm, "
                "and not after.",
            ),
            Mistake(
                lambda v, s, h: log_sigmoid(np.c_[s] * v * h).sum(),
                "You took a sigmoid of each coordinate. A node's score is one number, the dot "
                "product.",
            ),
            Mistake(
                lambda v, s, h: s @ v @ h,
                "You added the signed scores. Each must go through log σ first.",
            ),
        ],
    ),
    FunctionExercise(
        "tree-gradient",
        lambda: _path_cases(_gradients),
        hint="Each node's error is σ(v · h) - t. Its row is error × h, and the last row is the sum "
        "of error × v.",
        mistakes=[
            Mistake(
                lambda v, s, h: -_gradients(v, s, h),
                "This is the gradient of log p. The loss is its negative.",
            ),
            Mistake(
                lambda v, s, h: _from_errors(sigmoid(v @ h) - s, v, h),
                "The target for a right turn is 0, although its sign is -1.",
            ),
            Mistake(
                lambda v, s, h: _gradients(v, -s, h),
                "The targets are swapped. A left turn, with the sign +1, has the target 1.",
            ),
            Mistake(
                lambda v, s, h: _from_errors(sigmoid(s * (v @ h)) - 1, v, h),
                "At a right turn your error has the wrong sign. With signs, the chain rule brings "
                "one out of the sigmoid. With targets, no sign is needed.",
            ),
            Mistake(
                lambda v, s, h: _from_errors(sigmoid(s * (v @ h)) - (s > 0), v, h),
                "At a right turn your error is σ(-x), and should be σ(x). Allow for the turn just "
                "once: by its target, or by its sign both inside the sigmoid and outside.",
            ),
            Mistake(
                lambda v, s, h: _from_errors(-s * sigmoid(s * (v @ h)), v, h),
                "Your errors grow as a turn gets likelier. The slope of log σ(x) is not σ(x).",
            ),
            *variants(
                "A large score overflowed an exponential, and inf / inf is nan. `sigmoid` is safe.",
                lambda v, s, h: _from_errors(np.exp(v @ h) / (1 + np.exp(v @ h)) - (s > 0), v, h),
                lambda v, s, h: _from_errors(
                    -s * np.exp(-s * (v @ h)) / (1 + np.exp(-s * (v @ h))), v, h
                ),
            ),
            Mistake(
                lambda v, s, h: _gradients(v, s, h)[:-1],
                "These are the rows for the node vectors. One more row, for h, goes below them.",
            ),
            Mistake(
                lambda v, s, h: np.roll(_gradients(v, s, h), 1, axis=0),
                "The row for h comes last, after the node vectors.",
            ),
            Mistake(
                lambda v, s, h: _scaled(1, 1 / len(s), v, s, h),
                "You averaged the last row over the path. The loss is a sum over its nodes.",
            ),
            Mistake(
                lambda v, s, h: [*_gradients(v, s, h)[:-1], _gradients(v[-1:], s[-1:], h)[-1]],
                "The row for h holds only the last node's part. Every node adds to it.",
            ),
            *variants(
                "Your rows for the node vectors and your row for h disagree in sign. Both use the "
                "same errors.",
                partial(_scaled, 1, -1),
                partial(_scaled, -1, 1),
            ),
            Mistake(
                lambda v, s, h: [*np.c_[_errors(v, s, h)] * v, _errors(v, s, h).sum() * h],
                "The factors are swapped. The slope of v · h with respect to v is h, and with "
                "respect to h it is v.",
            ),
            Mistake(
                lambda v, s, h: [*_gradients(v, s, h)[:-1], _errors(v, s, h).sum() * h],
                "Your row for h is a multiple of h. The slope of v · h with respect to h is v.",
            ),
            *variants(
                "The row for h adds up the node vectors as they are. Weight each by its own error.",
                lambda v, s, h: [*_gradients(v, s, h)[:-1], v.sum(axis=0)],
                lambda v, s, h: [*_gradients(v, s, h)[:-1], _errors(v, s, h).sum() * v.sum(axis=0)],
            ),
            Mistake(
                lambda v, s, h: [*_gradients(v, s, h)[:-1], *np.c_[_errors(v, s, h)] * v],
                "Each node has its own row for h. Add them up into one.",
            ),
            Mistake(
                lambda v, s, h: [*_gradients(v, s, h)[:-1], _errors(v, s, h)[0] * v[0]],
                "The row for h holds only the first node's part. Every node adds to it.",
            ),
            Mistake(
                lambda v, s, h: _gradients(v, s, h) / len(s),
                "You averaged over the path. The loss is a sum over its nodes.",
            ),
            *variants(
                "Your errors ignore the signs. The target is 1 for a left turn and 0 for a right.",
                lambda v, s, h: _gradients(v, abs(s), h),
                lambda v, s, h: _gradients(v, -abs(s), h),
            ),
            *variants(
                "Your errors hold σ(1 - σ), the slope of the sigmoid. The loss takes its "
                "logarithm, which cancels a factor.",
                lambda v, s, h: _from_errors(-s * sigmoid(v @ h) * sigmoid(-v @ h), v, h),
                lambda v, s, h: _from_errors(
                    _errors(v, s, h) * sigmoid(v @ h) * sigmoid(-v @ h), v, h
                ),
            ),
            *variants(
                "An error is a probability less its target. You left out the sigmoid, or took its "
                "logarithm.",
                lambda v, s, h: _from_errors(v @ h - (s > 0), v, h),
                lambda v, s, h: _from_errors(log_sigmoid(v @ h) - (s > 0), v, h),
            ),
        ],
    ),
    NumberExercise(
        "greedy-descent",
        expected=0.5,
        hint="Greedy descent leaves the path only where the other branch has at least as much "
        "probability. How much can the word itself have then?",
        mistakes=[
            Mistake(0.4, "That is the chapter's example. Can you make it more extreme?"),
            *variants(
                "Greedy descent can miss a word that likely, and a slightly likelier one too. "
                "Which number can you approach but never pass?",
                0.45,
                0.49,
                0.499,
            ),
            Mistake(1, "If one word has nearly all the probability, can any turn go wrong?"),
            Mistake(0, "We asked how likely a missed word can be, not how unlikely a found one."),
            *variants(
                "The chapter's example already misses a likelier word, of 0.4. The branch that "
                "wins can be shared among many small words.",
                0.2,
                0.25,
                0.3,
            ),
            Mistake(
                1 / 3,
                "At 1/3 the word would tie with two rivals that share the other branch. But that "
                "branch can be shared among many small words, and the chapter's example already "
                "misses a word of 0.4.",
            ),
            *variants(
                "No word that likely is ever missed, but a smaller number will do. For a word to "
                "be missed, the other branch must weigh as much as the word's own.",
                0.51,
                0.6,
                2 / 3,
                0.7,
                0.75,
                0.8,
                0.9,
                0.99,
            ),
        ],
    ),
    BreakExercise(
        "break-the-beam",
        inputs={"p": 1},
        admit=_eight_probabilities,
        faulty=_beam_search,
        judge=_judge_beam,
        right=lambda p: int(p.argmax()),
        explanation="Two pairs of middling words filled the beam, and pushed out the pair that "
        "held the best word. Best-first search throws nothing away, so it can go back.",
        mistakes=[
            Mistake([0.4, 0.3, 0.3], _NOT_EIGHT),
            Mistake([0.3, 0, 0.2, 0.2, 0.2, 0.2, 0, 0], _NOT_A_DIE),
            Mistake([0.4, 0, 0, 0, 0.3, 0.3, 0, 0], _TOO_LIKELY),
            Mistake([0.125] * 8, _BEAM_WON),
            Mistake([0.2, 0, 0.15, 0.15, 0.15, 0.15, 0.1, 0.1], _SMALL_LOSS),
        ],
    ),
    FunctionExercise(
        "repair-the-batch",
        _step_cases,
        hint="Work out by hand what the trial's decisions should add up to at one node, and "
        "compare that with how far your function moves it.",
        mistakes=[
            Mistake(
                partial(_step, pool=lambda errors: errors[-1]),
                "Each node moved by the error of its last visit alone, as in the broken run. What "
                "does `x[rows] -= ...` do when a row is listed twice?",
            ),
            Mistake(
                _step_by_step,
                "You moved the score after each decision, so later errors saw a changed score. "
                "That is stochastic descent. Here all the errors use the scores that came in.",
            ),
            Mistake(
                partial(_step, pool=np.mean),
                "You averaged the errors at each node. The loss is a sum, so they add up.",
            ),
            Mistake(
                lambda scores, rows, signs, rate: _step(scores, rows, signs, rate / len(rows)),
                "You divided by the number of decisions. The loss is their sum, not their mean.",
            ),
            *variants(
                "Your step goes uphill. Subtract the rate times each error, which is σ(score) less "
                "the target.",
                lambda scores, rows, signs, rate: _step(scores, rows, signs, -rate),
                partial(_step, pool=lambda errors: -errors[-1]),
            ),
            Mistake(
                lambda scores, rows, signs, rate: _step(scores, rows, signs, 1),
                "The rate has dropped out of your step.",
            ),
            Mistake(
                lambda scores, rows, signs, rate: (
                    scores - rate * np.bincount(rows, sigmoid(scores[rows]) - signs, len(scores))
                ),
                "The target for a right turn is 0, although its sign is -1.",
            ),
            Mistake(
                lambda a, rows, s, rate: a - rate * np.bincount(rows, sigmoid(a[rows]) - (s > 0)),
                "Your totals stop at the last node that was visited. `np.bincount` needs "
                "`minlength` to give one for every node.",
            ),
            Mistake(
                partial(_step, pool=lambda errors: errors[0]),
                "Each node moved by the error of its first visit alone. Every visit counts.",
            ),
            Mistake(
                partial(_step, pool=lambda errors: len(errors) * errors[-1]),
                "You multiplied one visit's error by the number of visits. Left and right turns "
                "have different errors.",
            ),
            Mistake(
                lambda a, rows, s, rate: _step(a, rows, s, rate / np.bincount(rows).max()),
                "You divided by the number of words. The loss is their sum, not their mean.",
            ),
            *variants(
                "Every node moved by the errors of the whole batch. Each should get only its own.",
                lambda a, rows, s, rate: a - rate * (sigmoid(a[rows]) - (s > 0)).sum(),
                lambda a, rows, s, rate: _step(
                    a, rows, s, rate, lambda _: (sigmoid(a[rows]) - (s > 0)).sum()
                ),
            ),
            *variants(
                "That is the gradient or the step alone. Return the scores after the step.",
                lambda a, rows, s, rate: _step(a, rows, s, rate) - a,
                lambda a, rows, s, rate: a - _step(a, rows, s, 1),
            ),
            Mistake(
                lambda a, rows, s, rate: _step(a, rows, -s, rate),
                "The targets are swapped. A left turn, with the sign +1, has the target 1.",
            ),
            Mistake(
                lambda a, rows, s, rate: a,
                "The scores did not move. `x[rows]` is a copy, so changing it afterwards does "
                "nothing to `x`. Which array do you change, and which do you return?",
            ),
        ],
    ),
    FunctionExercise(
        "tree-top-k",
        _search_cases,
        hint="Keep a heap of the nodes that you have reached, and always take out the likeliest. "
        "A leaf counts as found when it comes out, not when it goes in.",
        mistakes=[
            Mistake(
                _descend_greedily,
                "You ended in the likelier branch, but it is shared among several words. Rank "
                "every waiting node by the probability of its whole path.",
            ),
            Mistake(
                lambda *search: _best_first(*search)[::-1],
                "These are the right leaves, but the likeliest should come first.",
            ),
            Mistake(
                lambda children, p_left, k: _best_first(children, p_left, len(children) + 1)[:k],
                "The answers are right, but you visit too many nodes. Open a node only when it is "
                "the likeliest one waiting.",
            ),
            Mistake(
                partial(_best_first, rank=math.prod),
                "You found the least likely leaves. heapq pops the smallest item first.",
            ),
            Mistake(
                lambda children, p_left, k: _best_first(children[:, ::-1], p_left, k),
                "Left and right are swapped. p_left belongs to the child in column 0.",
            ),
            Mistake(
                partial(_best_first, rank=lambda turns: -turns[-1]),
                "You ranked each node by its last turn alone. Its whole path matters.",
            ),
            Mistake(
                partial(_best_first, rank=lambda turns: -sum(turns)),
                "You follow the likelier branch to its end before you look at any other. That "
                "comes of taking the newest node, or of adding probabilities along a path. Take "
                "the waiting node with the largest product.",
            ),
            Mistake(
                lambda *search: sorted(_best_first(*search)),
                "These are the right leaves, but in order of their numbers. Rank them.",
            ),
            Mistake(
                lambda children, p_left, k: _best_first(children, p_left, k + 1),
                "You found one leaf too many. When should the search stop?",
            ),
            Mistake(
                lambda children, p_left, k: [p_left(2 * len(children))],
                "An index is out of range. p_left and children both take a row, which is a node's "
                "number less V. Is it a row that you pass, and is the root node 2V - 2?",
            ),
            Mistake(
                partial(_best_first, rank=len),
                "You open the nodes in the order that you met them. Take the likeliest that is "
                "waiting.",
            ),
            Mistake(
                partial(_best_first, rank=lambda turns: math.prod(-p for p in turns)),
                "Your ranks change sign or direction on the way down. If the heap holds -p, a "
                "child's entry is its parent's times the turn's probability, with no second minus.",
            ),
            Mistake(
                lambda children, p_left, k: _best_first(children, p_left, k - 1),
                "You found one leaf too few. When should the search stop?",
            ),
            Mistake(
                lambda children, p_left, k: [
                    _probability(children, p_left, leaf)
                    for leaf in _best_first(children, p_left, k)
                ],
                "These are probabilities. We want the numbers of the leaves.",
            ),
            *variants(
                "You count a leaf as found as soon as you see it. It must wait its turn with the "
                "other nodes, since a likelier leaf may still be hidden.",
                _best_seen,
                lambda children, p_left, k: _best_first(children, p_left, k, hasty=True)[:k],
            ),
            Mistake(
                partial(_best_first, right=lambda left: left),
                "Both children got the chance of turning left. The right child gets the rest.",
            ),
            Mistake(
                partial(_best_first, extra_leaves=-1),
                "You took V to be the number of rows. A tree has one more leaf than it has rows.",
            ),
        ],
    ),
]
