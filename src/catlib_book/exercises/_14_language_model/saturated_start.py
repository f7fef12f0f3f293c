import math
from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_VARIANCE = "That is the weights' variance. Give their standard deviation."
_VARIANCES_ADD = (
    "Independent terms partly cancel, so it is their variances that add, and not their standard "
    "deviations."
)


def fresh(rng: Random) -> Fresh:
    context, size = rng.choice([(4, 25), (4, 100), (9, 100), (5, 80), (3, 48), (6, 24)])
    spread, inputs = rng.choice([0.2, 0.4, 0.5]), context * size
    answer = 1 / (spread * math.sqrt(inputs))
    return Fresh(
        statement=Message(
            "Each hidden unit of a network takes a weighted sum of the embeddings of {context} "
            "different words, laid end to end. An embedding has {size} numbers, drawn "
            "independently with a mean of 0 and a standard deviation of {spread}. The weights are "
            "also drawn independently with a mean of 0, and the biases are 0. With which standard "
            "deviation should the weights be drawn, so that the sums start with a standard "
            "deviation of 1? Give three significant figures.",
            context=context,
            size=size,
            spread=spread,
        ),
        expected=answer,
        working=Message(
            "A sum has {inputs} terms, whose variances add, so weights with the standard "
            r"deviation $d$ give it the variance ${inputs} \times {spread}^2 d^2$. That is 1 when "
            r"$d \approx {answer:#.3g}$.",
            inputs=inputs,
            spread=spread,
            answer=answer,
        ),
        mistakes=[
            Mistake(
                answer * spread,
                "That would make the sums as large as the inputs. We want a standard deviation of "
                "1.",
            ),
            Mistake(answer**2, _VARIANCE),
            Mistake(1 / (spread * inputs), _VARIANCES_ADD),
            Mistake(
                1 / (spread * math.sqrt(size)),
                "Each unit adds up the numbers of all the embeddings, and not of just one.",
            ),
        ],
    )


EXERCISE = NumberExercise(
    "saturated-start",
    expected=0.1,
    hint="Find the variance of one product, and then of a sum of independent products.",
    mistakes=[
        Mistake(
            0.05,
            "That would make the sums as large as the inputs, which have a standard deviation "
            "of 0.5. We want 1.",
        ),
        Mistake(0.01, _VARIANCE),
        Mistake(
            10,
            "That is the standard deviation of the sums as they are now. Which weights would "
            "bring it down to 1?",
        ),
        *variants(
            "Each of the 8 words brings 50 inputs, and not just one.", 2 / 8**0.5, 1 / 8**0.5
        ),
        *variants(_VARIANCES_ADD, 1 / 200, 1 / 400),
        *variants(
            "Each unit adds up the numbers of all 8 embeddings, and not of just one.",
            2 / 50**0.5,
            1 / 50**0.5,
        ),
        Mistake(0.5**0.5 / 10, "The inputs' variance is the square of 0.5."),
    ],
    fresh=fresh,
)
