"""Write the book's text, cut into sections, for the scripts in `static/search` to look through.

Sphinx's search ranks whole pages, and Pagefind needs a server. A page that holds the text can be
opened from disk too, and lets the glossary and the API say which section teaches a term.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import is_exercise_node

from catlib_book._course import parts
from catlib_book._messages import say
from catlib_book._site.doctrees import ancestors, is_cell_source, is_headed
from catlib_book._site.lessons import lessons
from catlib_book._site.roles import chapter_of, part_of

API, GLOSSARY, SYMPTOMS = (f"book/reference/{name}" for name in ("api", "glossary", "symptoms"))
UNSEARCHED = ("book/solutions/", "book/reference/bibliography")


@dataclass
class Passage:
    anchor: str
    text: str
    code: bool
    defines: list[str]


@dataclass
class Numbered:
    """An exercise or a figure, which a query may cite by its number and one of its `kinds`."""

    anchor: str
    number: str
    kinds: list[str]


@dataclass
class Section:
    """One result, with the glossary's `terms` and the API's `names` that are taught there.

    A symptom also has `wordings`, the other ways in which people put it.
    """

    page: str
    anchor: str
    place: str
    title: str
    teaches: bool
    terms: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    wordings: list[str] = field(default_factory=list)
    numbered: list[Numbered] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)


def anchor_passages(app: Sphinx, doctree: nodes.document) -> None:
    """Give each passage an id, so that a result can lead to it and not only to its section."""
    for number, passage in enumerate(_passages(doctree), 1):
        # The paragraph of a tight list is written with no element of its own.
        holder = passage.parent if isinstance(passage.parent, nodes.list_item) else passage
        if not holder["ids"]:
            holder["ids"].append(f"passage-{number}")
        passage["anchor"] = holder["ids"][0]


def add_index(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if page != "search":
        return
    pages = sorted(page for page in app.env.found_docs if not page.startswith(UNSEARCHED))
    sections = {(page, s.anchor): s for page in pages for s in _sections(app, page)}
    for term, page, anchor in _glossary_terms(app):
        if (page, anchor) in sections:
            sections[page, anchor].terms.append(term)
    for lesson in lessons(app.env, app.env.get_doctree(API)):
        sections[lesson.page, lesson.section["ids"][0]].names.append(lesson.name)
    data = json.dumps([asdict(s) for s in sections.values()], ensure_ascii=False)
    context.update(book_sections=data.replace("<", "\\u003c"), say=say)


def _sections(app: Sphinx, page: str) -> Iterator[Section]:
    doctree, address = app.env.get_doctree(page), app.builder.get_target_uri(page)
    number = app.env.toc_secnumbers.get(page, {}).get("")
    place = (f"{number[0]}. " if number else "") + app.env.titles[page].astext()
    chapter = chapter_of(app, page)
    exercises = {exercise.id: exercise for exercise in chapter.exercises} if chapter else {}
    starters = {cell.id for cell in chapter.cells if cell.role == "answer"} if chapter else set()
    found: dict[nodes.Node, Section] = {}
    for node in doctree.findall(_is_result):
        if isinstance(node, nodes.Element) and is_exercise_node(node):
            found[node] = _exercise(node, exercises[node["label"]], address, place)
            continue
        anchor, title = _heading(node)
        is_lesson = page == SYMPTOMS or bool(number)
        section = part_of(node, parts.Section)
        teaches = is_lesson and is_headed(node) and (not section or section.role == "lesson")
        found[node] = Section(address, anchor, place, title, teaches)
    for passage in _passages(doctree):
        if "anchor" not in passage or any(e.get("cell") in starters for e in ancestors(passage)):
            continue
        result = found[next(filter(_is_result, ancestors(passage)))]
        if page == SYMPTOMS and (wordings := _wordings(passage)):
            result.wordings += wordings
            continue
        code = isinstance(passage, nodes.literal_block)
        bold = [term.astext() for term in passage.findall(nodes.strong)]
        result.passages.append(Passage(passage["anchor"], _text(passage), code, bold))
        if figure := part_of(passage.parent, parts.Figure):
            kinds = _kinds("figure", say("Figure {number}", number=""))
            result.numbered.append(Numbered(passage["anchor"], figure.number, kinds))
    yield from found.values()


def _exercise(node: nodes.Element, exercise: parts.Exercise, address: str, place: str) -> Section:
    number, title = exercise.number, _text(node[0].children[-1])
    kinds = _kinds("exercise", say("Exercise {number}", number=""))
    name = say("Exercise {number}", number=number)
    if exercise.is_milestone:
        kinds += _kinds("milestone", say("Milestone {number}", number=""))
        name = say("Milestone {number}", number=number)
    numbered = [Numbered(node["ids"][0], number, kinds)]
    return Section(address, node["ids"][0], place, f"{name}: {title}", False, numbered=numbered)


def _kinds(role: str, word: str) -> list[str]:
    """A reader may cite a thing in English in any edition, or by the edition's own word."""
    return sorted({role, word.lower().replace(" ", "")})


def _wordings(passage: nodes.Element) -> list[str]:
    """Return the phrases of a paragraph that has no words but those in italics."""
    phrases = [child for child in passage.children if isinstance(child, nodes.emphasis)]
    rest = "".join(child.astext() for child in passage.children if child not in phrases)
    return [] if re.search(r"\w", rest) else [phrase.astext() for phrase in phrases]


def _is_result(node: nodes.Node) -> bool:
    return is_headed(node) or is_exercise_node(node) or isinstance(node, addnodes.desc)


def _heading(node: nodes.Node) -> tuple[str, str]:
    assert isinstance(node, nodes.Element)
    if isinstance(node, addnodes.desc):
        signature = next(node.findall(addnodes.desc_signature))
        return signature["ids"][0], signature["fullname"]
    return node["ids"][0], _text(node[0])


def _passages(node: nodes.Node) -> Iterator[nodes.Element]:
    """Yield the paragraphs, rows and code that a reader sees without opening anything."""
    if not isinstance(node, nodes.Element) or _is_withheld(node):
        return
    if isinstance(node, nodes.paragraph | nodes.row | nodes.literal_block):
        yield node
    else:
        for child in node.children:
            yield from _passages(child)


def _is_withheld(node: nodes.Element) -> bool:
    return (
        isinstance(node.get("part"), parts.Hint | parts.Option)
        or isinstance(node, nodes.thead | nodes.system_message)
        or bool({"no-search", "recall", "output", "contents"} & set(node["classes"]))
        or (node.get("nb_element") == "cell_code_source" and "hide_mode" in node.parent)
        or (is_cell_source(node) and "from catlib_book import" in node.astext())
    )


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return rf"\({node.astext()}\)"
    if isinstance(node, nodes.raw):
        return " "
    if isinstance(node, nodes.Text):
        return node.astext()
    return (" · " if isinstance(node, nodes.row) else "").join(map(_text, node.children))


def _glossary_terms(app: Sphinx) -> Iterator[tuple[str, str, str]]:
    """Yield each glossary term, in all its forms, with the page and anchor that teach it."""
    for row in app.env.get_doctree(GLOSSARY).findall(nodes.row):
        for link in row[0].findall(addnodes.pending_xref):
            slugs = app.env.metadata[link["reftarget"]].get("myst_slugs", {})
            if link["reftargetid"] in slugs:
                _, anchor, _ = slugs[link["reftargetid"]]
                forms = "".join(
                    "," if isinstance(piece, nodes.raw) else _text(piece)
                    for piece in link.parent.children
                )
                for term in filter(None, map(str.strip, re.split("[,()]", forms))):
                    yield term, link["reftarget"], anchor
