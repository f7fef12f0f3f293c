from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise, variants
from catlib_book._messages import Message

_A_TOKEN = "That is in bits a token, and the two models' tokens differ."
_TOTAL = "That is a total for the text. Divide it among the characters."


def fresh(rng: Random) -> Fresh:
    characters = rng.choice([5000, 6000, 8000])
    few, dear = rng.choice([1200, 1500]), rng.choice([6, 7])
    many, cheap = rng.choice([2000, 2500]), rng.choice([3.2, 4.4, 5])
    first, second = few * dear, round(many * cheap)
    best = min(first, second)
    answer = best / characters
    return Fresh(
        statement=Message(
            "Two language models score the same text of {characters:,} characters, and neither "
            "has an unknown class. The first cuts it into {few:,} tokens, and has a cross-entropy "
            "of {dear} bits a token. The second cuts it into {many:,} tokens, and has {cheap} "
            "bits a token. What does the better model score, in bits a character? Give three "
            "significant figures.",
            characters=characters,
            few=few,
            dear=dear,
            many=many,
            cheap=cheap,
        ),
        expected=answer,
        working=Message(
            "For the whole text, the first model pays {first:,} bits and the second pays "
            r"{second:,}. The smaller total gives ${best} / {characters} \approx {answer:#.3g}$.",
            first=first,
            second=second,
            best=best,
            characters=characters,
            answer=answer,
        ),
        mistakes=[
            Mistake(
                max(first, second) / characters,
                "That is the worse model's score. Which one pays less for the whole text?",
            ),
            Mistake(cheap, _A_TOKEN),
            Mistake(best, _TOTAL),
        ],
    )


EXERCISE = NumberExercise(
    "bits-per-character",
    expected=1.25,
    hint="Find each model's total bits for the text, and share them among its characters.",
    mistakes=[
        Mistake(
            1.5,
            "That is the second model's score. It pays less for each token, but it has more "
            "tokens to pay for. What does the first one score?",
        ),
        *variants(_A_TOKEN, 4.5, 6),
        *variants(_TOTAL, 9000, 10800),
        *variants(
            "A token holds several characters, so a character must cost less than a token. "
            "Divide by the number of characters in a token, instead of multiplying.",
            6 * 4.8,
            4.5 * 3,
        ),
        *variants(
            "That is characters a bit. Divide the bits by the characters.", 1 / 1.25, 1 / 1.5
        ),
        *variants(
            "The bits are those of one token, but the characters are those of the whole text. "
            "Find the whole text's bits first.",
            6 / 7200,
            4.5 / 7200,
        ),
        Mistake(0.25, "That is the gap between the two. Give the better model's own score."),
    ],
    fresh=fresh,
)
