"""The parts of a notebook. Each has its role and its id from markup, and never from its words."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

# A drawing's code is folded, and an assertion is left out of all that a reader gets.
CellRole: TypeAlias = Literal["text", "optional", "code", "drawing", "assertion", "answer"]
SectionRole: TypeAlias = Literal["lesson", "summary", "exercises", "reading"]


@dataclass(frozen=True)
class Cell:
    id: str
    role: CellRole
    source: str


@dataclass(frozen=True)
class Section:
    """A heading. `opening` is what follows it in the same cell."""

    id: str
    cell: str
    role: SectionRole
    level: int
    title: str
    opening: str


@dataclass(frozen=True)
class Figure:
    """A picture, which has `alt` text, or a slider, which has `frames` to print on paper."""

    cell: str
    caption_cell: str
    number: str
    alt: str
    frames: tuple[int, ...]

    @property
    def id(self) -> str:
        return self.cell


@dataclass(frozen=True)
class Option:
    id: str
    title: str
    reply: str
    is_right: bool


@dataclass(frozen=True)
class Question:
    id: str
    cell: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Hint:
    id: str
    title: str
    text: str


@dataclass(frozen=True)
class Recall:
    """A prompt whose id is its cell's. Its answer is folded as a hint is."""

    cell: str
    answer: Hint


@dataclass(frozen=True)
class Exercise:
    """An exercise as the chapter sets it. One that a page cannot check has no answer cell.

    `statement` is the whole of its text, and `task` is the part before the first hint.
    """

    id: str
    cell: str
    number: str
    title: str
    statement: str
    task: str
    hints: tuple[Hint, ...] = ()
    answer_cell: str = ""
    starter: str = ""
    argument: str = ""

    @property
    def stars(self) -> int:
        return self.title.count("★")

    @property
    def is_milestone(self) -> bool:
        return self.number.startswith("P")


@dataclass(frozen=True)
class Solution:
    """A worked solution, whose id is its exercise's."""

    id: str
    cell: str


@dataclass(frozen=True)
class Chapter:
    """A chapter, a project or a notebook of solutions."""

    number: str
    cells: tuple[Cell, ...]
    sections: tuple[Section, ...]
    figures: tuple[Figure, ...]
    questions: tuple[Question, ...]
    recalls: tuple[Recall, ...]
    exercises: tuple[Exercise, ...]
    solutions: tuple[Solution, ...]

    @property
    def title(self) -> str:
        """The first heading, after a chapter's number. A project's has its own."""
        title = self.sections[0].title
        return f"{self.number}. {title}" if self.number.isdigit() else title

    @property
    def code(self) -> dict[str, str]:
        """The text's own code by its cell, without the answer cells and the assertions."""
        return {cell.id: cell.source for cell in self.cells if cell.role in ("code", "drawing")}
