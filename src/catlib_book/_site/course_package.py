"""Put the course itself in the site, as a wheel, and say on the front page how to install it.

The wheel is packed from what is installed: a build tool would need the repository and a network.
"""

import hashlib
import re
import tomllib
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from catlib_book._course.pages import ROOT

MARK = "<!-- get the course -->"
PACKAGES = Path(__file__).parents[2]
INSTALLED = distribution("catlib-book")
RELEASE = f"catlib_book-{INSTALLED.version}"
WHEEL = f"{RELEASE}-py3-none-any.whl"

FROM_THE_SITE = """\
<a download href="{top}_static/{wheel}">Download the course</a>, which is a single file, and in the
folder where you saved it type the line below. (`pip install catlib` is an unrelated package.)

```console
pip install {wheel}
```
"""
FROM_THE_REPOSITORY = """
Its source is at <{address}>. If you have Git, you can install it straight from there:

```console
pip install git+{address}
```
"""


def explain_installation(app: Sphinx, page: str, source: list[str]) -> None:
    if MARK not in source[0]:
        return
    text = FROM_THE_SITE.format(top="../" * page.count("/"), wheel=WHEEL)
    if address := app.config.catlib_repository:
        if not re.fullmatch(r"https?://[\w.:/~%+-]+", address):
            raise ConfigError(
                "CATLIB_REPOSITORY must be a plain web address with no password in it, "
                "such as https://example.org/owner/course"
            )
        text += FROM_THE_REPOSITORY.format(address=address)
    source[0] = source[0].replace(MARK, text)


def pack_into_site(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    # Only the pages that the site shows, so that nothing else lying beside them is published.
    pages = [ROOT / app.env.doc2path(page, base=False) for page in sorted(app.env.found_docs)]
    contents = {name: path.read_bytes() for name, path in _files(pages)} | dict(_metadata())
    record = f"{RELEASE}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in contents.items()]
    contents[record] = f"{''.join(lines)}{record},,\n".encode()
    with ZipFile(Path(app.outdir, "_static", WHEEL), "w") as wheel:
        for name, data in contents.items():
            entry = ZipInfo(name)  # undated, so that the same course gives the same bytes
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, ZIP_DEFLATED)


def _files(pages: list[Path]) -> Iterator[tuple[str, Path]]:
    places = {name: PACKAGES / name for name in ("catlib", "catlib_book")}
    if (project := ROOT / "pyproject.toml").exists():  # in a checkout, the pages lie outside them
        build = tomllib.loads(project.read_text("utf-8"))["tool"]["hatch"]["build"]
        extras = build["targets"]["wheel"]["force-include"]
        places |= {name: ROOT / path for path, name in extras.items()}
        places |= {f"catlib_book/_packed/{p.relative_to(ROOT).as_posix()}": p for p in pages}
    for name, place in places.items():
        for path in [place, *sorted(place.rglob("*"))]:
            parts = path.relative_to(place).parts
            if path.is_file() and not any(re.match(r"\.|__pycache__", p) for p in parts):
                yield "/".join([name, *parts]), path


def _metadata() -> Iterator[tuple[str, bytes]]:
    for name in "METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE":
        yield f"{RELEASE}.dist-info/{name}", (INSTALLED.read_text(name) or "").encode()


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
