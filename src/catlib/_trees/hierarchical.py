"""A distribution over a tree's leaves, made of one logistic regression at each inner node."""

from heapq import heappop, heappush

import numpy as np
from numpy.typing import ArrayLike

from catlib._softmax import log_sigmoid, sigmoid
from catlib._trees.hierarchical_inputs import as_examples, as_k, as_node_vectors, as_rows, checked
from catlib._trees.paths import levels, paths
from catlib._trees.tree import Tree
from catlib._trees.tree_inputs import as_leaf
from catlib._validation import Floats, Integers, Seed

_GATHERED = 2**15  # how many entries of the node vectors to copy at a time, to stay in cache


class HierarchicalSoftmax:
    """The distribution p(w | h) = Π σ(s v·h), over the nodes v and signs s on the path to w.

    Derived in :doc:`/book/07-hierarchical-softmax`. Every method takes `h` as one vector of
    length D or as a batch of shape (..., D). Results are float32 if both `h` and `node_vectors`
    are, and float64 otherwise.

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
        self.node_vectors = as_node_vectors(node_vectors, tree)
        self.tree = tree

    def __repr__(self) -> str:
        return f"<HierarchicalSoftmax with D = {self.node_vectors.shape[1]} on {self.tree}>"

    @np.errstate(all="ignore")
    def logpmf(self, h: ArrayLike, labels: ArrayLike) -> Floats:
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
        h, labels, restore = as_examples(h, labels, self.node_vectors)
        example, nodes, signs = paths(self.tree, labels)  # all the paths, end to end
        scores = _dots(self.node_vectors, nodes, h, example)  # v·h at each decision
        log_p = np.zeros(len(labels))
        np.add.at(log_p, example, log_sigmoid(signs * scores))  # a sum for each path
        return restore(log_p)

    @np.errstate(all="ignore")
    def log_softmax(self, h: ArrayLike) -> Floats:
        """Return log p(w | h) for every leaf w, along a last axis of length V.

        Derived in :doc:`/book/07-hierarchical-softmax`. It visits every node, so it costs O(V).

        Examples
        --------
        >>> model = HierarchicalSoftmax(Tree.balanced(2), [[1.0]])
        >>> print(model.log_softmax([800.0]))
        [   0. -800.]
        """
        h, restore = as_rows(h, self.node_vectors)  # one example in each row
        V = self.tree.n_leaves
        scores = checked(self.node_vectors @ h.T)
        log_p = np.zeros((2 * V - 1, len(h)))  # of reaching each node; 0 at the root
        for nodes in levels(self.tree):  # from the root down
            left, right = self.tree.children[nodes].T
            log_p[left] = log_p[V + nodes] + log_sigmoid(scores[nodes])
            log_p[right] = log_p[V + nodes] + log_sigmoid(-scores[nodes])
        return restore(log_p[:V].T.copy())

    @np.errstate(all="ignore")
    def gradients(self, h: ArrayLike, label: int) -> tuple[Floats, Floats]:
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
        h, restore = as_rows(h, self.node_vectors)  # one example in each row
        nodes, signs = self.tree.path(as_leaf(label, self.tree.n_leaves, name="label"))
        v = self.node_vectors[nodes]
        scores = checked(h @ v.T)
        error = -signs * sigmoid(-signs * scores)  # σ(v·h) - t, without cancellation
        grad_h = error @ v
        grad_nodes = error[:, :, np.newaxis] * h[:, np.newaxis, :]
        return restore(grad_h), restore(grad_nodes)

    @np.errstate(all="ignore")
    def sample(self, h: ArrayLike, *, rng: Seed = None) -> Integers:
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
        h, restore = as_rows(h, self.node_vectors)  # one example in each row
        V, rng = self.tree.n_leaves, np.random.default_rng(rng)
        at = np.full(len(h), 2 * V - 2)  # every example starts at the root
        while (example := np.flatnonzero(at >= V)).size:  # those not yet at a leaf
            nodes = at[example] - V
            p_left = sigmoid(_dots(self.node_vectors, nodes, h, example))
            left, right = self.tree.children[nodes].T
            at[example] = np.where(rng.random(len(nodes)) < p_left, left, right)
        return restore(at)

    @np.errstate(all="ignore")
    def top_k(self, h: ArrayLike, k: int) -> tuple[Integers, Floats]:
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
        h, restore = as_rows(h, self.node_vectors)  # one example in each row
        V, k = self.tree.n_leaves, as_k(k, self.tree.n_leaves)
        leaves, log_p = np.empty((len(h), k), np.int64), np.empty((len(h), k))
        for n in range(len(h)):
            # A heap of (-log p, is a leaf, node): in a tie, inner nodes open first.
            frontier, found = [(0.0, V == 1, 2 * V - 2)], 0
            while found < k:
                cost, is_leaf, node = heappop(frontier)
                if is_leaf:  # nothing left in the heap can beat it
                    leaves[n, found], log_p[n, found] = node, 0 - cost
                    found += 1
                    continue
                score = checked(self.node_vectors[node - V] @ h[n])
                turns = log_sigmoid([score, -score]).tolist()
                left, right = self.tree.children[node - V].tolist()
                heappush(frontier, (cost - turns[0], left < V, left))
                heappush(frontier, (cost - turns[1], right < V, right))
        return restore(leaves), restore(log_p)


def _dots(vectors: Floats, nodes: Integers, h: Floats, example: Integers) -> Floats:
    """Return vectors[nodes[i]] · h[example[i]] for each i, copying only a few rows at a time."""
    scores = np.empty(len(nodes), h.dtype)
    step = 1 + _GATHERED // max(1, h.shape[1])
    for start in range(0, len(nodes), step):
        run = slice(start, start + step)
        np.vecdot(vectors[nodes[run]], h[example[run]], out=scores[run])
    return checked(scores)
