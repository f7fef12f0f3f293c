import math
from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

LOGPROBS = np.array([-0.5, -2, -0.1, -3.4])

_BASE = "You raised 2 to a loss in nats. Logprobs are natural logarithms."
_WHOLE_TEXT = "That is for the whole text. Take the mean surprise for one token."
_SURPRISE = "That is the mean surprise. Perplexity is its exponential."
_AVERAGE_FIRST = "Average the logprobs first, and take the exponential afterwards."


def fresh(rng: Random) -> Fresh:
    logprobs = -np.array(rng.sample([0.1, 0.3, 0.6, 1.2, 2, 2.5, 3.2], 4))
    surprise = -float(logprobs.mean())
    answer = math.exp(surprise)
    return Fresh(
        statement=Message(
            "A service returns a text of four tokens, with the logprobs $({logprobs})$. Each is "
            "the natural logarithm of a token's probability. What is the text's perplexity? Give "
            "three significant figures.",
            logprobs=row(logprobs),
        ),
        expected=answer,
        working=Message(
            "The logprobs add up to ${total:g}$, so the mean surprise, in nats, is {surprise:g}. "
            r"The perplexity is $e^{{{surprise:g}}} \approx {answer:#.3g}$.",
            total=logprobs.sum(),
            surprise=surprise,
            answer=answer,
        ),
        mistakes=[
            Mistake(2**surprise, _BASE),
            Mistake(answer**4, _WHOLE_TEXT),
            Mistake(surprise, _SURPRISE),
            Mistake(np.exp(-logprobs).mean(), _AVERAGE_FIRST),
        ],
    )


EXERCISE = NumberExercise(
    "logprobs-to-perplexity",
    expected=np.exp(1.5),
    hint="Find the mean surprise, and undo its logarithm.",
    mistakes=[
        Mistake(2**1.5, _BASE),
        Mistake(np.exp(6), _WHOLE_TEXT),
        *variants(_SURPRISE, 1.5, 1.5 / np.log(2)),
        Mistake(np.exp(-1.5), "That is a typical token's probability. Perplexity is 1 over it."),
        *variants(_AVERAGE_FIRST, np.exp(-LOGPROBS).mean(), 1 / np.exp(LOGPROBS).mean()),
    ],
    fresh=fresh,
)
