from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_CORRECT_LOOP = "That is what a correct loop gives. Here the old gradients stay."
_TWO_STEPS = "That is the weight after two steps. There is a third."
_FIRST_WEIGHT = "Each new gradient is taken at the new weight, and not at the first."


def fresh(rng: Random) -> Fresh:
    start, rate = rng.choice([1, 2, 4, 5]), rng.choice([0.2, 0.3, 0.4])
    weights, stores = [float(start)], [0.0]
    for _ in range(3):
        stores.append(stores[-1] + 2 * weights[-1])
        weights.append(weights[-1] - rate * stores[-1])
    answer = weights[-1]
    return Fresh(
        statement=Message(
            "A PyTorch model has one weight, which starts at $w = {start}$, and its loss is "
            "$w^2$. We train it with plain SGD at the rate {rate}, but our loop never calls "
            "`zero_grad`. What is the weight after three steps? Give three significant figures.",
            start=start,
            rate=rate,
        ),
        expected=answer,
        working=Message(
            "Each backward pass adds $2w$ to the stored gradient, which is in turn ${stores}$. "
            "Each step subtracts {rate} times that, so the weight becomes ${first:g}$, then "
            "${second:g}$, and then ${answer:g}$.",
            stores=row(stores[1:]),
            rate=rate,
            first=weights[1],
            second=weights[2],
            answer=answer,
        ),
        mistakes=[
            Mistake(start * (1 - 2 * rate) ** 3, _CORRECT_LOOP),
            Mistake(weights[2], _TWO_STEPS),
            Mistake(start * (1 - 12 * rate), _FIRST_WEIGHT),
        ],
    )


EXERCISE = NumberExercise(
    "forgotten-zero-grad",
    expected=-0.875,
    hint="Track both the weight and its stored gradient. Each step adds 2w to the second.",
    mistakes=[
        Mistake(0.125, _CORRECT_LOOP),
        Mistake(-0.25, _TWO_STEPS),
        Mistake(0.5, "That is the weight after one step. There are two more."),
        Mistake(2.5, "That is the last stored gradient. What does it do to the weight?"),
        Mistake(-2, _FIRST_WEIGHT),
        Mistake(-0.375, "The store holds all the earlier gradients, and not just the last."),
        Mistake(-0.203125, "The derivative of w² is 2w."),
    ],
    fresh=fresh,
)
