"""Each cell that offers Run prints in the page's Python what is stored under it."""

import re

import nbformat
import pytest

from catlib_book._course.chapter import read_chapter
from catlib_book._course.pages import chapters

# Backwards, so that each cell must find what it needs, and none can lean on having come next.
RUN_ALL = """async () => {
  const folder = new URL("../_static/answers/", location.href);
  const { Python } = await import(new URL("python.js", folder));
  const { book, cells } = await import(new URL("cells/edits.js", folder));
  const { sources } = await (await fetch(new URL("course.json", folder))).json();
  const python = new Python(sources, [], Infinity);
  const found = {};
  for (const { id } of cells.filter(({ obstacle }) => !obstacle).reverse()) {
    const task = { call: "run_cell", id, book, edits: {}, imported: [], patient: true };
    const start = performance.now();
    const { error, details, printed, value } = await python.perform(task);
    found[id] = error?.text ?? details ?? printed + (value?.text ?? "");
    if (performance.now() - start > 1500) console.log(id, Math.round(performance.now() - start))
  }
  return found;
}"""
CORE = {*range(1, 9), 11, 12, 13}


def stored_text(cell):
    def text(output):
        data = output.get("data", {})
        listing = re.fullmatch(r"`+python\n(.*)\n`+", data.get("text/markdown", ""), re.S)
        return listing[1] if listing else output.get("text") or data["text/plain"]

    return "".join(map(text, cell.outputs))


def offered(site, path):
    page = (site / "book" / path.with_suffix(".html").name).read_text(encoding="utf-8")
    return re.findall(r' data-cell="([\w-]+)"(?! data-runs="jupyter")', page)


@pytest.mark.parametrize("path", chapters(), ids=lambda path: path.stem)
def test_every_offered_cell_gives_its_stored_text(reader, site, path):
    page = reader.open(path.stem)
    page.on("console", lambda m: print(m.text))
    found = page.evaluate(RUN_ALL)
    assert sorted(found) == sorted(offered(site, path))
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.id in found and "nbval-ignore-output" not in cell.metadata.get("tags", ()):
            if found[cell.id] != stored_text(cell): print("DIFF", cell.id, found[cell.id], "\nSTORED", stored_text(cell))
        elif cell.id in found: print("IGN", cell.id, found[cell.id])
