import tracemalloc

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from sklearn import datasets
from sklearn.linear_model import LogisticRegression

from catlib import HierarchicalSoftmax, Tree

D = 3
METHODS = {
    "logpmf": lambda model, h: [model.logpmf(h, 0)],
    "log_softmax": lambda model, h: [model.log_softmax(h)],
    "gradients": lambda model, h: model.gradients(h, 0),
    "sample": lambda model, h: [model.sample(h, rng=0)],
    "top_k": lambda model, h: model.top_k(h, 1),
}


def any_model(V, scale=1.0, seed=0, dtype=np.float64):
    """Merge nodes at random, which can give any shape of tree."""
    rng = np.random.default_rng(seed)
    roots, children = list(range(V)), []
    for parent in range(V, 2 * V - 1):
        children.append([roots.pop(rng.integers(len(roots))) for _ in range(2)])
        roots.append(parent)
    return HierarchicalSoftmax(Tree(children), rng.normal(0, scale, (V - 1, D)).astype(dtype))


def inputs(*batch):
    return np.random.default_rng(1).normal(size=(*batch, D))


def exact_probabilities(model, h):
    """Multiply sigmoids down the tree in mpmath, without Tree.path and without logarithms."""
    V = model.tree.n_leaves
    p = {2 * V - 2: mpmath.mpf(1)}
    for row in reversed(range(V - 1)):
        score = mpmath.fdot(model.node_vectors[row].tolist(), h.tolist())
        left, right = model.tree.children[row].tolist()
        p[left] = p[V + row] / (1 + mpmath.exp(-score))
        p[right] = p[V + row] / (1 + mpmath.exp(score))
    return [p[leaf] for leaf in range(V)]


models = st.builds(
    any_model, st.integers(1, 40), st.sampled_from([0, 0.1, 1, 10, 300]), st.integers(0, 999)
)


@pytest.mark.parametrize("scale", [0.1, 3, 100])
def test_log_probabilities_match_mpmath_in_both_tails(scale, dtype, within):
    model, h = any_model(30, scale, dtype=dtype), np.array([0, 1, 0], dtype)  # exact scores
    exact = [mpmath.log(p) for p in exact_probabilities(model, h)]
    assert within(model.log_softmax(h), exact, 8)
    assert within(model.logpmf(h, np.arange(30)), exact, 8)
    leaves, log_p = model.top_k(h, 30)
    assert within(log_p, [exact[leaf] for leaf in leaves], 8)


@given(models)
def test_the_leaves_sum_to_one_even_with_scores_in_the_hundreds(model):
    log_p = model.log_softmax(inputs(4))
    assert np.isfinite(log_p).all()
    np.testing.assert_allclose(np.exp(log_p).sum(axis=1), 1, rtol=0, atol=1e-10)


@given(models, st.sampled_from([1, 5, 100]))
def test_logpmf_is_an_entry_of_log_softmax(model, n):
    h, labels = inputs(n), np.random.default_rng(0).integers(model.tree.n_leaves, size=n)
    log_p = model.log_softmax(h)
    np.testing.assert_allclose(model.logpmf(h, labels), log_p[np.arange(n), labels], rtol=1e-10)
    np.testing.assert_allclose(model.logpmf(h[0], labels), log_p[0, labels], rtol=1e-10)
    np.testing.assert_allclose(model.logpmf(h, labels[0]), log_p[:, labels[0]], rtol=1e-10)


def test_a_long_batch_is_scored_in_little_memory():
    rng = np.random.default_rng(0)
    model = HierarchicalSoftmax(Tree.balanced(200), rng.normal(size=(199, 300)))
    h, labels = rng.normal(size=(3000, 300)), rng.integers(200, size=3000)
    log_p, peak = traced(lambda: model.logpmf(h, labels))
    np.testing.assert_allclose(log_p, model.log_softmax(h)[np.arange(3000), labels], rtol=1e-10)
    assert peak < h.nbytes


