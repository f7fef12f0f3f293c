"""The ways through the course, and how long each part takes by the method in book/study.md."""

import re
from dataclasses import dataclass
from pathlib import Path

from mdit_py_plugins.anchors.index import slugify

from catlib_book._course import pages
from catlib_book._course.chapter import read_original
from catlib_book._course.parts import Cell, Chapter, Exercise
from catlib_book._messages import Message, say

WORDS_A_MINUTE = 120
MINUTES_BY_STARS = {1: 5, 2: 15, 3: 30}
FORMULA = re.compile(r"\$\$.*?\$\$", re.S)
TASTER = "cooling-by-hand"  # the exercise on the front page


@dataclass(frozen=True)
class Route:
    """A `brief` route leaves out the optional sections. A project is always taken whole."""

    id: str
    title: Message
    numbers: str
    most_stars: int = 3
    brief: bool = False

    @property
    def pages(self) -> list[Path]:
        wanted = self.numbers.split()
        return [path for path in pages.coursework() if not wanted or pages.number(path) in wanted]

    def exercises(self, chapter: Chapter) -> list[Exercise]:
        return [e for e in chapter.exercises if e.stars <= self.most_stars or e.is_milestone]

    def reading(self, chapter: Chapter) -> list[Cell]:
        """Return the cells to read, without the exercises and the list for further reading."""
        places = {cell.id: place for place, cell in enumerate(chapter.cells)}
        ends = [places[s.cell] for s in chapter.sections if s.role in ("exercises", "reading")]
        left_out = {exercise.cell for exercise in chapter.exercises}
        if self.brief:
            left_out |= _optional(chapter)
        cells = chapter.cells[: min(ends, default=None)]
        return [c for c in cells if c.id not in left_out and c.role in ("text", "optional", "code")]

    def minutes(self, chapter: Chapter) -> tuple[float, int]:
        """Return the time for the reading, and for the exercises."""
        cells = self.reading(chapter)
        text = "\n".join(cell.source for cell in cells if cell.role != "code")
        stops = len(FORMULA.findall(text)) + text.count("{admonition}")
        stops += sum(cell.role == "code" for cell in cells)
        words = len(FORMULA.sub("", text).split())
        exercises = sum(MINUTES_BY_STARS[exercise.stars] for exercise in self.exercises(chapter))
        return words / WORDS_A_MINUTE + stops, exercises


ROUTES = (
    Route("softmax", Message("Softmax today"), "1 2 4 5 6", most_stars=1, brief=True),
    Route("engineer", Message("Language models"), "4 5 6 11 12 13 14 16 17 P4", most_stars=2),
    WHOLE := Route("whole", Message("The whole course"), ""),
)


def with_routes(text: str) -> str:
    """Put each route's chapters and time in place of its mark."""
    for route in (route for route in ROUTES if f"<!-- route {route.id} -->" in text):
        times = [route.minutes(read_original(path)) for path in route.pages]
        total = how_long(sum(time[0] for time in times), sum(time[1] for time in times))
        links = [
            f"[{pages.number(p)}]({p.relative_to(pages.BOOK).as_posix()})" for p in route.pages
        ]
        chapters = say("Chapters {list}.", list=", ".join(links))
        button = f'<p class="catlib-on-screen" data-route="{route.id}"></p>'
        text = text.replace(f"<!-- route {route.id} -->", f"{chapters} {total}\n\n{button}")
    return text


def _optional(chapter: Chapter) -> set[str]:
    """An optional section's first link within the page says where to go on."""
    ids = [cell.id for cell in chapter.cells]
    starts = {slugify(section.title): ids.index(section.cell) for section in chapter.sections}
    skipped = set()
    for place, cell in enumerate(chapter.cells):
        if place and cell.role == "optional" and (link := re.search(r"\]\(#(.+?)\)", cell.source)):
            skipped |= set(ids[place : starts[link[1]]])
    return skipped


def how_long(reading: float, exercises: float) -> Message:
    return Message(
        "About {reading} to read, and {exercises} for the exercises.",
        reading=in_words(reading),
        exercises=in_words(exercises),
    )


def in_words(minutes: float) -> Message:
    """Round a time as coarsely as it deserves."""
    if minutes < 85:
        return Message("{n} minutes", n=10 * round(minutes / 10))
    step = 0.5 if minutes < 300 else 1 if minutes < 1200 else 5
    return Message("{n:g} hours", n=step * round(minutes / 60 / step))
