"""Find the ids of the messages that a reader can meet, since many are plain strings."""

import ast
import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from importlib import import_module
from pathlib import Path

import yaml

from catlib_book._course.contents import package_files
from catlib_book._course.pages import ROOT
from catlib_book._messages import Message

FILES = package_files("catlib_book")
SPEAKING = re.compile(
    r"catlib_book/(_check|_command|_course|_grading|_page|_pdf|_site|exercises/[^/]+$)"
)
TAKES_AN_ID = {"say", "Message", "BadAnswer", "CommandError", "NeedsConsent"}
# What these are given is for programmers, or is no message at all.
TAKES_NO_ID = re.compile(
    r"(Value|Type|Key|Config|Extension|Pickling|Runtime)Error|print|compile|TypeVar"
)
STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
SAID = re.compile(rf"\bsay\(\s*((?:{STRING}\s*)+)")
PROSE = re.compile(r"(A |[A-Z])[a-z]+[.:]?$|.*\b[A-Za-z][a-z]+[,:]? (a |[A-Za-z]{2}|[`{\d])", re.S)
CODE = re.compile(
    r"\s*(import|from) [\w.{]+(,| as| import| read|\n)|\s*(<[^a]|\+|```)|--|\(\?|.*\\[bws]", re.S
)


def of_scripts() -> list[str]:
    return [id for name, path in FILES.items() if name.endswith(".js") for id in _said(path)]


def of_the_program() -> list[str]:
    ids = [id for name, path in FILES.items() if name.endswith(".html") for id in _said(path)]
    for name, path in FILES.items():
        if name.endswith(".py") and SPEAKING.match(name):
            ids += _written(ast.parse(path.read_bytes()))
    settings, contents = (
        yaml.safe_load((ROOT / name).read_bytes()) for name in ("_config.yml", "_toc.yml")
    )
    sphinx = settings["sphinx"]["config"]
    ids += [settings["title"], sphinx["html_theme_options"]["search_bar_text"]]
    ids += [sphinx["nb_code_prompt_show"], sphinx["nb_code_prompt_hide"]]
    return ids + [part["caption"] for part in contents["parts"] if "caption" in part]


def of_exercises(chapter: Path) -> list[str]:
    ids: list[str] = []
    for name, path in FILES.items():
        if name.startswith(f"catlib_book/exercises/_{chapter.stem.replace('-', '_')}/"):
            ids += _written(ast.parse(path.read_bytes()))
            module = import_module(name.removesuffix(".py").replace("/", "."))
            ids += _held(getattr(module, "EXERCISE", None))
    return ids


def _said(path: Path) -> Iterator[str]:
    for strings in SAID.findall(path.read_text(encoding="utf-8")):
        yield ast.literal_eval(f"({strings})")


def _written(node: ast.AST) -> Iterator[str]:
    """Yield each string that is given as an id, or that reads as prose and is not put together."""
    match node:
        case ast.Constant(str(text)):
            if PROSE.match(text) and not CODE.match(text):
                yield text
        case ast.Expr(ast.Constant()) | ast.Compare() | ast.Assign([ast.Name("__all__")]):
            pass
        case ast.JoinedStr(parts):
            yield from (id for p in parts if not isinstance(p, ast.Constant) for id in _written(p))
        case ast.Attribute(ast.Constant()) | ast.BinOp(ast.Constant(), ast.Add()):
            pass
        case ast.Dict(keys, values):  # a key is an id only if it has a placeholder
            templates = [key for key in keys if key and re.search("`{", ast.unparse(key))]
            yield from (id for value in [*templates, *values] for id in _written(value))
        case ast.Call(ast.Name(called), [ast.Constant(str(id)), *rest], named) if (
            called in TAKES_AN_ID
        ):
            if re.search("[A-Za-z]{2}", re.sub("{.*?}", "", id)):
                yield id
            yield from (id for other in [*rest, *named] for id in _written(other))
        case ast.Call(called, given) if TAKES_NO_ID.search(ast.unparse(called)):
            yield from (id for a in given if not isinstance(a, ast.Constant) for id in _written(a))
        case _:
            yield from (id for child in ast.iter_child_nodes(node) for id in _written(child))


def _held(value: object, is_phrase: bool = False) -> Iterator[str]:
    """Yield the ids in an exercise as it was built, which finds those that were put together."""
    if isinstance(value, Message):
        yield from _held(value.id, is_phrase=True)
        yield from _held(list(value.values.values()))
    elif isinstance(value, str):
        yield from [value] if is_phrase and re.search("[a-z]{2}", value) else []
    elif isinstance(value, list | tuple):
        yield from (id for item in value for id in _held(item))
    elif is_dataclass(value) and type(value).__module__.startswith("catlib_book._grading"):
        yield from (
            id for name, field in vars(value).items() for id in _held(field, name == "hint")
        )
