import errno
import io
from pathlib import Path

import nbformat

CHAPTER = "01-categorical.ipynb"


def add_cell(path, text):
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_markdown_cell(text))
    nbformat.write(notebook, path)


def test_chapters_lose_their_outputs_and_solutions_keep_theirs(book, folder):
    copy, original = (nbformat.read(place / CHAPTER, 4) for place in (folder, book))
    nbformat.validate(copy)
    assert [cell.source for cell in copy.cells] == [cell.source for cell in original.cells]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in copy.cells)
    copy, original = (nbformat.read(place / "solutions" / CHAPTER, 4) for place in (folder, book))
    assert copy.cells == original.cells
    assert (folder / "index.md").read_bytes() == (book / "index.md").read_bytes()


def test_a_second_run_adds_what_is_missing_and_changes_nothing_else(run, folder, contents):
    add_cell(folder / CHAPTER, "my work")
    (folder / "index.md").write_text("my notes")
    before = contents(folder)
    (folder / "02-one-hot.ipynb").unlink()
    status, out, _ = run("study", folder, "--no-open", "--update")
    assert (status, out) == (0, f"Notebooks in {folder}: 1 added, 3 kept.\n")
    assert contents(folder) == before


def test_each_newer_version_is_announced_and_goes_beside_the_old(run, book, folder, contents):
    for edition in "v2", "v3":
        add_cell(folder / CHAPTER, "my work")
        add_cell(book / CHAPTER, edition)
        before = contents(folder)
        out = run("study", folder, "--no-open")[1]
        assert f"{CHAPTER}: the course has a newer version" in out
        assert f'catlib-book study --update "{folder}"' in out
        assert "02-one-hot" not in out
        assert contents(folder) == before

        beside = folder / f"01-categorical-{edition}.ipynb"
        assert beside.name in run("study", "--update", folder, "--no-open")[1]
        assert nbformat.read(beside, 4).cells[-1].source == edition
        assert contents(folder) == before | {beside: beside.read_bytes()}

        add_cell(beside, "more work")
        assert "newer version" not in run("study", folder, "--no-open")[1]


def test_a_damaged_notebook_is_kept_and_can_be_had_afresh(run, folder):
    fresh = (folder / CHAPTER).read_bytes()
    (folder / CHAPTER).write_bytes(fresh[:999])
    assert f"{CHAPTER}: cannot be read" in run("study", folder, "--no-open")[1]
    run("study", folder, "--no-open", "--update")
    assert (folder / CHAPTER).read_bytes() == fresh[:999]
    assert (folder / "01-categorical-v2.ipynb").read_bytes() == fresh


def test_a_full_disk_leaves_no_half_written_notebook(run, folder, monkeypatch):
    class Full(io.FileIO):
        def write(self, content):
            super().write(content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")

    def open_on_full_disk(path, mode="r", *more, usual=Path.open, **options):
        return Full(path, mode) if "x" in mode else usual(path, mode, *more, **options)

    (folder / CHAPTER).unlink()
    monkeypatch.setattr(Path, "open", open_on_full_disk)
    assert run("study", folder, "--no-open") == (1, "", "catlib-book: No space left on device\n")
    assert not (folder / CHAPTER).exists()
