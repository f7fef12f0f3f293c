"""Mark each of a chapter's own cells, and tell its page which can run and what each needs."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger

from catlib_book._course.chapter import read_chapter
from catlib_book._course.contents import package_files
from catlib_book._course.pages import chapters
from catlib_book._course.parts import Chapter
from catlib_book._downloads import cached
from catlib_book._messages import say
from catlib_book._page.cells.session import Session
from catlib_book._page.cells.trial import FAILS, TOO_LONG
from catlib_book._site.doctrees import as_script, set_data

RESULTS = "obstacles.json"
# The code on which a trial's result can depend, besides the cells'.
TRIED_WITH = re.compile(r"catlib/|catlib_book/(_page/cells|_data|figures|_statements|_names)")


def mark_cells(app: Sphinx, doctree: nodes.document) -> None:
    if (path := Path(app.env.doc2path(app.env.docname))) in chapters():
        code = read_chapter(path).code
        for node in doctree.findall(nodes.container):
            if node.get("cell") in code:
                set_data(node, "cell", node["cell"])


def try_cells(app: Sphinx) -> Future[dict[str, dict[str, str]]] | None:
    """Try the cells in other processes, while Sphinx reads the pages."""
    if app.builder.format != "html":
        return None
    trying = ThreadPoolExecutor().submit(_obstacles, Path(app.outdir, "_static/answers/data"))

    def describe(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
        if page in app.env.found_docs and (path := Path(app.env.doc2path(page))) in chapters():
            cells = _cells(read_chapter(path), trying.result().get(path.stem))
            for hook in (f'data-cell="{cell["id"]}"' for cell in cells if cell["obstacle"]):
                context["body"] = context["body"].replace(hook, f'{hook} data-runs="jupyter"')
            context["body"] += as_script("catlib-cells", {"page": path.stem, "cells": cells})

    app.connect("html-page-context", describe)
    return trying


def _cells(chapter: Chapter, found: dict[str, str] | None) -> list[dict[str, Any]]:
    """Return the `CellData` of static/answers/types.d.ts."""
    session = Session(chapter.code)
    obstacles = dict.fromkeys(chapter.code, FAILS) if found is None else found
    obstacles = obstacles | dict.fromkeys(_pictures(chapter), "matplotlib")
    return [
        {"id": id, "source": code, "needs": session.needs(id)}
        | {"obstacle": _why(obstacles.get(id, ""))}
        for id, code in chapter.code.items()
    ]


def _why(obstacle: str) -> str:
    reasons = {
        "": "",
        "matplotlib": say("This cell draws with matplotlib, which the page lacks."),
        "numba": say("This cell needs compiled training code, which the page cannot run."),
        "torch": say("This cell needs PyTorch, which the page lacks."),
        "pydoc_data": say("This cell needs a text from your own computer."),
        # Only the long runs have a progress bar.
        **dict.fromkeys([TOO_LONG, "tqdm"], say("This cell needs too long a run for the page.")),
        FAILS: say("This cell needs more than the page has."),
    }
    name = {"scipy": "SciPy", "sklearn": "scikit-learn"}.get(obstacle, obstacle)
    return reasons.get(obstacle, say("This cell needs {name}, which the page lacks.", name=name))


def _pictures(chapter: Chapter) -> set[str]:
    return {figure.cell for figure in chapter.figures if figure.alt}


def _obstacles(data: Path) -> dict[str, dict[str, str]]:
    """Pack the data into the site, and return what each chapter's trial found."""
    asked = {}
    for path in chapters():
        chapter = read_chapter(path)
        cells = [cell for cell in chapter.code if cell not in _pictures(chapter)]
        asked[path.stem] = {"book": chapter.code, "cells": cells}
    files = package_files("catlib") | package_files("catlib_book")
    code = b"".join(path.read_bytes() for name, path in files.items() if TRIED_WITH.match(name))
    name = f"cells-{hashlib.sha256(code + json.dumps(asked).encode()).hexdigest()[:16]}"
    folder = cached(name, partial(_try_all, asked), lambda folder: (folder / RESULTS).is_file())
    if folder is None:
        getLogger(__name__).warning(say("The cells could not be tried, so none will run."))
        return {}
    shutil.copytree(folder, data, ignore=shutil.ignore_patterns(RESULTS), dirs_exist_ok=True)
    found: dict[str, dict[str, str]] = json.loads((folder / RESULTS).read_bytes())
    return found


def _try_all(asked: dict[str, Any], folder: Path) -> None:
    def run(module: str, pages: list[str]) -> bytes:
        command = [sys.executable, "-P", "-m", f"catlib_book._page.cells.{module}", str(folder)]
        given = json.dumps({page: asked[page] for page in pages}).encode()
        one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.check_output(command, input=given, env=one_core, cwd=folder.parent)

    run("data", [])
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        replies = pool.map(lambda page: json.loads(run("trial", [page])), asked)
        found = {page: cells for reply in replies for page, cells in reply.items()}
    (folder / RESULTS).write_text(json.dumps(found), encoding="utf-8")
