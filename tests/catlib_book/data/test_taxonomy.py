import numpy as np
import pytest

from catlib import Tree, Vocabulary
from catlib_book import load_corpus
from catlib_book._data.taxonomy import load_taxonomy
from catlib_book._data.wordnet import read_synsets


def test_a_noun_hangs_from_its_first_sense_and_first_parents():
    [dog] = load_taxonomy(["dog"])
    chain = "entity physical_entity object whole living_thing organism animal chordate vertebrate"
    chain += " mammal placental carnivore canine dog"
    assert dog[0] == "noun"
    assert [name.partition(".")[0] for name in dog[1:]] == chain.split()
    assert dog[-2:] == ("canine.n.02", "dog.n.01")


@pytest.mark.parametrize(
    ("form", "lemma"),
    [
        ("dogs", "dog"),
        ("dog's", "dog"),
        ("Dog", "dog"),
        ("geese", "goose"),
        ("churches", "church"),
        ("cities", "city"),
        ("women", "woman"),
        ("ate", "eat"),
        ("eating", "eat"),
        ("carries", "carry"),
        ("created", "create"),
        ("automobile", "car"),
    ],
)
def test_inflections_and_synonyms_share_a_synset(form, lemma):
    [found, expected] = load_taxonomy([form, lemma])
    headword = {"carry": "transport", "create": "make"}.get(lemma, lemma)
    assert found == expected
    assert found[-1].startswith(f"{headword}.")


@pytest.mark.parametrize(
    ("branch", "words"),
    [
        ("function word", "is he a at in it who was don't it's"),
        ("adjective", "beautiful larger happiest"),
        ("adverb", "quickly often"),
        ("other", "xyzzy g 고양이"),
    ],
)
def test_words_outside_the_hierarchy_have_branches_of_their_own(branch, words):
    assert set(load_taxonomy(words.split())) == {(branch,)}


def test_an_ending_is_not_always_an_inflection():
    assert [path[-1] for path in load_taxonomy(["bed", "boss"])] == ["bed.n.01", "foreman.n.01"]


def test_an_instance_is_filed_under_its_kind():
    assert load_taxonomy(["paris"])[0][-2:] == ("national_capital.n.01", "paris.n.01")


def test_a_string_is_not_a_list_of_words():
    with pytest.raises(TypeError, match="list of words"):
        load_taxonomy("dog")


def test_every_headword_in_the_corpus_is_placed():
    words = Vocabulary(load_corpus().train).words
    paths = load_taxonomy(words)
    headwords = {word.lower() for synset in read_synsets() for word in synset.headwords}
    unplaced = {word for word, path in zip(words, paths, strict=True) if path == ("other",)}
    assert {len(word) for word in unplaced & headwords} == {1}
    assert all(len(set(path)) == len(path) for path in paths)
    vectors = np.random.default_rng(0).normal(size=(300, 4))
    assert Tree.from_taxonomy(paths[:300], vectors, rng=0).n_leaves == 300
