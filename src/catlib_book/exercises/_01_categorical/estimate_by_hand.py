from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_TOTAL = "The imaginary rolls count towards the total as well."
_UNSEEN = "The faces that never came up get their pseudocount too."


def fresh(rng: Random) -> Fresh:
    face, *others = rng.sample(range(1, 7), 4)
    count, n, alpha = rng.randint(3, 4), rng.choice([7, 10, 11]), rng.choice([0.5, 1, 2])
    rolls = rng.sample([face] * count + [rng.choice(others) for _ in range(n - count)], n)
    answer = (count + alpha) / (n + 6 * alpha)
    return Fresh(
        statement=Message(
            r"A six-sided die shows {rolls}. With a pseudocount of $\alpha = {alpha}$, what is "
            "the estimated probability that it shows {face}? Give three significant figures.",
            rolls=row(rolls),
            alpha=alpha,
            face=face,
        ),
        expected=answer,
        working=Message(
            "The face came up {count} times in {n} rolls, and each of the six faces gets the "
            r"pseudocount. The estimate is $({count} + {alpha}) / ({n} + 6 \times {alpha})$, or "
            "about {answer:#.3g}.",
            count=count,
            n=n,
            alpha=alpha,
            answer=answer,
        ),
        mistakes=[
            Mistake(count / n, "That is the plain frequency, without the pseudocount."),
            Mistake((count + alpha) / n, _TOTAL),
            Mistake(
                (count + alpha) / (n + alpha),
                "Every face gets the pseudocount, not only the face you ask about.",
            ),
            Mistake((count + alpha) / (n + alpha * len(set(rolls))), _UNSEEN),
        ],
    )


EXERCISE = NumberExercise(
    "estimate-by-hand",
    expected=5 / 14,
    hint="Write out all six counts, add the pseudocount to each, and then normalise.",
    mistakes=[
        Mistake(
            4 / 8,
            "That is the plain frequency, 4 / 8, and also a coin's rule, (4 + 1) / (8 + 2). "
            "A die needs an imaginary roll for each of its six faces.",
        ),
        Mistake(5 / 8, _TOTAL),
        Mistake(5 / 9, "Every face gets an imaginary roll, not only the face you ask about."),
        Mistake(5 / 12, _UNSEEN),
        Mistake(
            4 / 14,
            "The total is right, but the count is one short. Count the 2s again, and add "
            "their imaginary roll.",
        ),
        Mistake(10 / 14, "Face 2 gets one of the six imaginary rolls, not all of them."),
        Mistake(4 / 9, "Each of the six faces gets an imaginary roll, including face 2."),
        Mistake(1 / 6, "That is the estimate before any roll. The real rolls count too."),
        Mistake(5, "That is the smoothed count. A probability is a share of the total."),
        *variants(
            "That is another face's estimate. If you indexed the counts from 0, where is face 2?",
            1 / 14,
            2 / 14,
        ),
        Mistake(
            3 / 14,
            "Add 1 to the number of 2s, and not to the face's value or to its frequency.",
        ),
        *variants(
            "You added the pseudocount to the frequency. It is a count, so add it before dividing.",
            1.5,
            1.5 / 14,
        ),
        Mistake(5 / 6, "That total holds the six imaginary rolls, but not the eight real ones."),
        *variants(
            "That total is wrong. It is the eight real rolls plus one for each of the six faces.",
            5 / 13,
            5 / 15,
            5 / 16,
            5 / 48,
        ),
    ],
    fresh=fresh,
)
