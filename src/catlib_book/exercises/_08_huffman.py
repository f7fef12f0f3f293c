"""Checks for chapter 8."""

import operator
from bisect import insort
from functools import partial
from typing import Any

import numpy as np

from catlib import Tree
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
    variants,
)
from catlib_book.exercises._lists import listed
from catlib_book.exercises._shared import summarise, summarise_tree
from catlib_book.exercises._tables import numbering_mistakes


def _encode(children: Any, leaves: Any) -> list[int]:
    tree = Tree(children)
    return [int(sign < 0) for leaf in leaves for sign in tree.path(leaf)[1]]


def _code_words(children: Any, leaves: Any) -> list[list[int]]:
    return [_encode(children, [leaf]) for leaf in leaves]


def _encode_part(part: slice, children: Any, leaves: Any) -> list[int]:
    return [bit for word in _code_words(children, leaves) for bit in word[part]]


def _decode(children: Any, bits: Any, *, extra_leaves: int = 0, restart: bool = True) -> list[int]:
    V, node, leaves = len(children) + 1, 2 * len(children), []
    for bit in bits:
        node = children[node - V][bit]
        if node < V + extra_leaves:
            leaves.append(node)
            node = 2 * V - 2 if restart else node
    return leaves


def _decode_a_leaf_short(children: Any, bits: Any) -> list[int]:
    V, leaves = len(children), []
    node = 2 * V - 2
    for bit in bits:
        if (node := children[node - V][bit]) < V:
            leaves.append(node)
            node = 2 * V - 2
    return leaves


def _decode_by_rows(children: Any, bits: Any, after_leaf: Function) -> list[int]:
    V, row, leaves = len(children) + 1, len(children) - 1, []
    for bit in bits:
        if (node := children[row][bit]) < V:
            leaves.append(node)
        row = after_leaf(row) if node < V else node - V
    return leaves


def _decode_losing_bits(children: Any, bits: Any) -> list[int]:
    V, node, leaves = len(children) + 1, 2 * len(children), []
    for bit in bits:
        if node < V:
            leaves.append(node)
        node = 2 * V - 2 if node < V else children[node - V][bit]
    return leaves


def _coding_cases(*, decoding: bool) -> list[Case]:
    rng = np.random.default_rng(0)
    messages = [
        (Tree([[0, 1]]), [1]),
        (Tree([[0, 1]]), [1, 0]),
        (Tree([[1, 2], [0, 3]]), [1, 0, 2]),
    ]
    for V in range(3, 20):
        messages.append((Tree.huffman(rng.integers(1, 99, V)), rng.integers(V, size=6).tolist()))

    def one_case(children: Any, leaves: list[int]) -> Case:
        bits = _encode(children, leaves)
        name, given, expected = ("bits", bits, leaves) if decoding else ("leaves", leaves, bits)
        return Case(
            f"children = {describe(children)}\n{name} = {given}",
            lambda function: listed(function(children.copy(), np.array(given))),
            Attempt(expected),
        )

    return [one_case(tree.children, leaves) for tree, leaves in messages]


def _where_the_chain_breaks(counts: Any) -> str:
    ordered = sorted(map(int, counts))
    n = next(n for n in range(2, len(ordered) - 1) if sum(ordered[:n]) >= ordered[n + 1])
    weight, (first, second) = sum(ordered[:n]), ordered[n : n + 2]
    tie = " On a tie, a word goes before a merged node." if weight == second else ""
    return (
        f"The {n} rarest words merge into a weight of {weight}, so the next two, {first} and "
        f"{second}, pair with each other.{tie}"
    )


def _recurrence(start: list[int], V: int) -> list[int]:
    """Go on from `start` by adding the last two counts."""
    return start[:V] if len(start) >= V else _recurrence([*start, sum(start[-2:])], V)


def _deep_case(V: int) -> Case:
    wanted = f"{V} whole counts of at least 1"

    def depth_of(counts: Any) -> int:
        if len(counts) != V:
            raise BadAnswer(f"We need {V} counts, and you gave {len(counts)}.")
        if any(count < 1 for count in counts):
            raise BadAnswer(f"Each count must be at least 1, but yours are {describe(counts)}.")
        if any(count % 1 for count in counts):
            raise BadAnswer(f"Each count must be whole, but yours are {describe(counts)}.")
        depth, limit = int(Tree.huffman(counts).depths.max()), int(2 * 1.7**V)
        total = sum(map(int, counts))  # NumPy's integers could wrap round
        if depth < V - 1:
            raise BadAnswer(f"The depth is only {depth}. {_where_the_chain_breaks(counts)}")
        if total > limit:
            raise BadAnswer(f"The depth is right, but the total, {total}, is over {limit}.")
        return depth

    return Case(
        f"V = {V}\nthe depth of Huffman's tree",
        lambda function: summarise(listed(function(V)), depth_of, wanted),
        Attempt(V - 1),
        actual_label="Your counts gave",
    )