def traced(run):
    tracemalloc.start()
    try:
        return run(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_one_path_needs_no_array_of_size_v_and_no_other_node():
    V, h = 2**17, inputs(30)
    model = HierarchicalSoftmax(Tree.balanced(V), np.zeros((V - 1, D), np.float32))
    model.node_vectors[:] = np.nan
    model.node_vectors[model.tree.path(7)[0]] = 0
    for batch in (h[0], h):
        log_p, peak = traced(lambda batch=batch: model.logpmf(batch, 7))
        np.testing.assert_allclose(log_p, -np.log(V))
        assert peak < V  # bytes
    (grad_h, _), peak = traced(lambda: model.gradients(h[0], 7))
    assert not grad_h.any()
    assert peak < V


def test_zero_vectors_give_two_to_the_minus_depth():
    model = HierarchicalSoftmax(Tree.huffman([1, 8, 2, 1, 4]), np.zeros((4, D)))
    np.testing.assert_allclose(16 * np.exp(model.log_softmax(inputs())), [1, 8, 2, 1, 4])


def test_two_leaves_are_logistic_regression():
    X, species = datasets.load_iris(return_X_y=True)
    peer = LogisticRegression().fit(X, species == 1)
    model = HierarchicalSoftmax(Tree([[1, 0]]), np.c_[peer.coef_, peer.intercept_])
    h = np.c_[X, np.ones(len(X))]
    np.testing.assert_allclose(model.log_softmax(h), peer.predict_log_proba(X), rtol=1e-12)


@pytest.mark.parametrize("label", range(7))
def test_gradients_match_finite_differences(label):
    model, h = any_model(7), inputs()

    def loss(vectors):
        return -HierarchicalSoftmax(model.tree, vectors.reshape(6, D)).log_softmax(h)[label]

    grad_h, grad_nodes = model.gradients(h, label)
    everywhere = np.zeros((6, D))
    everywhere[model.tree.path(label)[0]] = grad_nodes
    slopes = approx_fprime(model.node_vectors.ravel(), loss)
    np.testing.assert_allclose(everywhere.ravel(), slopes, atol=1e-6)
    slopes = approx_fprime(h, lambda h: -model.logpmf(h, label))
    np.testing.assert_allclose(grad_h, slopes, atol=1e-6)


@pytest.mark.parametrize(("label", "sign"), [(0, 1), (1, -1)])
def test_a_confident_gradient_keeps_its_digits(label, sign, within):
    grad_h, _ = HierarchicalSoftmax(Tree([[0, 1]]), [[1]]).gradients([50 * sign], label)
    assert within(grad_h, [-sign / (1 + mpmath.exp(50))], 4)


def test_steps_taken_in_place_learn_the_frequencies():
    vectors, h, p = np.zeros((3, 1)), [1.0], [0.1, 0.2, 0.3, 0.4]
    model = HierarchicalSoftmax(Tree.huffman(p), vectors)
    for _ in range(60):
        steps = [model.gradients(h, label)[1] for label in range(4)]
        for label, step in enumerate(steps):
            vectors[model.tree.path(label)[0]] -= 4 * p[label] * step
    np.testing.assert_allclose(np.exp(model.log_softmax(h)), p, atol=1e-6)


@given(models, st.data())
def test_top_k_equals_a_full_sort(model, data):
    k, h = data.draw(st.integers(0, model.tree.n_leaves)), np.array([[0, 1, 0], [0, 0, -2]])
    everything = model.log_softmax(h)
    expected = np.argsort(-everything, stable=True)[:, :k]
    leaves, log_p = model.top_k(h, k)
    np.testing.assert_array_equal(leaves, expected, strict=True)
    np.testing.assert_allclose(log_p, np.take_along_axis(everything, expected, 1), rtol=1e-14)


def test_a_tie_goes_to_the_lower_leaf_even_beneath_a_certain_turn():
    model = HierarchicalSoftmax(Tree([[0, 2], [1, 3]]), [[1000], [0]])
    assert model.top_k([1], 3)[0].tolist() == [0, 1, 2]


def test_top_k_of_a_sharp_distribution_opens_only_one_path():
    model = HierarchicalSoftmax(Tree.balanced(64), np.zeros((63, 1)))
    nodes, signs = model.tree.path(41)
    model.node_vectors[:] = np.nan
    model.node_vectors[nodes, 0] = 5 * signs
    assert model.top_k([1], 1)[0].tolist() == [41]


def test_samples_follow_each_rows_distribution(fits, dtype):
    model, h = any_model(9, 0.5, dtype=dtype), inputs(2).astype(dtype)
    draws = model.sample(np.broadcast_to(h, (30_000, 2, D)), rng=0)
    first, second = (np.array(exact_probabilities(model, row), float) for row in h)
    assert fits(np.bincount(draws[:, 0]), first)
    assert fits(np.bincount(draws[:, 1]), second)
    assert not fits(np.bincount(draws[:, 0]), second)


def test_a_seed_fixes_the_samples():
    model, h = any_model(9), inputs(50)
    first, again, other = (model.sample(h, rng=seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_a_chain_of_3000_leaves():
    tree = Tree([[0, 1], *([3000 + i, i + 2] for i in range(2998))])
    model = HierarchicalSoftmax(tree, np.ones((2999, 1)))
    np.testing.assert_allclose(model.log_softmax([0]), -np.log(2) * tree.depths)
    np.testing.assert_allclose(model.logpmf(np.zeros((30, 1)), 0), -2999 * np.log(2))
    assert model.gradients([0], 0)[0].tolist() == [-2999 / 2]
    assert model.sample([40], rng=0) == model.top_k([40], 1)[0] == 0


def test_one_leaf_is_certain():
    model, h = any_model(1), inputs()
    certain = [model.logpmf(h, 0), *model.log_softmax(h), *model.top_k(h, 1)[1]]
    assert [str(log_p) for log_p in certain] == ["0.0"] * 3
    assert model.sample(h) == 0
    grad_h, grad_nodes = model.gradients(h, 0)
    assert (grad_h.tolist(), grad_nodes.shape) == ([0] * D, (0, D))


def test_the_largest_scores_give_their_limits_in_silence(dtype):
    big = np.finfo(dtype).max
    model, h = HierarchicalSoftmax(Tree.balanced(4), np.full((3, 1), big)), np.ones(1, dtype)
    with np.errstate(all="raise"):
        for log_p in (model.log_softmax(h), model.logpmf(h, range(4)), model.top_k(h, 4)[1]):
            assert log_p.tolist() == [0, -big, -big, -np.inf]


@pytest.mark.parametrize("method", ["logpmf", "log_softmax", "gradients", "top_k"])
@pytest.mark.parametrize("batch", [(1,), (D,), (2, 4)])
def test_a_batch_is_its_rows_one_by_one(method, batch):
    model, h = any_model(6), inputs(*batch)
    h.flags.writeable = model.node_vectors.flags.writeable = False
    together = METHODS[method](model, h)
    for index in np.ndindex(batch):
        for whole, alone in zip(together, METHODS[method](model, h[index]), strict=True):
            np.testing.assert_allclose(whole[index], alone, rtol=1e-12, strict=True)


@pytest.mark.parametrize("method", METHODS)
def test_an_empty_batch_gives_empty_results(method):
    model = any_model(6)
    shapes = [(2, 0, *result.shape) for result in METHODS[method](model, inputs())]
    assert [result.shape for result in METHODS[method](model, inputs(2, 0))] == shapes


@pytest.mark.parametrize("method", ["logpmf", "log_softmax", "gradients", "top_k"])
@pytest.mark.parametrize("h_dtype", ["f2", "f4", "f8", "i1"])
def test_only_float32_with_float32_stays_narrow(method, h_dtype, dtype):
    result = METHODS[method](any_model(6, dtype=dtype), np.ones(D, h_dtype))[-1]
    assert result.dtype == (dtype if h_dtype == "f4" else np.float64)
    expected = METHODS[method](any_model(6), np.ones(D))[-1]
    np.testing.assert_allclose(result, expected, rtol=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("h", "message"),
    [
        ([[0, 0], [0, np.nan]], r"h\[1, 1\] is nan"),
        ([np.inf, 0], r"h\[0\] is inf"),
        ([0, 0, 0], r"h must have 2 entries .* shape \(3,\)"),
        (1.0, "h must have 2 entries"),
        ([1e308, -1e308], "h or node_vectors is too large for float64"),
    ],
)
def test_a_bad_h_is_named(method, h, message):
    with pytest.raises(ValueError, match=message):
        METHODS[method](HierarchicalSoftmax(Tree.balanced(3), np.full((2, 2), 9)), h)


@pytest.mark.parametrize(
    ("method", "argument", "message"),
    [
        ("logpmf", [0, 3], r"labels\[1\] is 3"),
        ("logpmf", 3, "labels is 3"),
        ("logpmf", [-1, 0], r"labels\[0\] is -1"),
        ("logpmf", [0, 1, 2], r"labels has shape \(3,\), .* shape \(2,\)"),
        ("logpmf", [[0], [1]], r"labels has shape \(2, 1\)"),
        ("gradients", 3, "label is 3"),
        ("gradients", [0, 1], "label must be a single number"),
        ("top_k", 4, "k is 4, but cannot exceed the number of leaves, 3"),
        ("top_k", -1, "k is -1"),
    ],
)
def test_bad_labels_and_k_are_named(method, argument, message):
    with pytest.raises(ValueError, match=message):
        getattr(any_model(3), method)(inputs(2), argument)


def test_bad_models_are_named():
    with pytest.raises(ValueError, match=r"2 inner nodes, but has shape \(3, 4\)"):
        HierarchicalSoftmax(Tree.balanced(3), np.zeros((3, 4)))
    with pytest.raises(ValueError, match=r"node_vectors\[1, 0\] is nan"):
        HierarchicalSoftmax(Tree.balanced(3), [[0], [np.nan]])
    with pytest.raises(TypeError, match="tree must be a Tree, not list"):
        HierarchicalSoftmax([[0, 1]], [[0]])
