from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_CONDITIONED = (
    "That is its share among the three whole answers. The mask works one step at a time, and at "
    "the first it cannot know what will follow."
)
_NO_MASK = "That is the probability with no mask. Masking rescales what is left."
_ONE_MASK = "Both steps are masked, so both must be rescaled."
_ONE_STEP = "That is for one of the two steps. The answer needs both."


def fresh(rng: Random) -> Fresh:
    short, long = rng.choice([0.1, 0.25]), rng.choice([0.35, 0.4, 0.5])
    sure, really = rng.choice([0.05, 0.1]), rng.choice([0.15, 0.2, 0.3])
    first, second = long / (short + long), sure / (sure + really)
    answer = first * second
    return Fresh(
        statement=Message(
            'A reply must be "no", "not sure" or "not really", and each word is one token. Left '
            'to itself, a model starts with "no" with the probability {short}, and with "not" '
            'with {long}. After "not", it gives "sure" {sure} and "really" {really}. A reply ends '
            "as soon as it is one of the three. We sample with a mask on the forbidden tokens at "
            'each step. What is the probability of "not sure"? Give three significant figures.',
            short=short,
            long=long,
            sure=sure,
            really=really,
        ),
        expected=answer,
        working=Message(
            'Each step rescales its allowed tokens, so "not" gets ${long} / {start:g}$, and then '
            '"sure" gets ${sure} / {end:g}$. The product is about {answer:#.3g}.',
            long=long,
            start=short + long,
            sure=sure,
            end=sure + really,
            answer=answer,
        ),
        mistakes=[
            Mistake(long * sure / (short + long * (sure + really)), _CONDITIONED),
            Mistake(long * sure, _NO_MASK),
            Mistake(first * sure, _ONE_MASK),
            Mistake(second, _ONE_STEP),
        ],
    )


EXERCISE = NumberExercise(
    "mask-or-condition",
    expected=0.3 / 0.4 * 0.05 / 0.2,
    hint="At each step, rescale the allowed tokens to sum to 1. Then multiply along the path.",
    mistakes=[
        Mistake(0.015 / 0.16, _CONDITIONED),
        Mistake(0.015, _NO_MASK),
        *variants(_ONE_MASK, 0.75 * 0.05, 0.3 * 0.25),
        *variants(_ONE_STEP, 0.75, 0.25),
    ],
    fresh=fresh,
)