def _merge_case(counts: list[int], call: Function = lambda f, counts: f(np.array(counts))) -> Case:
    def cost(tree: Tree) -> int:
        return int(tree.depths @ counts)

    return Case(
        f"counts = {describe(np.array(counts))}\nthe cost of the tree, Σ count × depth",
        lambda function: summarise_tree(listed(call(function, counts)), len(counts), cost),
        Attempt(cost(Tree.huffman(counts))),
        actual_label="Your tree costs",
    )


def _with_few_comparisons(function: Function, counts: list[int]) -> object:
    """Call `function` on counts that notice when they, or sums of them, are compared."""
    allowance, made = 7 * len(counts), 0

    def compared(test: Function) -> Function:
        def method(one: int, other: object) -> object:
            nonlocal made
            if (made := made + 1) > allowance:
                raise BadAnswer(f"You compared weights more than {allowance} times.")
            return test(int(one), int(other) if isinstance(other, int) else other)

        return method

    class Weight(int):
        def __add__(self, other: Any) -> Any:
            return Weight(int(self) + int(other)) if isinstance(other, int) else int(self) + other

        __radd__ = __add__
        __lt__, __le__ = compared(operator.lt), compared(operator.le)
        __gt__, __ge__ = compared(operator.gt), compared(operator.ge)

    try:
        return listed(function(np.array([Weight(count) for count in counts], dtype=object)))
    except (TypeError, ValueError):  # some NumPy functions refuse objects, which is no fault
        return function(np.array(counts))


