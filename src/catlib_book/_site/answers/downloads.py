"""Fetch the pinned packages that the page runs, and keep them in the user's cache."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

CDN = "https://cdn.jsdelivr.net"


@dataclass(frozen=True)
class Package:
    """A pinned archive, and the address that a page uses where the build could not get it."""

    name: str
    version: str
    file: str
    sha256: str
    elsewhere: str


PYODIDE = Package(
    "pyodide",
    "314.0.8",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    f"{CDN}/npm/pyodide@314.0.8/",
)
EDITOR = Package(
    "prism-code-editor",
    "5.4.0",
    "prism-code-editor-5.4.0.tgz",
    "b735273a0e5aeed63492d0e2a18d75e7e72ccbb960e25b55d75fc4be3eddffa2",
    f"{CDN}/npm/prism-code-editor@5.4.0/dist/",
)
# The CDN has only the build of NumPy that Pyodide's own lock file names.
NUMPY = Package(
    "numpy",
    "2.6.0rc1",
    "numpy-2.6.0rc1-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    f"{CDN}/pyodide/v314.0.8/full/numpy-2.4.6-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
)


def fetch(package: Package) -> Path | None:
    """Return the package's archive, or None if it cannot be had here."""

    def download(path: Path) -> None:
        command = _command(package)
        subprocess.run(command, cwd=path.parent, capture_output=True, check=True, timeout=300)

    def is_intact(path: Path) -> bool:
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == package.sha256

    return cached(package.file, download, is_intact)


def cached(
    name: str, make: Callable[[Path], None], is_good: Callable[[Path], bool] = Path.is_file
) -> Path | None:
    """Return a file of the cache, made if need be, or None if the program that makes it fails."""
    try:
        path = user_cache_path("catlib-book", ensure_exists=True) / name
        if not is_good(path):
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                make(Path(scratch, name))
                Path(scratch, name).replace(path)
    except (OSError, subprocess.SubprocessError):
        return None
    return path if is_good(path) else None


def _command(package: Package) -> list[str]:
    if package.file.endswith(".tgz"):
        npm = shutil.which("npm") or "npm"  # on Windows it is npm.cmd
        patience = "--fetch-retries=0", "--fetch-timeout=60000"
        return [npm, "pack", f"{package.name}@{package.version}", *patience]
    options = (
        "--no-deps --only-binary :all: --platform pyemscripten_2026_0_wasm32 --python-version 3.14 "
        "--retries 0"
    )
    pin = f"{package.name}=={package.version}"
    return [sys.executable, "-m", "pip", "download", pin, *options.split()]
