"""Mark each answer cell of a chapter, and put in the page what is needed to check it."""

from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from catlib_book._course.parts import Chapter, Exercise
from catlib_book._site.answers.supplies import Supplier, printed_code
from catlib_book._site.doctrees import as_script, html
from catlib_book._site.roles import chapter_of, parts_in


def mark_answer_cells(app: Sphinx, doctree: nodes.document) -> None:
    if not (chapter := chapter_of(app, app.env.docname)) or not chapter.exercises:
        return
    for cell, exercise in parts_in(doctree, Exercise):
        place = cell.parent.index(cell)
        cell.parent.insert(place + 1, html("</div>"))
        opening = f'data-exercise="{escape(exercise.id)}" data-status="not attempted"'
        cell.parent.insert(place, html(f'<div class="catlib-answer" {opening}>'))
    doctree += html(as_script("catlib-chapter", page_data(chapter)))


def page_data(chapter: Chapter) -> dict[str, Any]:
    """Return the `ChapterData` of static/answers/types.d.ts."""
    supplier = Supplier(chapter)
    exercises = [
        {
            "id": exercise.id,
            "number": exercise.number,
            "cell": exercise.answer_cell,
            "starter": exercise.starter,
            "argument": exercise.argument,
            "listings": printed_code(exercise),
            "supplies": supplier.for_exercise(exercise) if exercise.starter else {},
        }
        for exercise in chapter.exercises
    ]
    return {"exercises": exercises, "supplies": supplier.for_chapter()}