def _merge_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    fixed = [[1, 2], [1, 2, 4], [3, 3, 4, 4], [1, 1, 4, 9], [1, 1, 1, 1, 5, 5], [0, 0, 1]]
    drawn = [sorted((1000 // rng.integers(1, 200, V)).tolist()) for V in range(5, 40, 2)]
    many = sorted(rng.integers(1000, 3000, 1500).tolist())
    return [*map(_merge_case, [*fixed, *drawn]), _merge_case(many, _with_few_comparisons)]


def _merge_in_order(counts: Any, put: Function, weigh: Function = sum) -> list[list[int]]:
    """Keep joining the first two nodes of one queue, into which `put` returns their parent."""
    queue, children = [(count, leaf) for leaf, count in enumerate(counts)], []
    for parent in range(len(counts), 2 * len(counts) - 1):
        (first, left), (second, right) = queue.pop(0), queue.pop(0)
        children.append([left, right])
        put(queue, (weigh([first, second]), parent))
    return children


def _merge_in_pairs(counts: Any) -> list[list[int]]:
    """Take both children from the queue with the lighter front, whenever it holds two."""
    leaves = [(count, leaf) for leaf, count in enumerate(counts)]
    merged: list[tuple[int, int]] = []
    children = []
    for parent in range(len(counts), 2 * len(counts) - 1):
        lighter, other = sorted([leaves, merged], key=lambda queue: queue[:1] or [(np.inf, 0)])
        (first, left), (second, right) = lighter.pop(0), (lighter or other).pop(0)
        children.append([left, right])
        merged.append((first + second, parent))
    return children


def _two_positions(
    counts: Any, leaf_first: Function = operator.le, *, past_leaves: bool = False
) -> list[list[int]]:
    """Walk along the leaves and the merged nodes, which share one list of weights."""
    weights, V, fronts, children = list(counts), len(counts), [0, len(counts)], []
    for _ in range(V - 1):
        pair = []
        for _ in range(2):
            leaf, merged = fronts
            use_leaf = (leaf < V or past_leaves) and (
                merged == len(weights) or leaf_first(weights[leaf], weights[merged])
            )
            pair.append(leaf if use_leaf else merged)
            fronts[not use_leaf] += 1
        children.append(pair)
        weights.append(weights[pair[0]] + weights[pair[1]])
    return children


def _weights_for_numbers(counts: Any) -> Any:
    weights, children = list(counts), _two_positions(counts)
    for left, right in children:
        weights.append(weights[left] + weights[right])
    return np.array(weights)[children]


_CODE = ["11", "01", "101", "100", "001", "0001", "0000"]
_NOT_TEN = "The message must have from 10 to 100 words."
_NOT_WORDS = "Give each word as its number, from 0 to 6."
_ONE_WORD_HURT = (
    "The damaged first code word is another code word of the same length, so the decoder never "
    "loses its place. Which first words turn into something longer or shorter?"
)
_RECOVERED = (
    "The decoder lost its place, but later finished a word just where one of yours ends. Follow "
    "the bits that it has left over, and choose each next word so that some are left again."
)
_RIGHT_BY_LUCK = (
    "The decoder never found its place again, but some words came out right by luck. A run of "
    "equal bits reads the same from anywhere. Find a word that is misread when out of step."
)


def _as_message(message: Any) -> tuple[list[int]]:
    if not 10 <= len(message) <= 100:
        raise BadAnswer(_NOT_TEN)
    if not np.isin(message, range(len(_CODE))).all():
        raise BadAnswer(_NOT_WORDS)
    return (message.astype(int).tolist(),)


def _garbled(message: list[int]) -> list[int]:
    bits = "".join(_CODE[word] for word in message)
    received, piece = [], ""
    for bit in str(1 - int(bits[0])) + bits[1:]:
        piece += bit
        if piece in _CODE:
            received.append(_CODE.index(piece))
            piece = ""
    return received


def _judge_damage(received: list[int], message: list[int]) -> str:
    found, true = (np.cumsum([len(_CODE[w]) for w in words]) for words in (received, message))
    if found[0] == true[0]:
        return _ONE_WORD_HURT
    if np.isin(found, true).any():
        return _RECOVERED
    return _RIGHT_BY_LUCK if any(map(operator.eq, received, message)) else ""


_NOT_COUNTS = "Give from 2 to 50 counts, each a whole number from 1 to a million."
_TOO_FEW = "Halving is as cheap as Huffman's tree here. It takes at least five words to beat it."
_HALVING_TIES = (
    "Halving is as cheap as Huffman's tree here. Try one word that deserves a path of one "
    "decision, but that is far enough below half of the total to be given a partner."
)


def _as_counts(counts: Any) -> tuple[Any]:
    whole = (counts >= 1) & (counts <= 1e6) & (counts == counts.round())
    if not (2 <= len(counts) <= 50 and whole.all()):
        raise BadAnswer(_NOT_COUNTS)
    return (counts.astype(np.int64),)


def _halving_cost(counts: Any) -> int:
    if len(counts) == 1:
        return 0
    counts, total = np.sort(counts), sum(counts)
    cut = 1 + np.argmin(abs(np.cumsum(counts)[:-1] - total / 2))
    return int(total + _halving_cost(counts[:cut]) + _halving_cost(counts[cut:]))


def _least_cost(counts: Any) -> int:
    return int(counts @ Tree.huffman(counts).depths)


def _judge_halving(cost: int, counts: Any) -> str:
    if cost > _least_cost(counts):
        return ""
    return _TOO_FEW if len(counts) < 5 else _HALVING_TIES


EXERCISES: list[Exercise] = [
    NumberExercise(
        "huffman-by-hand",
        expected=5 + 9 + 13 + 18 + 31,
        rtol=0,
        hint="Keep merging the two smallest weights, merged ones included, and add up the merges.",
        mistakes=[
            Mistake(93, "That is three bits a token, as in a code of fixed length."),
            Mistake(76 / 31, "That is the mean for one token. We asked for the whole text."),
            Mistake(45, "The last merge, which makes the root, costs a bit for every token too."),
            Mistake(107, "That is a bit too many for every token. Count merges, and not leaves."),
            Mistake(82, "You grew one chain. Sometimes the two smallest are both unmerged words."),
            Mistake(
                31,
                "That is the number of tokens. Each takes as many bits as its word is deep.",
            ),
            Mistake(17, "That encodes each word once. Weight the depths by the counts."),
            *variants(
                "That is the cost of a tree, but not of the best. After each merge, look again for "
                "the two smallest weights, merged ones included.",
                *(77, 78, 79, 80, 81, 83, 84),
            ),
            Mistake(
                -sum(n * np.log2(n / 31) for n in (2, 3, 4, 6, 7, 9)),
                "That is the entropy's bound. A tree spends a whole number of bits on each word.",
            ),
            *variants(
                "That is a depth, or a number of merges. We asked for the bits of all 31 tokens.",
                4,
                5,
            ),
        ],
    ),
    NumberExercise(
        "kraft",
        expected=4,
        rtol=0,
        hint="The numbers 2 to the power -depth must add up to exactly 1.",
        mistakes=[
            Mistake(1 / 16, "That is the missing share. At what depth does a leaf get that much?"),
            *variants(
                "With a leaf that shallow, the shares 2 to the power -depth would add up to more "
                "than 1. Add up those of all six leaves again: how much is left?",
                *(0, 1, 2),
            ),
            Mistake(
                3,
                "That would fit if only two leaves had the depth 4, but three do. Add up the "
                "shares 2 to the power -depth of all six leaves: how much is left?",
            ),
            *variants(
                "That is too deep: it gives a prefix code, but leaves an inner node with one "
                "child. A depth counts decisions, and the shares must add up to exactly 1.",
                *(5, 6, 7, 8),
            ),
            Mistake(
                15 / 16,
                "That is what the six leaves have spent. Which depth spends the rest?",
            ),
            Mistake(16, "The missing share is one in 16. How many halvings is that?"),
            Mistake(
                np.log(16),
                "You used the natural logarithm. Each level halves a share, so the base is 2.",
            ),
            Mistake(
                -np.log2(15 / 16),
                "You took the logarithm of what is spent. The seventh leaf gets what is left.",
            ),
        ],
    ),
    FunctionExercise(
        "huffman-encode",
        lambda: _coding_cases(decoding=False),
        hint="Find each leaf's column in its parent's row, then its parent's, up to the root.",
        mistakes=[
            Mistake(
                partial(_encode_part, slice(None, None, -1)),
                "Each code word is backwards. You climbed from the leaf, but it is read downwards.",
            ),
            Mistake(
                lambda children, leaves: [1 - bit for bit in _encode(children, leaves)],
                "Left and right are swapped. The left child, in column 0, is the bit 0.",
            ),
            Mistake(
                lambda children, leaves: [1 - 2 * bit for bit in _encode(children, leaves)],
                "These are the signs. Write 0 for a left turn and 1 for a right.",
            ),
            Mistake(
                _code_words,
                "You made a list for each word. The message is one flat list of bits.",
            ),
            Mistake(
                partial(_encode_part, slice(-1, None)),
                "You kept only each leaf's own turn. Its code word starts at the root.",
            ),
            Mistake(
                partial(_encode_part, slice(1, None)),
                "Each code word lacks its first bit. The root makes a decision too.",
            ),
            Mistake(
                lambda children, leaves: _encode(children, leaves[::-1]),
                "The words are in reverse order. Reverse each code word, not the whole message.",
            ),
            *variants(
                "Only one word was encoded. Each leaf adds its bits to the same list.",
                lambda children, leaves: _encode(children, leaves[:1]),
                lambda children, leaves: _encode(children, leaves[-1:]),
            ),
            Mistake(
                lambda children, leaves: "".join(map(str, _encode(children, leaves))),
                "That is a string. We want a list of the numbers 0 and 1.",
            ),
            Mistake(
                lambda children, leaves: _encode(children, leaves)[::-1],
                "The whole message is backwards: the words, and the bits of each.",
            ),
            Mistake(
                partial(_encode_part, slice(-1)),
                "Each code word lacks its last bit, the turn into the leaf itself.",
            ),
            *variants(
                "Each code word has an extra bit at its start. The root has no parent, so nothing "
                "chooses it.",
                *(
                    lambda children, leaves, bit=bit: [
                        b for word in _code_words(children, leaves) for b in (bit, *word)
                    ]
                    for bit in (0, 1)
                ),
            ),
            *variants(
                "Earlier words are sent again with each new one. Start each leaf with an empty "
                "code word.",
                lambda children, leaves: [
                    bit for i in range(len(leaves)) for bit in _encode(children, leaves[: i + 1])
                ],
                lambda children, leaves: [
                    bit for i in range(len(leaves)) for bit in _encode(children, leaves[i::-1])
                ],
            ),
            *variants(
                "You encoded the words in the order of their numbers. Follow the order of "
                "`leaves`.",
                lambda children, leaves: _encode(children, np.sort(leaves)),
                lambda children, leaves: _encode(children, np.unique(leaves)),
                lambda children, leaves: _encode(children, range(len(children) + 1)),
            ),
            Mistake(
                lambda children, leaves: list(map(str, _encode(children, leaves))),
                "Your list holds strings. We want the numbers 0 and 1.",
            ),
        ],
    ),
    FunctionExercise(
        "huffman-decode",
        lambda: _coding_cases(decoding=True),
        hint="Each bit picks a column in the current node's row. At a leaf, go back to the root.",
        mistakes=[
            Mistake(
                lambda children, bits: _decode(children, bits)[:1],
                "You stopped at the first leaf. Return to the root and go on.",
            ),
            Mistake(
                lambda children, bits: _decode(children, bits)[:-1],
                "The last word is missing. Test for a leaf after you move, not before.",
            ),
            Mistake(
                lambda children, bits: _decode(children, 1 - bits),
                "Left and right are swapped. The bit 0 means column 0.",
            ),
            Mistake(
                partial(_decode, extra_leaves=1),
                "You took node V for a leaf. The leaves are numbered from 0.",
            ),
            Mistake(
                partial(_decode, extra_leaves=-1),
                "You took the last leaf for an inner node. How many leaves are there?",
            ),
            Mistake(
                lambda children, bits: [children[0][bit] for bit in bits],
                "You never left the first row. Which row is the root's?",
            ),
            Mistake(
                partial(_decode, restart=False),
                "After a leaf you carried on from there. Each word starts at the root.",
            ),
            Mistake(
                partial(_decode_by_rows, after_leaf=lambda row: row),
                "After a leaf you stayed at its parent. Each word starts at the root.",
            ),
            Mistake(
                partial(_decode_by_rows, after_leaf=lambda row: 0),
                "After a leaf you went to the first row. The root's row is the last.",
            ),
            Mistake(
                _decode_a_leaf_short,
                "You took V to be the number of rows. A tree has one more leaf than it has rows.",
            ),
            Mistake(
                _decode_losing_bits,
                "Going back to the root uses up a bit. Test for a leaf straight after you move.",
            ),
            Mistake(
                lambda children, bits: children[2 * len(children)],
                "An index is out of range. Do you use a node's number as a row? Node V + i is in "
                "row i, and the root is node 2V - 2.",
            ),
            *variants(
                "Only the last word is left. Add each leaf to one list.",
                lambda children, bits: _decode(children, bits)[-1:],
                lambda children, bits: _decode(children, bits)[-1],
            ),
            Mistake(
                lambda children, bits: [
                    node
                    for leaf in _decode(children, bits)
                    for node in (*Tree(children).path(leaf)[0][1:] + len(children) + 1, leaf)
                ],
                "You recorded inner nodes too. Only a number below V is a word.",
            ),
        ],
    ),
    BreakExercise(
        "one-bad-bit",
        inputs={"message": 1},
        admit=_as_message,
        faulty=_garbled,
        judge=_judge_damage,
        right=lambda message: message,
        explanation="The decoder stayed out of step to the end, and every piece that it read was "
        "a valid code word. A code that spends its whole budget has no way to notice an error.",
        mistakes=[
            Mistake([5, 0, 0], _NOT_TEN),
            Mistake([7] * 10, _NOT_WORDS),
            Mistake([0] * 10, _ONE_WORD_HURT),
            Mistake([6] + [1] * 9, _RECOVERED),
            Mistake([5] + [0] * 9, _RIGHT_BY_LUCK),
        ],
    ),
    BreakExercise(
        "beat-halving",
        inputs={"counts": 1},
        admit=_as_counts,
        faulty=_halving_cost,
        judge=_judge_halving,
        right=_least_cost,
        explanation="An even cut makes one question as informative as it can be, but takes no "
        "thought for how well the two halves will divide afterwards.",
        mistakes=[
            Mistake([0.4, 0.3, 0.3], _NOT_COUNTS),
            Mistake([5, 3, 2, 1], _TOO_FEW),
            Mistake([1, 1, 2, 4, 8], _HALVING_TIES),
        ],
    ),
    NumberExercise(
        "another-text",
        expected=2.625,
        rtol=2.1e-3,
        hint="The depths come from the old text, and their weights from the new one.",
        mistakes=[
            Mistake(
                1.75,
                "That is the cost of a tree on the text that it was built for, which is the "
                "entropy. Keep the old depths, and weight them by the new frequencies.",
            ),
            Mistake(2.25, "That is the plain average of the depths. Weight them by the new text."),
            Mistake(0.875, "That is the extra cost, the KL divergence. We asked for the whole."),
            Mistake(
                2,
                "That is the depth in a balanced tree. This one was built for the old text.",
            ),
            Mistake(
                2.625 * np.log(2),
                "That is in nats. A depth counts decisions, which are bits.",
            ),
            Mistake(3.625, "You counted the nodes on each path. A depth counts the decisions."),
            Mistake(9, "That is the sum of the depths. Weight each by its new frequency."),
            *variants(
                "You used the depths 1, 2, 3 and 4. The two rarest words are siblings, at one "
                "depth.",
                3.125,
                1.875,
            ),
            Mistake(
                2.625 / 4,
                "You divided by the number of words. The frequencies already add up to 1.",
            ),
            Mistake(
                21,
                "That is the cost of eight tokens. We asked for the mean.",
            ),
            *variants(
                "A depth is paired with the wrong word's frequency. Keep the words in the same "
                "order.",
                2.5,
                2.375,
            ),
        ],
    ),
    FunctionExercise(
        "deepest-tree",
        lambda: [_deep_case(V) for V in (3, 4, 5, 6, 8, 12, 20, 42)],
        hint="The growing tree must be one of the two lightest at every step. Make each new count "
        "just large enough that it is not picked too early.",
        mistakes=[
            Mistake(lambda V: [1] * (V + 1), "Your list has the wrong length. Count it."),
            *variants(
                "Your counts grow too slowly, or not at all. Each must outweigh the tree as it "
                "stood one merge earlier.",
                lambda V: [1] * V,
                lambda V: list(range(1, V + 1)),
                lambda V: [i * i for i in range(1, V + 1)],
                *(lambda V, r=r: [int(r**i) for i in range(V)] for r in (1.5, 1.6)),
            ),
            Mistake(
                partial(_recurrence, [1, 1, 1]),
                "Your counts only equal the growing tree, and the tie goes against it. They must "
                "outweigh it.",
            ),
            *variants(
                "Your counts do give a chain, but are larger than they need be. Start low: a count "
                "need only outweigh the tree as it stood one merge earlier.",
                lambda V: [2**i for i in range(V)],
                lambda V: [3**i for i in range(V)],
                lambda V: [1] + [2**i for i in range(V - 1)],
            ),
            Mistake(
                partial(_recurrence, [0, 1]),
                "Your sequence starts at 0. Every word must occur at least once.",
            ),
            Mistake(
                lambda V: [1.65**i for i in range(V)],
                "A count is a number of tokens. Build each from earlier counts, and it will be "
                "whole.",
            ),
        ],
    ),
    FunctionExercise(
        "two-queues",
        _merge_cases,
        hint="Print the two weights that each merge joins, on the counts above, and find the "
        "first merge that does not take the two lightest.",
        mistakes=[
            Mistake(
                lambda counts: _merge_in_order(counts, list.append),
                "Merged nodes wait until every leaf is used. A light one must be able to go first.",
            ),
            Mistake(
                lambda counts: _merge_in_order(counts, lambda queue, node: queue.insert(0, node)),
                "You always merged the newest node again. Two leaves may both be lighter than it.",
            ),
            *variants(
                "Your merged nodes are too light. Each weighs as much as both its children.",
                *(partial(_merge_in_order, put=insort, weigh=w) for w in (max, min, np.mean)),
            ),
            Mistake(
                _merge_in_pairs,
                "You took both children from one queue. Compare the fronts again for the second.",
            ),
            Mistake(
                lambda counts: _merge_in_order(counts, insort),
                "Your trees are right, but sorting, searching or a heap does more work for each "
                "merge as V grows. The lightest node is always at one of two known places.",
            ),
            *numbering_mistakes(_two_positions),
            *variants(
                "You take the heavier of the two fronts. Huffman merges the lightest.",
                partial(_two_positions, leaf_first=operator.gt),
                partial(_two_positions, leaf_first=operator.ge),
            ),
            *variants(
                "Your position among the leaves ran on into the merged nodes. After V leaves, that "
                "queue is empty.",
                *(
                    partial(_two_positions, leaf_first=test, past_leaves=True)
                    for test in (operator.lt, operator.le)
                ),
            ),
            Mistake(
                _weights_for_numbers,
                "Your table holds weights. It should hold the numbers of the nodes.",
            ),
            Mistake(
                lambda counts: counts[len(counts)],
                "An index is out of range. Do you look at the front of an empty queue? There are "
                "no merged nodes at first, and no leaves at the end.",
            ),
            Mistake(
                lambda counts: _two_positions(counts)[:-1],
                "A merge is missing. V leaves need V - 1 of them, and the last makes the root.",
            ),
        ],
    ),
]
