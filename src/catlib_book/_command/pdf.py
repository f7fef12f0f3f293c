"""`catlib-book pdf`: print the site, and put the PDF where it was asked for and in the site."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

from catlib_book._command import ledger
from catlib_book._command.build import build
from catlib_book._command.folders import require_writable, write_whole
from catlib_book._course.fingerprint import is_current
from catlib_book._languages import folder_of
from catlib_book._messages import CommandError, Message, say
from catlib_book._pdf.offer import FRONT_PAGE, PDF, linked_front_page


def make_pdf(site: Path, output: Path) -> None:
    try:
        from catlib_book._pdf.chromium import chromium
        from catlib_book._pdf.press import korean_font, print_book
    except ModuleNotFoundError as error:
        raise CommandError("pdf needs two more packages: pip install playwright pypdf") from error

    _require_places(site, output)
    with chromium():  # a missing browser or font is found before the wait
        korean_font()
        require_writable(output.parent)
        require_writable(site)
    if not is_current(site):
        with redirect_stdout(None):  # it prints the path of the front page
            build(site, open_it=False)
    print(say("Printing the book; this takes a minute or two."), file=sys.stderr)
    with chromium() as browser:
        pdf = print_book(browser, site)
    _require_places(site, output)
    edition = site / folder_of()
    front = linked_front_page(edition)
    # A front page that its owner has edited gains the link, but stays theirs.
    ledger.record(site, [pdf, front] if ledger.is_ours(site, edition / FRONT_PAGE) else [pdf])
    for path, content in {output: pdf, edition / PDF: pdf, edition / FRONT_PAGE: front}.items():
        write_whole(path, content)
    print(output.resolve())


def _require_places(site: Path, output: Path) -> None:
    ledger.require_ours(site, [site / folder_of() / PDF], Message("move it"))
    ledger.require_ours(site, [output], Message("move it, or name another file with --output"))
