"""The packages that the build fetches for the page."""

import json
import sys

from catlib_book._course.pages import ROOT
from catlib_book._site.answers import downloads, runtime


def test_a_build_that_can_fetch_nothing_says_so_in_one_line(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    sources = runtime.copy_packages(tmp_path / "site")
    assert [url.startswith(downloads.CDN) for url in sources.values()] == [True] * 3
    assert len(capsys.readouterr().err.splitlines()) == 1


def test_an_archive_with_other_contents_is_not_used(monkeypatch, tmp_path):
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)
    forge = f"open({downloads.EDITOR.file!r}, 'w').write('other')"
    monkeypatch.setattr(downloads, "_command", lambda _: [sys.executable, "-c", forge])
    assert downloads.fetch(downloads.EDITOR) is None


def test_the_scripts_are_type_checked_against_the_versions_that_run():
    tools = json.loads((ROOT / "package.json").read_text())["devDependencies"]
    for package in downloads.PYODIDE, downloads.EDITOR:
        assert tools[package.name] == package.version
        assert f"{package.name}@{package.version}/" in package.elsewhere
