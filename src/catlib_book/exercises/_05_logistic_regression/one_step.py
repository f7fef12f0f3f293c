from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_UPHILL = "That step goes uphill. We subtract the gradient."
_BOTH_IN_CLASS_1 = "You counted both examples as class 1. In the second, its y is 0."
_GRADIENT = "That is the gradient. Now take the step."


def fresh(rng: Random) -> Fresh:
    classes, eta = rng.choice([4, 5]), rng.choice([0.1, 0.2, 0.4])
    first, second = rng.randint(4, 7), rng.randint(1, 2)
    p = 1 / classes
    slope = ((p - 1) * first + p * second) / 2
    answer = -eta * slope
    return Fresh(
        statement=Message(
            "A softmax regression has {classes} classes and one feature, $x$, and all its weights "
            "and biases start at zero. There are two examples: $x = {first}$ belongs to class 1, "
            "and $x = {second}$ to class 2. After one step of gradient descent on the mean "
            "cross-entropy, with the learning rate {eta} and no penalty, what is class 1's "
            "weight? Give three significant figures.",
            classes=classes,
            first=first,
            second=second,
            eta=eta,
        ),
        expected=answer,
        working=Message(
            "Every probability starts at {p}, so class 1's errors are ${error:g}$ and {p}, and "
            r"its slope is $({error:g} \times {first} + {p} \times {second}) / 2$. The step "
            "subtracts {eta} times this, and the weight becomes {answer:g}.",
            p=p,
            error=p - 1,
            first=first,
            second=second,
            eta=eta,
            answer=answer,
        ),
        mistakes=[
            Mistake(-answer, _UPHILL),
            Mistake(
                2 * answer, "That is twice the answer. Did you divide by the number of examples?"
            ),
            Mistake(eta * (1 - p) * (first + second) / 2, _BOTH_IN_CLASS_1),
            Mistake(slope, _GRADIENT),
        ],
    )


EXERCISE = NumberExercise(
    "one-step",
    expected=0.2,
    hint="Find p - y for class 1 in each example, multiply by x, average, and step downhill.",
    mistakes=[
        Mistake(-0.2, _UPHILL),
        Mistake(
            0.4,
            "Two slips give this. Did you divide by the number of examples? And did you give "
            "the two errors opposite signs? Class 1 is right in one and wrong in the other.",
        ),
        Mistake(0.5, _BOTH_IN_CLASS_1),
        Mistake(
            -0.25,
            "That takes y as 0 in both examples, as for class 3. For class 1, the first "
            "example's error is p - 1.",
        ),
        Mistake(-2 / 3, _GRADIENT),
        Mistake(0.3, "The second example counts too: class 1 is too likely there."),
        Mistake(2 / 3, "That is the downhill direction. The step is only η times as long."),
        Mistake(0.6, "That is the first example alone. The loss is the mean over both."),
        Mistake(
            0.05,
            "That is class 2's weight, and also class 1's bias. We want class 1's weight: "
            "take class 1's error in each example, and multiply it by x.",
        ),
        Mistake(0.075, "With three classes, zero weights do not give a probability of 1/2."),
        Mistake(
            0.45,
            "You used the labels y alone. Each error is p - y, and p does not start at 0.",
        ),
        Mistake(-0.4, "You summed over the examples and stepped uphill. Subtract the mean."),
        *variants(
            "That is the sum of the examples' slopes, up to its sign. Average, and take the step.",
            4 / 3,
            -4 / 3,
        ),
        Mistake(0.4 / 3, "You divided by the 3 classes. The mean is over the 2 examples."),
        Mistake(
            0.15,
            "Did you start from p = 1/2, and sum? There are three classes, and L is a mean.",
        ),
        Mistake(-0.1, "That is the second example's share alone. The first counts too."),
        Mistake(
            0.1, "Half the answer. Did you divide by 2 twice, or leave out both x and the mean?"
        ),
        Mistake(-0.05, "That step goes uphill, and for class 1's bias or class 2's weight."),
        Mistake(0.118, "You took a step for each example in turn. Take one, on their mean loss."),
    ],
    fresh=fresh,
)
