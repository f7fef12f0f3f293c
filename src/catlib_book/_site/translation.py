"""What the build of an edition does, besides all that the English one does."""

import json
from gettext import NullTranslations
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes, locale
from sphinx.application import Sphinx
from sphinx.config import Config

from catlib_book import _languages, _messages
from catlib_book._course.passages import passages, translated, translations_of
from catlib_book._course.plain import MARKDOWN
from catlib_book._messages import Message, say
from catlib_book._site.answers.outline import outline
from catlib_book._site.doctrees import is_headed

MARK = "<!-- about this edition -->"
ABOUT = Message(
    "This edition was translated from English by a language model, and no person has reviewed it. "
    "It has chapters 1 to 9, their solutions and the calculus refresher; code, outputs and the "
    "labels in pictures stay in English. To correct it, edit the passage in "
    "<code>src/catlib_book/_locale/</code> in the course's source, as "
    "<code>docs/translation.md</code> explains, and send the change to whoever gave you the book."
)
# The themes' and extensions' words, where their catalogues have no translation or a poor one.
THEME = (
    Message("Exercise"),
    Message("Solution to"),
    Message("Skip to main content"),
    Message("Back to top"),
    Message("light/dark"),
    Message("Contents"),
    Message("previous"),
    Message("next"),
    Message("previous page"),
    Message("next page"),
    Message("Search"),
    Message("Fullscreen mode"),
    Message("Toggle primary sidebar"),
    Message("Toggle secondary sidebar"),
)


class _OurWords(NullTranslations):
    def gettext(self, message: str) -> str:
        return say(message)


def connect(app: Sphinx, config: Config) -> None:
    _languages.use_language(config.language)
    config.html_title = say(config.html_title)
    config.html_search_language = _languages.ENGLISH  # its stemmer serves the English terms
    for name in "nb_code_prompt_show", "nb_code_prompt_hide":
        config[name] = say(config[name])
    locale.translators["general", "exercise"] = _OurWords()  # for sphinx-exercise's titles
    config.numfig_format["exercise"] = say("Exercise {number}", number="%s")
    options = config.html_theme_options
    options["search_bar_text"] = say(options["search_bar_text"])
    app.connect("source-read", _translate_source, priority=100)
    app.connect("doctree-read", _translate_headings, priority=50)
    app.connect("doctree-read", _translate_captions, priority=200)
    app.connect("html-page-context", _finish_page, priority=900)
    app.connect("build-finished", _write_catalogues)
    app.add_css_file("korean.css", priority=950)


def _translate_source(app: Sphinx, page: str, source: list[str]) -> None:
    """The headings wait until they have given their sections the English ids."""
    text = translated(Path(app.env.doc2path(page)), headings=False)
    source[0] = text.replace(MARK, f'<p class="catlib-edition">{ABOUT}</p>')


def _translate_headings(app: Sphinx, doctree: nodes.document) -> None:
    path = Path(app.env.doc2path(app.env.docname))
    if found := translations_of(path):
        titles = [s[0] for s in doctree.findall(nodes.section) if is_headed(s)]
        by_text = {_plain(text): text for text, is_heading in passages(path) if is_heading}
        for title in titles:
            if new := found.get(by_text.get(title.astext().replace("’", "'"), "")):
                title.parent.replace(title, nodes.title("", "", *_inline(new)))


def _inline(text: str) -> list[nodes.Node]:
    kinds = {"code_inline": nodes.literal, "math_inline": nodes.math}
    return [
        kinds[t.type](t.content, t.content) if t.type in kinds else nodes.Text(t.content)
        for t in MARKDOWN.parseInline(text)[0].children or ()
    ]


def _plain(text: str) -> str:
    return "".join(node.astext() for node in _inline(text))


def _translate_captions(app: Sphinx, doctree: nodes.document) -> None:
    for part in doctree.findall(addnodes.toctree):
        part["caption"] = part["caption"] and say(part["caption"])


def _finish_page(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    for name in "_", "translate":
        theirs = context.get(name, app.builder.templates.environment.globals["gettext"])
        context[name] = lambda id, theirs=theirs: _messages.catalogue.get(id) or theirs(id)
    script = f'<script src="{context["pathto"]("edition.js", True)}"></script>'
    context["metatags"] = context.get("metatags", "") + script
    if page in app.env.found_docs and not translations_of(Path(app.env.doc2path(page))):
        note = f'<p class="catlib-edition">{say("This page has not been translated.")}</p>'
        context["body"] = f'{note}\n<div lang="{_languages.ENGLISH}">{context["body"]}</div>'


def _write_catalogues(app: Sphinx, error: Exception | None) -> None:
    """The scripts' messages come with each page, and Python's only with Python."""
    scripts = _languages.translations(_languages.current, "messages-scripts")
    edition = {"messages": list(scripts.items()), "outline": outline()}
    files = {
        "edition.js": f"globalThis.catlibEdition = {json.dumps(edition, ensure_ascii=False)};\n",
        "messages.json": json.dumps(_messages.catalogue, ensure_ascii=False),
    }
    for name, text in files.items():
        Path(app.outdir, name).write_text(text, encoding="utf-8")
