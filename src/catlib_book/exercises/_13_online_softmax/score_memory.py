from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_SCORES = "That is billions of scores. Each is a float32."
_BITS = "A float32 is 32 bits, which is four bytes."
_FLOAT64 = "A float32 takes four bytes, and not eight."
_ONE_ROW = "That is one score for each token. Every token scores every other."


def fresh(rng: Random) -> Fresh:
    n = 1000 * rng.choice([10, 20, 25, 30, 40, 50, 60, 80, 200, 300])
    answer = 4 * n**2 / 1e9
    return Fresh(
        statement=Message(
            "A text has {n:,} tokens. How many gigabytes, of $10^9$ bytes each, does it take to "
            "hold one head's whole matrix of attention scores in float32? Give three significant "
            "figures.",
            n=n,
        ),
        expected=answer,
        working=Message(
            "There is a score for every pair of tokens, and each takes four bytes. In gigabytes, "
            r"that is $4 \times {n}^2 / 10^9 = {answer:g}$.",
            n=n,
            answer=answer,
        ),
        mistakes=[
            Mistake(answer / 4, _SCORES),
            Mistake(answer * 8, _BITS),
            Mistake(answer * 2, _FLOAT64),
            Mistake(4 * n / 1e9, _ONE_ROW),
        ],
    )


EXERCISE = NumberExercise(
    "score-memory",
    expected=40,
    hint="There is a score for every pair of a query and a key, and each takes four bytes.",
    mistakes=[
        Mistake(10, _SCORES),
        Mistake(320, _BITS),
        Mistake(4e10, "That is in bytes. We asked for gigabytes."),
        Mistake(4e10 / 2**30, "Here a gigabyte is a thousand million bytes."),
        Mistake(80, _FLOAT64),
        Mistake(
            20,
            "That is half. The direct formula stores every score, masked or not, and each "
            "takes four bytes.",
        ),
        Mistake(0.0004, _ONE_ROW),
        Mistake(40_000, "That is in megabytes. We asked for gigabytes."),
        Mistake(
            1e10 / 128**2,
            "That is the number of tiles in the matrix. Enter the whole matrix's gigabytes.",
        ),
        *variants(
            "That is one tile. Enter the whole matrix's gigabytes.",
            4 * 128**2,
            4 * 128**2 / 1e3,
            4 * 128**2 / 1e9,
        ),
        Mistake(
            4 * 128 * 1e5 / 1e9,
            "That is one strip of 128 rows. Every token scores every other.",
        ),
        Mistake(
            1e10,
            "That is the number of scores. Each takes four bytes, and we asked for gigabytes.",
        ),
        *variants(
            "A power of ten has slipped. How many zeros has 100,000 squared?",
            0.04,
            0.4,
            4,
            400,
            4000,
        ),
    ],
    fresh=fresh,
)
