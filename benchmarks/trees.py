"""Building Huffman's tree beside gensim, and scoring a word beside the flat softmax."""

import argparse
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

from benchmarks.report import print_table
from benchmarks.timing import median_seconds
from catlib import HierarchicalSoftmax, Tree, cross_entropy
from catlib_book._grading.memory import peak_bytes

D = 100
BATCH = 256
EXAMPLES = 16 * BATCH  # enough different paths that a large tree does not stay in cache


def zipf_counts(V: int) -> NDArray[np.int64]:
    return 100 * V // np.arange(1, V + 1)


def building() -> None:
    if not find_spec("gensim"):
        print("gensim is not installed, so Tree.huffman has no peer to race.\n")
        return
    from gensim.models import Word2Vec

    counts = zipf_counts(100_000)
    peer = Word2Vec(hs=1, negative=0, vector_size=1, min_count=1)
    peer.build_vocab_from_freq({f"w{i}": count for i, count in enumerate(counts.tolist())})
    rivals = {"gensim": peer.create_binary_tree, "catlib": partial(Tree.huffman, counts)}
    seconds = median_seconds(rivals, rounds=3)
    depths = [len(peer.wv.get_vecattr(f"w{i}", "code")) for i in range(len(counts))]
    np.testing.assert_equal(counts @ Tree.huffman(counts).depths, counts @ depths)
    speed_up = seconds["gensim"] / seconds["catlib"]
    times = [f"{1000 * time:.0f}" for time in seconds.values()]
    print_table(
        ["Leaves", "gensim ms", "catlib ms", "Speed-up"],
        [[f"{len(counts):,}", *times, f"{speed_up:.1f}"]],
    )


def memory() -> None:
    V = 1_000_000
    builders = {
        "huffman": partial(Tree.huffman, zipf_counts(V)),
        "balanced": partial(Tree.balanced, V),
    }
    rows = []
    for name, seconds in median_seconds(builders, rounds=3).items():
        peak = peak_bytes(builders[name]) / 1e6
        rows.append([f"`Tree.{name}`", f"{V:,}", f"{seconds:.2f}", f"{peak:.0f}"])
    print_table(["Builder", "Leaves", "Seconds", "Peak MB"], rows)


def race(V: int) -> tuple[list[str], list[str]]:
    """Return a row of times for one example, and a row of the work that explains them."""
    rng, counts = np.random.default_rng(0), zipf_counts(V)
    W = rng.standard_normal((V, D), dtype=np.float32) / D**0.5
    h = rng.standard_normal((EXAMPLES, D), dtype=np.float32)
    labels = rng.choice(V, EXAMPLES, p=counts / counts.sum())
    trees = Tree.balanced(V), Tree.huffman(counts)
    models = [HierarchicalSoftmax(tree, W[1:]) for tree in trees]

    def in_batches(model: HierarchicalSoftmax) -> None:
        for start in range(0, EXAMPLES, BATCH):
            model.logpmf(h[start : start + BATCH], labels[start : start + BATCH])

    def one_by_one(model: HierarchicalSoftmax) -> None:
        for vector, label in zip(h[:BATCH], labels[:BATCH], strict=True):
            model.logpmf(vector, label)

    runs: list[Callable[[], object]] = [lambda: cross_entropy(h[:BATCH] @ W.T, labels[:BATCH])]
    runs += [partial(score, model) for score in (in_batches, one_by_one) for model in models]
    seconds = median_seconds(dict(enumerate(runs)), rounds=3)
    each = np.divide(list(seconds.values()), [BATCH, EXAMPLES, EXAMPLES, BATCH, BATCH])
    flat, _, huffman, *_ = each
    times = [f"{1e6 * time:,.1f}" for time in each]
    depths = [f"{tree.depths[labels].mean():.1f}" for tree in trees]
    peak = max(peak_bytes(partial(model.logpmf, h[0], V - 1)) for model in models)
    return [f"{V:,}", *times, f"{flat / huffman:,.1f}"], [f"{V:,}", *depths, f"{peak / 1e3:.0f}"]


def scoring() -> None:
    times, work = zip(*(race(10**power) for power in range(3, 7)), strict=True)
    trees = ["Balanced", "Huffman", "Balanced, singly", "Huffman, singly"]
    print_table(["V", "Flat", *trees, "Flat / Huffman"], times)
    print_table(["V", "Balanced decisions", "Huffman decisions", "Peak kB, rarest word"], work)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (building, memory, scoring)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name in [only] if only else parts:
        parts[name]()
