"""Checks for chapter 2."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from catlib import one_hot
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
    refusal,
    variants,
)
from catlib_book.exercises._shared import CONSTANTS, require_distribution, within_memory


def _in_little_memory(trial: Case) -> Case:
    """Refuse an answer that holds 0.5 MB: far more than the result, and less than a big matrix."""
    return replace(trial, run=lambda answer: within_memory(lambda: trial.run(answer), 500_000))


def _encode_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(one_hot, labels=[1, 0, 1], n_classes=2),
        case(one_hot, labels=[2, 0], n_classes=3),
        case(one_hot, labels=[0, 1], n_classes=4),
        *(case(one_hot, labels=rng.integers(c, size=7), n_classes=c) for c in range(1, 21)),
    ]


def _frugal_encode_cases() -> list[Case]:
    return [*_encode_cases(), _in_little_memory(case(one_hot, labels=[999, 0], n_classes=1000))]


def _ones_at(index: Any, shape: tuple[int, ...]) -> Any:
    y = np.zeros(shape)
    y[index] = 1
    return y


def _decode(scores: Any) -> Any:
    return np.argmax(scores, axis=-1)


def _decode_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    shapes = [(4,), (2, 2, 3), (1, 5), (5, 1), (6, 6), (3, 4, 10), (20, 10)]
    return [
        case(_decode, scores=[[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]),
        case(_decode, scores=[[0.4, 0.1, 0.5], [-0.9, 0.7, 0.2]]),
        case(_decode, scores=[[0.2, 0.4, 0.4]]),
        case(_decode, scores=[[-3.0, -1.0, -2.0], [1000.0, 1001.0, 1002.0], [0.0, 0.0, 1e-30]]),
        *(case(_decode, scores=rng.normal(size=shape).round(2)) for shape in shapes),
    ]


_ONE_IS_ENOUGH = (
    "One bad label, on either side, must be enough. If you use `any`, compare first: "
    "`labels.any() < 0` is never true."
)


def _guard_cases() -> list[Case]:
    return [
        *_encode_cases()[:3],
        refusal(ValueError, labels=[0, -1], n_classes=3),
        refusal(ValueError, labels=[3, 1], n_classes=3),
        refusal(ValueError, labels=[0, -100, 1], n_classes=200),
        refusal(ValueError, labels=[0, 7], n_classes=3),
        *_encode_cases()[3:],
    ]


def _encode_unless(invalid: Any, labels: Any, n_classes: int, error: Any = ValueError) -> Any:
    if invalid:
        raise error
    return np.eye(n_classes)[labels]


def _compare_unless(invalid: Any, labels: Any, n_classes: int) -> Any:
    if invalid:
        raise ValueError
    return labels[:, np.newaxis] == np.arange(n_classes)


def _faulty_guard(hint: str, invalid: Function) -> list[Mistake[Function]]:
    """Put one wrong test before both kinds of encoder, which treat what gets past differently."""
    return variants(
        hint,
        lambda y, c: _encode_unless(invalid(y, c), y, c),
        lambda y, c: _compare_unless(invalid(y, c), y, c),
    )


def _outside(labels: Any, n_classes: int) -> Any:
    return (labels < 0) | (labels >= n_classes)


def _cross_entropy(t: Any, p: Any) -> Any:
    return -t[t > 0] @ np.log(p[t > 0])


def _padded_cross_entropy(epsilon: float, t: Any, p: Any) -> Any:
    return _cross_entropy(t, np.maximum(p, epsilon))


def _zero_log_zero_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_cross_entropy, t=[1.0, 0.0], p=[0.25, 0.75]),
        case(_cross_entropy, t=[0.75, 0.25], p=[0.6, 0.4]),
        case(_cross_entropy, t=[1.0, 0.0, 0.0], p=[0.5, 0.5, 0.0]),
        case(_cross_entropy, t=[0.5, 0.5], p=[1.0, 0.0]),
        case(_cross_entropy, t=[0.0, 1.0], p=[1.0, 1e-300]),
        case(_cross_entropy, t=[1.0, 1e-20], p=[1.0, 0.0]),
        *(
            case(_cross_entropy, t=rng.dirichlet(np.ones(c)), p=rng.dirichlet(np.ones(c)))
            for c in range(2, 20)
        ),
    ]


def _refit_without_first_column(intercept: float, weights: Any) -> Any:
    design = np.eye(len(weights))
    design[:, 0] = 1
    return np.linalg.solve(design, intercept + weights)


def _dummy_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_refit_without_first_column, intercept=10.0, weights=[1.0, 3.0, 8.0]),
        *(
            case(_refit_without_first_column, intercept=rng.normal(), weights=rng.normal(size=c))
            for c in range(2, 20)
        ),
    ]


def _transposed_product(labels: Any, rows: Any, n_classes: int) -> Any:
    return one_hot(labels, n_classes).T @ rows


def _scatter_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    rows = [[1.0, 2.0], [10.0, 20.0]]
    return [
        case(_transposed_product, labels=[2, 0], rows=rows, n_classes=3),
        case(_transposed_product, labels=[1, 1], rows=rows, n_classes=2),
        case(_transposed_product, labels=[1, 0], rows=rows, n_classes=4),
        *(
            case(
                _transposed_product,
                labels=rng.integers(c, size=9),
                rows=rng.normal(size=(9, 3)),
                n_classes=c,
            )
            for c in range(1, 15)
        ),
        _in_little_memory(
            case(
                _transposed_product,
                labels=rng.integers(400, size=400),
                rows=rng.normal(size=(400, 2)),
                n_classes=400,
            )
        ),
    ]


def _buffered_add(labels: Any, rows: Any, n_classes: int) -> Any:
    totals = np.zeros((n_classes, rows.shape[1]))
    totals[labels] += rows
    return totals


def _columns(codes: Any, known: Any) -> list[int]:
    column_of = {code: column for column, code in enumerate(known)}
    return [column_of.get(code, len(known)) for code in codes]


def _encode_codes(codes: Any, known: Any) -> Any:
    return one_hot(_columns(codes, known), len(known) + 1)


def _codes_cases() -> list[Case]:
    rng = np.random.default_rng(0)
    return [
        case(_encode_codes, codes=[44, 81], known=[1, 44, 81]),
        case(_encode_codes, codes=[7, 44, 90], known=[1, 44, 81]),
        case(_encode_codes, codes=[1, 81, 1], known=[81, 1, 44]),
        *(
            case(_encode_codes, codes=rng.integers(2 * c, size=6), known=rng.permutation(2 * c)[:c])
            for c in range(1, 15)
        ),
    ]


def _searched_if_listed(codes: Any, known: Any) -> Any:
    columns = np.where(np.isin(codes, known), np.searchsorted(known, codes), len(known))
    return one_hot(columns, len(known) + 1)


def _rows_of_listed_codes(codes: Any, known: Any) -> Any:
    return _encode_codes(codes, known) * np.isin(codes, known)[:, np.newaxis]


ENCODER_MISTAKES: list[Mistake[Function]] = [
    Mistake(
        lambda y, c: _ones_at(np.s_[:, y], (len(y), c)),
        "You filled whole columns. Each label belongs to one row, so pair every column "
        "index with a row index. (And `[row] * N` repeats one list, without copying it.)",
    ),
    Mistake(
        lambda y, c: one_hot(y, c).T,
        "Your result is transposed: we want a row for each example.",
    ),
    Mistake(
        lambda y, c: one_hot(y, y.max() + 1),
        "You took the width from the labels, and this batch lacks the last classes.",
    ),
    Mistake(
        lambda y, c: np.eye(c)[y - 1],
        "Each 1 is a column too far left. In code, the labels already count from 0.",
    ),
    Mistake(
        lambda y, c: _ones_at(y, (len(y), c)),
        "You filled whole rows. A label picks a column, within its own example's row.",
    ),
    Mistake(
        lambda y, c: y[:, np.newaxis] == np.arange(1, c + 1),
        "Your columns stand for the classes from 1 up, so label 0 has no place.",
    ),
    Mistake(
        lambda y, c: y[:, np.newaxis] == np.unique(y),
        "Only the classes in this batch got a column. Every class needs one.",
    ),
    Mistake(
        lambda y, c: _ones_at((y, np.arange(len(y))), (len(y), c)),
        "Your two indices are swapped. The example picks the row, and its label the column.",
    ),
    Mistake(
        lambda y, c: _ones_at((y, y), (len(y), c)),
        "The label picked the row as well as the column. Row n belongs to example n.",
    ),
    *variants(
        "Only one example was encoded. Is a line indented too far, or not far enough?",
        lambda y, c: _ones_at((0, y[0]), (len(y), c)),
        lambda y, c: _ones_at((-1, y[-1]), (len(y), c)),
    ),
    Mistake(
        lambda y, c: np.zeros((len(y), c)),
        "No 1 was stored. `Y[rows][columns] = 1` writes into a copy, and `==` only compares.",
    ),
    *variants(
        "You have one vector for the whole batch. Each label needs a row of its own.",
        lambda y, c: _ones_at(y, (c,)),
        lambda y, c: np.bincount(y, minlength=c),
        lambda y, c: one_hot(y, c).ravel(),
    ),
    Mistake(
        lambda y, c: one_hot(y, c) * y[:, np.newaxis],
        "You stored the label itself. Its position says which class it is, so store a 1.",
    ),
    Mistake(lambda y, c: 1 - one_hot(y, c), "Your zeros and ones have changed places."),
    *variants(
        "Your rows have the wrong width. There is exactly one column for each class.",
        lambda y, c: one_hot(y, c + 1),
        lambda y, c: one_hot(y, c)[:, :-1],
        lambda y, c: y[:, np.newaxis] == np.arange(len(y)),
    ),
    *variants(
        "You marked a whole run of classes. Only the one that equals the label gets a 1.",
        lambda y, c: y[:, np.newaxis] >= np.arange(c),
        lambda y, c: y[:, np.newaxis] <= np.arange(c),
    ),
]

ONE_NUMBER = "Each class came down to one number. Sum over its examples, and keep the columns."
OTHER_LENGTH = "t and p describe the same classes, so they need the same length."
NOT_PERFECT = "A perfect prediction is equal to its target."
NO_LOG_ZERO = "Every logarithm here is an ordinary number. Which probability's is not?"


def _admit_perfect(t: Any, p: Any) -> tuple[Any, Any]:
    require_distribution(t, "t", tolerance=1e-6)
    require_distribution(p, "p", tolerance=1e-6)
    if len(t) != len(p):
        raise BadAnswer(OTHER_LENGTH)
    if not np.allclose(t, p, rtol=1e-12, atol=0):
        raise BadAnswer(NOT_PERFECT)
    return t, p


EXERCISES: list[Exercise] = [
    FunctionExercise(
        "encode",
        _frugal_encode_cases,
        hint="Row n should be all zeros, except for a 1 in column labels[n].",
        mistakes=[
            *ENCODER_MISTAKES,
            Mistake(
                lambda y, c: np.eye(c)[y],
                "Your rows are right, but you built something far larger on the way. An identity "
                "matrix has C² entries, however few the labels.",
            ),
        ],
    ),
    FunctionExercise(
        "decode",
        _decode_cases,
        hint="For each example, return the position of the first of its largest scores.",
        mistakes=[
            Mistake(np.argmax, "You searched the whole array at once. Each example needs a label."),
            Mistake(
                lambda s: s.argmax(axis=0),
                "You found the best example for each class. Which axis holds the classes?",
            ),
            *variants(
                "Axis 1 holds the classes only in a matrix. Can you name the last axis instead?",
                lambda s: s.argmax(axis=1),
                lambda s: s.argmax(axis=min(1, s.ndim - 1)),
            ),
            Mistake(
                lambda s: s.max(axis=-1), "These are the best scores; we want their positions."
            ),
            Mistake(
                lambda s: s @ np.arange(s.shape[-1]),
                "Averaging the labels works for exact one-hot rows only. Labels are not numbers.",
            ),
            Mistake(
                lambda s: s.shape[-1] - 1 - _decode(np.flip(s, axis=-1)),
                "You gave a tie to the last of the best scores. It goes to the first.",
            ),
            Mistake(
                lambda s: _decode(abs(s)),
                "You chose the score that is largest in size. A negative score is a low one.",
            ),
            Mistake(
                lambda s: _decode(np.maximum(s, 0)),
                "You miss the best score when all are negative. Does your search start from 0?",
            ),
            *variants(
                "Scores that are huge, or very close, came out equal. Compare them as they are.",
                lambda s: _decode(np.exp(s)),
                lambda s: _decode(s.round(12)),
            ),
            *variants(
                "You looked for entries equal to 1, but the scores need not be one-hot.",
                lambda s: np.nonzero(s == 1)[-1],
                lambda s: _decode(s == 1),
            ),
            Mistake(
                lambda s: s.argmin(axis=-1), "You found the lowest score. We want the highest."
            ),
            *variants(
                "You took the first score that passes some test. "
                "Compare the scores with one another.",
                lambda s: _decode(s > 0),
                lambda s: _decode(s > 0.5),
                lambda s: _decode(s != 0),
                lambda s: np.nonzero(s)[-1],
            ),
            *variants(
                "You made the scores whole numbers, so different ones tie. "
                "Compare them as they are.",
                lambda s: _decode(s.astype(int)),
                lambda s: _decode(s.round()),
            ),
            Mistake(
                lambda s: np.nonzero(s == s.max(axis=-1, keepdims=True))[-1],
                "A tie gave you several labels for one vector. Keep only the first.",
            ),
            Mistake(
                lambda s: s == s.max(axis=-1, keepdims=True),
                "These rows mark the winners. We want their positions, as labels.",
            ),
            Mistake(
                lambda s: s.argmax(axis=-1, keepdims=True),
                "The labels are right, but the axis of the classes should be gone. "
                "Drop `keepdims`.",
            ),
            Mistake(
                lambda s: [np.argmax(row) for row in s],
                "A loop over rows suits only a matrix. "
                "Here the scores have another number of axes.",
            ),
            *variants(
                "The labels are right, but reshaping has lost the layout. "
                "Only the last axis may go.",
                lambda s: _decode(s.reshape(-1, s.shape[-1])),
                lambda s: _decode(np.atleast_2d(s)),
                lambda s: _decode(s).squeeze(),
            ),
            Mistake(
                lambda s: np.argsort(s)[-1],
                "`[-1]` takes the last row of the sorted positions, and not the "
                "last entry of each.",
            ),
            Mistake(
                lambda s: _decode(s / s.sum(axis=-1, keepdims=True)),
                "Dividing by a negative sum reverses the order. The scores need no normalising.",
            ),
        ],
    ),
    NumberExercise(
        "covariance-rank",
        expected=3,
        rtol=0,
        hint="Column d of the matrix is θ_d times the arrow from θ to corner d. Which columns are "
        "zero, and is one of the others a weighted sum of the rest?",
        mistakes=[
            Mistake(6, "The entries of y always sum to 1, so some direction has no variance."),
            Mistake(5, "That holds when every class is possible. Do entries 5 and 6 ever vary?"),
            Mistake(
                4, "Four entries of y vary. But if you know three of them, is the fourth free?"
            ),
            Mistake(
                2,
                "Picture the four corners that y can visit. Do they lie in one flat triangle?",
            ),
            Mistake(1, "That would confine y to a line, as for a coin. It visits four corners."),
            Mistake(0, "Each column sums to 0, but the rank is 0 only if every entry is."),
        ],
    ),
    FunctionExercise(
        "label-minus-one",
        _guard_cases,
        hint="Raise ValueError if any label is below 0 or above n_classes - 1; else encode.",
        mistakes=[
            Mistake(
                lambda y, c: np.eye(c)[y],
                "No test of yours stopped this -1, and NumPy read it as the last class. "
                + _ONE_IS_ENOUGH,
            ),
            Mistake(
                lambda y, c: y[:, np.newaxis] == np.arange(c),
                "The bad label became a row of zeros, and no test of yours stopped it. "
                + _ONE_IS_ENOUGH,
            ),
            *_faulty_guard(
                "-1 is refused, but it is not the only negative number.",
                lambda y, c: -1 in y or y.max() >= c,
            ),
            *_faulty_guard(
                "A label equal to n_classes got past your test. Labels count from 0.",
                lambda y, c: y.min() < 0 or y.max() > c,
            ),
            *_faulty_guard(
                "Negative labels are refused, but this one is too large. What is the largest "
                "valid label when we count from 0?",
                lambda y, c: y.min() < 0,
            ),
            *_faulty_guard(
                "Large labels are refused, but a negative one gets through. NumPy never objects to "
                "it, since a negative index counts from the end.",
                lambda y, c: y.max() >= c,
            ),
            *_faulty_guard(
                "You refused the label 0, which is the first valid class.",
                lambda y, c: y.min() <= 0 or y.max() >= c,
            ),
            *_faulty_guard(
                "You refused the last valid class. Which label is the first to be too large?",
                lambda y, c: y.min() < 0 or y.max() >= c - 1,
            ),
            *_faulty_guard(
                "You compared the labels with how many there are. The limit is n_classes.",
                lambda y, c: y.min() < 0 or y.max() >= len(y),
            ),
            *_faulty_guard(
                "Only the first label is tested. A bad one may be anywhere.",
                lambda y, c: _outside(y, c)[0],
            ),
            Mistake(
                lambda y, c: _encode_unless(_outside(y, c).any(), y, c, AssertionError),
                "You found the bad label, but `assert` raises the wrong kind of exception.",
            ),
            *variants(
                "You found the bad label, but only returned. A caller will miss that: use `raise`.",
                lambda y, c: None if _outside(y, c).any() else one_hot(y, c),
                lambda y, c: ValueError() if _outside(y, c).any() else one_hot(y, c),
            ),
            Mistake(
                lambda y, c: one_hot(y.clip(0, c - 1), c),
                "You clipped the bad label into a valid class, and nobody was told.",
            ),
            Mistake(
                lambda y, c: one_hot(y[~_outside(y, c)], c),
                "You dropped the bad label, so the rows no longer match the examples. Refuse it.",
            ),
            *ENCODER_MISTAKES,
            Mistake(
                lambda y, c: one_hot(y % c, c),
                "The bad label wrapped round to a valid class, and nobody was told.",
            ),
            Mistake(
                lambda y, c: _encode_unless(_outside(y, c).any(), y, c, Exception),
                "This bad label raises the wrong kind of exception. Callers expect a `ValueError`.",
            ),
        ],
    ),
    FunctionExercise(
        "zero-log-zero",
        _zero_log_zero_cases,
        hint="Add up -t log p, in nats, over just the classes whose target t is above 0. If you "
        "are close but not equal, remove any epsilon or clipping: it changes the answer.",
        mistakes=[
            Mistake(
                lambda t, p: -(t * np.log(p)).sum(),
                "0 × log 0 became 0 × -∞, which is NaN. What should a class with no target add?",
            ),
            Mistake(
                lambda t, p: -(t[p > 0] * np.log(p[p > 0])).sum(),
                "You dropped the classes with p = 0, but this one has t > 0: the model ruled out "
                "something that happens. Which vector decides the terms to drop?",
            ),
            *variants(
                "The arguments are swapped: the logarithm is taken of the prediction.",
                lambda t, p: _cross_entropy(p, t),
                lambda t, p: -p[t > 0] @ np.log(t[t > 0]),
            ),
            Mistake(
                lambda t, p: -np.log(p[t.argmax()]),
                "A look-up is right only for a one-hot target. This one is soft.",
            ),
            Mistake(lambda t, p: -_cross_entropy(t, p), "The minus sign is missing."),
            Mistake(
                lambda t, p: _cross_entropy(t, p) / np.log(2),
                "This is in bits; we asked for nats.",
            ),
            *variants(
                "An epsilon or a clip turns an infinite loss into an arbitrary finite one.",
                *(partial(_padded_cross_entropy, epsilon) for epsilon in CONSTANTS),
                *(lambda t, p, k=k: _cross_entropy(t, p + k) for k in CONSTANTS[:3]),
            ),
            Mistake(
                lambda t, p: _cross_entropy(np.where(t > 1e-12, t, 0), p),
                "A tiny target is not a zero one. Leave out only the classes that never happen.",
            ),
            Mistake(
                lambda t, p: -np.nan_to_num(t * np.log(p)).sum(),
                "np.nan_to_num also replaces infinities, and this loss really is infinite.",
            ),
            Mistake(
                lambda t, p: _cross_entropy(t, p) if p.all() else np.inf,
                "A prediction of 0 does no harm when its target is 0 too.",
            ),
            *variants(
                "You averaged over the classes. The target already weights them, so add them up.",
                lambda t, p: _cross_entropy(t, p) / len(t),
                lambda t, p: _cross_entropy(t, p) / np.count_nonzero(t),
            ),
            Mistake(
                lambda t, p: _cross_entropy(t, p) - _cross_entropy(t, t),
                "That is the KL divergence, which leaves out the target's own entropy.",
            ),
            Mistake(
                lambda t, p: -t[t > 0] * np.log(p[t > 0]),
                "These are the right terms. The cross-entropy is their sum.",
            ),
            Mistake(
                lambda t, p: -np.log(p[t > 0]).sum(),
                "Each class's surprise must be weighted by its target.",
            ),
            Mistake(
                lambda t, p: -np.log(t @ p),
                "You averaged the probabilities. Take the logarithm of each one first.",
            ),
            Mistake(
                lambda t, p: -np.log(p[t == 1]).sum(),
                "You kept only a target of exactly 1. "
                "In a soft target, every class above 0 counts.",
            ),
            *variants(
                "That is one vector's own entropy. "
                "The weights come from t, and the logarithms from p.",
                lambda t, p: _cross_entropy(p, p),
                lambda t, p: _cross_entropy(t, t),
                lambda t, p: _cross_entropy(p * (t > 0), p),
            ),
            Mistake(
                lambda t, p: _cross_entropy(t, p) / np.log(10),
                "Nats use the natural logarithm, and not the one to base 10.",
            ),
            Mistake(lambda t, p: -t @ p, "The logarithm is missing."),
            Mistake(
                lambda t, p: _cross_entropy(t, p) + _cross_entropy(1 - t, 1 - p),
                "That treats each class as a coin of its own. There is no term in 1 - t here.",
            ),
            Mistake(
                lambda t, p: loss if np.isfinite(loss := _cross_entropy(t, p)) else -np.inf,
                "The logarithm of 0 is minus infinity, so the loss is plus infinity.",
            ),
            Mistake(
                lambda t, p: 0 if np.isnan(loss := -(t * np.log(p)).sum()) else loss,
                "You replaced the whole sum by 0. Only the term 0 × log 0 counts as 0.",
            ),
            Mistake(
                lambda t, p: -(t[t > 0] * np.log(p)).sum(),
                "You selected classes from t alone. Select the same ones from p.",
            ),
        ],
    ),
    FunctionExercise(
        "dummy-trap",
        _dummy_cases,
        hint="Write down each class's prediction under the old and the new parameters, and set "
        "them equal, starting with class 0.",
        mistakes=[
            Mistake(
                lambda b, w: np.r_[b, w[1:]],
                "You deleted the first weight, which changes the prediction for class 0. Its "
                "value has to go somewhere.",
            ),
            Mistake(
                lambda b, w: np.r_[b + w[0], w[1:]],
                "Class 0 is now right, but the larger intercept raised every other class too.",
            ),
            Mistake(
                lambda b, w: np.r_[b, w[1:] - w[0]],
                "The differences are right, but every prediction has dropped by the same amount.",
            ),
            *variants(
                "A sign is wrong. What the intercept gains, each remaining weight must lose.",
                lambda b, w: np.r_[b - w[0], w[1:] - w[0]],
                lambda b, w: np.r_[b + w[0], w[1:] + w[0]],
                lambda b, w: np.r_[b + w[0], w[0] - w[1:]],
            ),
            Mistake(
                lambda b, w: np.r_[w[0], w[1:] - w[0]],
                "The old intercept has vanished. It was part of every prediction.",
            ),
            Mistake(
                lambda b, w: b + w,
                "These are the predictions. Each new weight is added to the new intercept.",
            ),
            Mistake(
                lambda b, w: np.r_[b + w[0], w - w[0]],
                "Class 0 no longer has a weight, so leave its 0 out.",
            ),
            Mistake(
                lambda b, w: np.r_[b + w[0], np.diff(w)],
                "You compared each class with the one before it. All are measured from class 0.",
            ),
            Mistake(
                lambda b, w: np.r_[b + w[0], w[1:] - w[0] - b],
                "The old intercept is in every prediction, so it cancels from the weights.",
            ),
            *variants(
                "You made the last class the reference. The column to drop is class 0's.",
                lambda b, w: np.r_[b + w[-1], w[:-1] - w[-1]],
                lambda b, w: np.r_[b + w[0], w[:-1] - w[0]],
            ),
            *variants(
                "You measured from the average weight. It is class 0's weight that must become 0.",
                lambda b, w: np.r_[b + w.mean(), w[1:] - w.mean()],
                lambda b, w: np.r_[b + w.mean(), w[1:] - w[0]],
            ),
            *variants(
                "The new weights are right, but the new intercept must come first in the vector.",
                lambda b, w: w[1:] - w[0],
                lambda b, w: w - w[0],
                lambda b, w: np.r_[w[1:] - w[0], b + w[0]],
            ),
            Mistake(
                lambda b, w: b + w[1:],
                "`[intercept] + array` adds to every entry, and does not join. "
                "Use `np.concatenate`.",
            ),
            *variants(
                "The intercept must gain class 0's weight, and each other weight must lose it.",
                lambda b, w: np.r_[b - w[0], w[1:] + w[0]],
                lambda b, w: np.r_[b - w[0], w[1:]],
            ),
            *variants(
                "Class 0's weight was set to 0 or kept. It must move into the intercept, and go.",
                lambda b, w: np.r_[b, 0, w[1:]],
                lambda b, w: np.r_[b, w - w[0]],
                lambda b, w: np.r_[b + w[0], w],
            ),
            Mistake(
                lambda b, w: np.r_[b + w[0], b + w[1:] - w[0]],
                "The old intercept is in your weights too, so predictions would count it twice.",
            ),
            Mistake(
                lambda b, w: np.r_[b + w.sum(), w[1:] - w[0]],
                "The intercept gained every weight. It is the prediction for class 0 alone.",
            ),
        ],
    ),
    FunctionExercise(
        "reverse-look-up",
        _scatter_cases,
        hint="Row c of the result is the sum of all the given rows whose label is c.",
        mistakes=[
            Mistake(
                _buffered_add,
                "A label occurs twice and only its last row survived. With repeated indices, "
                "neither `a[i] = b` nor `a[i] += b` accumulates.",
            ),
            Mistake(
                lambda y, rows, c: _transposed_product(y, rows, y.max() + 1),
                "A class that is absent from the batch still has a row, of zeros.",
            ),
            Mistake(
                lambda y, rows, c: [
                    rows[y == k].sum(axis=0) / max(sum(y == k), 1) for k in range(c)
                ],
                "You averaged each class's rows. Does the product divide by anything?",
            ),
            Mistake(lambda y, rows, c: [rows[y == k].sum() for k in range(c)], ONE_NUMBER),
            Mistake(
                lambda y, rows, c: [np.full(rows.shape[1], rows[y == k].sum()) for k in range(c)],
                ONE_NUMBER,
            ),
            Mistake(
                _transposed_product,
                "Your sums are right, but you built something as large as Y on the way. Can you "
                "add each row straight into its class's total?",
            ),
            Mistake(
                lambda y, rows, c: _transposed_product(y, rows, c).T,
                "Your result is transposed: we want a row for each class.",
            ),
            Mistake(
                lambda y, rows, c: rows[y],
                "That is the look-up itself. Here each label says where its row goes.",
            ),
            Mistake(
                lambda y, rows, c: _transposed_product(y, rows, c)[np.unique(y)],
                "Only the classes in this batch got a row. An absent class has one too, of zeros.",
            ),
            Mistake(
                lambda y, rows, c: [rows[y == k].mean(axis=0) for k in range(c)],
                "You averaged each class's rows, and the mean of none is nan. "
                "The product adds them.",
            ),
            Mistake(
                lambda y, rows, c: _buffered_add(y[::-1], rows[::-1], c),
                "A label occurs twice and only its first row was used. Add them all.",
            ),
            Mistake(
                lambda y, rows, c: _transposed_product(y, rows[y], c),
                "You used a label to pick from `rows`. "
                "Example n has row n, and its label says which "
                "total that row joins.",
            ),
            Mistake(
                lambda y, rows, c: _transposed_product(y, rows, len(y)),
                "You made a total for each example. There is one for each class.",
            ),
            Mistake(
                lambda y, rows, c: _transposed_product((y - 1) % c, rows, c),
                "Each total is one row too early. In code, the labels already count from 0.",
            ),
            *variants(
                "Your totals lost their fractions. Were they stored in an array of integers?",
                lambda y, rows, c: _transposed_product(y, rows, c).astype(int),
                lambda y, rows, c: _transposed_product(y, rows.astype(int), c),
            ),
            Mistake(
                lambda y, rows, c: _transposed_product(y, np.ones_like(rows), c),
                "You counted each class's examples. Add up their rows.",
            ),
            Mistake(
                lambda y, rows, c: [rows.sum(axis=0)] * c,
                "Every class got every row. Does your test use the label, and "
                "are the totals separate?",
            ),
        ],
    ),
    BreakExercise(
        "perfect-but-nan",
        inputs={"t": 1, "p": 1},
        admit=_admit_perfect,
        faulty=lambda t, p: -(t * np.log(p)).sum(),
        judge=lambda loss, t, p: "" if np.isnan(loss) else NO_LOG_ZERO,
        right=lambda t, p: abs(_cross_entropy(t, p)),
        explanation="A class that never happens should add nothing. But the computer takes its "
        "logarithm first, and 0 × -inf is nan, which spoils the whole sum.",
        mistakes=[
            Mistake(([0.5, 0.5], [0.5, 0.5]), NO_LOG_ZERO),
            Mistake(([1, 0], [0, 1]), NOT_PERFECT),
            Mistake(([1, 0], [1]), OTHER_LENGTH),
        ],
    ),
    FunctionExercise(
        "unsteady-encoder",
        _codes_cases,
        hint="A code's column is its position in `known`, or else the one column after those.",
        mistakes=[
            *variants(
                "Your columns still depend on which codes are in the batch. Only `known` may "
                "decide them.",
                lambda x, known: one_hot(np.unique_inverse(x).inverse_indices, len(known) + 1),
                lambda x, known: x[:, np.newaxis] == np.unique(x),
            ),
            Mistake(
                lambda x, known: _encode_codes(x, np.sort(known)),
                "Your columns follow the sorted codes, but `known` need not be sorted. The "
                "model's weights are in the order of `known`.",
            ),
            Mistake(
                lambda x, known: one_hot(np.searchsorted(known, x), len(known) + 1),
                "An unlisted code took a listed neighbour's column. `np.searchsorted` says where "
                "a value would go in a sorted list, whether or not it is there.",
            ),
            Mistake(
                _rows_of_listed_codes,
                "An unlisted code became a row of zeros. It belongs in the last column.",
            ),
            Mistake(
                lambda x, known: x[:, np.newaxis] == known,
                "The column for unlisted codes is missing.",
            ),
            Mistake(
                lambda x, known: one_hot((x[:, np.newaxis] == known).argmax(1), len(known) + 1),
                "An unlisted code joined the first class. "
                "Is 0 your default? It is also what argmax "
                "gives where nothing matches.",
            ),
            Mistake(
                lambda x, known: _encode_codes(x[np.isin(x, known)], known),
                "You dropped the unlisted codes. Every code needs its row.",
            ),
            Mistake(
                lambda x, known: one_hot([list(known).index(code) for code in x], len(known) + 1),
                "This batch holds a code that is not in `known`. It belongs in the last column.",
            ),
            Mistake(_columns, "These are the right columns. Now make each into a one-hot row."),
            Mistake(
                lambda x, known: one_hot(np.minimum(x, len(known)), len(known) + 1),
                "You used the code itself as a column. Use its position in `known`.",
            ),
            Mistake(
                lambda x, known: one_hot(
                    np.minimum(_columns(x, known), len(known) - 1), len(known) + 1
                ),
                "An unlisted code joined the last known class. It has a column after that one.",
            ),
            Mistake(
                lambda x, known: one_hot(
                    [c or len(known) for c in _columns(x, known)], len(known) + 1
                ),
                "The first known code was taken for an unlisted one. Its position, 0, counts as "
                "false in an `or` or an `if`.",
            ),
            Mistake(
                _searched_if_listed,
                "`np.searchsorted` needs a sorted list, and `known` need not be one.",
            ),
            Mistake(
                lambda x, known: np.roll(_encode_codes(x, known), 1, axis=1),
                "Every known code is one column too far right. The extra column is the last.",
            ),
            Mistake(
                lambda x, known: np.c_[x[:, np.newaxis] == known, np.ones(len(x))],
                "The last column is set in every row. It is only for codes that match nothing.",
            ),
            Mistake(
                lambda x, known: np.c_[
                    x[:, np.newaxis] == known, np.full(len(x), ~np.isin(x, known).all())
                ],
                "One unlisted code set the last column for the whole batch. Decide row by row.",
            ),
            Mistake(
                lambda x, known: _encode_codes(np.unique(x), known),
                "You encoded the batch's distinct codes, sorted. "
                "Each code needs its row, in order.",
            ),
            Mistake(
                lambda x, known: x[:, np.newaxis] == np.r_[np.union1d(x, known), -1],
                "An unlisted code got a column of its own. They all share the last one.",
            ),
            Mistake(
                lambda x, known: _ones_at(np.s_[:, _columns(x, known)], (len(x), len(known) + 1)),
                "You filled whole columns. Pair every column index with a row index.",
            ),
            Mistake(
                lambda x, known: _encode_codes(x, known) @ [10, 20, 30, 99],
                "These are the prices. We want the one-hot rows, `Y`.",
            ),
            Mistake(
                lambda x, known: one_hot(
                    np.minimum(_columns(x, known), len(known) - 1), len(known)
                ),
                "You are a column short. Unlisted codes need one of their own, "
                "after the known ones.",
            ),
        ],
    ),
]
