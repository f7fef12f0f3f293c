"""Build the book again in each other language, into a folder of the site that has its name.

An edition has the English one's paths and ids, and shares its scripts, pictures and Python.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from catlib_book._course.pages import BUILD, ROOT
from catlib_book._languages import ENGLISH, LANGUAGES, folder_of

OTHERS = [language for language in LANGUAGES if language != ENGLISH]
SHARED = re.compile(r'((?:href|src)="(?:\.\./)*)(?=_static/|_images/|_sphinx_design_static/)')
UNSHARED = re.compile(r'<script src="[./]*_static/translations\.js[^"]*"></script>')


def build_after(app: Sphinx, is_ready: Callable[[], object]) -> None:
    """Start the other builds once they can find what they need in the cache."""

    def build_all() -> list[Path]:
        is_ready()
        return [_build(app, language) for language in OTHERS]

    building = ThreadPoolExecutor().submit(build_all)

    def gather(app: Sphinx, error: Exception | None) -> None:
        for language, built in zip(OTHERS, building.result(), strict=True):
            _copy(built, Path(app.outdir, language))

    app.connect("build-finished", gather, priority=600)


def _build(app: Sphinx, language: str) -> Path:
    folder = Path(app.doctreedir, language)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    settings = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    settings["sphinx"]["config"]["language"] = language
    (folder / "config.yml").write_text(json.dumps(settings), encoding="utf-8")
    files = "--config", folder / "config.yml", "--path-output", folder
    run = subprocess.run(
        [*BUILD, *map(str, files), *["-W", "--keep-going"] * app.warningiserror],
        cwd=folder,
        env=os.environ | {"TQDM_DISABLE": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    if run.returncode:
        raise ExtensionError(f"The edition in {LANGUAGES[language]} failed:\n{run.stderr[-4000:]}")
    return folder / "_build" / "html"


def _copy(built: Path, target: Path) -> None:
    for path in [*built.glob("*.*"), *built.glob("book/**/*.html")]:
        if path.suffix in (".html", ".js", ".json") and path.name != "searchindex.js":
            text = path.read_text(encoding="utf-8")
            if path.suffix == ".html":
                text = SHARED.sub(r"\1../", UNSHARED.sub("", text))
            copy = target / path.relative_to(built)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, encoding="utf-8")


def offer_switch(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    """Give templates/languages.html the address of this page in each other language."""
    here = app.config.language
    top = "../" * (page.count("/") + (here != ENGLISH))
    context["other_languages"] = [
        (language, name, f"{top}{folder_of(language)}{page}.html")
        for language, name in LANGUAGES.items()
        if language != here
    ]
