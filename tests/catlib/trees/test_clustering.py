from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catlib import Tree


def subtrees(tree):
    """Return the set of leaves under each node."""
    below = [frozenset([leaf]) for leaf in range(tree.n_leaves)]
    for left, right in tree.children:
        below.append(below[left] | below[right])
    return below


def test_clusters_within_clusters_become_subtrees():
    rng = np.random.default_rng(0)
    bits = rng.permutation(list(product([0, 1], repeat=5)))
    tree = Tree.clustered(bits * 10.0 ** -np.arange(5), rng=0)
    for length in range(1, 5):
        for prefix in product([0, 1], repeat=length):
            assert set(np.flatnonzero((bits[:, :length] == prefix).all(axis=1))) in subtrees(tree)


def test_each_point_is_nearest_the_centre_of_its_own_side():
    points = np.random.default_rng(1).normal(size=(30, 3))
    tree = Tree.clustered(points, rng=0)
    below = subtrees(tree)
    for pair in tree.children:
        sides = [points[list(below[child])] for child in pair]
        for own, other in sides, sides[::-1]:
            near, far = (np.linalg.norm(own - side.mean(axis=0), axis=1) for side in (own, other))
            assert (near <= far).all()


def test_a_seed_fixes_the_tree_and_the_scale_does_not_matter():
    points = np.random.default_rng(2).normal(size=(50, 3))
    trees = [Tree.clustered(points * scale, rng=7) for scale in (1, 1, 2.0**1000, 2.0**-1000)]
    assert all(np.array_equal(tree.children, trees[0].children) for tree in trees)


@pytest.mark.parametrize("value", [0, 0.1])
def test_equal_points_are_halved(value):
    assert set(Tree.clustered(np.full((64, 3), value), rng=0).depths) == {6}


def test_a_seed_gives_the_tree_that_it_gave_in_the_first_release():
    points = np.random.default_rng(0).integers(100, size=(9, 2))
    paths = map(list, ["ab", "a", "b", "ab", "c", "c", "d", "ab", "e"])
    clustered = [[0, 7], [5, 6], [9, 8], [4, 10], [2, 3], [11, 12], [1, 13], [14, 15]]
    by_taxonomy = [[0, 7], [9, 3], [10, 1], [11, 8], [12, 6], [4, 5], [13, 14], [15, 2]]
    assert Tree.clustered(points, rng=0).children.tolist() == clustered
    assert Tree.from_taxonomy(paths, points, rng=0).children.tolist() == by_taxonomy


def test_one_leaf_needs_no_split():
    assert Tree.clustered([[1.0]]).n_leaves == Tree.from_taxonomy([["a"]], [[1.0]]).n_leaves == 1


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from("abc"), max_size=4), min_size=1, max_size=20))
def test_every_ancestor_becomes_a_subtree_whatever_the_vectors_say(paths):
    vectors = np.random.default_rng(0).integers(2, size=(len(paths), 2))
    below = subtrees(Tree.from_taxonomy(paths, vectors, rng=0))
    for prefix in (path[:n] for path in paths for n in range(len(path) + 1)):
        assert {w for w, path in enumerate(paths) if path[: len(prefix)] == prefix} in below


def test_a_wide_node_is_split_by_its_childrens_means():
    vectors = [[-50], [50], [9], [9], [1], [1], [10], [10]]
    tree = Tree.from_taxonomy([[name] for name in "aabbccdd"], vectors, rng=0)
    assert {0, 1, 4, 5} in subtrees(tree)
    assert {2, 3, 6, 7} in subtrees(tree)


def test_a_taxonomy_may_be_deeper_than_pythons_stack():
    paths = [["x"] * depth for depth in range(1100)]
    assert Tree.from_taxonomy(paths, np.ones((1100, 1))).depths.max() == 1099


@pytest.mark.parametrize("vectors", [[], [1, 2], [[]], [[0], [np.nan]], [[np.inf]], [["a"]]])
def test_bad_vectors_are_refused(vectors):
    with pytest.raises(ValueError, match=r"^vectors"):
        Tree.clustered(vectors)


def test_bad_paths_are_refused():
    with pytest.raises(ValueError, match="paths has 1 entries, but vectors has 2"):
        Tree.from_taxonomy([["a"]], np.eye(2))
    with pytest.raises(TypeError, match=r"paths\[1\] is 'plant'"):
        Tree.from_taxonomy([["animal"], "plant"], np.eye(2))
