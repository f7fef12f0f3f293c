import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_SUM = (
    "That is the variance of the sum of the counts. For their difference the covariance is "
    "subtracted, and it is negative."
)
_CROSS_TERM = "The cross term of a square appears twice."
_DEVIATION = "That is the standard deviation. We asked for the variance."


def fresh(rng: Random) -> Fresh:
    faces, mean = rng.choice([4, 5, 8, 10]), rng.choice([6, 12, 15, 20, 25])
    n = faces * mean
    variance, covariance = mean * (1 - 1 / faces), -mean / faces
    answer = 2 * mean
    return Fresh(
        statement=Message(
            "You throw a fair die with {faces} faces {n} times. You win a coin for every 2 that "
            "it shows, and lose a coin for every 1. What is the variance of your winnings?",
            faces=faces,
            n=n,
        ),
        expected=answer,
        working=Message(
            "Each of the two counts has the variance {variance:g}, and their covariance is "
            "${covariance:g}$. The variance of their difference is "
            r"$2 \times {variance:g} - 2 \times ({covariance:g})$, which is {answer}.",
            variance=variance,
            covariance=covariance,
            answer=answer,
        ),
        mistakes=[
            Mistake(
                2 * variance,
                "That treats the two counts as independent. They share the same throws.",
            ),
            Mistake(2 * variance + 2 * covariance, _SUM),
            Mistake(2 * variance - covariance, _CROSS_TERM),
            Mistake(math.sqrt(answer), _DEVIATION),
        ],
    )


EXERCISE = NumberExercise(
    "negative-covariance",
    expected=20,
    hint="Var(A - B) = Var(A) + Var(B) - 2 Cov(A, B), and the chapter derives each term.",
    mistakes=[
        Mistake(50 / 3, "That treats the two counts as independent. They share 60 throws."),
        Mistake(40 / 3, _SUM),
        Mistake(55 / 3, _CROSS_TERM),
        Mistake(1 / 3, "That is the variance for one throw. There are 60."),
        Mistake(20**0.5, _DEVIATION),
        Mistake(0, "That is the mean. Variances do not cancel when you subtract."),
        Mistake(25 / 3, "That is the variance of one count. Your winnings depend on two."),
        Mistake(
            -5 / 3,
            "That is the covariance of the two counts, which is only one ingredient.",
        ),
        Mistake(
            10 / 3,
            "That is only the cross term. The counts' own variances add to it, and do not cancel.",
        ),
        *variants(
            "Your covariance is that of one throw. Like the variances, it grows with N.",
            50 / 3 + 2 / 36,
            50 / 3 - 2 / 36,
        ),
        Mistake(15, "The cross term appears twice, and subtracting a negative covariance adds."),
        *variants("Variances and covariances grow with N, and not with N².", 1200, 50 / 3 + 200),
        *variants("A count's variance is N θ (1 - θ). N θ is its mean.", 70 / 3, 10),
        *variants(
            "Your cross term is too large. The covariance of two counts is -N θ².",
            100 / 3,
            110 / 3,
        ),
        Mistake(10 / 3 + 10 / 36, "Your two variances are those of one throw. There are 60."),
        *variants(
            "That comes from the covariance alone. The two variances add to it.", 5 / 3, -10 / 3
        ),
        Mistake(10 / 36, "That is one throw, with the counts taken as independent. They are not."),
    ],
    fresh=fresh,
)
