from random import Random

import numpy as np

from catlib import softmax
from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message
from catlib_book.exercises._fresh import row

_MULTIPLIED = "You multiplied the logits by T, which flattens them here. Cooling sharpens."
_AS_LOGITS = "You used the probabilities as logits. Which logits would give these?"
_SCALED = "You scaled the probability itself. T divides the logits."


def fresh(rng: Random) -> Fresh:
    p = np.array(rng.choice([(45, 35, 20), (55, 30, 15), (70, 20, 10), (40, 30, 30)])) / 100
    power = rng.randint(2, 3)
    answer = p[0] ** power / sum(p**power)
    return Fresh(
        statement=Message(
            "At the temperature $T = 1$, a softmax gives three classes the probabilities ({p}). "
            "You are not told its logits. What is the probability of the first class at "
            "$T = 1/{power}$? Give three significant figures.",
            p=row(p),
            power=power,
        ),
        expected=answer,
        working=Message(
            "Dividing the logits by $T$ raises each probability to the power {power}, which gives "
            "({powers}). Normalising leaves the first class "
            r"${first:g} / {total:g} \approx {answer:#.3g}$.",
            power=power,
            powers=row(p**power),
            first=p[0] ** power,
            total=sum(p**power),
            answer=answer,
        ),
        mistakes=[
            Mistake(p[0] ** power, "The power is right, but the three powers no longer sum to 1."),
            Mistake(softmax(np.log(p) / power)[0], _MULTIPLIED),
            Mistake(softmax(p * power)[0], _AS_LOGITS),
            Mistake(p[0] * power, _SCALED),
        ],
    )


EXERCISE = NumberExercise(
    "cooling-by-hand",
    expected=36 / 46,
    hint="Take log p as the logits, divide them by T, exponentiate, and normalise.",
    mistakes=[
        Mistake(0.36, "The square is right, but the three squares no longer sum to 1."),
        Mistake(0.6**0.5 / (0.6**0.5 + 0.3**0.5 + 0.1**0.5), _MULTIPLIED),
        Mistake(softmax([1.2, 0.6, 0.2])[0], _AS_LOGITS),
        Mistake(0.6, "Dividing the probabilities by T does nothing. T divides the logits."),
        *variants(_SCALED, 1.2, 0.3),
        Mistake(36 / 52, "You merged the other two classes. Each is squared by itself."),
        Mistake(
            0.6**0.5, "That is the power T, and not 1 / T. And the results must be normalised."
        ),
        *variants("You cooled only the first class. T divides every logit.", 36 / 76, 1.2 / 1.6),
        *variants(
            "You used the probabilities as logits, and did not divide them by T. Start from log p.",
            softmax([0.6, 0.3, 0.1])[0],
            softmax([0.3, 0.15, 0.05])[0],
        ),
        *variants(
            "The logits must be natural logarithms, if exp is to give the probabilities back.",
            *(softmax(2 * log([0.6, 0.3, 0.1]))[0] for log in (np.log2, np.log10)),
        ),
        Mistake(
            2 * np.log(0.6), "That is the cooled logit. Exponentiate all three, and normalise."
        ),
        Mistake(np.log(0.6) / np.log(0.018), "You normalised the logits. Exponentiate them first."),
        Mistake(1, "The winner takes all only in the limit, as T goes to 0."),
        *variants("That is another class's probability. We asked about the first.", 9 / 46, 1 / 46),
    ],
    fresh=fresh,
)
