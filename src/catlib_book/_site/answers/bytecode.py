"""Compile ahead what the page's Python imports as it starts, which shortens the first wait.

Only that Python can write its own bytecode, so Node runs it. The page works without this step.
"""

import hashlib
import subprocess
import zipfile
from pathlib import Path

from catlib_book._downloads import NUMPY, PYODIDE, cached

ARCHIVE = "bytecode.zip"
RUN_IN_PYODIDE = """
import { readFileSync, writeFileSync } from "node:fs";
const [loader, program, output, ...archives] = process.argv.slice(1);
const pyodide = await (await import(loader)).loadPyodide();
for (const archive of archives) pyodide.unpackArchive(new Uint8Array(readFileSync(archive)), "zip");
pyodide.runPython(program);
writeFileSync(output, pyodide.FS.readFile("/bytecode.zip"));
"""

# A zip is searched for x.pyc beside x.py, and a folder for it in __pycache__.
COMPILE = """
import importlib.util, marshal, os, sys, zipfile
import mpmath, numpy.random
from catlib_book._page import notebook, review, run
from catlib_book._page.cells import run

with zipfile.ZipFile("/bytecode.zip", "w") as archive:
    for spec in {m.__spec__.name: m.__spec__ for m in sys.modules.values() if m.__spec__}.values():
        if not str(spec.origin).endswith(".py"):
            continue
        source = spec.loader.get_data(spec.origin)
        is_ours = ".zip/" not in spec.origin
        name = os.path.relpath(spec.cached) if is_ours else spec.origin.split(".zip/")[1] + "c"
        checked_against_source = (3).to_bytes(4, "little") + importlib.util.source_hash(source)
        code = marshal.dumps(compile(source, spec.origin, "exec"))
        archive.writestr(name, importlib.util.MAGIC_NUMBER + checked_against_source + code)
"""


def add_bytecode(pyodide: Path, numpy: Path, course: Path) -> None:
    """Add the standard library's bytecode to its own archive, and the rest to the course's."""

    def compile_into(folder: Path) -> None:
        loader = (pyodide / "pyodide.mjs").as_uri()
        node = "node", "--input-type=module", "--eval", RUN_IN_PYODIDE
        command = [*node, loader, COMPILE, str(folder / ARCHIVE), str(numpy), str(course)]
        subprocess.run(command, capture_output=True, check=True, timeout=300)

    digest = hashlib.sha256(course.read_bytes()).hexdigest()[:16]
    name = f"bytecode-{PYODIDE.version}-{NUMPY.version}-{digest}"
    folder = cached(name, compile_into, lambda folder: (folder / ARCHIVE).is_file())
    if folder is None:
        return
    with (
        zipfile.ZipFile(folder / ARCHIVE) as bytecode,
        zipfile.ZipFile(pyodide / "python_stdlib.zip", "a") as standard_library,
        zipfile.ZipFile(course, "a") as packages,
    ):
        for name in bytecode.namelist():
            target = (
                packages if name.startswith(("numpy/", "mpmath/", "catlib")) else standard_library
            )
            target.writestr(zipfile.ZipInfo(name), bytecode.read(name), zipfile.ZIP_DEFLATED)
