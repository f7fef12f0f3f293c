"""Every checked exercise, by id: a module of that name, in a private package for each notebook.

The modules hold trials and known wrong answers. The worked solutions are in book/solutions.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path

from catlib_book._grading.exercise import Exercise, NumberExercise

_MODULES = {
    path.stem.replace("_", "-"): f"{__name__}.{path.parent.name}.{path.stem}"
    for path in sorted(Path(__file__).parent.glob("*/[!_]*.py"))
}


class _AllExercises(Mapping[str, Exercise]):
    """Imports an exercise when it is asked for: a page takes a second to compile them all."""

    def __getitem__(self, name: str) -> Exercise:
        """In a review, "name@7" is the exercise with the fresh numbers of seed 7."""
        name, _, seed = name.partition("@")
        exercise: Exercise = import_module(_MODULES[name]).EXERCISE
        if seed.isdecimal() and isinstance(exercise, NumberExercise):
            return exercise.with_numbers(int(seed))
        return exercise

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


EXERCISES = _AllExercises()
