"""File each word under its IS-A ancestors in WordNet."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from catlib_book._data.wordnet import read_exceptions, read_senses, read_synsets

# WordNet leaves these out, or knows only their namesakes: "he" is helium, and "at" is astatine.
_FUNCTION_WORDS = """
    a an the this that these those each every either neither some any no all both another other
    such few many much more most less least several enough
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves one oneself
    who whom whose which what whoever whatever whichever when where why how whenever wherever
    whereby wherein someone somebody something anyone anybody anything everyone everybody
    everything nobody nothing none others
    about above across after against along amid among amongst around as at before behind below
    beneath beside besides between beyond by despite down during except for from in inside into
    like near of off on onto out outside over per since through throughout till to toward towards
    under unlike until up upon versus via with within without
    and or but nor so yet if because although though unless whereas whether while than then
    not there here else etc
    am is are was were be been being have has had having do does did
    can cannot could may might must ought shall should will would
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

# WordNet's rules of detachment: an ending, and what takes its place in the lemma.
_SUFFIXES = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
_FLAT_BRANCHES = {"adj": "adjective", "adv": "adverb"}  # these have no IS-A links


def load_taxonomy(words: Iterable[str]) -> list[tuple[str, ...]]:
    """Return each word's ancestors from the root down, as `Tree.from_taxonomy` takes them.

    Used in :doc:`/book/10-choosing-a-tree`. A word counts as the lemma and part of speech that
    WordNet's tagged texts use most, in its first sense, and each synset has its first parent.

    Returns
    -------
    list of tuple of str
        "noun" or "verb", then synsets down to the word's own; or just one of "adjective",
        "adverb", "function word" and "other" (single letters, and words that WordNet lacks).

    Examples
    --------
    >>> mice, he = load_taxonomy(["mice", "he"])
    >>> print(mice[:2], mice[-2:], he)
    ('noun', 'entity.n.01') ('rodent.n.01', 'mouse.n.01') ('function word',)
    """
    if isinstance(words, str):
        raise TypeError(f"words is the string {words!r}, but must be a list of words")
    return [_lexicon().ancestors(word.lower()) for word in words]


class _Lexicon:
    def __init__(self) -> None:
        self.synsets = {synset.key: synset for synset in read_synsets()}
        self.exceptions = {part: read_exceptions(part) for part in _SUFFIXES}
        self.senses: dict[tuple[str, str], dict[str, int]] = {}  # the rank of each synset
        self.uses: Counter[tuple[str, str]] = Counter()
        for lemma, part, rank, key, count in read_senses():
            if key in self.synsets:
                self.senses.setdefault((lemma, part), {})[key] = rank
                self.uses[lemma, part] += count

    def ancestors(self, word: str) -> tuple[str, ...]:
        stem, _, clitic = word.partition("'")
        if stem in FUNCTION_WORDS or clitic == "t":
            return ("function word",)
        forms = word, word.removesuffix("'s")
        readings = [found for f in forms for found in self._readings(f) if found in self.senses]
        if len(word) < 2 or not readings:
            return ("other",)
        lemma, part = max(readings, key=self.uses.__getitem__)  # the first, in a tie
        if part in _FLAT_BRANCHES:
            return (_FLAT_BRANCHES[part],)
        ranks = self.senses[lemma, part]
        chain = [min(ranks, key=ranks.__getitem__)]
        while parents := [
            key
            for key in self.synsets[chain[-1]].parents
            if key in self.synsets and key not in chain  # two verbs are each other's parent
        ]:
            chain.append(parents[0])
        return (part, *(self._name(key, part) for key in reversed(chain)))

    def _readings(self, word: str) -> Iterator[tuple[str, str]]:
        """Yield the lemmas and parts of speech that a word could be, the word itself first."""
        yield from ((word, part) for part in _SUFFIXES)
        for part, rules in _SUFFIXES.items():
            if word in self.exceptions[part]:  # which also overrules: "bed" is not "be" + "d"
                yield from ((lemma, part) for lemma in self.exceptions[part][word])
                continue
            for ending, replacement in (rule.split(":") for rule in rules.split()):
                if word.endswith(ending) and not word.endswith("ss"):
                    lemma = word.removesuffix(ending) + replacement
                    if len(lemma) > 1:
                        yield lemma, part

    def _name(self, key: str, part: str) -> str:
        lemma = self.synsets[key].headwords[0].lower()
        return f"{lemma}.{part[0]}.{self.senses[lemma, part][key]:02}"


_lexicon = cache(_Lexicon)
