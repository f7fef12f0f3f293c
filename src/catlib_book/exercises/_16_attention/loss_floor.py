import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_NATS = "That is in nats. Bits use the logarithm to base 2."
_TOTAL = "That is the total for a line. Give the mean for a token."


def fresh(rng: Random) -> Fresh:
    drawn, copied, top = rng.choice([6, 8, 10]), rng.choice([2, 5, 6]), rng.choice([4, 5, 7, 9])
    length, bits = drawn + copied, math.log2(top + 1)
    answer = drawn * bits / length
    return Fresh(
        statement=Message(
            "A causal transformer is trained on lines of {length} digits. The first {drawn} are "
            "drawn independently and uniformly from 0 to {top}, and the rest repeat the last "
            "{copied} of those in reverse. A start token comes before each line, and all its "
            "digits are predicted. What is the least mean loss, in bits a digit, that a model "
            "without a leak could reach on fresh lines? Give three significant figures.",
            length=length,
            drawn=drawn,
            top=top,
            copied=copied,
        ),
        expected=answer,
        working=Message(
            r"No model can average less than $\log_2 {faces}$ bits on a random digit, and a "
            "repeated digit can cost nothing. The floor is "
            r"$({drawn} / {length}) \log_2 {faces} \approx {answer:#.3g}$.",
            faces=top + 1,
            drawn=drawn,
            length=length,
            answer=answer,
        ),
        mistakes=[
            Mistake(0, "Nothing can predict a digit that was drawn at random."),
            Mistake(
                bits, "That is the loss on a random digit. The repeats can be predicted perfectly."
            ),
            Mistake(answer * math.log(2), _NATS),
            Mistake(drawn * bits, _TOTAL),
        ],
    )


EXERCISE = NumberExercise(
    "loss-floor",
    expected=math.log2(10) / 2,
    hint="Find the least loss on a digit of each half, and average over all sixteen.",
    mistakes=[
        Mistake(0, "Nothing can predict a digit that was drawn at random. Half of them were."),
        Mistake(
            math.log2(10),
            "That is the loss on a random digit. The second half can be predicted perfectly.",
        ),
        Mistake(math.log(10) / 2, _NATS),
        Mistake(8 * math.log2(10), _TOTAL),
        *variants(
            "All sixteen digits are predicted, and just eight of them are random.",
            *(n * math.log2(10) / total for n, total in [(7, 15), (7, 16), (9, 16), (8, 17)]),
        ),
        Mistake(math.log2(26) / 2, "These are digits, so the die has ten faces."),
    ],
    fresh=fresh,
)
