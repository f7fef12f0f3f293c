"""`catlib-book read`: serve the book to this computer alone, as a page's Python needs a server."""

import errno
import os
import sys
import webbrowser
from contextlib import redirect_stdout, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from catlib_book._command.build import build
from catlib_book._command.folders import CommandError
from catlib_book._course.fingerprint import is_current


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # there it would let two servers share a port


class Handler(SimpleHTTPRequestHandler):
    # Windows may take scripts for plain text, which a browser refuses to import.
    extensions_map = {".js": "text/javascript"}  # noqa: RUF012

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader left the page
            super().handle()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuilt book shows at once
        super().end_headers()

    def log_message(self, *_: object, **__: object) -> None:
        pass


def read(folder: Path, *, port: int, open_it: bool) -> None:
    with _listen(folder, port) as server:
        if not is_current(folder):
            with redirect_stdout(None):  # it prints a path, where we want the address
                build(folder, open_it=False)
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"The book is at {address} until you press Ctrl-C here.", flush=True)
        if open_it and not webbrowser.open(address):
            print("No browser was found: open that address in one.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _listen(folder: Path, port: int) -> Server:
    try:
        return Server(("127.0.0.1", port), partial(Handler, directory=str(folder)))
    except OverflowError:
        raise CommandError(f"{port} is not a port: they run up to 65535") from None
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise CommandError(f"cannot listen on port {port}: {error.strerror}") from error
        # Another port would look like lost work, so we never choose one unasked.
        raise CommandError(
            f"port {port} is in use. If the book is being served already, open "
            f"http://127.0.0.1:{port}/. Otherwise choose another with --port, but note that a "
            "browser keeps the answers of each port apart"
        ) from error
