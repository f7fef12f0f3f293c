"""A cell gives what Run All would, whatever was run before it."""

import json
import re

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from catlib_book._course.pages import chapters
from catlib_book._names import defined, needed
from catlib_book._page.cells import trial
from catlib_book._page.cells.session import Session
from tools.experiments import outcomes

LINES = [
    "a = [1]",
    "b = [2]",
    "n = 3",
    "a.append(n)",
    "b[0] += 1",
    "b = a + b",
    "n += len(a)",
    "def f(): return n + b[0]",
    "n = f()",
    "for i in range(2): n = n + i",
    "a = [n + i for i in b]",
    "if n > 5: b = [n]",
    "rng = Random(n)",
    "n = rng.randrange(9)",
    "def f(): return rng.randrange(9)",
]
FIRST = "from random import Random\na, b, n, rng = [0], [0], 0, Random(0)\ndef f(): return 1"
CELLS = st.builds(
    lambda lines, shown: "\n".join([*lines, f"repr({shown})"]),
    st.lists(st.sampled_from(LINES), max_size=3),
    st.sampled_from(["a", "b", "n", "f()"]),
)


def run_all(cells):
    names = {}
    for code in cells:
        *lines, last = code.split("\n")
        exec("\n".join(lines), names)
        value = eval(last, names)
    return value


@given(
    st.lists(CELLS, min_size=5, max_size=5),
    st.lists(st.tuples(st.integers(1, 5), st.none() | CELLS), max_size=8),
)
def test_any_order_of_runs_and_edits_agrees_with_run_all(cells, actions):
    book = {str(i): code for i, code in enumerate([f"{FIRST}\n0", *cells])}
    session, edits = Session(book), {}
    for place, edit in actions:
        edits = {id: code for id, code in (edits | {str(place): edit}).items() if code}
        session.edit(edits)
        code = list((book | edits).values())
        for cell in place, 5:
            assert session.run(str(cell)) == run_all(code[: cell + 1])


def test_only_what_is_needed_runs_and_only_once():
    book = {"1": "x = 1\n1 / 0", "2": "y = 2", "3": "z = x + 1", "4": "z", "5": "x"}
    session, ran = Session(book), []
    assert [session.run(cell, ran.append) for cell in "454"] == [2, 1, 2]
    assert list(filter(None, ran)) == ["1", "3"]
    assert session.needs("4") == ["1", "3"]


def test_an_edit_that_changes_a_value_by_another_name_leaves_no_trace():
    session = Session({"1": "x = [1]", "2": "x"})
    session.edit({"2": "y = x\ny[0] += 1\nx"})
    assert [session.run("2"), session.run("2")] == [[2], [2]]
    session.edit({})
    assert session.run("2") == [1]


def test_a_comprehensions_variable_is_its_own():
    code = "y = [i for i in x]\nz = {k: v for k, v in y}"
    assert (defined(code), needed(code)) == ({"y", "z"}, {"x"})
    assert needed("for i in x:\n    w = f(w, i)") == {"x", "w", "f"}


def test_a_trial_finds_what_cannot_run_and_what_depends_on_it(monkeypatch):
    monkeypatch.setattr(trial, "MOST_SECONDS", 0.1)
    book = {
        "imports": "import math, absent",
        "fine": "math.pi",
        "lacks": "x = absent.f()",
        "leans": "x",
        "long": "while True:\n    y = 1",
        "waits": "y",
        "fails": "1 / 0",
    }
    assert trial.obstacles(book, list(book)) == {
        **dict.fromkeys(["lacks", "leans"], "absent"),
        **dict.fromkeys(["long", "waits"], trial.TOO_LONG),
        "fails": trial.FAILS,
    }


@pytest.mark.slow
@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_each_experiment_shows_what_its_note_says(path):
    cells = {cell.id: cell for cell in nbformat.read(path, as_version=4).cells}
    notes = [cell.id for cell in cells.values() if ":class: try" in cell.source]
    found = list(outcomes(path))
    assert [note.id for note, _ in found] == notes
    for note, text in found:
        asked = note.metadata["try"]
        stored = json.dumps(cells[asked.get("look", asked.cell)].outputs, ensure_ascii=False)
        assert all(f"`{code}`" in note.source for code in asked.change), note.id
        between = list(cells.values())[
            list(cells).index(asked.cell) + 1 : list(cells).index(note.id)
        ]
        is_near = not any(
            re.search("^#+ ", cell.source, re.M) and "outputs" not in cell for cell in between
        )
        assert is_near or "In the cell above" not in note.source, note.id
        assert all(part in text for part in asked.shows), note.id
        assert any(part not in stored for part in asked.shows), note.id
