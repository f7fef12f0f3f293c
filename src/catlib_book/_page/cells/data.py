"""The data sets that cells load. The build packs them, and a page fetches each when it is used."""

import pickle
import sys
import zipfile
from contextlib import nullcontext
from functools import cache, partial
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from catlib_book._data.corpus import load_corpus
from catlib_book._page.cells.session import Lacking
from catlib_book._show import listing

TABLES = "digits", "iris", "wine"


class NotFetched(BaseException):
    """The name of a file to fetch before trying again. A cell's `except` must not catch it."""


class Listing(str):
    def __repr__(self) -> str:
        return self


def pack(folder: Path) -> None:
    from sklearn import datasets

    contents = {name: dict(getattr(datasets, f"load_{name}")()) for name in TABLES}
    for name, value in {**contents, "corpus": load_corpus()}.items():
        with zipfile.ZipFile(folder / f"{name}.zip", "w") as archive:
            archive.writestr(zipfile.ZipInfo(name), pickle.dumps(value), zipfile.ZIP_DEFLATED, 4)


def stand_in(folder: Path) -> None:
    """Make the chapters' imports find the packed data, and do without IPython and threads."""
    tables = {f"load_{name}": partial(_table, folder, name) for name in TABLES}
    _module("sklearn", __path__=[], datasets=_module("sklearn.datasets", **tables))
    _module("threadpoolctl", threadpool_limits=lambda *_, **__: nullcontext())
    vars(sys.modules["catlib_book"]).update(
        load_corpus=cache(partial(_unpacked, folder, "corpus")),
        load_taxonomy=Lacking("WordNet"),
        show=lambda *definitions, **options: Listing(listing(*definitions, **options)),
    )


def _module(name: str, **contents: object) -> ModuleType:
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(contents)
    return module


def _unpacked(folder: Path, name: str) -> Any:
    if not (path := folder / f"{name}.zip").is_file():
        raise NotFetched(path.name)
    with zipfile.ZipFile(path) as archive:
        return pickle.loads(archive.read(name))


def _table(folder: Path, name: str, *, return_X_y: bool = False) -> object:
    table = SimpleNamespace(**_unpacked(folder, name))
    table.target = table.target.astype(int)  # the page's np.bincount refuses 64 bits
    return (table.data, table.target) if return_X_y else table


if __name__ == "__main__":
    pack(Path(sys.argv[1]))
