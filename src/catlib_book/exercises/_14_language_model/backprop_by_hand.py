from random import Random

import numpy as np

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_ONE_ROUTE = (
    "A route is missing. The hidden unit feeds both logits, and the word stands in both places of "
    "the context. At each of those forks, the routes add."
)
_AVERAGED = "The slopes from the word's two places are added, and not averaged."
_NO_TANH = "The errors must pass through tanh as well. What is its slope here?"


def fresh(rng: Random) -> Fresh:
    w, u = rng.sample(range(1, 5), 2), (rng.randint(1, 3), -rng.randint(1, 2))
    h, p = rng.choice([0.2, 0.4, 0.5, 0.8]), rng.choice([0.6, 0.8, 0.9])
    along_h = p * (u[0] - u[1])
    along_s = along_h * (1 - h**2)
    answer = along_s * sum(w)
    return Fresh(
        statement=Message(
            "A language model has two words, whose embeddings are single numbers. The embeddings "
            r"at the two places of its context form $\mathbf x$, and its one hidden unit is "
            r"$h = \tanh(\mathbf w^\top \mathbf x + b)$, with $\mathbf w = ({w})$. The two words' "
            r"logits are $h\, \mathbf u + \mathbf c$, with $\mathbf u = ({u})$. In one example "
            "the first word stands in both places, and the label is the second word. The forward "
            "pass finds $h = {h}$ and the probabilities $({p})$. What is the slope of the "
            "cross-entropy along the first word's embedding? Give three significant figures.",
            w=row(w),
            u=row(u),
            h=h,
            p=row([p, 1 - p]),
        ),
        expected=answer,
        working=Message(
            "The logits' errors are $({p}, -{p})$, so the slope along $h$ is {along_h:g}, and "
            r"$\tanh$ multiplies that by $1 - {h}^2$ to give {along_s:g}. The routes through the "
            r"two places add, which makes ${along_s:g} \times ({w}) = {answer:g}$.",
            p=p,
            along_h=along_h,
            h=h,
            along_s=along_s,
            w=row(w, " + "),
            answer=answer,
        ),
        mistakes=[
            Mistake(along_s * w[0], _ONE_ROUTE),
            Mistake(along_s * w[1], _ONE_ROUTE),
            Mistake(answer / 2, _AVERAGED),
            Mistake(along_h * sum(w), _NO_TANH),
        ],
    )


EXERCISE = NumberExercise(
    "backprop-by-hand",
    expected=4.032,
    hint="Find the slope along the logits, then h, then s, then each of the two inputs.",
    mistakes=[
        # Leaving out either logit gives the same two numbers as leaving out either place.
        *variants(_ONE_ROUTE, 1.344, 2.688),
        Mistake(2.016, _AVERAGED),
        Mistake(6.3, _NO_TANH),
        *variants(
            "The slope of tanh is 1 − h², where h is the unit's output, 0.6.",
            6.3 * 0.4,
            6.3 * 0.24,
            6.3 * 0.36,
            6.3 * (1 - np.tanh(0.6) ** 2),
        ),
        Mistake(2.1, "That is the slope along h. Go on through tanh, and then through W."),
        Mistake(
            (0.7 * 2 - 0.3) * 0.64 * 3,
            "The logits' errors are p − y, and not p. Subtract 1 at the label.",
        ),
        Mistake(-1.728, "The second word is the right one, so subtract 1 from its entry."),
    ],
    fresh=fresh,
)
