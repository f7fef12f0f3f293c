from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_NO_EXTRAS = "The head also needs one logit for each tail."
_CUT_OFFS = "A cut-off is where a tail ends, and not how many it holds."
_HEAD_TOO = "A word in a tail needs the head too, for the probability of its tail."
_TAILS_ALONE = "That is the tails alone. Every token also pays for the head."


def fresh(rng: Random) -> Fresh:
    words, head = rng.choice([30_000, 60_000, 100_000]), rng.choice([1000, 3000, 4000])
    cut, (middle, last) = rng.choice([10_000, 20_000]), rng.choice([(10, 5), (15, 10), (8, 2)])
    tails = (middle * (cut - head) + last * (words - cut)) // 100
    answer = head + 2 + tails
    return Fresh(
        statement=Message(
            "An adaptive softmax ranks {words:,} words from the commonest, and has cut-offs at "
            "{head:,} and {cut:,}. The head's words make up {common}% of the tokens, the first "
            "tail's {middle}%, and the second tail's {last}%. The head has one extra class for "
            "each tail. What exactly is the expected number of logits that must be computed to "
            "score one token?",
            words=words,
            head=head,
            cut=cut,
            common=100 - middle - last,
            middle=middle,
            last=last,
        ),
        expected=answer,
        working=Message(
            "Every token needs the head's {logits:,} logits, {middle}% need {first:,} more, and "
            "{last}% need {second:,} more. The expected number is {answer:,}.",
            logits=head + 2,
            middle=middle,
            first=cut - head,
            last=last,
            second=words - cut,
            answer=answer,
        ),
        mistakes=[
            Mistake(answer - 2, _NO_EXTRAS),
            Mistake(head + 2 + (middle * cut + last * words) / 100, _CUT_OFFS),
            Mistake((head + 2) * (100 - middle - last) / 100 + tails, _HEAD_TOO),
            Mistake(tails, _TAILS_ALONE),
        ],
    )


EXERCISE = NumberExercise(
    "adaptive-cost",
    expected=2002 + 0.15 * 8000 + 0.05 * 40_000,
    rtol=1e-9,
    hint="Every token pays for the head, with its extra classes. A tail is paid for only by "
    "the tokens that are in it.",
    mistakes=[
        Mistake(5200, _NO_EXTRAS),
        *variants(_CUT_OFFS, 2002 + 1500 + 2500, 2002 + 1500 + 2000),
        Mistake(5201, "There are two tails, and each has its own logit in the head."),
        *variants(_HEAD_TOO, 0.8 * 2002 + 1200 + 2000, 0.8 * 2000 + 1200 + 2000),
        Mistake(2002, "That is the head alone. Some tokens need a tail as well."),
        Mistake(
            50_002,
            "That computes both tails for every token. How often is each one needed?",
        ),
        *variants(
            "A token needs only its own tail, and not both.",
            2002 + 0.2 * 48_000,
            2002 + 1200 + 0.05 * 48_000,
        ),
        Mistake(
            2002 + 48_000 / 3,
            "The three groups are not equally common. Weight them by their tokens.",
        ),
        Mistake(
            5600,
            "The head lacks its extra classes, and the rarest words pay for both tails. A "
            "token needs the head, and its own tail alone.",
        ),
        Mistake(
            6000,
            "A cut-off is where a tail ends, and not how many it holds. The head also needs "
            "one logit for each tail.",
        ),
        Mistake(
            5203,
            "The head has an extra class for each tail, and none for itself.",
        ),
        *variants(
            "The extra classes are part of the head, so every token pays for both.",
            5200.2,
            5200.4,
        ),
        Mistake(3200, _TAILS_ALONE),
        *variants(
            "The second tail holds the words beyond 10,000. How many are those?",
            2002 + 1200 + 2500,
            2002 + 1200 + 2100,
        ),
        Mistake(
            50_000,
            "That is the flat softmax. Most tokens need only the head.",
        ),
    ],
    fresh=fresh,
)
