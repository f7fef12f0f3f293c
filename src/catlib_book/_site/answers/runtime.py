"""Put into the site a Python, an editor, the checker, and `course.json`, which says where."""

import json
import shutil
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mpmath
from sphinx.application import Sphinx

from catlib_book._course.contents import package_files
from catlib_book._course.fingerprint import INDEX, fingerprint
from catlib_book._downloads import EDITOR, FOR_THE_PAGE, NUMPY, PYODIDE, SCHEDULER, fetch
from catlib_book._messages import say
from catlib_book._site.answers.bytecode import add_bytecode
from catlib_book._site.answers.outline import outline

SOURCES = {
    "pyodide": f"packages/{PYODIDE.folder}/",
    "editor": f"packages/{EDITOR.folder}/dist/",
    "scheduler": f"packages/{SCHEDULER.folder}/dist/index.mjs",
    "numpy": f"packages/{NUMPY.folder}/{NUMPY.files[0]}",
}
NOT_IN_THE_PAGE = {"_command", "_course", "_locale", "_pdf", "_site", "tests"}


def copy_into_site(app: Sphinx) -> None:
    """Fetch and pack in a thread, while Sphinx makes the pages."""
    if app.builder.format != "html":
        return
    index, built_from = Path(app.outdir, INDEX), fingerprint()
    copying = ThreadPoolExecutor().submit(copy_packages, index.parent)

    def write_index(app: Sphinx, error: Exception | None) -> None:
        if error is None:
            course = {
                "fingerprint": built_from,
                "sources": {
                    "course": f"course.zip?v={built_from}",
                    "data": f"data/NAME?v={built_from}",
                    **SOURCES,
                },
                "lacking": copying.result(),
                **outline(),
            }
            index.write_text(json.dumps(course), encoding="utf-8")

    app.connect("build-finished", write_index, priority=800)


def copy_packages(folder: Path) -> list[str]:
    """Return the names of the packages and programs that could not be had."""
    folder.mkdir(parents=True, exist_ok=True)
    _pack_python(folder / "course.zip")
    lacking = []
    for name, package in FOR_THE_PAGE.items():
        if fetched := fetch(package):
            for file in package.files:
                copy = folder / "packages" / package.folder / file
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(fetched / file, copy)
        else:
            lacking.append(name)
    if lacking:
        warning = say(
            "Could not fetch {packages}, which the pages need. You can read the book; to "
            "answer in it, run this again with a network.",
            packages=", ".join(lacking),
        )
        print(f"\n{warning}", file=sys.stderr)
    elif shutil.which("node"):
        pyodide, numpy = (folder.resolve() / SOURCES[key] for key in ("pyodide", "numpy"))
        add_bytecode(pyodide, numpy, folder / "course.zip")
    else:
        lacking.append("node")
    return lacking


def _pack_python(path: Path) -> None:
    files = package_files("catlib") | package_files("catlib_book")
    files |= package_files("mpmath", Path(mpmath.__file__).parents[1])
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in files.items():
            if NOT_IN_THE_PAGE.isdisjoint(name.split("/")):
                undated = zipfile.ZipInfo(name)  # so that two builds are the same
                archive.writestr(undated, file.read_bytes(), zipfile.ZIP_DEFLATED)
