"""A whole word2vec fit from a file, beside gensim's fastest mode: seconds, and vector quality."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import gensim.models
from gensim.test.utils import datapath

from benchmarks.report import print_table
from catlib import Word2Vec
from catlib_book import load_corpus

SEEDS = {"hierarchical": (1, 2, 3), "negative": (1,)}
SHARED: dict[str, Any] = {
    "vector_size": 100,
    "window": 5,
    "min_count": 5,
    "sample": 1e-3,
    "alpha": 0.025,
    "min_alpha": 1e-4,
    "epochs": 5,
}


@contextmanager
def corpus_file(copies: int = 1) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "corpus.txt")
        text = "".join(" ".join(line) + "\n" for line in load_corpus().train)
        path.write_text(text * copies, encoding="utf-8")
        yield path


def warm_up(**settings: Any) -> None:
    """Compile the loop for these settings, or load it from the cache."""
    settings.update(min_count=1, sample=0)
    Word2Vec(**settings).fit([["a", "b"]])


def similarity_score(words: Sequence[str], vectors: Any) -> float:
    """Return the mean of the Spearman correlations with WordSim-353 and SimLex-999."""
    table = gensim.models.KeyedVectors(vectors.shape[1])
    table.add_vectors(list(words), vectors)
    sets = "wordsim353.tsv", "simlex999.txt"
    return mean(float(table.evaluate_word_pairs(datapath(name))[1].statistic) for name in sets)


def race(path: Path, output: str, **settings: Any) -> dict[str, tuple[float, float]]:
    """Return each library's seconds and score for one fit."""

    def ours() -> tuple[Sequence[str], Any]:
        wv = Word2Vec(output=output, **settings).fit(path).wv
        return wv.words, wv.vectors

    def theirs() -> tuple[Sequence[str], Any]:
        hs, negative = (1, 0) if output == "hierarchical" else (0, 5)
        wv = gensim.models.Word2Vec(corpus_file=str(path), hs=hs, negative=negative, **settings).wv
        return wv.index_to_key, wv.vectors

    def measure(fit: Callable[[], tuple[Sequence[str], Any]]) -> tuple[float, float]:
        start = perf_counter()
        result = fit()
        return perf_counter() - start, similarity_score(*result)

    warm_up(output=output, **settings)
    rivals = [("catlib", ours), ("gensim", theirs)]
    return {name: measure(fit) for name, fit in rivals[:: 1 if settings["seed"] % 2 else -1]}


def compare(path: Path, output: str, sg: bool, workers: int) -> list[str]:
    settings = SHARED | {"sg": sg, "workers": workers}
    races = [race(path, output, seed=seed, **settings) for seed in SEEDS[output]]
    seconds = [median(r[name][0] for r in races) for name in ("catlib", "gensim")]
    ours, theirs = (mean(r[name][1] for r in races) for name in ("catlib", "gensim"))
    ratios = sorted(r["gensim"][0] / r["catlib"][0] for r in races)
    return [
        output,
        "skip-gram" if sg else "CBOW",
        str(workers),
        *(f"{s:.1f}" for s in seconds),
        f"{median(ratios):.1f}" + (f" ({ratios[0]:.1f} to {ratios[-1]:.1f})" if ratios[1:] else ""),
        f"{ours:.3f}",
        f"{theirs:.3f}",
    ]


def main() -> None:
    speed = ["catlib, s", "gensim, s", "Speed-up"]
    quality = ["catlib's score", "gensim's score"]
    with corpus_file() as path:
        rows = (compare(path, *case) for case in product(SEEDS, (True, False), (1, 2)))
        print_table(["Output", "Model", "Threads", *speed, *quality], rows)


if __name__ == "__main__":
    main()
