from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise
from catlib_book._messages import Message

_NONE = "That is the chance that there is none."
_EXACTLY_ONE = "That is the chance of exactly one. Two or more count as well."


def fresh(rng: Random) -> Fresh:
    percent, n = rng.choice([0.2, 0.5, 2]), rng.choice([60, 80, 120, 150])
    risk = percent / 100
    answer = 1 - (1 - risk) ** n
    return Fresh(
        statement=Message(
            "At each step, a language model leaves {percent}% of its probability on tokens that "
            "would be nonsense. What is the probability that a sampled text of {n} tokens "
            "contains at least one of them? Give three significant figures.",
            percent=percent,
            n=n,
        ),
        expected=answer,
        working=Message(
            "Each token avoids the nonsense with probability {safe:g}, whatever came before it. "
            "The chance that at least one does not is "
            r"$1 - {safe:g}^{{{n}}} \approx {answer:#.3g}$.",
            safe=1 - risk,
            n=n,
            answer=answer,
        ),
        mistakes=[
            Mistake(
                n * risk,
                "That is the expected number of such tokens. It counts some texts more than once.",
            ),
            Mistake(1 - answer, _NONE),
            Mistake(n * risk * (1 - risk) ** (n - 1), _EXACTLY_ONE),
        ],
    )


EXERCISE = NumberExercise(
    "tail-risk",
    expected=1 - 0.99**200,
    hint="Find the chance that all 200 tokens avoid the tail.",
    mistakes=[
        Mistake(2, "That is the expected number of tail tokens. A probability is at most 1."),
        Mistake(0.99**200, _NONE),
        Mistake(0.01, "That is the risk at one step. There are 200 of them."),
        Mistake(200 * 0.01 * 0.99**199, _EXACTLY_ONE),
        Mistake(
            1,
            "It is likely, but not certain. The opposite of at least one is none, whose "
            "chance at each step is 0.99, and not 0.01.",
        ),
        Mistake(
            0.01**200,
            "Only the chance that all 200 are nonsense is that small. One is enough.",
        ),
        Mistake(
            0.99,
            "That is the chance that one step is safe. There are 200 of them.",
        ),
        Mistake(
            0.01 * 0.99**199,
            "That is the chance that the last token is the first nonsense. It may come anywhere.",
        ),
        Mistake(
            1 - 0.999**200,
            "You took 1% for 0.001. It is 0.01.",
        ),
    ],
    fresh=fresh,
)
