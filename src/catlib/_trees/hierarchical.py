"""A distribution over a tree's leaves, made of one logistic regression at each inner node."""

from heapq import heappop, heappush

import numpy as np
from numpy.typing import ArrayLike

from catlib._softmax import log_sigmoid, sigmoid
from catlib._trees.batches import on_a_batch, on_a_labelled_batch, on_each_example
from catlib._trees.inputs import as_leaf, as_node_vectors, finite
from catlib._trees.paths import levels, paths
from catlib._trees.tree import Tree
from catlib._validation import Floats, Integers, Seed, as_size


class HierarchicalSoftmax:
    """The distribution p(w | h) = Π σ(s v·h), over the nodes v and signs s on the path to w.

    Derived in :doc:`/book/07-hierarchical-softmax#a-binary-tree-of-sigmoids`. Every method takes
    `h` as one vector of length D or as a batch of shape (..., D). Results are float32 if both `h`
    and `node_vectors` are, and float64 otherwise.

    Parameters
    ----------
    tree : Tree
        Its V leaves are the classes.
    node_vectors : array_like, shape (V - 1, D)
        A vector v for each row of ``tree.children``, where σ(v·h) is the chance of turning left.
        A float32 or float64 array is not copied, so that it can be trained in place.

    Examples
    --------
    >>> model = HierarchicalSoftmax(Tree([[1, 2], [0, 3]]), np.zeros((2, 1)))
    >>> print(np.exp(model.log_softmax([1.0])))
    [0.5  0.25 0.25]
    """

    def __init__(self, tree: Tree, node_vectors: ArrayLike) -> None:
        if not isinstance(tree, Tree):
            raise TypeError(f"tree must be a Tree, not {type(tree).__name__}")
        self.node_vectors = as_node_vectors(node_vectors, tree.n_leaves)
        self.tree = tree

    def __repr__(self) -> str:
        return f"<HierarchicalSoftmax with D = {self.node_vectors.shape[1]} on {self.tree}>"

    @on_a_labelled_batch
    def logpmf(self, h: Floats, labels: Integers) -> Floats:
        """Return log p(w | h) = Σ log σ(s v·h), visiting only the path to each label w.

        Derived in :doc:`/book/07-hierarchical-softmax`.

        Parameters
        ----------
        h : array_like, shape (D,) or (..., D)
            One vector for all the labels, or one for each.
        labels : array_like, shape () or (...)
            One leaf for all the vectors, or one for each.

        Examples
        --------
        >>> left = np.array([[0.28], [0.68], [0.57]])
        >>> tree = Tree([[0, 1], [4, 2], [5, 3]])
        >>> model = HierarchicalSoftmax(tree, np.log(left / (1 - left)))
        >>> print(np.exp(model.logpmf([1.0], 1)).round(6))  # 0.57 × 0.68 × 0.72
        0.279072
        """
        example, rows, s = paths(self.tree, labels)  # end to end
        v, h = self.node_vectors[rows], h[example]
        log_turns = log_sigmoid(s * finite(np.vecdot(v, h)))
        return np.bincount(example, log_turns, len(labels)).astype(float)

    @on_a_batch
    def log_softmax(self, h: Floats) -> Floats:
        """Return log p(w | h) for every leaf w, along a last axis of length V.

        Derived in :doc:`/book/07-hierarchical-softmax`. It visits every node, so it costs O(V).

        Examples
        --------
        >>> model = HierarchicalSoftmax(Tree.balanced(2), [[1.0]])
        >>> print(model.log_softmax([800.0]))
        [   0. -800.]
        """
        V = self.tree.n_leaves
        scores = finite(self.node_vectors @ h.T)
        log_p = np.zeros((2 * V - 1, len(h)))  # of reaching each node
        for rows in levels(self.tree):  # from the root down
            left, right = self.tree.children[rows].T
            log_p[left] = log_p[V + rows] + log_sigmoid(scores[rows])
            log_p[right] = log_p[V + rows] + log_sigmoid(-scores[rows])
        return log_p[:V].T

    @on_each_example
    def gradients(self, h: Floats, label: int) -> tuple[Floats, Floats]:
        """Return the gradients of the loss -log p(label | h), in h and in the path's vectors.

        Derived in :doc:`/book/07-hierarchical-softmax`. At each node, the error is σ(v·h) - t,
        where t is 1 for a left turn and 0 for a right. Nodes off the path have no gradient.

        Returns
        -------
        grad_h : ndarray, shape (..., D)
            Σ error × v.
        grad_nodes : ndarray, shape (..., depth, D)
            error × h for each node of ``tree.path(label)``, from the root down.

        Examples
        --------
        >>> model = HierarchicalSoftmax(Tree.balanced(2), [[1.0, -2.0]])
        >>> print(*model.gradients([2.0, 1.0], 0))
        [-0.5  1. ] [[-1.  -0.5]]
        """
        leaf = as_leaf(label, self.tree.n_leaves, name="label")
        rows, signs = self.tree.path(leaf)
        v = self.node_vectors[rows]
        errors = -signs * sigmoid(-signs * finite(v @ h))  # σ(v·h) - t
        return errors @ v, np.outer(errors, h)

    @on_a_batch
    def sample(self, h: Floats, *, rng: Seed = None) -> Integers:
        """Draw one leaf for each vector of `h`, by tossing a coin at each node on the way down.

        Derived in :doc:`/book/07-hierarchical-softmax`.

        Parameters
        ----------
        h : array_like, shape (D,) or (..., D)
            Repeat a vector to draw from it many times.
        rng : numpy.random.Generator or int, optional
            A generator, or a seed for a new one.

        Examples
        --------
        >>> model = HierarchicalSoftmax(Tree.balanced(2), [[1.0]])
        >>> print(model.sample([[800.0], [-800.0]], rng=0))
        [0 1]
        """
        V, rng = self.tree.n_leaves, np.random.default_rng(rng)
        node = np.full(len(h), 2 * V - 2)  # all start at the root
        while (moving := np.flatnonzero(node >= V)).size:
            rows = node[moving] - V
            v = self.node_vectors[rows]
            p_left = sigmoid(finite(np.vecdot(v, h[moving])))
            heads = rng.random(len(rows)) < p_left
            left, right = self.tree.children[rows].T
            node[moving] = np.where(heads, left, right)
        return node

    @on_each_example
    def top_k(self, h: Floats, k: int) -> tuple[Integers, Floats]:
        """Return the k likeliest leaves and their log-probabilities, by best-first search.

        Derived in :doc:`/book/07-hierarchical-softmax`. No leaf is likelier than a node above
        it, so the search is exact. It visits few nodes if the distribution is sharp, and all of
        them if it is flat.

        Returns
        -------
        leaves, log_p : ndarray, shape (..., k)
            From the likeliest down. Of leaves that tie, the lowest-numbered comes first.

        Examples
        --------
        >>> model = HierarchicalSoftmax(Tree([[1, 2], [0, 3]]), [[0.0], [np.log(0.4 / 0.6)]])
        >>> leaves, log_p = model.top_k([1.0], 2)
        >>> print(leaves, np.exp(log_p).round(4))
        [0 1] [0.4 0.3]
        """
        V = self.tree.n_leaves
        if (k := as_size(k, name="k", minimum=0)) > V:
            raise ValueError(f"k is {k}, but cannot exceed the number of leaves, {V}")
        leaves: list[int] = []
        log_ps = []
        waiting = [(0.0, False, 2 * V - 2)]  # the root is certain
        while len(leaves) < k:
            surprise, _, node = heappop(waiting)  # the likeliest
            if node < V:  # nothing that still waits can beat this leaf
                leaves.append(node)
                log_ps.append(0 - surprise)
            else:
                score = finite(self.node_vectors[node - V] @ h)
                left, right = self.tree.children[node - V]
                for child, s in (left, +1), (right, -1):
                    below = surprise - float(log_sigmoid(s * score))
                    heappush(waiting, (below, child < V, child))
        return np.array(leaves, np.int64), np.array(log_ps)
