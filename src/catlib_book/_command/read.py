"""`catlib-book read`: serve the book to this computer alone, as a page's Python needs a server."""

import errno
import sys
import webbrowser
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

from catlib_book._command.build import build
from catlib_book._command.server import Handler, Server
from catlib_book._course.fingerprint import is_current
from catlib_book._languages import folder_of
from catlib_book._messages import CommandError, say


def read(folder: Path, *, port: int, open_it: bool) -> None:
    with _listen(folder, port) as server:
        if not is_current(folder):
            with redirect_stdout(None):  # it prints a path, where we want the address
                build(folder, open_it=False)
        address = f"http://127.0.0.1:{server.server_port}/{folder_of()}"
        print(
            say("The book is at {address} until you press Ctrl-C here.", address=address),
            flush=True,
        )
        if open_it and not webbrowser.open(address):
            print(say("No browser was found: open that address in one."), file=sys.stderr)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _listen(folder: Path, port: int) -> Server:
    try:
        return Server(("127.0.0.1", port), partial(Handler, directory=str(folder)))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise CommandError(
                "cannot listen on port {port}: {strerror}", port=port, strerror=error.strerror
            ) from error
        raise CommandError(
            "port {port} is in use. If the book is being served already, open "
            "http://127.0.0.1:{port}/. Otherwise choose another with --port",
            port=port,
        ) from error
