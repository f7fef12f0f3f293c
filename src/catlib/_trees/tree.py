"""Binary trees in flat arrays. Nothing here recurses, so a tree may be as deep as it is wide."""

from collections import deque
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from catlib._trees.clustering import Halves, Leaves, fork, gather, split_repeatedly, two_means
from catlib._trees.inputs import Taxonomy, as_children, as_leaf, as_lineages, as_points, as_weights
from catlib._validation import Integers, Seed, as_size


class Tree:
    """A binary tree with V leaves and V - 1 inner nodes, each of which has two children.

    Introduced in :doc:`/book/07-hierarchical-softmax`. Instances are immutable.

    Parameters
    ----------
    children : array_like, shape (V - 1, 2)
        The left and right child of each inner node. As in SciPy's linkage, 0 to V - 1 are the
        leaves and V + i is the inner node of row i. Children come before their parent, so the
        root is the last row. No rows make a tree of one leaf.

    Examples
    --------
    >>> tree = Tree([[1, 2], [0, 3]])
    >>> print(tree.n_leaves, tree.depths)
    3 [1 2 2]
    """

    __slots__ = ("_children", "_depths", "_place")

    def __init__(self, children: ArrayLike) -> None:
        self._children = as_children(children)
        # Where each node but the root stands in children: 2 * row + column.
        self._place = np.empty(self._children.size, dtype=np.int64)
        self._place[self._children.ravel()] = np.arange(self._children.size)
        self._depths = _leaf_depths(self._place)
        self._children.flags.writeable = self._depths.flags.writeable = False

    def __repr__(self) -> str:
        leaves = "1 leaf" if self.n_leaves == 1 else f"{self.n_leaves:,} leaves"
        return f"<Tree of {leaves} and depth {self._depths.max():,}>"

    def __reduce__(self) -> tuple[type[Self], tuple[Integers]]:
        return type(self), (self._children,)  # copied arrays would come back writeable

    @property
    def children(self) -> Integers:
        """The left and right child of each inner node, as a read-only (V - 1, 2) array."""
        return self._children

    @property
    def n_leaves(self) -> int:
        """The number of leaves, V."""
        return len(self._depths)

    @property
    def depths(self) -> Integers:
        """The number of decisions on the way to each leaf, as a read-only vector."""
        return self._depths

    def path(self, leaf: int) -> tuple[Integers, Integers]:
        """Return the rows of the inner nodes from the root down to `leaf`, and the turns taken.

        Introduced in :doc:`/book/07-hierarchical-softmax`.

        Returns
        -------
        rows : ndarray, shape (depth,)
            Rows of `children`. Add V to get the numbers of their nodes.
        signs : ndarray, shape (depth,)
            +1 for a turn to the left, and -1 for a turn to the right.

        Examples
        --------
        >>> print(*Tree([[1, 2], [0, 3]]).path(1))
        [1 0] [-1  1]
        """
        V = self.n_leaves
        node, root = as_leaf(leaf, V, name="leaf"), 2 * V - 2
        rows, signs = [], []
        while node != root:
            row, column = divmod(self._place.item(node), 2)  # children[row, column]
            rows.append(row)
            signs.append(+1 if column == 0 else -1)
            node = V + row
        return np.array(rows[::-1], np.int64), np.array(signs[::-1], np.int64)

    @classmethod
    def huffman(cls, counts: ArrayLike) -> Self:
        """Return a tree of least cost Σ count × depth, by merging the two lightest nodes.

        Derived in :doc:`/book/08-huffman#huffmans-algorithm`. Row i of `children` is the i-th
        merge, with the lighter node on the left. Of nodes that weigh the same, the lowest-numbered
        goes first.

        Parameters
        ----------
        counts : array_like, shape (V,)
            How often each leaf occurs: finite and 0 or more. Probabilities serve too. Integers
            of any size are added exactly.

        Examples
        --------
        >>> print(Tree.huffman([5, 1, 1, 2]).depths)
        [1 3 3 2]
        """
        weight = as_weights(counts)  # Python's numbers, which cannot wrap
        V = len(weight)
        leaves = deque(sorted(range(V), key=weight.__getitem__))
        merged: deque[int] = deque()  # no merge is lighter than the last

        def pop_lightest() -> int:
            if leaves and (not merged or weight[leaves[0]] <= weight[merged[0]]):
                return leaves.popleft()
            return merged.popleft()

        children = []
        for parent in range(V, 2 * V - 1):
            left, right = pop_lightest(), pop_lightest()
            children += [left, right]
            weight.append(weight[left] + weight[right])
            merged.append(parent)
        return cls(np.array(children).reshape(V - 1, 2))

    @classmethod
    def balanced(cls, n_leaves: int) -> Self:
        """Return the tree that halves the leaves 0, 1, ..., V - 1 again and again.

        Introduced in :doc:`/book/07-hierarchical-softmax#the-formula-in-general`. The leaves run
        from left to right, an odd one goes to the left half, and every depth is log₂ V rounded up
        or down.

        Examples
        --------
        >>> print(Tree.balanced(5).depths)
        [3 3 2 2 2]
        """

        def split(leaves: Leaves) -> Halves:
            middle = (len(leaves) + 1) // 2
            return leaves[:middle], leaves[middle:]

        return cls(split_repeatedly(as_size(n_leaves, name="n_leaves", minimum=1), split))

    @classmethod
    def random(cls, n_leaves: int, *, rng: Seed = None) -> Self:
        """Return a balanced tree whose leaves are shuffled.

        Introduced in :doc:`/book/07-hierarchical-softmax#another-model-not-an-approximation`.

        Parameters
        ----------
        n_leaves : int
            The number of leaves, V.
        rng : numpy.random.Generator or int, optional
            A generator, or a seed for a new one.

        Examples
        --------
        >>> print(np.sort(Tree.random(5, rng=0).depths))
        [2 2 2 3 3]
        """
        children = cls.balanced(n_leaves).children.copy()
        is_leaf = children < n_leaves
        children[is_leaf] = np.random.default_rng(rng).permutation(children[is_leaf])
        return cls(children)

    @classmethod
    def clustered(cls, vectors: ArrayLike, *, rng: Seed = None) -> Self:
        """Return the tree that splits the leaves' vectors in two by k-means, again and again.

        Introduced in :doc:`/book/10-choosing-a-tree`. The two sides need not be of equal size.

        Parameters
        ----------
        vectors : array_like, shape (V, D)
            A point for each leaf. Distances are Euclidean: normalise the rows to use cosines.
        rng : numpy.random.Generator or int, optional
            A generator, or a seed for a new one.

        Examples
        --------
        >>> print(Tree.clustered([[0], [10], [1]], rng=0).depths)
        [2 1 2]
        """
        points, rng = as_points(vectors), np.random.default_rng(rng)

        def split(leaves: Leaves) -> Halves:
            group = np.array(leaves)
            on_left = two_means(points[group], rng)
            return list(group[on_left]), list(group[~on_left])

        return cls(split_repeatedly(len(points), split))

    @classmethod
    def from_taxonomy(
        cls,
        paths: Taxonomy,
        vectors: ArrayLike,
        *,
        rng: Seed = None,
    ) -> Self:
        """Return a taxonomy made binary: k-means splits each node of more than two children.

        Introduced in :doc:`/book/10-choosing-a-tree`. A child stands at the mean of its leaves'
        vectors, and a node with one child disappears. `vectors` and `rng` are as in `clustered`.

        Parameters
        ----------
        paths : iterable of sequences
            For each leaf, the names of its ancestors from the root down, of any number.

        Examples
        --------
        >>> paths = [["animal", "pet"], ["animal", "pet"], ["animal"], ["plant"]]
        >>> print(Tree.from_taxonomy(paths, np.eye(4), rng=0).depths)
        [3 3 2 1]
        """
        points, rng = as_points(vectors), np.random.default_rng(rng)
        lineages = as_lineages(paths, len(points))

        def split(leaves: Leaves) -> Halves:
            groups = fork(leaves, lineages)  # never cut through these
            means = [points[group].mean(axis=0) for group in groups]
            on_left = two_means(means, rng)
            return gather(groups, on_left), gather(groups, ~on_left)

        return cls(split_repeatedly(len(points), split))


def _leaf_depths(place: Integers) -> Integers:
    """Count each leaf's ancestors in jumps that double, so that a chain too takes few passes."""
    root, V = len(place), len(place) // 2 + 1
    ancestor = np.append(V + place // 2, root)
    distance = np.append(np.ones_like(place), 0)
    while ancestor.min() < root:
        distance += distance[ancestor]
        ancestor = ancestor[ancestor]
    return distance[:V].copy()
