"""The word2vec model: what readers call."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Self

import numpy as np

from catlib._engines.word2vec import schedule
from catlib._engines.word2vec.scoring import mean_loss
from catlib._engines.word2vec.text import Sentences, read_text
from catlib._engines.word2vec.trainer import Trainer, keep_probabilities
from catlib._softmax import log_softmax
from catlib._trees.hierarchical import HierarchicalSoftmax
from catlib._trees.tree import Tree
from catlib._validation import Floats
from catlib._word2vec.settings import Settings, as_fractions
from catlib._word2vec.vectors import WordVectors
from catlib._word2vec.vocabulary import Vocabulary

_NOT_FITTED = "This model is not fitted yet: call fit(sentences) first"


class _CompiledStep:
    """The step that trains a tree, as an attribute that loads Numba only when it is read."""

    def __get__(self, instance: object, owner: type | None = None) -> Callable[..., float]:
        from catlib._engines.word2vec.kernels.checked import hierarchical_step

        return hierarchical_step


class Word2Vec(Settings):
    """Learn a vector for each word by predicting words from their neighbours.

    Derived in :doc:`/book/09-word2vec#one-step-of-training`;
    :doc:`/book/10-choosing-a-tree#the-experiment` compares the outputs.

    Parameters
    ----------
    sg : bool
        Predict a word from each neighbour in turn (skip-gram), or from their mean (CBOW).
    output : {"hierarchical", "negative", "softmax"}, optional
        A tree, negative sampling, or the flat softmax, whose every step visits every word. By
        default a tree, unless `negative` asks for noise words.
    vector_size : int
        The number of dimensions, D.
    window : int
        How far neighbours reach on each side. Training draws each word's reach from 1 to this.
    min_count : int, optional
        Rarer words are dropped. By default 5, but a vocabulary given to `fit` is kept whole.
    sample : float, optional
        Words much more frequent than this are thinned at random. By default 0.001, or more for a
        short or repetitive text. 0 keeps every word, which gives the best probabilities.
    negative : int, optional
        The number of noise words in each step of negative sampling, by default 5.
    alpha : float
        The learning rate at the start of the fit.
    min_alpha : float
        The rate at the end. It falls linearly in between.
    epochs : int
        The number of passes over the text.
    seed : int
        With one worker, it fixes the result on a given machine.
    workers : int
        The number of threads that train at once.

    Attributes
    ----------
    wv : WordVectors
        The input vectors, which are the embeddings.
    vocabulary_ : Vocabulary
    tree_ : Tree or None
    output_vectors_ : ndarray
        A row for each inner node of `tree_`, or for each word if there is no tree.
    losses_ : list of float
        Each epoch's mean training loss, in nats a step.
    snapshots_ : dict of float to WordVectors
        The vectors at the moments that `fit` was asked for.

    Examples
    --------
    >>> text = [line.split() for line in ["cats purr", "kittens purr", "dogs bark"]] * 500
    >>> model = Word2Vec().fit(text)
    >>> model.wv.most_similar("cats")[0][0]
    'kittens'
    >>> print(np.exp(model.log_softmax(["dogs"])[model.vocabulary_["bark"]]).round(1))
    1.0
    """

    hierarchical_step = _CompiledStep()

    def fit(
        self,
        sentences: Sentences,
        *,
        vocabulary: Vocabulary | None = None,
        tree: Tree | None = None,
        progress: bool = False,
        snapshots: Iterable[float] = (),
        encoding: str = "utf-8",
    ) -> Self:
        """Train from random vectors, and return the model. A fit that fails changes nothing.

        Parameters
        ----------
        sentences : iterable of lists of str, or path
            Lists of words, or a file with a sentence on each line, which may be compressed with
            gzip or bzip2. It is read once.
        vocabulary : Vocabulary, optional
            The words to keep, and their counts. By default, those of `sentences`.
        tree : Tree, optional
            Leaf w is the vocabulary's word w. By default, Huffman's tree of the counts.
        progress : bool
            Whether to show a progress bar.
        snapshots : iterable of float
            Fractions of the fit, from 0 to 1, at which to copy the vectors to `snapshots_`.
        encoding : str
            The file's encoding.
        """
        settings, fractions = Settings(**asdict(self)), as_fractions(snapshots)
        for name, value, kind in ("vocabulary", vocabulary, Vocabulary), ("tree", tree, Tree):
            if not isinstance(value, kind | None):
                raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
        if tree and settings.output != "hierarchical":
            raise ValueError(f"A tree needs output='hierarchical', but output is {self.output!r}")

        text, least = read_text(sentences, encoding), settings.min_count
        if not vocabulary:
            vocabulary = Vocabulary(text, min_count=5 if least is None else least)
        elif least and vocabulary.counts[-1] < least:
            given = text._replace(words=vocabulary.words, counts=vocabulary.counts)
            vocabulary = Vocabulary(given, min_count=least)
        if tree and tree.n_leaves != len(vocabulary):
            raise ValueError(
                f"tree has {tree.n_leaves:,} leaves, but needs one for each of the "
                f"vocabulary's {len(vocabulary):,} words"
            )
        if not tree and settings.output == "hierarchical":
            tree = Tree.huffman(vocabulary.counts)
        tokens = text.renumber(vocabulary._find)
        del text  # with its rare words

        trainer = Trainer(settings, vocabulary.counts, tree)
        losses, copies = schedule.run(trainer, tokens, fractions, progress=progress)
        snapshots_ = {at: WordVectors(vocabulary.words, copies.pop(at)) for at in fractions}
        self._wv, self.output_vectors_ = WordVectors(vocabulary, trainer.inputs), trainer.outputs
        self.vocabulary_, self.tree_, self._fitted = vocabulary, tree, settings
        self.losses_, self.snapshots_ = losses, snapshots_
        return self

    @property
    def wv(self) -> WordVectors:
        """The words and their trained vectors."""
        if not hasattr(self, "_wv"):
            raise AttributeError(_NOT_FITTED)
        return self._wv

    def log_softmax(self, context_words: str | Iterable[str]) -> Floats:
        """Return log p(w | h) for each word w, where h is the mean of the context words' vectors.

        These are the probabilities of the whole text, in float64: what the model has learned is
        divided by each word's chance of surviving subsampling, and normalised again. Skip-gram
        is trained on contexts of a single word.
        """
        keep = self._kept_shares()
        words = [context_words] if isinstance(context_words, str) else context_words
        if not (context := [self.wv[word] for word in words]):
            raise ValueError("context_words is empty, but must hold at least one word")
        h = np.mean(context, axis=0, dtype=np.float64)
        if self.tree_:
            thinned = HierarchicalSoftmax(self.tree_, self.output_vectors_).log_softmax(h)
            return log_softmax(thinned - np.log(keep))
        return log_softmax(self.output_vectors_ @ h - np.log(keep))

    def cross_entropy(self, sentences: Sentences, *, encoding: str = "utf-8") -> float:
        """Return the mean of -log p(word | context), in nats a predicted token.

        Unknown words are dropped first, and nothing is subsampled. CBOW predicts each word once,
        from all its neighbours within `window`; skip-gram predicts it once from each. A word
        with no neighbour is not predicted. p is that of `log_softmax`, up to float32 rounding.
        """
        keep = self._kept_shares()
        tokens = read_text(sentences, encoding).renumber(self.vocabulary_._find)
        model = self.wv.vectors, self.output_vectors_, self.tree_, keep
        return mean_loss(tokens, *model, sg=self._fitted.sg, window=self._fitted.window)

    def _kept_shares(self) -> Floats:
        """Return each word's chance of surviving subsampling, if the model has probabilities."""
        if not hasattr(self, "_fitted"):
            raise ValueError(_NOT_FITTED)
        if self._fitted.output == "negative":
            raise ValueError(
                "A model trained by negative sampling has no probabilities that sum to 1: its "
                "scores tell words from noise. Use output='hierarchical' or output='softmax'"
            )
        return keep_probabilities(self.vocabulary_.counts, self._fitted.sample)
