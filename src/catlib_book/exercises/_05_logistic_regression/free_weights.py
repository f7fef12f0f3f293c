from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_STORED = "That is how many are stored. Some changes to them alter no prediction."
_ONE_NUMBER = "You can add a whole vector to every class, not just one number."
_NO_BIASES = "The weights are right. Each free class has a bias as well."
_SPARE_BIAS = "The biases can be shifted together, just as the weights can."


def fresh(rng: Random) -> Fresh:
    classes, features = rng.randint(3, 12), rng.choice([20, 30, 50, 100, 784])
    answer = (classes - 1) * (features + 1)
    return Fresh(
        statement=Message(
            "A softmax regression for {classes} classes has {features} features, and a bias for "
            "each class. How many numbers do you need in order to specify its predictions, once "
            "the redundant ones are removed?",
            classes=classes,
            features=features,
        ),
        expected=answer,
        working=Message(
            "Subtracting one class's weights and bias from every class changes no prediction, and "
            r"leaves that class with zeros. What remains is ${free} \times {each} = {answer}$.",
            free=classes - 1,
            each=features + 1,
            answer=answer,
        ),
        mistakes=[
            Mistake(classes * (features + 1), _STORED),
            Mistake(classes * (features + 1) - 1, _ONE_NUMBER),
            Mistake((classes - 1) * features, _NO_BIASES),
            Mistake(answer + 1, _SPARE_BIAS),
        ],
    )


EXERCISE = NumberExercise(
    "free-weights",
    expected=9 * 65,
    rtol=0,
    hint="Fix one class's weights and bias at zero, and count what is left.",
    mistakes=[
        Mistake(650, _STORED),
        Mistake(649, _ONE_NUMBER),
        Mistake(576, _NO_BIASES),
        Mistake(
            640,
            "That is 64 for each class. Did you leave out the biases, or remove one number "
            "from each class? Count all that is stored. What is redundant is one whole class.",
        ),
        Mistake(586, _SPARE_BIAS),
        Mistake(
            65,
            "That is one class's worth, the number that are redundant. How many are left?",
        ),
        Mistake(64, "That is one class's weights. Count every class that is free, with its bias."),
        Mistake(9, "That is the number of free classes. How many numbers does each hold?"),
        Mistake(577, "The weights are right, but each free class has a bias of its own."),
        Mistake(584, "One too few. Removing a whole class has already removed the spare bias."),
        *variants(
            "You removed a feature from each class. All 64 matter: what is spare is a class.",
            567,
            630,
        ),
        Mistake(639, "The biases are missing, and a whole class is redundant, not one number."),
        *variants(
            "You added features and classes. Each class has a weight for every feature.",
            73,
            74,
            75,
        ),
    ],
    fresh=fresh,
)
