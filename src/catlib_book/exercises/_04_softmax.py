"""Checks for chapter 4."""

from typing import Any

import numpy as np

from catlib import log_softmax, softmax
from catlib_book._grading.attempt import Attempt
from catlib_book._grading.exercise import (
    Case,
    Function,
    FunctionExercise,
    Mistake,
    NumberExercise,
    case,
    variants,
)
from catlib_book._grading.memory import peak_bytes
from catlib_book.exercises._shared import bisection_mistakes


def _axis_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    shapes = [(2, 3), (4,), (2, 2, 2), (1, 5), (5, 1), (3, 4, 10), (20, 10)]
    return [
        case(softmax, logits=[[0.0, 0.0], [1.0, 3.0]]),
        *(case(softmax, logits=rng.normal(size=shape).round(1)) for shape in shapes),
    ]


def _jacobian_product(p: Any, g: Any) -> Any:
    return (np.diag(p) - np.outer(p, p)) @ g


def _square_arrays_used(function: Function) -> int:
    C = 1000
    return peak_bytes(lambda: function(np.full(C, 1 / C), np.ones(C))) // (8 * C * C)


def _backward_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_jacobian_product, p=[0.25, 0.75], g=[1.0, 0.0]),
        case(_jacobian_product, p=[0.5, 0.3, 0.2], g=[2.0, 2.0, 2.0]),
        *(
            case(_jacobian_product, p=rng.dirichlet(np.ones(c)), g=rng.normal(size=c))
            for c in range(1, 20)
        ),
        Case(
            "1,000 classes\nthe memory used, in arrays of 1,000 × 1,000",
            _square_arrays_used,
            Attempt(0),
            actual_label="Your function used",
        ),
    ]


def _temperature(logits: Any, bits: float) -> float:
    cold, hot = 1e-4, 1e4
    for _ in range(30):
        T = (cold * hot) ** 0.5
        log_p = log_softmax(logits, temperature=T)
        cold, hot = (cold, T) if -np.exp(log_p) @ log_p > bits * np.log(2) else (T, hot)
    return float(T)


def _temperature_for_nats(logits: Any, nats: float) -> float:
    """A target above the greatest entropy drives a bisection to its upper end."""
    return _temperature(logits, nats / np.log(2)) if nats < np.log(len(logits)) else 1000


def _entropy_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_temperature, rtol=1e-4, logits=[2.0, 1.0, 0.0], bits=1.0),
        case(_temperature, rtol=1e-4, logits=[2.0, 1.0, 0.0], bits=0.5),
        case(_temperature, rtol=1e-4, logits=[200.0, 100.0, 0.0], bits=1.5),
        case(_temperature, rtol=1e-4, logits=[0.02, 0.01, 0.0], bits=0.5),
        *(
            case(_temperature, rtol=1e-4, logits=rng.normal(size=c), bits=0.7 * float(np.log2(c)))
            for c in range(2, 12)
        ),
    ]


EXERCISES: list[FunctionExercise | NumberExercise] = [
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
        ],
    ),
    NumberExercise(
        "recover-sigmoid",
        expected=3 / np.log(9),
        hint="The gap between the logits, over T, must equal the log-odds of 0.9 against 0.1.",
        mistakes=[
            Mistake(np.log(9) / 3, "That is 1 / T. The logits are divided by the temperature."),
            Mistake(5 / np.log(9), "One logit means nothing alone. Only the difference counts."),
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
                lambda a: softmax(a, axis=0),
                "Your columns sum to 1. Each class has been shared out among the examples.",
            ),
            Mistake(
                lambda a: np.exp(a) / np.exp(a).sum(axis=-1),
                "The sums are right, but NumPy laid them out as a row, so each one divided a "
                "column. Can you keep the axis that you summed over?",
            ),
            Mistake(
                lambda a: softmax(a, axis=1),
                "Axis 1 holds the classes only in a matrix. Name the last axis instead.",
            ),
            Mistake(
                lambda a: a / a.sum(axis=-1, keepdims=True),
                "You normalised the logits themselves. What makes them positive first?",
            ),
            *variants(
                "That lines the sums up for a matrix, but not for every number of axes.",
                lambda a: np.exp(a) / np.exp(a).sum(axis=-1)[:, np.newaxis],
                lambda a: np.exp(a) / np.exp(a).sum(axis=-1).reshape(-1, 1),
                lambda a: (np.exp(a).T / np.exp(a).sum(axis=-1)).T,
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
                "That is log Z. The true class's own logit is still to be subtracted.",
            ),
            Mistake(
                np.log(np.e + 1) - 1,
                "That is for two classes. Here nine wrong ones each have a term.",
            ),
            Mistake(
                np.log10(1 + 9 / np.e),
                "That logarithm is to base 10. Nats use the natural one.",
            ),
        ],
    ),
    FunctionExercise(
        "softmax-backward",
        _backward_cases,
        hint="Multiply out (diag(p) - p pᵀ) g, and notice that pᵀ g is a single number.",
        mistakes=[
            Mistake(
                lambda p, g: p * (1 - p) * g,
                "That is only the diagonal. A logit also moves every other class's probability.",
            ),
            Mistake(lambda p, g: p * g, "The change in the denominator, Z, is missing."),
            Mistake(
                lambda p, g: p * (g - g.mean()),
                "Subtracting an average of g is right, but the average is weighted by p.",
            ),
            Mistake(lambda p, g: p * g - p @ g, "In the second term, pᵀ g still multiplies p."),
            Mistake(
                _jacobian_product,
                "The values are right, but you built the matrix. Which product can you do first?",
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
        ],
    ),
    FunctionExercise(
        "target-entropy",
        _entropy_cases,
        hint="If the entropy at your guess is too high, the answer is colder. Search from 0.001 "
        "to 1000, and keep halving until five digits have settled.",
        mistakes=[
            Mistake(
                _temperature_for_nats,
                "You matched the entropy in nats, but the target is in bits.",
            ),
            Mistake(lambda a, bits: 1 / _temperature(a, bits), "You returned 1 / T."),
            Mistake(
                lambda a, bits: bits,
                "You returned the entropy. We want the temperature that gives it.",
            ),
            *bisection_mistakes(_temperature),
        ],
    ),
]
