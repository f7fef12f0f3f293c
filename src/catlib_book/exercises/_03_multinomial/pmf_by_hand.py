import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_ONE_ORDER = "That is one particular order. How many orders give these counts?"
_ORDERS = "That is the number of sequences. How likely is each of them?"


def fresh(rng: Random) -> Fresh:
    p = rng.choice([(0.6, 0.3, 0.1), (0.5, 0.4, 0.1), (0.7, 0.2, 0.1), (0.2, 0.3, 0.5)])
    counts = rng.choice([(2, 1, 1), (1, 2, 1), (2, 2, 1), (3, 1, 1), (1, 3, 1), (3, 2, 1)])
    n, one = sum(counts), math.prod(x**k for x, k in zip(p, counts, strict=True))
    orders = math.factorial(n) // math.prod(map(math.factorial, counts))
    answer = orders * one
    return Fresh(
        statement=Message(
            "A spinner stops on red, green and blue with the probabilities ({p}). In {n} spins, "
            "what is the probability that the counts of red, green and blue are ({counts})? Give "
            "three significant figures.",
            p=row(p),
            n=n,
            counts=row(counts),
        ),
        expected=answer,
        working=Message(
            "Any one order has the probability {one:g}, and there are "
            "${n}! / ({repeats}!) = {orders}$ different orders. The product is {answer:g}.",
            one=one,
            n=n,
            repeats=row(counts, r"!\,"),
            orders=orders,
            answer=answer,
        ),
        mistakes=[
            Mistake(one, _ONE_ORDER),
            Mistake(
                math.factorial(n) * one,
                "That counts too many orders. Swapping two spins of one colour changes nothing.",
            ),
            Mistake(orders, _ORDERS),
        ],
    )


EXERCISE = NumberExercise(
    "pmf-by-hand",
    expected=0.18,
    hint="Multiply the probability of one sequence with these counts by the number of them.",
    mistakes=[
        Mistake(0.015, _ONE_ORDER),
        Mistake(
            0.36,
            "That is twice the answer. 4! counts each order twice, since swapping the reds "
            "changes nothing. Or did you multiply by red's probability only once?",
        ),
        Mistake(
            0.09,
            "That allows for 6 orders. 4-choose-2 places the reds but not the other two "
            "spins, and 3! orders three colours where there are four spins. List the orders.",
        ),
        Mistake(12, _ORDERS),
        Mistake(
            0.03,
            "That is too small. Red's probability comes in twice, and the four spins can "
            "come in many more than two orders.",
        ),
        Mistake(
            0.06,
            "That allows for 4 orders. The green has four places to go: how many does that "
            "leave for the blue? Or did you double red's probability, and count no orders?",
        ),
        Mistake(
            0.72,
            "That is four times the answer. Red's probability is squared, not doubled or used "
            "once, and the orders are fewer than 4!.",
        ),
        Mistake(
            0.375 * 0.4116 * 0.4096,
            "You multiplied three binomials, but the counts are not independent: they share "
            "four spins.",
        ),
        Mistake(0.375, "That is the chance of two reds, whatever the other two spins show."),
        Mistake(0.045, "That allows for 3 orders. Four spins have many more: list them."),
        Mistake(0.015 / 12, "You divided by the number of orders. Each order adds its chance."),
        Mistake(12 / 81, "That treats all 81 sequences as equally likely. The colours are not."),
        Mistake(81 * 0.015, "81 counts every sequence of four spins. How many have these counts?"),
        *variants(
            "You added the spins' probabilities. Those of independent spins multiply.",
            1.5,
            0.75,
            9,
        ),
        *variants(
            "Each probability is raised to its own count, and it is red that came up twice.",
            12 * 0.5 * 0.09 * 0.2,
            12 * 0.5 * 0.3 * 0.04,
        ),
    ],
    fresh=fresh,
)
