"""Checks for chapter 11."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from catlib import log_softmax, logsumexp, softmax, truncate
from catlib_book._grading.attempt import Attempt, describe
from catlib_book._grading.exercise import (
    BadAnswer,
    BreakExercise,
    Case,
    Exercise,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book.exercises._shared import EPSILONS, summarise


def _race(logits: Any, u: Any, T: float) -> Any:
    return np.argmin(np.log(-np.log(u)) - logits / T, axis=1)


def _gumbel(u: Any) -> Any:
    return -np.log(-np.log(u))


def _race_with_epsilon(epsilon: float, logits: Any, u: Any, T: float) -> Any:
    return np.argmax(logits / T - np.log(epsilon - np.log(u)), axis=1)


def _gumbel_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        # Each draw has only two outcomes, so it takes several to tell the mistakes apart.
        *(
            case(
                _race, logits=[2.0, 0.0], u=[[0.5, u] for u in (0.01, 0.6, 0.85, 0.95, 0.999)], T=T
            )
            for T in (1.0, 0.5, 4.0)
        ),
        *(
            case(_race, logits=rng.normal(size=c), u=rng.random((12, c)), T=rng.uniform(0.3, 3))
            for c in range(2, 20)
        ),
        *(
            case(_race, logits=[a + 1, a], u=[[0.5, 0.1], [0.5, 0.99], [0.9, 0.5]], T=0.5)
            for a in (1000.0, -1000.0)
        ),
        # A class that trails by 30 wins only with a u so near 1 that an epsilon hides it.
        replace(
            case(_race, logits=[30.0, 0.0], u=[[0.5, 0.5], [0.5, 1 - 1e-15]], T=1.0),
            description="logits = [30, 0]\nu = [[0.5, 0.5], [0.5, 1 - 1e-15]]\nT = 1",
        ),
    ]


def _nucleus(p: Any, top_p: float) -> Any:
    return softmax(truncate(np.log(p), top_p=top_p))


def _keep_first(
    count: Function, p: Any, top_p: float, order: Function = lambda p: np.argsort(-p)
) -> Any:
    """Keep as many classes as `count(running totals, top_p)` says, and renormalise."""
    ranked = order(p)
    kept = np.isin(np.arange(len(p)), ranked[: count(p[ranked].cumsum(), top_p)])
    return p * kept / p[kept].sum()


def _renormalised(weights: Any) -> Any:
    return weights / weights.sum()


def _enough(totals: Any, top_p: float) -> Any:
    return np.sum(totals < top_p) + 1


def _nucleus_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    cases = [
        case(_nucleus, p=[0.5, 0.3, 0.2], top_p=0.7),
        case(_nucleus, p=[0.1, 0.6, 0.3], top_p=0.7),
        case(_nucleus, p=[0.1, 0.6, 0.3], top_p=0.0),
        replace(
            case(_nucleus, p=[0.5, 0.25, 0.15, 0.1], top_p=0.75),
            expected=Attempt([2 / 3, 1 / 3, 0, 0]),
        ),
        case(_nucleus, p=[0.1, 0.6, 0.3], top_p=1.0),
        *(case(_nucleus, p=rng.dirichlet(np.ones(c)), top_p=rng.random()) for c in range(1, 20)),
        case(_nucleus, p=[0.0, 0.75, 0.25], top_p=1.0),
    ]
    return [replace(trial, rtol=1e-13, atol=1e-14) for trial in cases]


def _nucleus_with_epsilon(epsilon: float, p: Any, top_p: float) -> Any:
    kept = p * (_nucleus(p, top_p) > 0)
    return kept / (kept.sum() + epsilon)


def _hasty_top_p(p: Any, top_p: float) -> Any:
    order = np.argsort(-p)
    kept = p.copy()
    kept[order[p[order].cumsum() > top_p]] = 0
    return kept / kept.sum()


NOT_A_DISTRIBUTION = "`p` must hold probabilities: none below 0, and a sum of 1."
ONLY_ONE_CLASS = "Give at least two classes a chance, so that there is something to choose."
NOTHING_LOST = "A class was kept, so the sum was not 0. What if even the first total is too large?"


def _admit_distribution(p: Any) -> tuple[Any, ...]:
    if p.min() < 0 or abs(p.sum() - 1) > 1e-6:
        raise BadAnswer(NOT_A_DISTRIBUTION)
    if np.count_nonzero(p) < 2:
        raise BadAnswer(ONLY_ONE_CLASS)
    return p, 0.9


def _min_p(logits: Any, r: float) -> Any:
    return truncate(logits, min_p=r)


def _masked_unless(keep: Function, logits: Any, r: float) -> Any:
    return np.where(keep(logits, r), logits, -np.inf)


def _min_p_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        *(case(_min_p, logits=[a + 3, a, a + 1, a + 2], r=0.2) for a in (0.0, -70.0, 10.0)),
        *(
            case(_min_p, logits=rng.normal(0, 2, c).round(2), r=round(rng.uniform(0.02, 0.6), 2))
            for c in range(3, 16)
        ),
        case(_min_p, logits=[1.0, 3.0, 3.0], r=1.0),
        case(_min_p, logits=[1.0, -np.inf, 2.0, -5.0], r=0.1),
        *(case(_min_p, logits=[a + 3, a, a + 1, a + 2], r=0.2) for a in (1000.0, -1000.0)),
        *(case(_min_p, logits=[0.0, -40.0, -50.0], r=r) for r in (1e-20, 1e-15)),
    ]


def _draws(own: Any, alias: Any) -> Any:
    return ((own + np.bincount(alias.astype(int), 1 - own, len(own))) / len(own)).round(12)


def _alias_case(p: Any) -> Case:
    def drawn(table: Any) -> object:
        own, alias = map(np.asarray, table)
        if own.shape != (len(p),) or not ((own >= -1e-9) & (own <= 1 + 1e-9)).all():
            raise BadAnswer(f"own should be {len(p)} numbers from 0 to 1, but is {own.round(3)}.")
        used = np.where(own < 1 - 1e-9, alias, 0)  # a full column never draws its alias
        if alias.shape != own.shape or not np.isin(used, range(len(p))).all():
            raise BadAnswer(f"Each alias should be an integer label, but they are {alias}.")
        draws = _draws(own, used)
        if not np.allclose(draws, p):
            if np.isin(alias, range(len(p))).all() and np.allclose(_draws(1 - own, alias), p):
                raise BadAnswer(
                    "Your shares belong to the aliases. Each own should be 1 minus yours."
                )
            if min(p) > 0 and np.isclose(own[np.argmin(p)], min(p)):
                raise BadAnswer("The shortest column's share is its probability, not C times that.")
        return draws

    def run(function: Function) -> object:
        return summarise(function(np.array(p)), drawn, "two vectors, own and alias")

    expected = Attempt(np.array(p))
    description = f"p = {describe(expected.value)}"
    return Case(description, run, expected, atol=1e-9, actual_label="Your table draws")


def _pour(
    p: Any,
    order: Function = lambda short, tall, heights: (short[-1], tall[-1]),
    *,
    gift: Function = lambda own: 1 - own,
    queue_for: Function = lambda height, short, tall: short if height < 1 else tall,
    go_on: Function = lambda short, tall: short and tall,
) -> Any:
    """Fill each short column from a tall one, which loses `gift(the short one's height)`."""
    heights, own, alias = len(p) * p, np.ones(len(p)), np.arange(len(p))
    short, tall = list(np.flatnonzero(heights < 1)), list(np.flatnonzero(heights >= 1))
    while go_on(short, tall):
        taker, donor = order(short, tall, heights.item)
        short.remove(taker)
        tall.remove(donor)
        own[taker], alias[taker] = heights[taker], donor
        heights[donor] -= gift(heights[taker])
        queue_for(heights[donor], short, tall).append(donor)
    return own, alias


def _pour_extremes(p: Any, gift: Function) -> Any:
    """Keep no lists: fill the lowest open column from the highest, until one is left."""
    heights, own, alias = len(p) * p, np.ones(len(p)), np.arange(len(p))
    waiting = list(range(len(p)))
    while len(waiting) > 1:
        waiting.remove(taker := min(waiting, key=heights.item))
        alias[taker] = max(waiting, key=heights.item)
        own[taker] = min(max(heights[taker], 0), 1)
        heights[alias[taker]] -= gift(heights[taker])
    return own, alias


def _pourings(**mistake: Function) -> list[Function]:
    """Make one mistake in each of the usual orders of pairing the columns."""
    orders: list[Function] = [
        lambda short, tall, height: (short[-1], tall[-1]),
        lambda short, tall, height: (short[0], tall[0]),
        lambda short, tall, height: (min(short), min(tall)),
        lambda short, tall, height: (min(short, key=height), max(sorted(tall), key=height)),
        lambda short, tall, height: (min(short), max(sorted(tall), key=height)),
    ]
    return [partial(_pour, order=order, **mistake) for order in orders]


def _alias_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    fixed = [[0.25, 0.75], [0.5, 0.5], [0.0, 1.0], [0.45, 0.45, 0.1], [0.4, 0.4, 0.1, 0.1]]
    drawn = [rng.dirichlet(np.ones(c)) for c in (*range(3, 13), 17, 24)]
    return [_alias_case(p) for p in [*fixed, *drawn]]


EXERCISES: list[Exercise] = [
    NumberExercise(
        "nucleus-by-hand",
        expected=0.4 / 0.85,
        hint="Add up the probabilities from the top until they reach 0.8, then renormalise.",
        mistakes=[
            Mistake(0.4, "The tokens that are kept must be renormalised."),
            Mistake(0.4 / 0.7, "Two tokens reach only 0.7. The one that crosses the line is kept."),
            Mistake(0.5, "Divide by what the kept tokens really sum to, and not by p."),
            Mistake(
                0.4 / 0.95,
                "You kept a token too many. Stop as soon as the total reaches 0.8.",
            ),
            Mistake(
                0.85,
                "That is the total that is kept. What share of it has the likeliest token?",
            ),
            Mistake(1, "That is greedy decoding. One token is not enough to reach 0.8."),
            Mistake(
                0.4 / 0.9,
                "You added up the tokens in their given order. Begin with the likeliest.",
            ),
            Mistake(
                0.45,
                "You shared what was cut equally. Renormalising keeps the ratios, so divide by the "
                "total.",
            ),
            Mistake(
                0.55,
                "You gave the favourite all that was cut. Every token that stays grows in "
                "proportion.",
            ),
            Mistake(
                1 / 3,
                "The tokens that stay are not made equal. They keep their ratios.",
            ),
            Mistake(
                softmax([0.4, 0.3, 0.15])[0],
                "You took a softmax of probabilities. To renormalise, divide them by their total.",
            ),
            *variants(
                "That is a kept token, but not the likeliest.",
                0.3 / 0.85,
                0.15 / 0.85,
            ),
            *variants(
                "You multiplied by p or by the kept total. Renormalising divides by that total.",
                0.32,
                0.34,
            ),
        ],
    ),
    NumberExercise(
        "min-p-order",
        expected=0.01,
        rtol=1e-6,
        hint="Write each test as a limit on the gap between a logit and the largest one.",
        mistakes=[
            Mistake(0.1, "Heating first narrows every gap, so more tokens pass the same test."),
            Mistake(0.05, "Temperature divides a logarithm. What does that do to the ratio?"),
            Mistake(
                0.1**0.5,
                "You took the square root, which keeps fewer tokens. Heating first keeps more.",
            ),
            Mistake(
                0.2,
                "Temperature does not scale the fraction. It scales the gap between logits.",
            ),
            Mistake(
                2 * np.log(10),
                "That is the largest gap between logits. Which fraction allows it?",
            ),
            *variants(
                "That is a gap between logits. Which fraction allows the right gap?",
                np.log(10),
                np.log(0.1),
                np.log(0.01),
            ),
            Mistake(
                100,
                "That is the ratio upside down. A fraction is at most 1.",
            ),
            Mistake(
                0.0001,
                "You allowed for the temperature twice. It doubles the gap only once.",
            ),
            *variants(
                "You changed the share that is left over. It is the ratio to the favourite that T "
                "acts on.",
                1 - 0.9**2,
                1 - 0.9**0.5,
            ),
        ],
    ),
    FunctionExercise(
        "gumbel-max",
        _gumbel_cases,
        hint="Turn u into Gumbel noise, add it to logits / T, and take each row's argmax.",
        mistakes=[
            Mistake(
                lambda a, u, T: np.argmax(a / T - _gumbel(u), axis=1),
                "The noise has the wrong sign. The shortest time wins, so negate its logarithm.",
            ),
            Mistake(
                lambda a, u, T: np.argmax((a + _gumbel(u)) / T, axis=1),
                "Your temperature has no effect. It must change the logits and not the noise, "
                "since scaling or shifting every score alike cannot change an argmax.",
            ),
            Mistake(
                lambda a, u, T: _race(a, u, 1 / T),
                "Your temperature works backwards. Heat should shrink the logits beside the "
                "noise: divide them by T, or multiply the noise by it.",
            ),
            Mistake(
                lambda a, u, T: np.argmax(a / T + u, axis=1),
                "Uniform noise can never overcome a lead of 1. It needs two logarithms.",
            ),
            Mistake(
                lambda a, u, T: np.argmax(a / T - np.log(u), axis=1),
                "That is a waiting time, -log u. Gumbel noise takes a second logarithm.",
            ),
            Mistake(
                lambda a, u, T: np.max(a / T + _gumbel(u), axis=1),
                "These are the winning scores. We want their positions.",
            ),
            Mistake(
                lambda a, u, T: np.argmin(a / T + _gumbel(u), axis=1),
                "The lowest noisy logit won. The shortest time belongs to the highest.",
            ),
            Mistake(
                lambda a, u, T: _race(a, 1 - u, T),
                "Using 1 - u gives the right distribution, but other draws. Use the chapter's "
                "formula.",
            ),
            Mistake(
                lambda a, u, T: _race(softmax(a / T), u, 1),
                "You added the noise to probabilities. It belongs on their logarithms.",
            ),
            Mistake(
                lambda a, u, T: np.argmax(a / T - np.log(np.log(u)), axis=1),
                "Class 0 always wins. log u is negative, so is your noise all NaN?",
            ),
            *variants(
                "exp(logit / T) left the range of a float. Add the noise to the logits instead.",
                lambda a, u, T: np.argmin(-np.log(u) / np.exp(a / T), axis=1),
                lambda a, u, T: _race(np.log(np.exp(a / T) / np.exp(a / T).sum()), u, 1),
            ),
            Mistake(
                partial(_race_with_epsilon, 1e-10),
                "Your noise never grows large enough for a very unlikely class to win. Is there "
                "an epsilon or a clip in it? Every u is above 0 and below 1, so none is needed.",
            ),
            Mistake(
                lambda a, u, T: np.argmax(a / T + _gumbel(u), axis=0),
                "You found the best draw for each class. Each row of u is one draw.",
            ),
            Mistake(
                lambda a, u, T: _race(a, u, T**2),
                "The temperature acts twice. Divide the logits by T or multiply the noise by it, "
                "but not both.",
            ),
            Mistake(
                lambda a, u, T: np.argmax(a / T + np.log(u), axis=1),
                "Your noise has only one logarithm. Gumbel noise is -log(-log u).",
            ),
            Mistake(
                lambda a, u, T: _race(np.exp(a / T), u, 1),
                "You added the noise to exponentials. It belongs on the logits themselves.",
            ),
            Mistake(
                lambda a, u, T: _race(np.log(a), u, T),
                "You took the logarithm of the logits. They are logarithms already.",
            ),
            Mistake(
                lambda a, u, T: np.full(len(u), a.argmax()),
                "The noise is missing, or the same for every class, so the favourite always wins.",
            ),
            Mistake(
                lambda a, u, T: np.argmax(a / T + _gumbel(u)),
                "You took one argmax over the whole matrix. Each row of u is a draw: use `axis=1`.",
            ),
        ],
    ),
    FunctionExercise(
        "top-p",
        _nucleus_cases,
        hint="Sort, and keep a class if those before it total less than top_p. Always keep one.",
        mistakes=[
            Mistake(
                lambda p, top: _nucleus(p, top) if top else p * np.nan,
                "At top_p = 0 you kept nothing. The likeliest class must always stay.",
            ),
            Mistake(
                lambda p, top: p * (_nucleus(p, top) > 0) / top,
                "The kept classes usually total more than top_p. Divide by their real sum.",
            ),
            *variants(
                "Your result sums to a hair less than 1. The kept total is never 0, so the "
                "denominator needs no epsilon.",
                *(partial(_nucleus_with_epsilon, e) for e in (1e-6, *EPSILONS) if e > 1e-13),
            ),
            Mistake(lambda p, top: p * (_nucleus(p, top) > 0), "What is kept must sum to 1."),
            Mistake(
                lambda p, top: np.sort(_nucleus(p, top))[::-1],
                "Your result is still in sorted order. Put each class back in its own place.",
            ),
            *variants(
                "You dropped the class that crosses the line, so the rest total less than top_p.",
                partial(_keep_first, lambda totals, top: max(1, sum(totals <= top))),
                partial(_keep_first, lambda totals, top: max(1, sum(totals < top))),
                partial(_keep_first, lambda totals, top: sum(totals <= top)),
                partial(_keep_first, lambda totals, top: np.argmax(totals >= top)),
            ),
            Mistake(
                partial(_keep_first, lambda totals, top: np.argmax(totals >= top) + 1),
                "Rounding left the last running total just below 1, so none reached top_p. What "
                "does argmax return when nothing is True?",
            ),
            Mistake(
                partial(_keep_first, lambda totals, top: sum(totals <= top) + 1),
                "The total reached top_p exactly, which is enough, but you kept one more class.",
            ),
            Mistake(
                partial(_keep_first, _enough, order=np.argsort),
                "You began with the least likely class. np.argsort sorts upwards.",
            ),
            Mistake(
                partial(_keep_first, _enough, order=lambda p: np.arange(len(p))),
                "You took the classes in their given order. Begin with the likeliest.",
            ),
            Mistake(
                lambda p, top: np.sort(_nucleus(p, top))[::-1][np.argsort(-p)],
                "Indexing by the same order again does not undo a sort. Assign through it.",
            ),
            Mistake(
                lambda p, top: [q for q in _nucleus(p, top) if q],
                "A class that is cut keeps its place, with a probability of 0.",
            ),
            Mistake(
                partial(_keep_first, lambda totals, top: _enough(totals, top) + 1),
                "You kept one class beyond the one that crosses the line.",
            ),
            *variants(
                "You compared each probability with top_p. It is their running total that must "
                "reach it.",
                lambda p, top: _renormalised(p * (p >= top)),
                lambda p, top: _renormalised(p * (p >= min(top, p.max()))),
                lambda p, top: _renormalised(p * (p <= top)),
            ),
            Mistake(
                lambda p, top: _renormalised(p * np.sort(_nucleus(p, top) > 0)[::-1]),
                "You cut by position in the original vector. Your mask belongs to the sorted one.",
            ),
            *variants(
                "You took a softmax of probabilities. To renormalise, divide them by their total.",
                lambda p, top: softmax(np.where(_nucleus(p, top), p, -np.inf)),
                lambda p, top: softmax(p * (_nucleus(p, top) > 0)),
            ),
            *variants(
                "The classes that stay should keep their ratios. Return their probabilities, "
                "renormalised.",
                lambda p, top: _nucleus(p, top) > 0,
                lambda p, top: _renormalised(_nucleus(p, top) > 0),
            ),
            Mistake(
                lambda p, top: _nucleus(p, 1 - top),
                "You kept the likeliest classes until they totalled 1 - top_p. They must total "
                "top_p.",
            ),
        ],
    ),
    NumberExercise(
        "tail-risk",
        expected=1 - 0.99**200,
        hint="Find the chance that all 200 tokens avoid the tail.",
        mistakes=[
            Mistake(2, "That is the expected number of tail tokens. A probability is at most 1."),
            Mistake(0.99**200, "That is the chance that there is none."),
            Mistake(0.01, "That is the risk at one step. There are 200 of them."),
            Mistake(
                200 * 0.01 * 0.99**199,
                "That is the chance of exactly one. Two or more count as well.",
            ),
            Mistake(
                1,
                "It is likely, but not certain. The opposite of at least one is none, whose "
                "chance at each step is 0.99, and not 0.01.",
            ),
            Mistake(
                0.01**200,
                "Only the chance that all 200 are nonsense is that small. One is enough.",
            ),
            Mistake(
                0.99,
                "That is the chance that one step is safe. There are 200 of them.",
            ),
            Mistake(
                0.01 * 0.99**199,
                "That is the chance that the last token is the first nonsense. It may come "
                "anywhere.",
            ),
            Mistake(
                1 - 0.999**200,
                "You took 1% for 0.001. It is 0.01.",
            ),
        ],
    ),
    FunctionExercise(
        "alias-table",
        _alias_cases,
        hint="Top up a short column from a tall one, and then see whether the tall one is short.",
        mistakes=[
            *variants(
                "A full column holds 1 / C of the probability, so the heights start at C × p.",
                lambda p: (p, np.full(len(p), p.argmax())),
                lambda p: (np.where(_pour(p)[0] < 1, p, 1), _pour(p)[1]),
                lambda p: (np.ones(len(p)), np.arange(len(p))),
            ),
            *variants(
                "A class gave away more than it had to spare. Lower the donor after each gift, "
                "and if it is now short, it needs filling itself.",
                lambda p: (np.minimum(len(p) * p, 1), np.full(len(p), p.argmax())),
                *_pourings(gift=lambda own: 0),
                *_pourings(gift=lambda own: own - 1),
                *_pourings(queue_for=lambda height, short, tall: tall),
            ),
            *variants(
                "The donor is left at the wrong height. It loses just what the short column "
                "lacks, which is 1 less that column's own share.",
                partial(_pour_extremes, gift=lambda own: own),
                *_pourings(gift=lambda own: own),
                *_pourings(gift=lambda own: 1),
            ),
            *variants(
                "Each donor gives only once. It may be tall still, or short now: look, and put "
                "it back on the list where it belongs.",
                *_pourings(queue_for=lambda height, short, tall: []),
                *_pourings(queue_for=lambda height, short, tall: short if height < 1 else []),
            ),
            *variants(
                "A donor that has become short is never filled. Put it on the list of short "
                "columns.",
                # When the tallest always gives, this looks just like leaving it among the tall.
                *_pourings(queue_for=lambda height, short, tall: [] if height < 1 else tall)[:3],
            ),
            *variants(
                "You looked for a donor when none was left. Rounding can leave the last column a "
                "hair below 1, so stop as soon as either list is empty.",
                *_pourings(go_on=lambda short, tall: short),
            ),
            Mistake(
                lambda p: (1 - _pour(p)[0], _pour(p)[1]),
                "You returned each alias's share. own is what a column keeps for its own class.",
            ),
            Mistake(lambda p: _pour(p)[::-1], "The two vectors are swapped. own comes first."),
        ],
    ),
    BreakExercise(
        "break-the-nucleus",
        inputs={"p": 1},
        admit=_admit_distribution,
        faulty=_hasty_top_p,
        judge=lambda result, *_: "" if np.isnan(result).any() else NOTHING_LOST,
        right=_nucleus,
        explanation="The favourite alone is over the limit, so the code cut every class and "
        "divided 0 by 0. It fails just when the model is surest.",
        mistakes=[
            Mistake([0.5, 0.3, 0.2], NOTHING_LOST),
            Mistake([0.9, 0.1], NOTHING_LOST),
            Mistake([0, 0], NOT_A_DISTRIBUTION),
            Mistake([1, 0], ONLY_ONE_CLASS),
        ],
    ),
    FunctionExercise(
        "repair-min-p",
        _min_p_cases,
        hint="A ratio of two probabilities is the exponential of a difference of two logits.",
        mistakes=[
            *(
                Mistake(partial(_masked_unless, keep), hint)
                for keep, hint in [
                    (
                        lambda a, r: a >= r * a.max(),
                        "You still compare a logit with a fraction of a logit. The fraction "
                        "belongs to the probabilities.",
                    ),
                    (
                        lambda a, r: a >= np.log(r) * a.max(),
                        "You multiplied by log r. The logarithm turns r × p into a sum.",
                    ),
                    (
                        lambda a, r: a >= np.log(r * a.max()),
                        "You took the logarithm of the largest logit. It is one already.",
                    ),
                    (
                        lambda a, r: a >= a.max() + np.log10(r),
                        "You used base 10. Logits are natural logarithms.",
                    ),
                    (
                        lambda a, r: a >= a.max() + np.log2(r),
                        "You used base 2. Logits are natural logarithms.",
                    ),
                    (
                        lambda a, r: a >= a.max(),
                        "Only the favourite stays. Shifting the logits makes the largest 0, and "
                        "any fraction of 0 is 0. The fraction belongs to the probabilities.",
                    ),
                    (
                        lambda a, r: a >= r * softmax(a).max(),
                        "You compare a logit with a probability. Both sides need the same units.",
                    ),
                    (
                        lambda a, r: softmax(a) >= r * a.max(),
                        "You compare a probability with a logit. Both sides need the same units.",
                    ),
                    (
                        lambda a, r: a - a.min() >= r * np.ptp(a),
                        "You measure up from the smallest logit, which should play no part. The "
                        "fraction belongs to the probabilities.",
                    ),
                    (
                        lambda a, r: a >= np.log(r),
                        "You left out the largest logit. The limit is measured down from it.",
                    ),
                    (
                        lambda a, r: a >= a.max() - r,
                        "You allow a gap of r itself. Which gap makes the ratio r?",
                    ),
                    (
                        lambda a, r: a >= a.max() - np.log(r),
                        "log r is negative, so subtracting it puts the limit above every logit.",
                    ),
                    (
                        lambda a, r: softmax(a) >= r,
                        "You keep probabilities of at least r. The limit is r times the largest.",
                    ),
                    (
                        lambda a, r: a > a.max() + np.log(r),
                        "A token that is exactly at the limit stays. At r = 1 you kept none.",
                    ),
                    (
                        lambda a, r: a < a.max() + np.log(r),
                        "You masked the likely tokens and kept the tail.",
                    ),
                    (
                        lambda a, r: np.exp(a) >= r * np.exp(a).max(),
                        "The exponentials left the range of a float. Compare logits instead.",
                    ),
                    (
                        lambda a, r: np.exp(a) / np.exp(a).sum() >= r * softmax(a).max(),
                        "The exponentials left the range of a float. Compare logits instead.",
                    ),
                    (
                        lambda a, r: a >= a.max() + np.log(r + 1e-10),
                        "A tiny r acts like a larger one. It is above 0, so it needs no epsilon.",
                    ),
                ]
            ),
            Mistake(
                lambda a, r: _min_p(a, r) - a.max(),
                "You kept the right tokens, but shifted their logits. Return them as they came.",
            ),
            Mistake(
                lambda a, r: np.where(_min_p(a, r) > -np.inf, a, 0),
                "A logit of 0 is an ordinary score. It takes -inf to mask a token.",
            ),
            Mistake(
                lambda a, r: softmax(_min_p(a, r)),
                "Those are the right probabilities. Return the masked logits.",
            ),
            *variants(
                "You kept the right tokens, but returned log-probabilities. Return the logits as "
                "they came.",
                lambda a, r: _min_p(a, r) - logsumexp(a),
                lambda a, r: log_softmax(_min_p(a, r)),
            ),
            Mistake(
                lambda a, r: np.where(_min_p(a, r) > -np.inf, softmax(a), -np.inf),
                "You kept the right tokens, but returned probabilities. Return the logits as they "
                "came.",
            ),
            Mistake(
                lambda a, r: _min_p(a, r) > -np.inf,
                "That is the mask. Use it to put -inf in place of the logits that are cut.",
            ),
            Mistake(
                lambda a, r: a[_min_p(a, r) > -np.inf],
                "A token that is cut keeps its place, with a logit of -inf.",
            ),
            *variants(
                "You kept the right tokens, but masked the others with something other than -inf.",
                *(
                    lambda a, r, x=x: np.where(_min_p(a, r) > -np.inf, a, x)
                    for x in (-1e9, np.inf, np.nan)
                ),
            ),
        ],
    ),
]
