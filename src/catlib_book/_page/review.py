"""Set a number exercise again, for the review page."""

import json
from random import Random

from catlib_book._grading.number import NumberExercise
from catlib_book.exercises import EXERCISES


def fresh_numbers(request: str, *_: object) -> str:
    """Take an exercise's `id` and a `seed`, in JSON."""
    asked = json.loads(request)
    exercise = EXERCISES[asked["id"]]
    assert isinstance(exercise, NumberExercise)
    assert exercise.fresh
    fresh = exercise.fresh(Random(asked["seed"]))
    return json.dumps({"statement": str(fresh.statement), "working": str(fresh.working)})
