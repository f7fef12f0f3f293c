"""Fetch the pinned files that the page and the PDF need, and keep them in the user's cache."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

CDN = "https://cdn.jsdelivr.net/npm"


@dataclass(frozen=True)
class Package:
    """The files that we use of a package, and the digest of them all, end to end."""

    name: str
    version: str
    files: Sequence[str]
    sha256: str

    @property
    def folder(self) -> str:
        return f"{self.name.rpartition('/')[2]}-{self.version}"


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    [
        "pyodide.mjs",
        "pyodide.asm.mjs",
        "pyodide.asm.wasm",
        "python_stdlib.zip",
        "pyodide-lock.json",
    ],
    "8545dca6c58d36f0a5f02bb5ef3c09c5cfd11cade21aa26e63a128390c02926f",
)
NUMPY = Package(
    "numpy",
    "2.6.0",
    ["numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"],
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
)
# The modules that editor.js imports, and then those that they import, out of a thousand.
_EDITOR_MODULES = """index extensions/commands/index languages/python prism/languages/python
    commands-jZ0uQlAY core-BIWFpCIO core-Dr0o9A-8 jsx-shared-BgBgis07 language-CXbc22uF
    patterns-DSInPV_c shared-DXMiLwjC shared-oTKIFAwH utils--SPWoSa0 utils-CCBdbU1o"""
EDITOR = Package(
    "prism-code-editor",
    "5.4.0",
    ["LICENSE", "dist/layout.css", *(f"dist/{name}.js" for name in _EDITOR_MODULES.split())],
    "34ac83090432ce0ca2d68770519a718cbd8fecc5fa91f3a24af007399f9c6e68",
)
# The last release that a browser can import as it is, with no bundler.
SCHEDULER = Package(
    "ts-fsrs",
    "5.4.2",
    ["LICENSE", "dist/index.mjs"],
    "0213bed4565d1f70334e6eabdb53323b199241e89bcb61c86b5fe68ea2b03ca4",
)
KOREAN_FONT = Package(
    "@fontsource/noto-sans-kr",
    "5.3.0",
    ["LICENSE", *(f"files/noto-sans-kr-korean-{weight}-normal.woff2" for weight in (400, 700))],
    "a895e0eebb92af3dcda8e2216f17264cb0447466dab49d1e9d33b54d034e15a7",
)
FOR_THE_PAGE = {p.name: p for p in (PYODIDE, NUMPY, EDITOR, SCHEDULER, KOREAN_FONT)}


def fetch(package: Package) -> Path | None:
    """Return the folder that holds the package's files, or None if they cannot be had here."""

    def is_intact(folder: Path) -> bool:
        paths = [folder / name for name in package.files]
        contents = b"".join(path.read_bytes() for path in paths if path.is_file())
        return hashlib.sha256(contents).hexdigest() == package.sha256

    for download in _sources(package):
        if folder := cached(package.folder, download, is_intact):
            return folder
    return None


def cached(name: str, fill: Callable[[Path], None], is_good: Callable[[Path], bool]) -> Path | None:
    """Return a folder of the cache, filled if need be, or None if that fails."""
    with suppress(OSError, subprocess.SubprocessError, tarfile.TarError, KeyError):
        folder = user_cache_path("catlib-book", ensure_exists=True) / name
        if not is_good(folder):
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                (draft := Path(scratch, name)).mkdir()
                fill(draft)
                if is_good(draft) and not is_good(folder):  # another build may have been quicker
                    shutil.rmtree(folder, ignore_errors=True)
                    draft.rename(folder)
        return folder if is_good(folder) else None
    return None


def _sources(package: Package) -> Iterator[Callable[[Path], None]]:
    """The user's own pip and npm come first, since they know of any mirror."""
    if package.files[0].endswith(".whl"):
        yield lambda folder: _with_pip(package, folder)
        return
    if npm := shutil.which("npm"):
        yield lambda folder: _with_npm(npm, package, folder)
    yield lambda folder: _from_cdn(package, folder)


def _with_pip(package: Package, folder: Path) -> None:
    options = (
        "--no-deps --only-binary :all: --platform pyemscripten_2026_0_wasm32 --python-version 3.14 "
        "--retries 0"
    )
    pin = f"{package.name}=={package.version}"
    _run([sys.executable, "-m", "pip", "download", pin, *options.split()], folder)


def _with_npm(npm: str, package: Package, folder: Path) -> None:
    patience = "--fetch-retries=0", "--fetch-timeout=60000"
    _run([npm, "pack", f"{package.name}@{package.version}", *patience], folder.parent)
    for archive in folder.parent.glob("*.tgz"):
        with tarfile.open(archive) as tar:
            for name in package.files:
                if file := tar.extractfile(f"package/{name}"):
                    _write(folder / name, file.read())


def _from_cdn(package: Package, folder: Path) -> None:
    import requests  # unlike urllib, it has certificates on a Mac

    for name in package.files:
        response = requests.get(f"{CDN}/{package.name}@{package.version}/{name}", timeout=30)
        response.raise_for_status()
        _write(folder / name, response.content)


def _run(command: list[str], folder: Path) -> None:
    subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=300)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
