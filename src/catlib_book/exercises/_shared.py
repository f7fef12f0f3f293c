"""What the checks of several chapters have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from catlib import Tree
from catlib_book._grading.attempt import Attempt, as_real_array, describe
from catlib_book._grading.exercise import BadAnswer, Case, Function, Mistake, variants
from catlib_book._grading.memory import peak_bytes
from catlib_book._messages import Phrase, as_message

EPSILONS = (1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 2**-52, 1e-300)  # added to avoid log 0
CONSTANTS = (1e-6, 1e-7, *EPSILONS)  # with the coarser ones that suit float32


def shares(weights: Any, constant: float = 0) -> Any:
    """Divide weights by their total, to which a mistake may have added a constant."""
    return weights / (weights.sum() + constant)


def require_distribution(p: Any, name: str, *, tolerance: float) -> None:
    """Refuse a learner's vector unless it lies on the simplex."""
    if (p < 0).any() or abs(p.sum() - 1) > tolerance + 1e-15:  # the sum itself is rounded
        raise BadAnswer(
            "`{name}` must hold probabilities: none negative, and a sum within {tolerance:g} of 1.",
            name=name,
            tolerance=tolerance,
        )


def within_memory(call: Callable[[], object], most: int = 30_000) -> object:
    """Return what `call` does, unless it holds more than `most` bytes at once."""
    # Python keeps up to 2,000 spent tuples for reuse, which look like a hoard until it has enough.
    results = []
    for _ in range(4):
        peak = peak_bytes(lambda: results.append(call()))
        if peak <= most:
            return results[0]
    raise BadAnswer(
        "You held {peak:,.0f} kB at once, and may hold {most} kB.",
        peak=peak / 1000,
        most=most // 1000,
    )


def same_seed_case(train: Callable[[Function, np.random.Generator], object]) -> Case:
    """Require that the array which `train` gets from an answer depends on its generator alone."""

    def run(function: Function) -> bool:
        one, other = (as_real_array(train(function, np.random.default_rng(0))) for _ in range(2))
        if one is None or other is None or not np.allclose(one, other, equal_nan=True):
            raise BadAnswer("The results differ. Take every random number from `rng`.")
        return True

    return Case("Do two short runs with the same seed give the same result?", run, Attempt(True))


def summarise(result: object, summary: Function, wanted: Phrase) -> object:
    """Reduce a result that has many right forms, without blaming the learner's code for errors."""
    if result is None:  # the grader has a hint for a missing return
        return None
    try:
        return summary(result)
    except BadAnswer:
        raise
    except Exception:
        raise BadAnswer(
            "We need {wanted}, not {result}.",
            wanted=as_message(wanted),
            result=describe(result),
            variety=type(result),
        ) from None


def summarise_tree(children: Any, n_leaves: int, summary: Function) -> object:
    """Summarise the tree that a learner's table describes."""
    return summarise(children, lambda c: summary(_as_tree(c, n_leaves)), "a table of children")


def _as_tree(children: Any, n_leaves: int) -> Tree:
    try:
        tree = Tree(children)
    except ValueError as error:
        raise BadAnswer(
            "Your table is not a tree. The library says: {error}.",
            error=error,
            variety=_flaw(children),
        ) from None
    if tree.n_leaves != n_leaves:
        raise BadAnswer(
            "Your tree has {found} leaves, and should have {wanted}.",
            found=tree.n_leaves,
            wanted=n_leaves,
        )
    return tree


def _flaw(children: Any) -> str:
    table = as_real_array(children)
    if table is None or table.shape[1:] != (2,):
        return "shape"
    if not np.all((table >= 0) & (table % 1 == 0)):
        return "numbers"
    next_node = len(table) + 1 + np.arange(len(table))
    return "order" if (table.max(axis=1) >= next_node).any() else "repeats"


def bisection_mistakes(temperature: Function) -> list[Mistake[Function]]:
    """Return the ways in which a search for `temperature`, from 0.001 to 1000, goes wrong."""

    def between(low: float, high: float, *arguments: Any) -> Any:
        return np.clip(temperature(*arguments), low, high)

    return [
        *variants(
            "Your search ran to one end of its range. Is the comparison the wrong way round, or "
            "the sign of what you compare? And are the logits divided by T?",
            lambda *_: 1000,
            lambda *_: 0.001,
            lambda *arguments: 1000 if temperature(*arguments) < 1 else 0.001,
        ),
        *variants(
            "Your search stopped at its upper end. Large logits need a large temperature.",
            *(partial(between, 0.001, high) for high in (1, 10, 100)),
        ),
        *variants(
            "Your search stopped at its lower end. Small logits need a small temperature. Is the "
            "bound too high, or are your steps too few or too coarse to get below it?",
            *(partial(between, low, 1000) for low in (0.01, 0.1, 1)),
        ),
    ]
