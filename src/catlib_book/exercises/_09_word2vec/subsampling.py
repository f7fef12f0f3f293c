import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_BEFORE = "That is the ratio before subsampling. The commoner word loses more."
_ROOT_ALONE = "That uses only the square root. The rule has a second term."
_CHANCES = "That compares the chances of being kept. One word was commoner to begin with."
_UPSIDE_DOWN = "That is the other way up. The first word is still the commoner."


def fresh(rng: Random) -> Fresh:
    first, second = rng.choice([4, 5, 8, 12]), rng.choice([0.5, 1, 2])
    tau = rng.choice([0.001, 0.0001])
    common, rare = (math.sqrt(r) + r for r in (100 * tau / first, 100 * tau / second))
    answer = first * common / (second * rare)
    return Fresh(
        statement=Message(
            r"Subsampling keeps each token of a common word with probability $\sqrt r + r$, where "
            r"$r = \tau / p$ and $p$ is the word's share of the text. One word makes up {first}% "
            r"of a text, and another makes up {second}%. After subsampling with $\tau = {tau}$, "
            "how many times as common as the second is the first? Give three significant figures.",
            first=first,
            second=second,
            tau=tau,
        ),
        expected=answer,
        working=Message(
            "The two words are kept with the probabilities {common:.4g} and {rare:.4g}. What "
            r"remains is ${first} \times {common:.4g}$ against ${second} \times {rare:.4g}$, a "
            "ratio of about {answer:#.3g}.",
            common=common,
            rare=rare,
            first=first,
            second=second,
            answer=answer,
        ),
        mistakes=[
            Mistake(first / second, _BEFORE),
            Mistake(math.sqrt(first / second), _ROOT_ALONE),
            Mistake(common / rare, _CHANCES),
            Mistake(1 / answer, _UPSIDE_DOWN),
        ],
    )


EXERCISE = NumberExercise(
    "subsampling",
    expected=10 * (0.01**0.5 + 0.01) / (0.1**0.5 + 0.1),
    hint="Find each word's chance of being kept, and multiply it by the word's frequency.",
    mistakes=[
        Mistake(10, _BEFORE),
        Mistake(10**0.5, _ROOT_ALONE),
        Mistake(0.11 / (0.1**0.5 + 0.1), _CHANCES),
        Mistake(
            1,
            "Subsampling narrows the gap, but does not close it. Use the square root too.",
        ),
        Mistake(
            (0.1**0.5 + 0.1) / 0.11,
            "That compares the chances of being kept, rarer word first. Frequencies count too.",
        ),
        Mistake((0.1**0.5 + 0.1) / 1.1, _UPSIDE_DOWN),
        Mistake(0.011, "That is what remains of the first word. Compare it with the second."),
        Mistake(
            8.9 / (0.9 - 0.1**0.5),
            "That compares what is thrown away. The formula gives the chance of being kept.",
        ),
        Mistake(
            9 / (1 - 0.1**0.5),
            "1 - √r is the paper's chance of dropping a word. We keep it with chance √r + r.",
        ),
        *variants(
            "That is one word's chance of being kept. "
            "Multiply each word's by its frequency, and compare.",
            0.11,
            0.1**0.5 + 0.1,
        ),
        Mistake(
            0.1**0.5,
            "That uses only the square root, and either leaves out the frequencies "
            "or is upside "
            "down. What remains of a word is its frequency times √r + r.",
        ),
        Mistake(1100 / (10**0.5 + 10), "Your r is upside down. It is τ divided by the frequency."),
        Mistake(
            0.101 / (0.001**0.5 + 0.001),
            "You used 10 and 1 as the frequencies. They are 0.1 and 0.01.",
        ),
        Mistake(
            0.01 * (0.1**0.5 + 0.1),
            "That is what remains of the second word. Compare the first with it.",
        ),
        Mistake(
            0.01 - 0.01 * 0.1**0.5,
            "That is the difference of what remains. We asked for the ratio.",
        ),
        Mistake(1.1, "You thinned only the first word. The second is above the threshold too."),
    ],
    fresh=fresh,
)
