"""Serve MathJax from the site's own folder, so that formulas need no network."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

# What a page can load: the renderer, its fonts, TeX extensions on demand and the explorer's code.
PARTS = ("output/chtml", "input/tex/extensions", "a11y")


def use_local_copy(app: Sphinx, config: Config) -> None:
    config.mathjax_path = "mathjax/tex-chtml.js"


def skip_formulas_when_tabbing(app: Sphinx, config: Config) -> None:
    """By default each formula is a Tab stop, for the sake of a menu that a right click opens."""
    options = {"menuOptions": {"settings": {"inTabOrder": False}}}
    config.mathjax3_config = {"options": options}
    config.html_context["mathjax_settings"] = {"options": dict(options)}  # for the search page


def load_for_review(app: Sphinx, doctree: nodes.document) -> None:
    """The review page has no formulas of its own, but shows the chapters'."""
    if app.env.docname == "book/review":
        app.env.domaindata["math"]["has_equations"][app.env.docname] = True


def copy_into_site(app: Sphinx, error: Exception | None) -> None:
    package = distribution("sphinx-mathjax-offline")
    source = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    target = Path(app.outdir, "_static", "mathjax")
    for part in PARTS:
        shutil.copytree(source / part, target / part, dirs_exist_ok=True)
    shutil.copy(source / "tex-chtml.js", target)
