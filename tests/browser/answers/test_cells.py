"""Editing and running a chapter's own cells, as a reader does."""

import json
import re

import pytest
from playwright.sync_api import expect

DIE, SIMPLEX, SLIDER, WALK = "0f13e4f5", "48efa3f1", "52ed2bae", "b2b0a256"
TABLE, THIRDS = "903c9d99", "94b8c0e7"
THETA, OTHER = "[0.5, 0.3, 0.2]", "[0.05, 0.05, 0.9]"
STALE = "data-stale"


@pytest.fixture
def page(chapter):
    yield chapter
    for restore in chapter.get_by_role("button", name="Restore the book's code").all()[::-1]:
        restore.click()


@pytest.mark.smoke
def test_an_edit_reaches_later_cells_and_one_action_brings_back_the_book(reader):
    asked = []
    reader.context.on("request", lambda request: asked.append(request.url))
    page = reader.open()
    die, walk, simplex = page.cell(DIE), page.cell(WALK), page.cell(SIMPLEX)
    expect(walk.button("Run")).to_be_visible()
    assert not [url for url in asked if re.search("pyodide|numpy|course.zip|/data/", url)]

    die.edit(THETA, OTHER)
    assert die.run() == "ran"
    expect(die.output).to_contain_text("y = 2: product 0.9")
    expect(die.root).to_contain_text("Your output")
    expect(simplex.root).to_contain_text("Out of date: this picture")
    expect(walk.root).to_have_attribute(STALE, "")
    assert page.cell(TABLE).root.get_attribute(STALE) is None

    die.root.get_by_role("button", name="Update the").click()
    expect(walk.output).to_have_text("[2, 2, 2]")
    expect(page.locator(f"[{STALE}]:not([data-runs])")).to_have_count(0)
    slider = page.cell(SLIDER).output
    before = slider.locator("img").get_attribute("src")
    slider.get_by_role("slider").press("End")
    assert slider.locator("img").get_attribute("src") != before
    assert slider.locator("img").evaluate("image => image.decode().then(() => true)")
    assert not [url for url in asked if "/data/" in url]

    die.button("Restore the book's code").click()
    expect(walk.output).to_contain_text("[0, 1, 2]")
    expect(die.output).to_contain_text("y = 2: product 0.2")
    expect(page.locator(f"[{STALE}], [data-cell][data-status]")).to_have_count(0)
    die.button("Bring back my edit").click()
    assert OTHER in die.text.input_value()


def test_an_error_is_shown_at_the_readers_line_even_from_a_later_cell(page):
    die, walk = page.cell(DIE), page.cell(WALK)
    die.edit(THETA, "[0.5, 0.3, 0.3]")
    assert walk.run() == "error"
    expect(walk.root).to_contain_text("line 2:\n    die = Categorical(theta)")
    walk.root.get_by_role("link", name="Go to that cell").click()
    expect(die.text).to_be_in_viewport()
    assert die.run("theta = None") == "ran"
    assert walk.run() == "error"
    expect(walk.root).to_contain_text("does not work with your earlier edit")
    assert die.run("print('first')\ntheta = (1,") == "error"
    expect(die.root).to_contain_text("line 2")


def test_stop_ends_an_endless_loop_and_keeps_what_it_printed(page):
    cell = page.cell(THIRDS)
    cell.edit("for third", "print('begun')\nwhile True: pass\nfor third")
    cell.text.press("Shift+Enter")
    expect(cell.output).to_have_text("begun")
    cell.button("Stop").click()
    assert cell.status() == "error"
    expect(cell.output).to_have_text("begun")
    assert cell.run("6 * 7") == "ran"
    expect(cell.output).to_have_text("42")


def test_output_is_capped_and_stays_text_and_memory_is_limited(page):
    cell, markup = page.cell(THIRDS), "<img src=x onerror=alert(1)>"
    assert cell.run(f"print('{markup}' * 10**5)\nfigures.table(['{markup}'], [['$x$']])") == "ran"
    assert cell.output.locator("img").count() == 0
    expect(cell.output.locator("th")).to_have_text(markup)
    assert len(cell.output.inner_text()) < 11_000
    assert cell.run("a = []\nwhile True: a.append(np.empty(10**7))") == "error"
    expect(cell.root).to_contain_text("MemoryError")


def test_an_experiment_changes_no_verdict_and_no_later_run(page):
    assert page.cell(THIRDS).run("np.cumsum = np.log = Categorical.sample = None") == "ran"
    assert page.box("estimate-by-hand").check("np.cumsum([5])[0] / 14") == "passed"
    assert page.cell("2d597d14").run() == "ran"


def test_a_cell_that_needs_jupyter_says_why_and_how(reader):
    cell = reader.open("15-pytorch").cell("d012acb7")
    expect(cell.root).to_have_attribute("data-runs", "jupyter")
    expect(cell.root).to_contain_text(re.compile("needs PyTorch.*open it in Jupyter"))
    assert cell.root.get_by_role("button", name="Run").count() == 0


def test_data_that_fails_to_come_can_be_tried_again(page):
    page.context.route("**/iris.zip*", lambda route: route.abort(), times=1)
    cell = page.cell(THIRDS)
    assert cell.run("from sklearn.datasets import load_iris\nload_iris().data.shape") == "error"
    expect(cell.root).to_contain_text("iris.zip could not be downloaded")
    expect(cell.output).to_contain_text("accepted")
    assert cell.run() == "ran"
    expect(cell.output).to_have_text("(150, 4)")


def test_edits_are_kept_downloaded_and_exported_and_wait_for_consent(new_reader):
    reader, other = new_reader(), new_reader()
    page = reader.open()
    page.cell(DIE).edit(THETA, OTHER)
    page.reload()
    assert OTHER in page.cell(DIE).text.input_value()
    expect(page.cell(DIE).root).to_have_attribute(STALE, "")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this chapter").click()
    cells = json.loads(download.value.path().read_text(encoding="utf-8"))["cells"]
    assert [cell["id"] for cell in cells if OTHER in "".join(cell["source"])] == [DIE]

    progress = reader.open("progress")
    with progress.expect_download() as export:
        progress.get_by_role("button", name="Export my work").click()
    page = other.open()
    page.cell(DIE).edit(THETA, "[1, 0, 0]")
    progress = other.open("progress")
    progress.locator("input[type=file]").set_input_files(export.value.path())
    progress.get_by_role("button", name="Use the file's").click()
    walk = page.cell(WALK)
    expect(page.cell(DIE).text).to_have_value(re.compile(re.escape(OTHER)))
    assert walk.run() == "error"
    walk.button("Use my imported edits").click()
    expect(walk.output).to_have_text("[2, 2, 2]")
    page.cell(DIE).root.get_by_text("Earlier edits (1)").click()
    page.cell(DIE).button("Restore").click()
    assert "[1, 0, 0]" in page.cell(DIE).text.input_value()
