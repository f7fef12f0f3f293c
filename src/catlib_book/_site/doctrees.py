"""Questions about the parts of a parsed page, which several of the site's steps ask."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from IPython.core.inputtransformer2 import TransformerManager


def ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    """Yield the elements that enclose a node, from the nearest outwards."""
    while node.parent is not None:
        yield node.parent
        node = node.parent


def is_headed(node: nodes.Node) -> bool:
    """Tell a section of the text from the untitled one that wraps an exercise's statement."""
    return isinstance(node, nodes.section) and isinstance(node[0], nodes.title)


def section_of(node: nodes.Node) -> nodes.Element:
    return next(filter(is_headed, ancestors(node)))


def is_cell_source(node: nodes.Node) -> bool:
    return (
        isinstance(node, nodes.literal_block)
        and node.parent.get("nb_element") == "cell_code_source"
    )


def parsed(cell_source: nodes.Node) -> ast.Module:
    return ast.parse(TransformerManager().transform_cell(cell_source.astext()))


def html(markup: str) -> nodes.raw:
    return nodes.raw("", markup, format="html")


def set_data(node: nodes.Element, name: str, value: str) -> None:
    """Docutils writes no data- attributes, so this is a class until the page is written."""
    node["classes"].append(f"data-{name}={value}")


def write_data(app: object, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if "body" in context:
        marked = r'(<div class="[^"]*) (data-\w+)=([\w/-]+)([^"]*")'
        context["body"] = re.sub(marked, r'\1\4 \2="\3"', context["body"])


def as_script(id: str, data: object) -> str:
    """Return an element from which the page's scripts can read some data."""
    text = json.dumps(data).replace("<", "\\u003c")
    return f'<script type="application/json" id="{id}">{text}</script>'
