"""Grade a learner's answer."""

from catlib_book._grading.result import Result
from catlib_book.exercises import EXERCISES


def check(exercise_id: str, answer: object) -> Result:
    """Grade an answer to an exercise. A mistake is reported, never raised.

    Parameters
    ----------
    exercise_id : str
        The name in the exercise's answer cell.
    answer : function, number or input
        A function is tried on many inputs, and the simplest one that fails is shown. It is stopped
        after ten seconds. An input is given to the faulty code that the exercise asks you to break.

    Examples
    --------
    >>> check("pmf-by-hand", ...)
    pmf-by-hand: not attempted yet
    """
    if not isinstance(exercise_id, str):
        return Result("check", "failed", hint='The name comes first: check("name", answer).')
    if exercise_id not in EXERCISES:
        from difflib import get_close_matches  # it would delay a page's first verdict

        (nearest,) = get_close_matches(exercise_id, EXERCISES, n=1, cutoff=0)
        hint = f'No exercise has this name. The nearest is "{nearest}".'
        return Result(exercise_id, "failed", hint=hint)
    return EXERCISES[exercise_id].grade(answer)
