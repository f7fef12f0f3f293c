import errno
import io
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from catlib_book._command import main

WRITERS = ["build", "study"]


def test_help_lists_the_commands_and_version_names_the_release(capsys):
    for option in "--help", "--version":
        with pytest.raises(SystemExit, match="0"):
            main([option])
    *help_lines, last = capsys.readouterr().out.splitlines()
    assert {"read", "build", "study", "progress"} <= {
        line.split()[0] for line in help_lines if line
    }
    assert last == f"catlib-book {version('catlib-book')}"


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("below", ["", "inside"])
def test_a_file_in_place_of_the_folder_gives_one_line(run, tmp_path, command, below):
    (tmp_path / "notes").write_text("mine")
    status, out, err = run(command, tmp_path / "notes" / below, "--no-open")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"catlib-book: cannot write to {tmp_path / 'notes' / below}: ")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.parametrize("command", WRITERS)
def test_a_read_only_folder_gives_one_line(run, tmp_path, monkeypatch, command):
    tries = []

    def refuse(path, _):  # permission bits would stop neither root nor Windows
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    expected = f"catlib-book: cannot write to {tmp_path}: Permission denied\n"
    assert run(command, tmp_path, "--no-open") == (1, "", expected)
    assert len(tries) == 1


def test_the_default_folder_is_found_from_beside_it_and_from_inside(
    run, book, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    run("study", "--no-open")
    beside = run("progress")
    monkeypatch.chdir("catlib-study")
    assert "0 added" in run("study", "--no-open")[1]
    assert run("progress") == beside
    assert beside[0] == 0


def test_a_korean_name_can_be_printed_to_a_western_pipe(folder, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["study", str(folder), "--no-open"]) == 0
    assert b"4 kept" in pipe.buffer.getvalue()


@pytest.mark.parametrize("inside", ["solutions", "reference"])
@pytest.mark.parametrize("named", [[], ["."]])
def test_a_subfolder_stands_for_its_study_folder(run, folder, contents, monkeypatch, inside, named):
    before, report = contents(folder), run("progress", folder)
    monkeypatch.chdir(folder / inside)
    assert f"in {folder}: 0 added" in run("study", *named, "--no-open")[1]
    assert run("progress", *named) == report
    assert contents(folder) == before


def test_the_originals_are_no_study_folder(run, book, contents):
    before = contents(book)
    status, _, err = run("study", book, "--no-open", "--update")
    assert status == 1
    assert "holds the book's originals" in err
    assert contents(book) == before


@pytest.mark.parametrize("port", ["-1", "65536", "http"])
def test_an_impossible_port_is_refused(capsys, port):
    with pytest.raises(SystemExit, match="2"):
        main(["read", f"--port={port}"])
    assert "is not a number from 0 to 65535" in capsys.readouterr().err
