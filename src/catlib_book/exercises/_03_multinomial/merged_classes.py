import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row


def fresh(rng: Random) -> Fresh:
    ratio = rng.choice([(9, 3, 3, 1), (4, 2, 3, 1), (5, 1, 3, 1), (4, 3, 2, 1)])
    n, wrinkled = rng.choice([7, 9, 10]), rng.randint(2, 3)
    k, orders = n - wrinkled, math.comb(n, wrinkled)
    p, yellow = (ratio[0] + ratio[2]) / sum(ratio), ratio[0] / sum(ratio)
    answer = orders * p**k * (1 - p) ** wrinkled
    return Fresh(
        statement=Message(
            "Peas are round yellow, wrinkled yellow, round green and wrinkled green, in the ratio "
            "{ratio}. If you pick {n} peas independently, what is the probability that exactly "
            "{k} are round? Give three significant figures.",
            ratio=row(ratio, " : "),
            n=n,
            k=k,
        ),
        expected=answer,
        working=Message(
            "The two round classes merge into one of probability {p:g}, so the count is binomial, "
            "with {orders} orders. The probability is "
            r"${orders} \times {p:g}^{k} \times {q:g}^{wrinkled}$, or about {answer:#.3g}.",
            p=p,
            orders=orders,
            k=k,
            q=1 - p,
            wrinkled=wrinkled,
            answer=answer,
        ),
        mistakes=[
            Mistake(answer / orders, "That is one order. Which of the peas are the round ones?"),
            Mistake(orders * p**k, "The other peas must be wrinkled, and that has a chance too."),
            Mistake(
                orders * yellow**k * (1 - yellow) ** wrinkled,
                "You used the chance of round and yellow. Round green peas are round as well.",
            ),
        ],
    )


EXERCISE = NumberExercise(
    "merged-classes",
    expected=28 * 0.75**6 * 0.25**2,
    hint="Merge the classes into round and wrinkled. The number of round peas is binomial.",
    mistakes=[
        Mistake(0.75**6 * 0.25**2, "That is one order. Which 6 of the 8 peas are round?"),
        Mistake(28 * 0.75**6, "The other two peas must be wrinkled, and that has a chance too."),
        Mistake(
            28 * (9 / 16) ** 6 * (7 / 16) ** 2,
            "9/16 is the chance of round and yellow. Round green peas are round as well.",
        ),
        Mistake(28 * 0.25**6 * 0.75**2, "The powers are swapped: six of the peas are round."),
        Mistake(56 * 0.75**6 * 0.25**2, "8 × 7 counts each pair of wrinkled peas twice."),
        Mistake(28 / 256, "Round and wrinkled are not equally likely. Add up the ratio."),
        Mistake(0.75, "That is the chance for one pea. We asked about a count among eight."),
        Mistake(
            (28 * 3**6 + 8 * 3**7 + 3**8) / 4**8,
            "That is six or more. We asked for exactly six.",
        ),
        Mistake(1 - (8 * 3**7 + 3**8) / 4**8, "That is six or fewer. We asked for exactly six."),
        Mistake(
            0.75**6,
            "That is six round peas in a row. The two wrinkled ones and the orders are missing.",
        ),
        *variants(
            "Round and wrinkled each merge two classes, and their chances must add up to 1.",
            *(
                28 * (r / 16) ** 6 * (w / 16) ** 2
                for r, w in [(9, 1), (9, 3), (9, 4), (12, 1), (12, 3), (12, 7)]
            ),
        ),
        Mistake(
            28 * (10 / 16) ** 6 * (6 / 16) ** 2,
            "You merged the wrong classes. The round ones are the first and the third.",
        ),
        Mistake(
            (9 / 16) ** 6 * (7 / 16) ** 2,
            "Round green peas are round as well, and the number of orders is missing.",
        ),
        *variants(
            "The chance of one order is right, but their number is not. It is 8! / (6! 2!).",
            *(orders * 0.75**6 * 0.25**2 for orders in (6, 8, 48, 20160, 40320)),
        ),
        *variants(
            "Each chance is raised to its own count: six peas are round, and two are wrinkled.",
            28 * 0.75**6 * 0.25,
            28 * 0.75**6 * 0.25**8,
        ),
        Mistake(28, "That is the number of orders. How likely is each of them?"),
        Mistake(6, "That is the expected count. We asked for its probability."),
    ],
    fresh=fresh,
)
