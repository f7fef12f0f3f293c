"""The catlib-book command: its arguments, and how it reports a failure."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

from catlib_book._command.folders import study_folder
from catlib_book._languages import ENGLISH, LANGUAGES, using
from catlib_book._messages import CommandError, say


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe may have no Korean letters
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(argv)
    with ExitStack() as stack:
        try:
            if (language := _language(options)) != ENGLISH:
                stack.enter_context(using(language))
            _run(options)
        except CommandError as error:
            print(f"catlib-book: {error}", file=sys.stderr)
            return 1
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            print(f"catlib-book: {where}{error.strerror}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return 130
    return 0


def _language(options: argparse.Namespace) -> str:
    """A folder of copies stays in the language that it was made in."""
    if not options.language and options.command in ("study", "progress"):
        from catlib_book._course.copies import language_in

        return language_in(study_folder(options.folder))
    return str(options.language or ENGLISH)


def _run(options: argparse.Namespace) -> None:
    # Imported late, so that --help does not wait seconds for nbformat.
    if options.command == "read":
        from catlib_book._command.read import read

        read(options.folder, port=options.port, open_it=options.open)
    elif options.command == "build":
        from catlib_book._command.build import build

        build(options.folder, open_it=options.open)
    elif options.command == "pdf":
        from catlib_book._command.pdf import make_pdf

        suffix = "" if options.language in (None, ENGLISH) else f"-{options.language}"
        make_pdf(options.folder, options.output or Path(f"_build/catlib-book{suffix}.pdf"))
    elif options.command == "study":
        from catlib_book._command.study import copy_course

        folder = study_folder(options.folder)
        copy_course(folder, update=options.update)
        if options.open:
            from catlib_book._command.lab import start_lab

            start_lab(folder)
    else:
        from catlib_book._command.progress import report

        report(study_folder(options.folder))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="catlib-book",
        description=say(
            "Read and work through the course From a Die Roll to Hierarchical Softmax."
        ),
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('catlib-book')}")
    commands = parser.add_subparsers(dest="command", required=True, title=say("commands"))

    def add(name: str, summary: str, metavar: str, folder: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=say(summary), description=say(summary))
        command.add_argument("folder", nargs="?", type=Path, metavar=metavar, help=say(folder))
        command.add_argument("--language", choices=LANGUAGES, help=say("en, or ko for Korean"))
        return command

    notebooks = "your notebooks (default: this folder if it holds a chapter, or else catlib-study)"

    summary = "serve the book on this computer, building it if need be, and open it"
    read = add("read", summary, "OUT", "default: catlib-html")
    read.set_defaults(folder=Path("catlib-html"))
    read.add_argument(
        "--port", type=_port, default=8613, metavar="N", help=say("default: %(default)s")
    )
    read.add_argument(
        "--no-open", dest="open", action="store_false", help=say("only print the address")
    )

    build = add("build", "build the HTML book and open it", "OUT", "default: catlib-html")
    build.set_defaults(folder=Path("catlib-html"))
    build.add_argument(
        "--no-open", dest="open", action="store_false", help=say("only print the path")
    )

    site = "the site to print, which is built if need be and gets a copy (default: catlib-html)"
    pdf = add("pdf", "make one PDF of the whole book", "OUT", site)
    pdf.set_defaults(folder=Path("catlib-html"))
    pdf.add_argument(
        "--output",
        type=_pdf_path,
        metavar="PATH",
        help=say("default: _build/catlib-book.pdf, or _build/catlib-book-ko.pdf for Korean"),
    )

    study = add("study", "copy the notebooks that you lack and start JupyterLab", "DIR", notebooks)
    study.add_argument("--no-open", dest="open", action="store_false", help=say("only copy"))
    study.add_argument(
        "--update",
        action="store_true",
        help=say("put a fresh copy beside each notebook that is out of date or damaged"),
    )

    add("progress", "show which exercises you have passed, and what to do next", "DIR", notebooks)
    return parser


def _pdf_path(text: str) -> Path:
    if not text.lower().endswith(".pdf"):
        raise argparse.ArgumentTypeError(say("{text!r} does not end in .pdf", text=text))
    return Path(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(say("{text!r} is not a number from 0 to 65535", text=text))
    return int(text)
