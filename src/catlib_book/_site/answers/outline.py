"""What the progress page, the routes and the review know of the whole course."""

from pathlib import Path

from catlib_book._course.chapter import read_chapter, read_original
from catlib_book._course.pages import ROOT, coursework
from catlib_book._course.parts import Exercise
from catlib_book._course.routes import ROUTES, TASTER, how_long
from catlib_book._grading.exercise import FunctionExercise, NumberExercise
from catlib_book.exercises import EXERCISES


def outline() -> dict[str, object]:
    """Return that part of the `Course` of static/answers/types.d.ts."""
    routes = [
        {
            "id": route.id,
            "title": str(route.title),
            "pages": list(map(_page, route.pages)),
            "times": [str(how_long(*route.minutes(read_original(p)))) for p in route.pages],
            "exercises": [e.id for p in route.pages for e in route.exercises(read_chapter(p))],
        }
        for route in ROUTES
    ]
    return {"chapters": list(map(_chapter, coursework())), "routes": routes, "taster": TASTER}


def _page(path: Path) -> str:
    return path.relative_to(ROOT).with_suffix(".html").as_posix()


def _chapter(path: Path) -> dict[str, object]:
    chapter = read_chapter(path)
    cells = [prompt.cell for prompts in (chapter.questions, chapter.recalls) for prompt in prompts]
    return {
        "page": _page(path),
        "title": chapter.title,
        "prompts": [f"{path.stem}/{cell}" for cell in cells],
        "exercises": [
            {"id": e.id, "number": e.number, "title": e.title, "stars": e.stars}
            | {"checked": bool(e.starter), "review": _review(e)}
            for e in chapter.exercises
        ],
    }


def _review(exercise: Exercise) -> str:
    """Milestones are parts of a whole, and an input that breaks code is known by heart."""
    match EXERCISES[exercise.id] if exercise.starter and not exercise.is_milestone else None:
        case NumberExercise(fresh=fresh):
            return "fresh" if fresh else "number"
        case FunctionExercise():
            return "function"
    return ""
