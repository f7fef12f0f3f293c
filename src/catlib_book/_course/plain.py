"""Rewrite MyST's directives in the Markdown and HTML that a notebook editor draws by itself."""

import re
from dataclasses import dataclass
from itertools import pairwise
from textwrap import indent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from catlib_book._messages import say

MARKDOWN = MarkdownIt().enable("table").use(colon_fence_plugin).use(dollarmath_plugin)
MARKDOWN.add_render_rule("math_inline", lambda _, tokens, i, *__: f"${tokens[i].content}$")
_BLOCKS = MarkdownIt().use(colon_fence_plugin).disable("inline")

HEAD = re.compile(r"\{([\w:-]+)\}(.*)")
OPTION = re.compile(r":([\w-]+):(.*)")


@dataclass(frozen=True)
class Directive:
    """A fenced block of MyST, and the lines of its page that it takes up."""

    name: str
    title: str
    options: dict[str, str]
    body: str
    lines: slice

    def has_class(self, name: str) -> bool:
        return any(
            name in self.options.get(key, "").split() for key in ("class", "class-container")
        )


def directives(text: str) -> list[Directive]:
    """Return the outermost directives in order."""
    fences = (token for token in _BLOCKS.parse(text) if token.type in {"colon_fence", "fence"})
    return [directive for fence in fences if (directive := _directive(fence))]


def headings(text: str) -> list[tuple[int, str, str]]:
    """Return each heading's level, its text without markup, and all that follows it."""
    tokens, lines = MARKDOWN.parse(text) if "# " in text else [], text.split("\n")
    return [
        (
            len(opening.markup),
            "".join(part.content for part in inline.children or ()),
            "\n".join(lines[opening.map[1] :]),
        )
        for opening, inline in pairwise(tokens)
        if opening.type == "heading_open" and opening.map
    ]


def without_directives(text: str) -> str:
    """Return the text with each directive rewritten, and the rest as it was."""
    lines = text.split("\n")
    for directive in reversed(directives(text)):
        first = lines[directive.lines.start]
        margin = first.removesuffix(first.lstrip())
        # HTML ends only at a blank line, and the Markdown inside it begins only after one.
        lines[directive.lines] = ["", indent(_rewritten(directive), margin), ""]
    return "\n".join(lines).strip("\n")


def _directive(fence: Token) -> Directive | None:
    head = HEAD.fullmatch(fence.info.strip())
    if not (head and fence.map):
        return None
    lines, options = fence.content.split("\n"), {}
    while lines and (option := OPTION.fullmatch(lines[0])):
        options[option[1]] = option[2].strip()
        del lines[0]
    return Directive(head[1], head[2].strip(), options, "\n".join(lines), slice(*fence.map))


def _rewritten(directive: Directive) -> str:
    body = without_directives(directive.body)
    title = directive.title or say(directive.name.capitalize())
    if directive.name == "solution":  # it stands under a heading of its own
        return body
    if directive.name == "container":  # it lays out what only the site can show
        return ""
    if directive.name == "exercise":
        return f"### {title}\n\n{body}"
    if directive.name == "dropdown" or directive.has_class("dropdown"):
        summary = f"<summary>{MARKDOWN.renderInline(title)}</summary>"
        return f"<details>\n{summary}\n{_set_off(body)}\n</details>"
    return _set_off(f"**{title}**\n\n{body}")


def _set_off(text: str) -> str:
    # Not Markdown's ">", which JupyterLab would take for part of a formula of several lines.
    return f"<blockquote>\n\n{text}\n\n</blockquote>"
