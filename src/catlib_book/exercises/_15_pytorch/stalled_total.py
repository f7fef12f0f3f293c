import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_TOO_LATE = "The gap is already too wide before that. Count 11 binary digits."
_EXACT_SUM = "That is the exact sum. Each addition is rounded to a float16."


def fresh(rng: Random) -> Fresh:
    step = rng.choice(
        [0.375, 0.75, 1.25, 1.5, 2.5, 3, 3.5, 6]
    )  # no power of 2, so no tie at the end
    times = rng.choice([8000, 10_000])
    gap = 2.0 ** math.ceil(math.log2(2 * step))
    answer = 1024 * gap
    return Fresh(
        statement=Message(
            "A running total is kept in float16, which has 11 binary digits. It starts at 0, and "
            "we add {step} to it {times:,} times. What exactly is the total at the end?",
            step=step,
            times=times,
        ),
        expected=answer,
        working=Message(
            "An addition is rounded away once the floats are more than twice {step} apart, and "
            "the first such gap is {gap:g}. With 11 binary digits, that gap begins at "
            r"$2^{{10}} \times {gap:g} = {answer:g}$.",
            step=step,
            gap=gap,
            answer=answer,
        ),
        mistakes=[
            Mistake(
                answer / 2,
                "What we add is more than half of the gap there, so the total still rounds up.",
            ),
            Mistake(answer * 2, _TOO_LATE),
            Mistake(step * times, _EXACT_SUM),
        ],
    )


EXERCISE = NumberExercise(
    "stalled-total",
    expected=16_384,
    rtol=1e-9,
    hint="Find the first power of 2 above which the floats are more than twice 5 apart.",
    mistakes=[
        Mistake(8192, "The gap there is 8, and 5 is more than half of it, so it rounds up."),
        Mistake(32_768, _TOO_LATE),
        *variants("The total stops growing long before it can overflow.", 65_504, np.inf),
        Mistake(50_000, _EXACT_SUM),
        Mistake(
            49_984,
            "That is the exact sum, rounded once, as `np.sum` may give it. A running total is "
            "rounded after every addition.",
        ),
        Mistake(2048, "There the gap is 2 in float16, which would stop a 1, but not a 5."),
        *variants("Give the exact number, which is a power of 2.", 16_400, 16_380, 16_000),
    ],
    fresh=fresh,
)
