"""Say something true about a wrong result that matches none of its exercise's known mistakes."""

from collections.abc import Sequence
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from catlib_book._grading.attempt import Attempt, as_real_array, attempt
from catlib_book._grading.case import Case
from catlib_book._grading.mistake import BadAnswer, Function, Mistake, variants
from catlib_book._messages import Message, Phrase

Numbers: TypeAlias = NDArray[np.float64]

# Slips that any function can make, each as what it does to the right result.
SLIPS: list[Mistake[Function]] = [
    Mistake(np.negative, "The sizes are right, but every sign is reversed."),
    Mistake(np.transpose, "Your result is transposed: its rows should be its columns."),
    Mistake(lambda x: x + 1, "Every value is one too large. Where does your counting start?"),
    Mistake(lambda x: x - 1, "Every value is one too small. Where does your counting start?"),
    Mistake(lambda x: 100 * x, "That looks like a percentage. Give a plain fraction."),
    Mistake(
        lambda x: x / np.log(2),
        "Every wrong value is 1.443 times the right one: bits for nats?",
    ),
    Mistake(
        lambda x: x * np.log(2), "Every wrong value is 0.693 times the right one: nats for bits?"
    ),
    *variants(
        "Your values are right, but rounded too far. Return them in full.",
        *(partial(np.round, decimals=decimals) for decimals in range(1, 11)),
    ),
]


def slip(cases: Sequence[Case], attempts: Sequence[Attempt]) -> Phrase:
    """Find a slip that turns what was expected into what the learner gave, on every trial."""
    # A broken rule, such as one on memory, leaves no result to compare.
    pairs = [p for p in zip(cases, attempts, strict=True) if not isinstance(p[1].error, BadAnswer)]
    if all(trial.same(actual, trial.expected) for trial, actual in pairs):
        return ""
    for slip in SLIPS:
        if all(
            trial.same(actual, _slipped(trial.expected, slip.answer)) for trial, actual in pairs
        ):
            return slip.hint
    return ""


def _slipped(right: Attempt, slip: Function) -> Attempt:
    return right if right.error else attempt(slip, as_real_array(right.value))


def wrong_form(value: object, expected: object) -> Phrase:
    """Say why a result cannot even be compared with the expected one, if it cannot."""
    if value is None:
        return "Your function gave back nothing. Is a return statement missing?"
    numbers, shape = as_real_array(value), np.shape(np.asarray(expected))
    if numbers is None:
        if hasattr(type(value), "detach"):
            return "NumPy cannot read this tensor. Return `tensor.detach().cpu().numpy()`."
        if isinstance(value, list | tuple):
            return "The result should be one number or one array. Do its pieces need joining?"
        kind = type(value).__name__
        return Message(
            "The result should be made of real numbers, but yours is a {kind}.", kind=kind
        )
    if (got := numbers.shape) != shape:
        return Message(
            "The result should have shape {shape}, but yours has shape {got}.", shape=shape, got=got
        )
    return ""


@np.errstate(all="ignore")
def remark(cases: Sequence[Case], attempts: Sequence[Attempt], failure: int) -> Phrase:
    """Describe how the failing result, which has the right shape, differs from the expected."""
    trial = cases[failure]
    got, right = (np.asarray(as_real_array(a.value)) for a in (attempts[failure], trial.expected))
    wrong = ~np.isclose(got, right, rtol=trial.rtol, atol=trial.atol, equal_nan=True)
    return (
        _not_finite(got[wrong], right[wrong])
        or _in_every_trial(cases, attempts)
        or _in_this_trial(got, right, wrong)
    )


def _not_finite(got: Numbers, right: Numbers) -> Phrase:
    if np.isnan(got).any():
        return (
            "Your result holds nan, which comes from 0 × inf, inf - inf, 0 / 0, inf / inf, or the "
            "logarithm of a negative number."
        )
    if np.isinf(got).any() and np.isfinite(right).all():
        return (
            "Your result is infinite where it should be finite. An exponential that overflows, "
            "the logarithm of 0 or a division by 0 can do that."
        )
    if np.isinf(right).all() and np.isfinite(got).all():
        return "Your result is finite where it should be infinite."
    return ""


def _in_every_trial(cases: Sequence[Case], attempts: Sequence[Attempt]) -> Phrase:
    pairs = [
        (as_real_array(actual.value), as_real_array(trial.expected.value))
        for trial, actual in zip(cases, attempts, strict=True)
        if trial.expected.error is None
    ]
    flat = [
        (got.ravel(), right.ravel())
        for got, right in pairs
        if got is not None and right is not None and got.shape == right.shape
    ]
    if len(flat) < len(pairs):
        return ""
    got, right = map(np.concatenate, zip(*flat, strict=True))
    if got.size > 1 and np.all(got == got[0]):
        return Message("Every value that you return is {got:.6g}, whatever the input.", got=got[0])
    relation = _relation(got, right)
    return relation and Message("In every trial, {relation}.", relation=relation)


def _in_this_trial(got: Numbers, right: Numbers, wrong: NDArray[np.bool_]) -> Phrase:
    error = np.max(abs(got - right)[wrong] / abs(right[wrong]))
    if error < 1e-3:
        return Message(
            "You are very close: the largest relative error is {error:.0e}, still too much.",
            error=error,
        )
    if relation := _relation(got.ravel(), right.ravel()):
        return Message("In this trial, {relation}.", relation=relation)
    if got.size > 1 and np.allclose(np.sort(got, None), np.sort(right, None), atol=0):
        return "In this trial you have the right values, but in other places."
    if got.size > 2 and wrong.sum() == 1:
        index = np.argwhere(wrong)[0].tolist()
        return Message("In this trial only the entry at index {index} is wrong.", index=index)
    if got.ndim == 2 and len(got) > 1 and len(rows := np.flatnonzero(wrong.any(axis=1))) == 1:
        return Message("In this trial only the row at index {rows} is wrong.", rows=rows[0])
    return ""


def _relation(got: Numbers, right: Numbers) -> Phrase:
    """Find one factor or one shift. It takes two different values to tell either from chance."""
    finite = np.isfinite(right)
    got, right = got[finite], right[finite]
    if len(np.unique(right[right != 0])) < 2:
        return ""
    largest, smallest = abs(right).argmax(), abs(right).argmin()
    factor, shift = got[largest] / right[largest], got[smallest] - right[smallest]
    if factor and abs(factor - 1) > 1e-3 and np.allclose(got, factor * right, 1e-6, 1e-12):
        return Message("each of your values is {factor:.4g} times the right one", factor=factor)
    if abs(shift) > 1e-3 and np.allclose(got - right, shift, 1e-6, 0):
        if shift > 0:
            return Message("each of your values is {shift:.4g} too large", shift=shift)
        return Message("each of your values is {shift:.4g} too small", shift=-shift)
    return ""
