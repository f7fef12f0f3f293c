"""`catlib-book build`: make the site elsewhere, then copy it around the files of others."""

import subprocess
import sys
import tempfile
import webbrowser
from pathlib import Path

from catlib_book._command import ledger
from catlib_book._command.folders import require_writable, write_whole
from catlib_book._course.fingerprint import INDEX
from catlib_book._course.pages import BUILD
from catlib_book._languages import folder_of
from catlib_book._messages import CommandError, Message, say
from catlib_book._pdf.offer import link_to_pdf

ADVICE = Message("move it, or build in another folder")


def build(folder: Path, *, open_it: bool) -> None:
    require_writable(folder)
    page = folder.resolve() / folder_of() / "index.html"
    ledger.require_ours(folder, [page], ADVICE)  # the likeliest clash, found before the wait
    with tempfile.TemporaryDirectory() as scratch:
        site = _make_site(Path(scratch))
        link_to_pdf(site, folder)
        _copy_site(site, folder)
    print(page, flush=True)
    if open_it and not webbrowser.open(page.as_uri()):
        print(say("No browser was found: open that file in one."), file=sys.stderr)


def _make_site(scratch: Path) -> Path:
    command = [*BUILD, "--path-output", str(scratch)]
    # It ends by printing a relative path to its output, and Windows has none between drives.
    run = subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL)
    if run.returncode:
        raise CommandError("Jupyter Book failed for the reason above; nothing was changed")
    return scratch / "_build" / "html"


def _copy_site(site: Path, folder: Path) -> None:
    targets = {path: folder / path.relative_to(site) for path in site.rglob("*") if path.is_file()}
    ledger.require_ours(folder, targets.values(), ADVICE)
    ledger.record(folder, map(Path.read_bytes, targets))
    # The fingerprint goes last, so that `read` never takes half a book for a whole one.
    for path in sorted(targets, key=lambda path: path == site / INDEX):
        write_whole(targets[path], path.read_bytes())
    # Or an earlier version's wheel and Python would stay published.
    for old in set(folder.glob("_static/**/*")) - set(targets.values()):
        if ledger.is_ours(folder, old):
            old.unlink()
