from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_BIASES = "Count all the biases: one for each hidden unit, and one for each word."
_ONE_TABLE = "All the places of the context share one table of embeddings."
_END_TO_END = (
    "The embeddings are laid end to end, and not averaged. How many inputs does each hidden unit "
    "have?"
)


def fresh(rng: Random) -> Fresh:
    words, context = rng.choice([3500, 7000, 14_000]), rng.choice([3, 5, 6])
    size, hidden = rng.choice([20, 30, 40]), rng.choice([50, 100, 200])
    table, body, head = words * size, hidden * (context * size + 1), words * (hidden + 1)
    answer = table + body + head
    return Fresh(
        statement=Message(
            "A language model has {words:,} words, and a context of {context} words. It looks up "
            "an embedding of {size} numbers for each word of the context, all in one table, and "
            "lays them end to end. These feed a layer of {hidden} hidden units, which feeds a "
            "softmax regression over all the words. Exactly how many numbers does it learn, "
            "biases included?",
            words=words,
            context=context,
            size=size,
            hidden=hidden,
        ),
        expected=answer,
        working=Message(
            r"The embeddings hold ${words} \times {size}$ numbers, the hidden layer "
            r"${hidden} \times ({context} \times {size} + 1)$, and the output layer "
            r"${words} \times ({hidden} + 1)$. Together that is {answer:,}.",
            words=words,
            size=size,
            hidden=hidden,
            context=context,
            answer=answer,
        ),
        mistakes=[
            Mistake(answer - words - hidden, _BIASES),
            Mistake(answer - words, _BIASES),
            Mistake(answer + (context - 1) * table, _ONE_TABLE),
            Mistake(answer - (context - 1) * size * hidden, _END_TO_END),
        ],
    )


EXERCISE = NumberExercise(
    "count-the-weights",
    expected=1_530_100,
    rtol=0,
    hint="Write down the shape of each of the five arrays, and add up their sizes.",
    mistakes=[
        *variants(_BIASES, 1_520_000, 1_520_100, 1_530_000),
        Mistake(3_030_100, _ONE_TABLE),
        Mistake(1_515_100, _END_TO_END),
        *variants(
            "Are both tables counted in full? E is V × D, and U is V × M.",
            1_030_100,
            530_100,
            2_030_100,
        ),
        Mistake(
            5000,
            "That is what a fifth word would add. The check wants the first answer: how many "
            "numbers the network learns in all.",
        ),
        Mistake(1_535_100, "That is the total with a fifth word. Give the total with four."),
    ],
    fresh=fresh,
)
