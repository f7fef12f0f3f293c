"""A learner's copy runs without the cells that it lacks, and each cell bears a second run."""

import ast

import nbformat
import psutil
import pytest
from nbclient import NotebookClient

from catlib_book._course import pages
from catlib_book._course.copies import fresh_copy

NOTEBOOKS = pages.coursework() + pages.solutions()
# nbval has drawn the figures and trained in full. Here only the flow of names and files matters.
SHORTCUTS = """
import itertools, unittest.mock, catlib, catlib_book, tqdm

def _fit_briefly(self, sentences, *, _fit=catlib.Word2Vec.fit, **options):
    has_words = options.get("vocabulary") and isinstance(sentences, tuple)
    return _fit(self, sentences[:3000] if has_words else sentences, **options)

catlib.Word2Vec.fit = _fit_briefly

def _briefly(*steps, _bar=tqdm.tqdm, _first=itertools.islice, **options):
    return list(_first(*steps, 60)) if steps else _bar(**options)

tqdm.tqdm = _briefly
catlib_book.figures = unittest.mock.MagicMock()
"""
TOO_LONG_TO_REPEAT = 2  # seconds of the processor's time


def name(path):
    return path.relative_to(pages.BOOK).as_posix()


@pytest.fixture(scope="module")
def client():
    """One kernel for all the notebooks, so that the corpus and the packages load once."""
    client = NotebookClient(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SHORTCUTS)]))
    with client.setup_kernel():
        client.execute_cell(client.nb.cells[0], 0)
        yield client


@pytest.mark.slow
@pytest.mark.parametrize("chapter", pages.coursework(), ids=name)
def test_each_cell_runs_twice_in_a_row(client, chapter, tmp_path):
    cells = [cell for cell in fresh_copy(chapter).cells if cell.cell_type == "code"]
    if any("import torch" in cell.source for cell in cells):
        pytest.importorskip("torch", reason="This chapter needs PyTorch: run `make torch`.")
    afresh = f"__import__('os').chdir({str(tmp_path)!r})\n%reset -f"
    kernel = psutil.Process(client.km.provisioner.pid)
    for cell in [nbformat.v4.new_code_cell(afresh), *cells]:
        start = kernel.cpu_times().user
        client.execute_cell(cell, 0)
        if kernel.cpu_times().user - start < TOO_LONG_TO_REPEAT:
            client.execute_cell(cell, 0)


@pytest.mark.parametrize("original", NOTEBOOKS, ids=name)
def test_no_cell_asserts_what_an_experiment_would_change(original):
    for cell in fresh_copy(original).cells:
        if cell.cell_type == "code":
            statements = [s for s in ast.parse(cell.source).body if not is_definition(s)]
            nodes = [node for statement in statements for node in ast.walk(statement)]
            assert not any(isinstance(node, ast.Assert) for node in nodes), cell.source
            assert "np.testing." not in cell.source


def is_definition(statement):
    return isinstance(statement, ast.FunctionDef | ast.ClassDef)
