from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_BINARY = "That is the binary model's λ. Its w is a difference of two rows."
_TWO_ROWS = "Each row costs a quarter as much as w does, but there are two rows."
_WITHOUT_N = "The factor is right, but λ is 1 / (C N), with the number of examples."


def fresh(rng: Random) -> Fresh:
    c, n = rng.choice([0.1, 0.2, 5, 10]), rng.choice([50, 100, 200, 500])
    binary = 1 / (c * n)
    answer = 2 * binary
    return Fresh(
        statement=Message(
            "A colleague fits scikit-learn's binary `LogisticRegression(C={c})` to {n} examples. "
            r"It minimises `C` times the summed cross-entropy, plus $\tfrac12 \|\mathbf w\|^2$. A "
            r"softmax regression has a row of $\mathbf W$ for each of the two classes, and "
            r"minimises the mean cross-entropy plus $\tfrac\lambda2 \|\mathbf W\|^2$. Which value "
            r"of $\lambda$ makes the two models predict the same?",
            c=c,
            n=n,
        ),
        expected=answer,
        working=Message(
            r"The binary model's penalty has the strength $1 / ({c} \times {n}) = {binary:g}$. "
            r"The softmax uses the rows $\pm \mathbf w / 2$, which together cost half as much as "
            r"$\mathbf w$, so it needs twice that strength, or {answer:g}.",
            c=c,
            n=n,
            binary=binary,
            answer=answer,
        ),
        mistakes=[
            Mistake(binary, _BINARY),
            Mistake(
                binary / 2,
                "The factor goes the other way. Are two halves, squared, more than the whole or "
                "less?",
            ),
            Mistake(4 * binary, _TWO_ROWS),
            Mistake(2 / c, _WITHOUT_N),
        ],
    )


EXERCISE = NumberExercise(
    "factor-of-two",
    expected=0.02,
    hint="Write both rows of W in terms of their difference w, and compare the penalties.",
    mistakes=[
        Mistake(0.01, _BINARY),
        Mistake(8, _WITHOUT_N),
        Mistake(
            0.5,
            "That is twice C, or the ratio of the two penalties. We want λ, and the binary "
            "model's is 1 / (C N).",
        ),
        Mistake(
            0.005,
            "That is half of the binary model's λ, 1 / (C N). Unless you left out C, the "
            "factor goes the other way. Are two halves, squared, more or less?",
        ),
        Mistake(0.04, _TWO_ROWS),
        Mistake(
            0.0025,
            "That is a quarter of the binary model's λ, 1 / (C N). "
            "Did you leave out C? If not: "
            "two short rows cost less than w, so λ must rise to make up for it.",
        ),
        Mistake(2, "That is the factor. We asked for the value of λ."),
        *variants(
            "You took λ to be C / N. A larger C means a weaker penalty: λ = 1 / (C N).",
            0.00125,
            0.000625,
            0.0003125,
        ),
        *variants("You used C as if it were λ. The binary model's λ is 1 / (C N).", 0.25, 0.125),
        *variants("The number of examples is missing. The binary model's λ is 1 / (C N).", 4, 16),
        *variants("N belongs below the line. The binary model's λ is 1 / (C N).", 800, 1600, 3200),
        *variants("You used C N. The binary model's λ is its reciprocal.", 50, 100, 200),
        Mistake(0.01 * 2**0.5, "You compared the vectors' sizes. The penalty is on their squares."),
    ],
    fresh=fresh,
)
