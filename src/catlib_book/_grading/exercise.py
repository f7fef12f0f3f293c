"""All that a chapter's module needs in order to describe its exercises."""

from typing import TypeAlias

from catlib_book._grading.breaking import BreakExercise
from catlib_book._grading.case import Case, case, refusal
from catlib_book._grading.function import FunctionExercise
from catlib_book._grading.mistake import BadAnswer, Function, Mistake, variants
from catlib_book._grading.number import Fresh, NumberExercise

Exercise: TypeAlias = BreakExercise | FunctionExercise | NumberExercise

__all__ = [
    "BadAnswer",
    "BreakExercise",
    "Case",
    "Exercise",
    "Fresh",
    "Function",
    "FunctionExercise",
    "Mistake",
    "NumberExercise",
    "case",
    "refusal",
    "variants",
]
