"""Stamp each node of a notebook's page with its part of the chapter, for the later steps to ask."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from docutils import nodes
from sphinx.application import Sphinx

from catlib_book._course.chapter import read_chapter
from catlib_book._course.parts import Chapter
from catlib_book._site.doctrees import is_headed

Part = TypeVar("Part")
LINES_OF_A_CELL = 10_000  # MyST-NB numbers the lines of cell i from 10,000 (i + 1)


def chapter_of(app: Sphinx, page: str) -> Chapter | None:
    path = Path(app.env.doc2path(page))
    return read_chapter(path) if path.suffix == ".ipynb" and path.is_file() else None


def part_of(node: nodes.Node, kind: type[Part]) -> Part | None:
    part = node.get("part") if isinstance(node, nodes.Element) else None
    return part if isinstance(part, kind) else None


def parts_in(root: nodes.Node, kind: type[Part]) -> list[tuple[nodes.Element, Part]]:
    return [(node, part) for node in root.findall(nodes.Element) if (part := part_of(node, kind))]


def stamp_parts(app: Sphinx, doctree: nodes.document) -> None:
    if not (chapter := chapter_of(app, app.env.docname)):
        return
    in_cell: dict[str, list[nodes.Element]] = defaultdict(list)
    for node in doctree.findall(nodes.Element):
        if (line := node.line or 0) >= LINES_OF_A_CELL:
            in_cell[chapter.cells[line // LINES_OF_A_CELL - 1].id].append(node)

    def stamp(cell: str, is_one: Callable[[nodes.Element], bool], parts: Iterable[object]) -> None:
        found = filter(is_one, in_cell[cell])
        for part in parts:
            if (node := next(found, None)) is None:
                raise ValueError(f"{app.env.docname} has no place for {part} in the cell {cell}")
            node["part"] = part

    for cell in chapter.cells:
        stamp(cell.id, is_headed, (s for s in chapter.sections if s.cell == cell.id))
        for node in filter(_is_code_cell, in_cell[cell.id]):
            node["cell"] = cell.id
        if cell.role == "optional":
            # A chapter's opening question is in italics too, but is shorter.
            max(filter(_is_in_italics, in_cell[cell.id]), key=lambda n: len(n.astext()))["part"] = (
                cell
            )
    for figure in chapter.figures:
        stamp(figure.cell, _is_code_cell, [figure])
    for question in chapter.questions:
        stamp(question.cell, _is_admonition, [question])
        stamp(question.cell, _is_dropdown, question.options)
    for recall in chapter.recalls:
        stamp(recall.cell, _is_admonition, [recall])
        stamp(recall.cell, _is_dropdown, [recall.answer])
    for exercise in chapter.exercises:
        stamp(exercise.cell, _is_folded_admonition, exercise.hints)
        if exercise.answer_cell:
            stamp(exercise.answer_cell, _is_code_cell, [exercise])


def _is_code_cell(node: nodes.Element) -> bool:
    return bool(node.get("nb_element") == "cell_code")


def _is_dropdown(node: nodes.Element) -> bool:
    return bool(node.get("design_component") == "dropdown")


def _is_admonition(node: nodes.Element) -> bool:
    return isinstance(node, nodes.admonition)


def _is_folded_admonition(node: nodes.Element) -> bool:
    return _is_admonition(node) and "dropdown" in node["classes"]


def _is_in_italics(node: nodes.Element) -> bool:
    return isinstance(node, nodes.paragraph) and list(map(type, node.children)) == [nodes.emphasis]
