import hashlib
import sys
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from catlib_book import load_corpus, load_mendel_peas, load_wolf_die
from catlib_book._data.wordnet import read_synsets


def test_the_counts_give_their_published_statistics():
    wolf, peas = load_wolf_die(), load_mendel_peas()
    assert (wolf.sum(), peas.sum()) == (20_000, 556)
    assert wolf @ np.arange(1, 7) / 20_000 == pytest.approx(3.5983)  # Jaynes's mean
    assert round(stats.chisquare(peas, 556 * np.array([9, 3, 3, 1]) / 16).statistic, 3) == 0.470


def test_wordnet_is_read_whole_less_its_offensive_entries():
    synsets = {synset.key: synset for synset in read_synsets()}
    assert 117_659 - 60 < len(synsets) < 117_659  # WordNet 3.0 has 117,659
    assert "noun.09637684" not in synsets  # marked as a slur
    dog = synsets["noun.02084071"]
    assert (dog.topic, dog.headwords) == (
        "noun.animal",
        ["dog", "domestic_dog", "Canis_familiaris"],
    )
    assert not any("(" in word for synset in synsets.values() for word in synset.headwords)
    assert "wn" not in sys.modules


def test_a_random_tenth_of_each_topic_is_held_out():
    corpus = load_corpus()
    assert len(corpus.held_out) == (len(corpus.train) + len(corpus.held_out)) // 10
    train, held_out = Counter(corpus.train_topics), Counter(corpus.held_out_topics)
    assert stats.chi2_contingency([[train[t], held_out[t]] for t in train]).pvalue > 1e-3


def test_topics_stay_with_their_lines():
    corpus = load_corpus()
    lines, topics = corpus.train + corpus.held_out, corpus.train_topics + corpus.held_out_topics
    dogs = [t for line, t in zip(lines, topics, strict=True) if line[:2] == ("dog", "domestic")]
    assert dogs == ["noun.animal"]


def test_the_split_never_changes():
    """Learners' saved results depend on every line and its place."""
    corpus = load_corpus()
    text = repr((corpus.train, corpus.held_out))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "6810f33c2fcd72f8"
