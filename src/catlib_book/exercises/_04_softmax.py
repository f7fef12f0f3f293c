"""Checks for chapter 4."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from catlib import softmax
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
from catlib_book._grading.memory import peak_bytes
from catlib_book.exercises._shared import EPSILONS, bisection_mistakes, shares

LARGE_LOGITS = "Keep the logits from -100 to 100. This fault has nothing to do with overflow."
LARGE_MATRIX = "A small matrix is enough: use at most 10 rows and 10 columns."
RAISED = "That fails loudly. For which shapes can NumPy line the sums up with the columns?"
ONE_COLUMN = "With one class, no other can become the favourite. Use two columns or more."
EQUAL_SUMS = (
    "The result is right, because no row has a different sum from any other. So it does not "
    "matter which sum divides which entry."
)
SAME_FAVOURITES = (
    "The probabilities are wrong, but no class with a smaller logit has taken the lead. Each "
    "column is divided by one row's sum. Can you make a favourite's divisor much larger than its "
    "rival's?"
)
ALL_TIED = "In each row the logits tie, so there is no favourite to lose. Give one a slight lead."


def softmax_mistakes(shifted: bool) -> list[Mistake[Function]]:
    """Return the wrong ways to exponentiate and divide. Chapter 6 meets them too."""

    def total(terms: Any) -> Any:
        return terms.sum(axis=-1, keepdims=True)

    def applied(formula: Function, a: Any) -> Any:
        return formula(a - a.max(axis=-1, keepdims=True) if shifted else a)

    formulas: list[Mistake[Function]] = [
        *variants(
            "Your rows sum to slightly less than 1, as if a small constant had been added to the "
            "denominator. This sum is never 0, so it needs no such protection.",
            *(
                lambda a, k=k: np.exp(a) / (total(np.exp(a)) + 10.0**-k)
                for k in (6, 7, 8, 9, 10, 12)
            ),
        ),
        Mistake(np.exp, "These are the terms. Each must still be divided by the sum of its row."),
        Mistake(
            lambda a: np.exp(a) / total(a),
            "You divided by the sum of the logits. Z is the sum of their exponentials.",
        ),
        Mistake(
            lambda a: np.exp(a - total(a)),
            "You divided by the exponential of the sum. Z is the sum of the exponentials.",
        ),
        Mistake(lambda a: a / total(np.exp(a)), "The numerator needs its exponential too."),
        Mistake(
            lambda a: a / total(a),
            "You normalised the logits themselves. What makes them positive first?",
        ),
        Mistake(
            lambda a: np.exp(a) / np.exp(a).mean(axis=-1, keepdims=True),
            "You divided by the mean of the terms. Divide by their sum.",
        ),
        Mistake(
            lambda a: np.exp(a) / np.exp(a).sum(axis=0),
            "You summed down the columns. Each example's classes lie along the last axis.",
        ),
        Mistake(
            lambda a: softmax(-a), "The smallest logit got the most. Check the exponent's sign."
        ),
        Mistake(
            lambda a: 1 / (1 + np.exp(-a)),
            "That is a sigmoid of each logit. In softmax the classes share one denominator.",
        ),
        Mistake(
            lambda a: a - np.log(total(np.exp(a))),
            "These are the logarithms of the answer. We want probabilities.",
        ),
    ]
    return [Mistake(partial(applied, wrong.answer), wrong.hint) for wrong in formulas]


def _axis_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    shapes = [(2, 3), (4,), (2, 2, 2), (1, 5), (5, 1), (3, 4, 10), (20, 10)]
    return [
        case(softmax, rtol=1e-13, atol=0, logits=[[0.0, 0.0], [1.0, 3.0]]),
        *(case(softmax, logits=rng.normal(size=shape).round(1)) for shape in shapes),
    ]


def _batch_softmax(logits: Any) -> Any:
    terms = np.exp(logits)
    return terms / terms.sum(axis=-1)


def _admit_matrix(logits: Any) -> tuple[Any]:
    if max(logits.shape) > 10:
        raise BadAnswer(LARGE_MATRIX)
    if np.abs(logits).max() > 100:
        raise BadAnswer(LARGE_LOGITS)
    return (logits,)


def _judge_favourites(p: Any, logits: Any) -> str:
    if isinstance(p, Exception):
        return RAISED
    if logits.shape[1] == 1:
        return ONE_COLUMN
    favourites = logits == logits.max(axis=1, keepdims=True)
    if favourites.all():
        return ALL_TIED
    if (p.max(axis=1) > (1 + 1e-9) * (p * favourites).max(axis=1)).any():
        return ""
    return EQUAL_SUMS if np.allclose(p, softmax(logits), rtol=1e-9, atol=0) else SAME_FAVOURITES


def _allowed_softmax(logits: Any, allowed: Any, forbidden_logit: float = -np.inf) -> Any:
    return softmax(np.where(allowed, logits, forbidden_logit))


def _mask_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    given = [
        ([2.0, 1.0, 0.0], [True, False, True]),
        ([-66.6, -66.8, -67.5], [True, True, False]),
        ([1.0, 3.0], [True, True]),
        ([-300.0, -301.0, -299.0, -302.0], [False, True, False, True]),
        *(
            (rng.normal(rng.normal(0, 50), 2, c).round(1), rng.permutation(c) <= c // 2)
            for c in range(3, 10)
        ),
        ([1000.0, 1001.0, 0.0], [True, True, False]),
        ([2000.0, 1.0, 0.0], [False, True, True]),
        ([-1e300, -1e300, -1e300], [True, False, True]),
    ]
    return [case(_allowed_softmax, atol=0, logits=a, allowed=allowed) for a, allowed in given]


def _jacobian_product(p: Any, g: Any) -> Any:
    return (np.diag(p) - np.outer(p, p)) @ g


def _square_arrays_used(function: Function) -> int:
    C = 1000
    peak = peak_bytes(lambda: function(np.full(C, 1 / C), np.ones(C)))
    if peak >= 8 * C * C:
        raise BadAnswer(f"You held {peak / 1e6:.0f} MB at once, enough for such an array.")
    return 0


def _backward_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_jacobian_product, p=[0.25, 0.75], g=[1.0, 0.0]),
        case(_jacobian_product, p=[0.5, 0.3, 0.2], g=[2.0, 2.0, 2.0]),
        case(_jacobian_product, p=[0.6, 0.0, 0.4], g=[1.0, 5.0, -2.0]),
        *(
            case(_jacobian_product, p=rng.dirichlet(np.ones(c)), g=rng.normal(size=c))
            for c in range(1, 20)
        ),
        Case(
            "1,000 classes\nthe memory used, in arrays of 1,000 × 1,000",
            _square_arrays_used,
            Attempt(0),
        ),
    ]


def _naive_softmax(a: Any) -> Any:
    return np.exp(a) / np.exp(a).sum()


def _entropy(p: Any) -> Any:
    return -p[p > 0] @ np.log2(p[p > 0])


def _entropy_with_zeros(p: Any) -> Any:
    return -(p * np.log2(p)).sum()


def _temperature(logits: Any, bits: float, entropy: Function = _entropy) -> float:
    cold, hot = 1e-3, 1e3
    for _ in range(26):
        T = (cold * hot) ** 0.5
        cold, hot = (cold, T) if entropy(softmax(logits / T)) > bits else (T, hot)
    return float(T)


def _with_harmless_changes(function: Function) -> float:
    """Vary the first trial. A search that meets NaN may end anywhere, so name the change."""
    right = _temperature(np.array([2.0, 1.0, 0.0]), 1.0)
    for change, logits in (
        ("A shift", [1002.0, 1001.0, 1000.0]),
        ("A shift", [-1000.0, -1001.0, -1002.0]),
        ("A hopeless class", [2.0, 1.0, 0.0, -2000.0]),
    ):
        message = f"{change} should make no difference, but for {logits} your function"
        try:
            T = function(np.array(logits), 1.0)
        except (ValueError, OverflowError):
            raise BadAnswer(f"{message} raised an error.") from None
        if T is None or not np.isclose(T, right, rtol=0.05, atol=0):
            raise BadAnswer(f"{message} returned {describe(T)}.")
    return right


def _lost_at(level: float, raises: bool, logits: Any, bits: float) -> float:
    """Stand for every search that goes astray only where all the logits lie near `level`."""
    if np.abs(logits - level).max() > 5:
        return _temperature(logits, bits)
    if raises:
        raise ValueError("NaN among the probabilities")
    return 0.001


def _temperature_in_units(bits_per_unit: float, logits: Any, target: float) -> float:
    """A target above the greatest entropy drives a bisection to its upper end."""
    bits = target * bits_per_unit
    return _temperature(logits, bits) if bits < np.log2(len(logits)) else 1000


def _on_a_grid(step: float, snap: Function, logits: Any, bits: float) -> Any:
    return 0.001 + step * snap((_temperature(logits, bits) - 0.001) / step)


def _five_figures_case(trials: list[Case]) -> Case:
    """Ask for accuracy last, so that every search that stops too soon fails in the same way."""
    right = [trial.expected.value for trial in trials]

    def run(function: Function) -> object:
        for trial, T in zip(trials, right, strict=True):
            found = Attempt(trial.run(function))
            if not replace(trial, rtol=1e-4).same(found, trial.expected):
                raise BadAnswer(f"You returned {describe(found.value)} in place of {T:.5g}.")
        return right

    return Case("some earlier trials again, to five significant figures", run, Attempt(right))


def _entropy_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    given = [
        ([2.0, 1.0, 0.0], 1.0),
        ([2.0, 1.0, 0.0], 0.4),
        ([200.0, 100.0, 0.0], 1.5),
        ([0.02, 0.01, 0.0], 0.5),
        *((rng.normal(size=c), 0.7 * float(np.log2(c))) for c in range(2, 9)),
        ([0.004, 0.002, 0.0], 1.0),
        ([1000.0, 500.0, 0.0], 1.4),
    ]
    rough = [case(_temperature, rtol=0.05, logits=logits, bits=bits) for logits, bits in given]
    return [
        *rough,
        _five_figures_case([*rough[:4], *rough[-3:]]),
        Case(
            "the first trial again, with the logits shifted or a hopeless class added",
            _with_harmless_changes,
            Attempt(_temperature(np.array(given[0][0]), 1.0)),
        ),
    ]


EXERCISES: list[Exercise] = [
    NumberExercise(
        "cooling-by-hand",
        expected=36 / 46,
        hint="Take log p as the logits, divide them by T, exponentiate, and normalise.",
        mistakes=[
            Mistake(0.36, "The square is right, but the three squares no longer sum to 1."),
            Mistake(
                0.6**0.5 / (0.6**0.5 + 0.3**0.5 + 0.1**0.5),
                "You multiplied the logits by T, which flattens them here. Cooling sharpens.",
            ),
            Mistake(
                softmax([1.2, 0.6, 0.2])[0],
                "You used the probabilities as logits. Which logits would give these?",
            ),
            Mistake(0.6, "Dividing the probabilities by T does nothing. T divides the logits."),
            *variants(
                "You scaled the probability itself. T divides the logits.",
                1.2,
                0.3,
            ),
            Mistake(36 / 52, "You merged the other two classes. Each is squared by itself."),
            Mistake(
                0.6**0.5, "That is the power T, and not 1 / T. And the results must be normalised."
            ),
            *variants(
                "You cooled only the first class. T divides every logit.", 36 / 76, 1.2 / 1.6
            ),
            *variants(
                "You used the probabilities as logits, and did not divide them by T. "
                "Start from log p.",
                softmax([0.6, 0.3, 0.1])[0],
                softmax([0.3, 0.15, 0.05])[0],
            ),
            *variants(
                "The logits must be natural logarithms, if exp is to give the probabilities back.",
                *(softmax(2 * log([0.6, 0.3, 0.1]))[0] for log in (np.log2, np.log10)),
            ),
            Mistake(
                2 * np.log(0.6), "That is the cooled logit. Exponentiate all three, and normalise."
            ),
            Mistake(
                np.log(0.6) / np.log(0.018), "You normalised the logits. Exponentiate them first."
            ),
            Mistake(1, "The winner takes all only in the limit, as T goes to 0."),
            *variants(
                "That is another class's probability. We asked about the first.", 9 / 46, 1 / 46
            ),
        ],
    ),
    NumberExercise(
        "recover-sigmoid",
        expected=3 / np.log(9),
        hint="The gap between the logits, over T, must equal the log-odds of 0.9 against 0.1.",
        mistakes=[
            Mistake(np.log(9) / 3, "That is 1 / T. The logits are divided by the temperature."),
            *variants(
                "Only the difference of the two logits counts.",
                *(np.array([5, 2, 7, 2.5]) / np.log(9)),
            ),
            Mistake(1 / 3, "The odds are 9 to 1, but a difference of logits is their logarithm."),
            *variants(
                "Log-odds use the natural logarithm.",
                3 / np.log2(9),
                3 / np.log10(9),
            ),
            *variants(
                "You took the logarithm of the probability. The gap sets the log of the odds.",
                3 / np.log(0.9),
                -3 / np.log(0.9),
            ),
            Mistake(3 / 0.9, "0.9 is what comes out of the sigmoid. What must go in?"),
            *variants(
                "You used log 10, or log 0.1. The odds are 0.9 against 0.1, which is not 10 to 1.",
                3 / np.log(10),
                3 / np.log(0.1),
            ),
            Mistake(
                -3 / np.log(9),
                "A temperature is positive. The exponent in the sigmoid has a minus sign, and the "
                "first class's odds are above 1.",
            ),
            Mistake(
                np.log(9), "That is the log-odds, which is the gap divided by T. Now solve for T."
            ),
            Mistake(
                3 * np.log(9), "The gap over T equals the log-odds, so divide the gap by them."
            ),
            *variants(
                "You applied the sigmoid where you need its inverse, the log-odds.",
                3 * (1 + np.exp(-0.9)),
                1 / (1 + np.exp(-3)),
            ),
            *variants(
                "In solving 1 / (1 + x) = 0.9 for x, the 1 must be subtracted.",
                3 / np.log(1 + 1 / 0.9),
                -3 / np.log(1 + 1 / 0.9),
            ),
            Mistake(
                27, "That is the gap times the odds. The gap over T is the logarithm of the odds."
            ),
        ],
    ),
    FunctionExercise(
        "wrong-axis",
        _axis_cases,
        hint="Divide each exponential by the sum of its own vector, along the last axis.",
        mistakes=[
            Mistake(
                lambda a: softmax(a, axis=None),
                "The whole batch sums to 1, so the examples are competing with one another.",
            ),
            Mistake(
                _batch_softmax,
                "The sums are right, but NumPy laid them out as a row, so each one divided a "
                "column. Can you keep the axis that you summed over?",
            ),
            Mistake(
                lambda a: softmax(a, axis=1),
                "Axis 1 holds the classes only in a matrix. Name the last axis instead.",
            ),
            *variants(
                "That lines the sums up for a matrix, but not for every number of axes.",
                lambda a: np.exp(a) / np.exp(a).sum(axis=-1)[:, np.newaxis],
                lambda a: np.exp(a) / np.exp(a).sum(axis=-1).reshape(-1, 1),
                lambda a: (np.exp(a).T / np.exp(a).sum(axis=-1)).T,
                lambda a: [softmax(row, axis=None) for row in a],
                lambda a: softmax(a, axis=min(1, a.ndim - 1)),
            ),
            *variants(
                "The probabilities are right, but not their shape. Give back the logits' own.",
                lambda a: softmax(np.atleast_2d(a)),
                lambda a: softmax(a.reshape(-1, a.shape[-1])),
                lambda a: softmax(a).squeeze(),
            ),
            Mistake(
                lambda a: softmax(a - a.max(axis=-1)),
                "NumPy laid the maxima out as a row, so each one shifted a column. "
                "Keep that axis too.",
            ),
            *softmax_mistakes(shifted=False),
            *softmax_mistakes(shifted=True),
        ],
    ),
    BreakExercise(
        "break-the-batch",
        inputs={"logits": 2},
        admit=_admit_matrix,
        faulty=_batch_softmax,
        judge=_judge_favourites,
        right=softmax,
        explanation="NumPy laid the sums out as a row, so column c was divided by the sum of row "
        "c. One example's logits have changed another example's prediction.",
        mistakes=[
            Mistake([[0, 1, 2], [3, 4, 5]], RAISED),
            Mistake([[0], [1]], ONE_COLUMN),
            *variants(EQUAL_SUMS, [[1, 2], [2, 1]], [[0, 1, 2]]),
            Mistake([[1, 0], [5, 5]], SAME_FAVOURITES),
            Mistake([[0, 1000], [0, 0]], LARGE_LOGITS),
            Mistake([[1, 1], [5, 5]], ALL_TIED),
        ],
    ),
    FunctionExercise(
        "forbid-a-class",
        _mask_cases,
        hint="A forbidden class's term must be exactly 0, and the others must keep their odds.",
        mistakes=[
            Mistake(
                lambda a, allowed: softmax(a * allowed),
                "The forbidden classes got a logit of 0, and exp(0) is 1. Which logit has an "
                "exponential of 0?",
            ),
            Mistake(
                lambda a, allowed: softmax(a) * allowed,
                "The forbidden classes get 0, but their share was thrown away, so the rest no "
                "longer sum to 1.",
            ),
            Mistake(
                lambda a, allowed: softmax(a * allowed) * allowed,
                "The forbidden classes get 0, but they were still in the denominator, so the rest "
                "do not sum to 1.",
            ),
            Mistake(
                lambda a, allowed: softmax(softmax(a) * allowed),
                "You passed masked probabilities to softmax, which took them for logits.",
            ),
            Mistake(
                lambda a, allowed: _allowed_softmax(a, ~allowed),
                "You masked the classes that are allowed. True means that a class stays.",
            ),
            Mistake(
                lambda a, allowed: softmax(a[allowed]),
                "These are right for the allowed classes, but the others must keep their places, "
                "with a probability of 0.",
            ),
            Mistake(lambda a, allowed: softmax(a), "The forbidden classes kept their share."),
            Mistake(
                lambda a, allowed: np.where(allowed, a, -np.inf),
                "These are the masked logits. We want the probabilities that they give.",
            ),
            *variants(
                "Multiplying 0 by an infinity gives NaN. Choose each logit with `np.where`.",
                lambda a, allowed: softmax(a + -np.inf * ~allowed),
                lambda a, allowed: _naive_softmax(a + -np.inf * ~allowed),
            ),
            *variants(
                "No finite logit or penalty is low enough for every vector, since only differences "
                "count. Which logit lies below all others?",
                *(
                    partial(_allowed_softmax, forbidden_logit=low)
                    for low in (-1, -10, -20, -30, -50, -99, -100, -200, -500, -999, -1000, -1e9)
                ),
                *(lambda a, ok, k=k: softmax(a - k * ~ok) for k in (100, 1000, 1e9)),
            ),
            *variants(
                "You masked too late. A forbidden class was so far ahead that "
                "the allowed terms had "
                "been rounded to 0, and 0 / 0 is NaN. Mask the logits.",
                lambda a, allowed: shares(softmax(a) * allowed),
                lambda a, allowed: shares(softmax(a * allowed) * allowed),
            ),
            *variants(
                "An exponential of your own left the range of a float. Mask the logits, and pass "
                "them to `softmax`, which shifts them first.",
                lambda a, allowed: shares(np.exp(a) * allowed),
                lambda a, allowed: _naive_softmax(np.where(allowed, a, -np.inf)),
            ),
            Mistake(
                partial(_allowed_softmax, forbidden_logit=np.inf),
                "A logit of plus infinity makes a class certain. Check the sign.",
            ),
            Mistake(
                lambda a, allowed: softmax(a * np.where(allowed, 1, -np.inf)),
                "Multiplying by -inf sends a negative logit to plus infinity. Replace the logit.",
            ),
            *variants(
                "A forbidden class with a low logit still has a share. "
                "Which logit gives exactly 0?",
                *(lambda a, ok, k=k: _allowed_softmax(a, ok, a.min() - k) for k in (0, 1, 10, 100)),
            ),
            Mistake(
                lambda a, allowed: _allowed_softmax(a, a * allowed != 0),
                "An allowed class whose logit is 0 was masked too. Test `allowed` itself.",
            ),
            Mistake(
                lambda a, allowed: _allowed_softmax(a, np.arange(len(a)) != allowed.argmin()),
                "You always mask one class. There may be several forbidden ones, or none.",
            ),
            Mistake(
                lambda a, allowed: np.where(allowed, softmax(a), -np.inf),
                "You put -inf among the probabilities. It belongs among the logits.",
            ),
            Mistake(
                lambda a, ok: (softmax(a) + softmax(a)[~ok].sum() / ok.sum()) * ok,
                "You shared the forbidden probability out equally, which changes the others' odds.",
            ),
            Mistake(
                lambda a, allowed: softmax(a * np.where(allowed, 1, -1e9)),
                "Multiplying by a large negative number turns a negative logit into a huge one. "
                "Replace it.",
            ),
            *variants(
                "A small constant in the logarithm of the mask leaves a "
                "forbidden class some probability.",
                *(lambda a, ok, k=k: softmax(a + np.log(ok + k)) for k in EPSILONS[:5]),
            ),
        ],
    ),
    NumberExercise(
        "softmax-twice",
        expected=np.log(np.e + 9) - 1,
        hint="At best the first softmax gives one 1 and nine 0s. Use those ten as logits.",
        mistakes=[
            Mistake(np.e / (np.e + 9), "That is the probability. The loss is minus its logarithm."),
            Mistake(np.log2(1 + 9 / np.e), "That is in bits; we asked for nats."),
            Mistake(np.log(np.e + 10) - 1, "Of the ten classes, only nine are wrong."),
            Mistake(np.log(10), "That is the loss of a uniform guess. The model can do better."),
            Mistake(0, "The second softmax sees inputs from 0 to 1. Can it be certain of any?"),
            Mistake(
                np.log(np.e + 9),
                "That is log Z, the loss of a wrong class. The true class's own logit, 1, is still "
                "to be subtracted.",
            ),
            Mistake(
                np.log(np.e + 1) - 1,
                "That is for two classes. Here nine wrong ones each have a term.",
            ),
            Mistake(
                np.log10(1 + 9 / np.e),
                "That logarithm is to base 10. Nats use the natural one.",
            ),
            *variants(
                "Z has a term for every class: e for the true one, and 1 for "
                "each of the other nine.",
                np.log(9) - 1,
                np.log(10) - 1,
                np.log(np.e + 8) - 1,
                np.log(9),
            ),
            Mistake(np.log2(10), "That is a uniform guess, in bits. The model can do better."),
            Mistake(9 / (np.e + 9), "That is the chance of a wrong class. The loss is -log p."),
            Mistake(
                1 / (np.e + 9),
                "That is a wrong class's probability. We want the true class's loss.",
            ),
            Mistake((np.log(np.e + 9) - 1) / 10, "The loss is not averaged over the classes."),
            *variants(
                "The target is one-hot, so the loss is -log p of the true class, with weight 1.",
                np.log(np.e + 9) - np.e / (np.e + 9),
                np.e / (np.e + 9) * (np.log(np.e + 9) - 1),
            ),
            Mistake(np.inf, "Every class keeps some probability, so the loss is finite."),
        ],
    ),
    FunctionExercise(
        "softmax-backward",
        _backward_cases,
        hint="Multiply out (diag(p) - p pᵀ) g, and notice that pᵀ g is a single number.",
        mistakes=[
            Mistake(
                lambda p, g: p * (1 - p) * g,
                "That is only the diagonal. A logit also moves every other class's probability, so "
                "pᵀ g is a sum, `p @ g`, where `p * g` goes entry by entry.",
            ),
            Mistake(lambda p, g: p * g, "The change in the denominator, Z, is missing."),
            Mistake(
                lambda p, g: p * (g - g.mean()),
                "Subtracting an average of g is right, but the average is weighted by p.",
            ),
            Mistake(lambda p, g: p * g - p @ g, "In the second term, pᵀ g still multiplies p."),
            Mistake(
                _jacobian_product,
                "The values are right, but you built a C × C matrix. Which product can you do "
                "first?",
            ),
            Mistake(
                lambda p, g: g - p @ g,
                "Both terms of J have a factor that you have left out. Look at row c.",
            ),
            Mistake(
                lambda p, g: p * (g + p @ g),
                "Check the sign of the second term: raising one logit lowers the other classes.",
            ),
            Mistake(
                lambda p, g: p * (g - g.sum()),
                "In pᵀ g, each entry of g is weighted by its probability.",
            ),
            *variants(
                "p pᵀ is a matrix, and not the number `p @ p`. Bracket the product as p (pᵀ g).",
                lambda p, g: (p - p @ p) * g,
                lambda p, g: p * (g - p @ p),
                lambda p, g: p * g - p @ p * g.sum(),
            ),
            Mistake(lambda p, g: (p - p @ g) * g, "The number pᵀ g multiplies p, and not g."),
            Mistake(lambda p, g: -p * (p @ g), "The first term, diag(p) g, is missing."),
            *variants(
                "Look again at the first term. diag(p) g is p times g, entry by entry.",
                lambda p, g: p - p * (p @ g),
                lambda p, g: g - p * (p @ g),
                lambda p, g: (1 - p) * (p @ g),
            ),
            Mistake(
                lambda p, g: p * (1 - p) * g - p * (p @ g),
                "The diagonal's -p² was counted twice: it is already in p pᵀ.",
            ),
            Mistake(
                lambda p, g: p * (g - (p * g).mean()),
                "pᵀ g is a sum. The probabilities already average it, so do not divide by C.",
            ),
            *variants(
                "The second term has lost g. It is p times the number pᵀ g.",
                lambda p, g: p * (g - 1),
                lambda p, g: p * (g - p),
            ),
            Mistake(
                lambda p, g: _jacobian_product(softmax(p), g),
                "`p` holds probabilities already. Do not take its softmax again.",
            ),
            *variants(
                "This is a matrix. We want the vector J g.",
                lambda p, g: np.diag(p) - np.outer(p, p),
                lambda p, g: (np.diag(p) - np.outer(p, p)) * g,
            ),
        ],
    ),
    NumberExercise(
        "how-cold",
        expected=1 / np.log(100 * 50_256),
        hint="Set the bound equal to the probability that the other classes may have between "
        "them, and take logarithms.",
        mistakes=[
            Mistake(np.log(100 * 50_256), "That is δ / T. We want T itself."),
            Mistake(
                1 / np.log(50_256 / 0.99),
                "The bound is on the other classes. If the winner has 99%, what may they have?",
            ),
            Mistake(1 / np.log(50_256), "That brings the bound down to 1. It must fall to 0.01."),
            *variants(
                "That would do against one rival. The bound adds up 50,256 of them.",
                1 / np.log(100),
                1 / np.log(99),
            ),
            *variants(
                "Undo the exponential with the natural logarithm.",
                1 / np.log10(100 * 50_256),
                1 / np.log2(100 * 50_256),
            ),
            Mistake(-np.log(100 * 50_256), "That is the exponent, -δ / T. We want T itself."),
            *variants(
                "You multiplied C - 1 by the probability. "
                "To isolate the exponential, divide by it.",
                1 / np.log(0.01 * 50_256),
                1 / np.log(0.99 * 50_256),
            ),
            *variants(
                "The other classes may have 1% between them, which is 0.01.",
                1 / np.log(10 * 50_256),
                1 / np.log(1000 * 50_256),
            ),
            *variants(
                "That is the exponential's value, or its inverse. Take a logarithm to reach T.",
                0.01 / 50_256,
                100 * 50_256,
            ),
            Mistake(
                -1 / np.log(0.99),
                "The bound is on all 50,256 other classes, which may have 0.01 between them.",
            ),
            *variants(
                "C - 1 is a factor of the bound, so its logarithm is added to that of 100.",
                50_256 / np.log(100),
                1 / (50_256 * np.log(100)),
                np.log(100) / np.log(50_256),
            ),
        ],
    ),
    FunctionExercise(
        "target-entropy",
        _entropy_cases,
        hint="Print both bounds and the entropy at each step, and see whether the bounds close in "
        "on the expected temperature until five digits have settled.",
        mistakes=[
            Mistake(
                partial(_temperature_in_units, 1 / np.log(2)),
                "You matched the entropy in nats, but the target is in bits.",
            ),
            Mistake(lambda a, bits: 1 / _temperature(a, bits), "You returned 1 / T."),
            Mistake(
                lambda a, bits: bits,
                "You returned the entropy. We want the temperature that gives it.",
            ),
            *bisection_mistakes(_temperature),
            *variants(
                "These logits are far from 0, so exp(a / T) can leave the range of a float. "
                "catlib's `softmax` subtracts the largest logit first, which prevents that.",
                *(
                    partial(_lost_at, level, fails)
                    for level in (1000, -1000)
                    for fails in (False, True)
                ),
            ),
            Mistake(
                partial(_temperature, entropy=_entropy_with_zeros),
                "The new class's probability rounds to exactly 0. If you compute the entropy "
                "yourself, 0 × log 0 gives NaN, where `Categorical.entropy` counts it as 0.",
            ),
            Mistake(
                partial(_temperature_in_units, 1 / np.log(2) ** 2),
                "You converted the wrong way. Nats are divided by log 2 to give bits.",
            ),
            Mistake(
                partial(_temperature_in_units, np.log(2)),
                "You converted to bits twice, or the wrong one of the entropy and the target.",
            ),
            Mistake(
                partial(_temperature_in_units, np.log2(10)),
                "Your logarithms are to base 10. Bits use base 2.",
            ),
            *variants(
                "Your search stops too soon, or its grid is too coarse. "
                "Five significant figures of "
                "a T near 0.001 need the bounds within 1e-8, and no rounding.",
                lambda a, bits: 1.001 * _temperature(a, bits),
                *(partial(_on_a_grid, step, np.round) for step in (1, 0.1, 0.01, 0.001)),
                *(partial(_on_a_grid, step, np.ceil) for step in (0.1, 0.01, 0.001)),
                *(
                    partial(_on_a_grid, 1000 / 2**n, lambda x: x // 1 + 0.5)
                    for n in (10, *range(12, 21))
                ),
            ),
            Mistake(
                lambda a, bits: _temperature(softmax(a), bits),
                "You divided the probabilities by T. It divides the logits, before the softmax.",
            ),
        ],
    ),
]
