"""Send the API's links to the section that teaches a name.

A docstring gives the chapter, and may add a heading as a Markdown link would, as in
``:doc:`/book/04-softmax#temperature` ``. If there is no such heading, the build warns.
"""

import ast
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.transforms.post_transforms import SphinxPostTransform

from catlib_book._course.pages import chapters
from catlib_book._messages import say
from catlib_book._site.doctrees import ancestors, is_cell_source, parsed, section_of


class Lesson(NamedTuple):
    """Where the name is taught, and the link in its API entry that should lead there."""

    name: str
    page: str
    section: nodes.Element
    link: addnodes.pending_xref


def lessons(env: BuildEnvironment, api: nodes.document) -> Iterator[Lesson]:
    """Yield a lesson for each link from an API entry to a chapter that teaches its name."""
    chapter = cache(env.get_doctree)
    for link in list(api.findall(addnodes.pending_xref)):
        entry = next((e for e in ancestors(link) if isinstance(e, addnodes.desc)), None)
        if entry is None or link["reftype"] != "doc":
            continue
        name = next(entry.findall(addnodes.desc_signature))["fullname"]
        page, _, slug = link["reftarget"].removeprefix("/").partition("#")
        section = _headed(chapter(page), slug) if slug else _teaching_section(chapter(page), name)
        if section:
            yield Lesson(name, page, section, link)


def depend_on_chapters(app: Sphinx, doctree: nodes.document) -> None:
    """Have the API page written again when a chapter changes, since its sections may have."""
    if any(doctree.findall(addnodes.desc)):
        for path in chapters():
            app.env.note_dependency(str(path))


class LinkToLessons(SphinxPostTransform):
    default_priority = 5  # before Sphinx resolves the links to the chapters' tops

    def run(self, **_: Any) -> None:
        for _name, page, section, link in lessons(self.env, self.document):
            address = self.app.builder.get_relative_uri(self.env.docname, page)
            words = say(
                "{chapter}, under “{section}”",
                chapter=self.env.titles[page].astext(),
                section=section[0].astext(),
            )
            target = f"{address}#{section['ids'][0]}"
            link.replace_self(nodes.reference("", words, internal=True, refuri=target))


def _headed(chapter: nodes.document, slug: str) -> nodes.Element | None:
    return next((each for each in chapter.findall(nodes.section) if each.get("slug") == slug), None)


def _teaching_section(chapter: nodes.document, name: str) -> nodes.Element | None:
    """Take the section that prints the name's source, or else the first to run or mention it."""
    last = name.rpartition(".")[2]
    shown, used, mentioned = [], [], []
    for node in chapter.findall(nodes.Element):
        if is_cell_source(node):
            code = list(ast.walk(parsed(node)))
            listed = list(_listed(code))
            if name in listed:
                shown.append(node)
            elif not listed and any(last in _identifiers(part) for part in code):
                used.append(node)
        elif isinstance(node, nodes.literal) and re.search(rf"\b{last}\b", node.astext()):
            mentioned.append(node)
    sections = map(section_of, shown + used + mentioned)
    return next((section for section in sections if section.parent is not chapter), None)


def _identifiers(part: ast.AST) -> tuple[str | None, ...]:
    return getattr(part, "id", None), getattr(part, "attr", None)


def _listed(code: list[ast.AST]) -> Iterator[str]:
    for node in code:
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "show":
            yield from map(ast.unparse, node.args)
