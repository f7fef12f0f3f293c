"""Ship the licences of the software and data that the site passes on, in `notices.txt`."""

from collections.abc import Iterator
from importlib.metadata import files
from pathlib import Path
from zipfile import ZipFile

from sphinx.application import Sphinx

from catlib_book._downloads import NUMPY, PYODIDE
from catlib_book._languages import folder_of
from catlib_book._messages import say

MARK = "<!-- notices -->"
LINK = '<p class="catlib-download"><a href="{top}notices.txt">{words}</a></p>'

# What is passed on, and an installed distribution with a file that holds its licence. Pyodide's and
# MathJax's packages have no such file, so another under the same licence lends its copy.
INSTALLED = {
    "The course itself": ("catlib-book", "*-info/licenses/LICENSE"),
    "WordNet 3.0, <https://wordnet.princeton.edu>": ("wn", "wordnet-3.0/LICENSE"),
    f"Pyodide {PYODIDE.version}. Its source, with that of the libraries compiled into it, is at "
    "<https://github.com/pyodide/pyodide>": ("fqdn", "LICENSE"),
    "CPython, which is within Pyodide. Copyright (c) 2001 Python Software Foundation; All Rights "
    "Reserved": ("typing_extensions", "LICENSE"),
    "mpmath": ("mpmath", "LICENSE"),
    "MathJax, by the MathJax Consortium, and the outputs of Hugging Face's models": (
        "requests",
        "LICENSE",
    ),
    "Sphinx's scripts and styles": ("sphinx", "LICENSE.rst"),
    **{
        name: (name, "*-info/*/LICENSE")
        for name in ("pydata-sphinx-theme", "sphinx-book-theme", "sphinx-design", "sphinx-exercise")
    },
    **{name: (name, "LICENSE") for name in ("sphinx-copybutton", "sphinx-togglebutton")},
    "Bootstrap": ("pydata-sphinx-theme", "bootstrap.js.LICENSE.txt"),
    "Font Awesome": ("pydata-sphinx-theme", "fontawesome.js.LICENSE.txt"),
}


def link_from_credits(app: Sphinx, page: str, source: list[str]) -> None:
    link = LINK.format(
        top="../" * f"{folder_of()}{page}".count("/"), words=say("The licences and notices in full")
    )
    source[0] = source[0].replace(MARK, link)


def write_into_site(app: Sphinx, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        rule = "=" * 100
        text = "\n\n".join(f"{rule}\n{name}\n{rule}\n\n{notice}" for name, notice in _notices(app))
        # With the mark, a browser takes it for UTF-8 whatever the host says.
        Path(app.outdir, "notices.txt").write_text(text, encoding="utf-8-sig")


def _notices(app: Sphinx) -> Iterator[tuple[str, str]]:
    for name, (distribution, pattern) in INSTALLED.items():
        found = [file for file in files(distribution) or () if file.match(pattern)]
        yield name, found[0].read_text("utf-8") if found else f"See {distribution}'s own files."
    packages = Path(app.outdir, "_static/answers/packages")
    for licence in sorted(packages.glob("*/LICENSE")):
        yield licence.parent.name, licence.read_text("utf-8")
    for path in packages.glob(f"{NUMPY.folder}/*.whl"):
        with ZipFile(path) as wheel:
            for name in wheel.namelist():
                if "-info/licenses/" in name and not name.endswith("/"):
                    yield f"NumPy: {name.partition('/licenses/')[2]}", wheel.read(name).decode()
