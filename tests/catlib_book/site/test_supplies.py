"""The chapter's names that the page hands to an answer."""

import ast
import re
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris

from catlib_book._course.chapter import read_chapter
from catlib_book._course.pages import coursework
from catlib_book._course.parts import Cell, Chapter, Exercise
from catlib_book._site.answers.boxes import page_data
from catlib_book._site.answers.supplies import Supplier
from catlib_book.exercises import EXERCISES


def value(name, program):
    names = {}
    exec(program, names)
    return names[name]


def supplied(code, statement, number="1.1"):
    exercise = Exercise("id", "", number, "", statement, statement, starter="def mine(given): ...")
    chapter = Chapter("", (Cell("", "code", code),), (), (), (), (), (exercise,), ())
    return Supplier(chapter).for_exercise(exercise)


@pytest.mark.parametrize(
    "code",
    [
        "a = 1\nb = [a]\na = 2\nb.append(a)\nb[0] += 5\nprint(b)\nx = b",
        "import numpy as np\nrng = np.random.default_rng(0)\nrng.random()\nx = rng.random()",
        "import scipy, math\ndef f(): return g()\ndef g(): return math.pi\nx = f()",
        "x = 0\nfor i in range(4):\n    x += i",
    ],
)
def test_a_name_has_the_value_that_the_whole_chapter_gives_it(code):
    program = supplied(code, "Use `x`.")["x"]
    assert value("x", program) == value("x", code)
    assert "scipy" not in program


def test_a_name_that_the_statement_binds_itself_is_not_the_chapters():
    statement = "Take `a = list(b)`, loop with `for c, d in e`, and test `f == 1`."
    assert list(supplied("a = b = c = d = e = f = 1", statement)) == ["b", "e", "f"]


def test_a_function_brings_along_one_that_is_defined_after_it():
    assert value("f", supplied("def f(): return g()\ndef g(): return 3", "`f`")["f"])() == 3


def test_a_data_set_is_written_out_and_what_needs_scipy_is_withheld():
    code = (
        "from scipy.special import gammaln\nfrom sklearn.datasets import load_iris\n"
        "petals = load_iris().data[:, 2:]\ngiven = 1\ndef f(n): return gammaln(n)"
    )
    supplies = supplied(code, "Take `petals[0]`, `f` and `given`.")
    assert (list(supplies), supplies["f"]) == (["petals", "f"], None)
    assert "sklearn" not in supplies["petals"]
    assert supplied(f"{code}\nbunch = load_iris()", "`bunch`") == {"bunch": None}
    assert np.array_equal(value("petals", supplies["petals"]), load_iris().data[:, 2:])


def test_a_project_alone_has_its_cut_of_the_corpus_written_out():
    code = (
        "import numpy as np\nfrom catlib_book import load_corpus\ncorpus = load_corpus()\n"
        "lines = corpus.train[:3]\ntopics = np.array(corpus.train_topics[:3])\n"
        "words = {'all': set(lines[0]), 'least': -np.inf, 'one': lines[0][:1]}\n"
        "def first(): return str(topics[0]), len(lines)\nwhole = corpus.train"
    )
    statement = "`lines`, `words`, `first`, `corpus` and `whole`"
    assert set(supplied(code, statement).values()) == {None}
    supplies = supplied(code, statement, "P1.1")
    assert supplies["corpus"] is supplies["whole"] is None
    for name in "lines", "words":
        assert value(name, supplies[name]) == value(name, code)
    assert value("first", supplies["first"])() == value("first", code)()
    assert "catlib_book" not in supplies["first"]


@pytest.mark.parametrize("path", coursework(), ids=lambda path: path.stem)
def test_each_name_in_a_statement_is_supplied_or_left_to_jupyter(path):
    chapter = read_chapter(path)
    data = page_data(chapter)
    for exercise, entry in zip(chapter.exercises, data["exercises"], strict=True):
        in_jupyter = "checked in Jupyter" in exercise.statement
        assert bool(exercise.starter) == (exercise.id in EXERCISES and not in_jupyter)
        for_the_page = re.sub(r"In\s+Jupyter.*?(\n\n|$)", "", exercise.statement, flags=re.S)
        for name, program in entry["supplies"].items():
            if program is None:
                assert not re.search(rf"`{name}\b", for_the_page), (exercise.id, name)
            else:
                assert value(name, program) is not None
    for name, program in data["supplies"].items():
        assert program is None or value(name, program) is not None


@pytest.mark.parametrize("path", coursework(), ids=lambda path: path.stem)
def test_nothing_that_is_supplied_imports_what_the_page_lacks(path):
    data = page_data(read_chapter(path))
    programs = [
        program for part in [data, *data["exercises"]] for program in part["supplies"].values()
    ]
    modules = set()
    for node in ast.walk(ast.parse("\n".join(filter(None, programs)))):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            modules.add(node.module)
    packages = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    assert packages <= {"catlib", "catlib_book", "mpmath", "numpy"}
