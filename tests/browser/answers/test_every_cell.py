"""Each cell that offers Run prints in the page's Python what is stored under it."""

import json
import re

import nbformat
import pytest

from catlib_book._course.pages import chapters

START = """async () => {
  const folder = new URL("../_static/answers/", location.href);
  const { Python } = await import(new URL("python.js", folder));
  const { sources } = await (await fetch(new URL("course.json", folder))).json();
  window.python = new Python(sources, [], Infinity);
}"""
# Backwards, so that each cell must find what it needs, and none can lean on having come next.
RUN_ALL = """async (cells) => {
  const book = cells.map(({ id, source }) => [id, source]);
  const found = {};
  for (const { id } of cells.filter(({ obstacle }) => !obstacle).reverse()) {
    const task = { call: "run_cell", id, book, edits: {}, imported: [], patient: true };
    const { error, details, printed, value } = await python.perform(task);
    found[id] = { error: error?.text ?? details, text: printed + (value?.text ?? "") };
  }
  return found;
}"""


def cells_of(site, path):
    page = (site / "book" / f"{path.stem}.html").read_text(encoding="utf-8")
    cells = json.loads(re.search('id="catlib-cells">(.*?)</script>', page)[1])["cells"]
    marks = re.findall(r' data-cell="([\w-]+)"( data-runs="jupyter")?', page)
    assert [(id, bool(mark)) for id, mark in marks] == [
        (c["id"], bool(c["obstacle"])) for c in cells
    ]
    return cells


def stored_text(cell):
    def text(output):
        data = output.get("data", {})
        listing = re.fullmatch(r"`+python\n(.*)\n`+", data.get("text/markdown", ""), re.S)
        return listing[1] if listing else output.get("text") or data["text/plain"]

    return "".join(map(text, cell.outputs))


@pytest.fixture(scope="module")
def page(chapter):
    chapter.evaluate(START)
    return chapter


@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_every_offered_cell_gives_its_stored_text(page, site, path):
    found = page.evaluate(RUN_ALL, cells_of(site, path))
    assert found
    assert {id: ran["error"] for id, ran in found.items() if ran["error"]} == {}
    for cell in nbformat.read(path, as_version=4).cells:
        # Timings and trained results vary, so nbval does not compare them either.
        if cell.id in found and "nbval-ignore-output" not in cell.metadata.get("tags", ()):
            assert found[cell.id]["text"] == stored_text(cell), cell.source


@pytest.mark.smoke
def test_nine_tenths_of_the_cores_visible_cells_and_each_experiment_can_run(site):
    runs, tried = [], []
    for path in chapters():
        offered = {cell["id"]: not cell["obstacle"] for cell in cells_of(site, path)}
        for cell in nbformat.read(path, as_version=4).cells:
            is_visible = cell.id in offered and "hide-input" not in cell.metadata.get("tags", ())
            if is_visible and int(path.stem[:2]) in {*range(1, 9), 11, 12, 13}:
                runs.append(offered[cell.id])
            if asked := cell.metadata.get("try"):
                tried.append(offered[asked.cell] and offered[asked.get("look", asked.cell)])
    assert sum(runs) >= 0.9 * len(runs) > 150
    assert len(tried) > 40
    assert all(tried)
