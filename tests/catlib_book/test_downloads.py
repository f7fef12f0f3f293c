"""The packages that the build fetches for the page and the PDF."""

import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from catlib_book import _downloads as downloads
from catlib_book._course.fingerprint import INDEX, fingerprint, is_current
from catlib_book._course.pages import ROOT
from catlib_book._site.answers import runtime

TOY = downloads.Package("@some/toy", "1.0", ["a.js", "b/c.js"], hashlib.sha256(b"AC").hexdigest())


@pytest.fixture
def cdn(monkeypatch, tmp_path):
    """An empty cache, no npm and no index for pip. Return the folder that a local CDN serves."""
    (cache := tmp_path / "cache").mkdir()
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: cache)
    for name, value in {"PATH": "", "PIP_NO_INDEX": "1", "NO_PROXY": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "cdn")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(downloads, "CDN", f"http://127.0.0.1:{server.server_port}")
        yield tmp_path / "cdn"
        server.shutdown()


def publish(cdn, second="C"):
    (cdn / "@some/toy@1.0/b").mkdir(parents=True, exist_ok=True)
    (cdn / "@some/toy@1.0/a.js").write_text("A")
    (cdn / "@some/toy@1.0/b/c.js").write_text(second)


def test_without_npm_the_same_files_come_from_the_cdn_and_are_kept(cdn):
    publish(cdn, "a filter's page")
    assert downloads.fetch(TOY) is None
    publish(cdn)
    folder = downloads.fetch(TOY)
    (folder / "a.js").write_text("damaged")
    assert (downloads.fetch(TOY) / "a.js").read_text() == "A"
    publish(cdn, "changed since")
    assert (downloads.fetch(TOY) / "b/c.js").read_text() == "C"


def test_a_build_that_can_fetch_nothing_says_so_in_one_line(cdn, tmp_path, capsys):
    assert runtime.copy_packages(tmp_path / "site") == [
        "pyodide",
        "numpy",
        "prism-code-editor",
        "ts-fsrs",
        "@fontsource/noto-sans-kr",
    ]
    assert len(capsys.readouterr().err.strip().splitlines()) == 1


@pytest.mark.parametrize("lacking", [TOY.name, "node"])
def test_a_site_is_out_of_date_once_what_it_lacks_can_be_had(cdn, monkeypatch, tmp_path, lacking):
    monkeypatch.setitem(downloads.FOR_THE_PAGE, TOY.name, TOY)
    (tmp_path / INDEX).parent.mkdir(parents=True)
    (tmp_path / INDEX).write_text(json.dumps({"fingerprint": fingerprint(), "lacking": [lacking]}))
    assert is_current(tmp_path)
    publish(cdn)
    for name in "node", "node.exe":
        (tmp_path / name).touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not is_current(tmp_path)


def test_the_scripts_are_type_checked_against_the_versions_that_run():
    tools = json.loads((ROOT / "package.json").read_text())["devDependencies"]
    for package in downloads.PYODIDE, downloads.EDITOR, downloads.SCHEDULER:
        assert tools[package.name] == package.version
