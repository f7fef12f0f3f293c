"""Which files belong to the course. Whatever else lies among them is never packed or published."""

import re
from pathlib import Path

from catlib_book._course import pages

PACKAGES = Path(__file__).parents[2]

# Modules, and each other kind of file in its own folder. pyproject.toml says the same to hatch.
_BELONGS = re.compile(
    r"""(\w+/)+(\w+\.py|py\.typed)
    | catlib_book/_data/distilgpt2_(logits\.npz|names\.json)
    | catlib_book/_data/recorded_(logprobs\.npz|texts\.json)
    | catlib_book/_locale/\w+/[\w-]+\.po
    | catlib_book/_command/jupyter/labconfig/(page_config|default_setting_overrides)\.json
    | catlib_book/_(site|pdf)/(static|templates)/(\w+/)*\w+\.(js|css|html|svg)""",
    re.VERBOSE | re.ASCII,
)


def package_files(package: str, parent: Path | None = None) -> dict[str, Path]:
    """Return a package's own files, each under the name that it has in a wheel."""
    parent = parent or PACKAGES
    found = {path.relative_to(parent).as_posix(): path for path in (parent / package).rglob("*")}
    return {name: found[name] for name in sorted(found) if _BELONGS.fullmatch(name)}


def course_files() -> dict[str, Path]:
    """Return all that the course is made of, each file under the name that it has in the wheel."""
    book = {f"book/{path.relative_to(pages.BOOK).as_posix()}": path for path in pages.every_page()}
    book |= {name: pages.ROOT / name for name in ("_config.yml", "_toc.yml")}
    packed = {f"catlib_book/_packed/{name}": path for name, path in book.items()}
    return package_files("catlib") | package_files("catlib_book") | packed
