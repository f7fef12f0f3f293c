from random import Random

from catlib_book._grading.exercise import Fresh, Mistake, NumberExercise
from catlib_book._messages import Message

MEGABYTES = 2 * 24 * 16 * 64 * 8000 * 2 / 1e6

_HALF = (
    "A factor of 2 is missing. Each token leaves a key and a value, and each of their numbers "
    "takes 2 bytes."
)
_QUERIES = "A query is used once, by its own token, so it is not kept."
_ONE_BLOCK = "That is one block's share. Every block has a cache of its own."


def fresh(rng: Random) -> Fresh:
    blocks, heads = rng.choice([12, 20, 32]), rng.choice([8, 16])
    d, tokens = rng.choice([64, 128]), rng.choice([1000, 2000, 3000])
    each = 2 * blocks * heads * d * 2
    answer = each * tokens / 1e6
    return Fresh(
        statement=Message(
            "A transformer has {blocks} blocks, each with {heads} heads, and a head's queries, "
            "keys and values have {d} numbers each. It keeps its KV cache in float16, at 2 bytes "
            "a number. How many megabytes does the cache hold after {tokens:,} tokens? A megabyte "
            "is a million bytes. Give three significant figures.",
            blocks=blocks,
            heads=heads,
            d=d,
            tokens=tokens,
        ),
        expected=answer,
        working=Message(
            "A token leaves a key and a value in every head of every block, which is "
            r"$2 \times {d} \times {heads} \times {blocks}$ numbers, or {each:,} bytes. For "
            "{tokens:,} tokens, the megabytes come to about {answer:.3g}.",
            d=d,
            heads=heads,
            blocks=blocks,
            each=each,
            tokens=tokens,
            answer=answer,
        ),
        mistakes=[
            Mistake(answer / 2, _HALF),
            Mistake(answer * 1.5, _QUERIES),
            Mistake(answer / blocks, _ONE_BLOCK),
            Mistake(answer / heads, "Every one of the heads has keys and values of its own."),
        ],
    )


EXERCISE = NumberExercise(
    "cache-size",
    expected=MEGABYTES,
    hint="Count the numbers that one token leaves in one head, and multiply up from there.",
    mistakes=[
        Mistake(MEGABYTES / 2, _HALF),
        Mistake(MEGABYTES / 4, "Count both the keys and the values, at 2 bytes for each number."),
        Mistake(MEGABYTES * 1.5, _QUERIES),
        Mistake(MEGABYTES * 2, "That is twice too much. Is each number counted as 2 bytes?"),
        Mistake(MEGABYTES / 24, _ONE_BLOCK),
        Mistake(MEGABYTES / 16, "Every one of the 16 heads has keys and values of its own."),
        Mistake(MEGABYTES * 1e6, "That is the number of bytes. Give it in millions."),
        Mistake(MEGABYTES * 1e6 / 2**20, "Here a megabyte is a million bytes, and not 2²⁰."),
    ],
    fresh=fresh,
)
