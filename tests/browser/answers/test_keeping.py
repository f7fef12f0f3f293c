"""Work is saved, shown as progress, exported and imported. version-1.json must open for ever."""

import json
from pathlib import Path

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tools.solutions import printed_solutions

VERSION_1 = Path(__file__).with_name("version-1.json").read_text(encoding="utf-8")
ANSWERS = json.loads(VERSION_1)["answers"]
REFUSE = "Storage.prototype.setItem = (key) => { if (key.startsWith('catlib')) throw Error() }"


def stored(page):
    return page.evaluate("Object.entries(localStorage).filter(([k]) => /^catlib/.test(k)).sort()")


def import_file(page, text, name="work.json"):
    file = {"name": name, "mimeType": "application/json", "buffer": text.encode()}
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Import from a file").click()
    chooser.value.set_files(file)
    report = page.locator(".catlib-transfer").get_by_role("status")
    expect(report).to_contain_text(name)
    return report


def download(page, label):
    with page.expect_download() as started:
        page.get_by_text(label).click()
    return started.value.path().read_text(encoding="utf-8")


def test_answers_survive_a_reload_and_serve_later_ones(reader):
    page = reader.open()
    page.box("smoothing").text.fill("def total():\n    return 14")
    assert page.box("inverse-cdf").check(printed_solutions()["inverse-cdf"]) == "passed"
    page.reload()
    expect(page.box("inverse-cdf").verdict).to_contain_text("Correct")
    page.box("short-cdf").check("print(total(), my_sample(np.ones(1), np.zeros(1)), patched)")
    assert "14 [0] <function patched" in page.box("short-cdf").verdict.inner_text()


def test_two_tabs_share_their_work_and_reset_can_be_undone(reader):
    reader.context.route("**/worker.js", lambda route: route.abort())
    one, two = reader.open(), reader.open()
    box = two.box("smoothing")
    starter = box.text.input_value()
    one.box("smoothing").text.fill("mine")
    two.box("entropy-by-hand").text.fill("2")
    expect(box.text).to_have_value("mine")
    expect(one.box("entropy-by-hand").text).to_have_value("2")

    box.button("Reset").click()
    expect(box.text).to_have_value(starter)
    two.reload()
    box.text.fill("second thoughts")
    box.button("Undo reset").click()
    expect(box.text).to_have_value("mine")
    box.button("Redo").click()
    expect(box.text).to_have_value("second thoughts")


def test_a_browser_that_refuses_to_store_is_reported_and_the_answer_can_be_saved(reader):
    reader.context.route("**/worker.js", lambda route: route.abort())
    reader.context.add_init_script(f"{REFUSE}; 0")
    page = reader.open()
    page.box("entropy-by-hand").text.fill("7/4")
    expect(page.box("entropy-by-hand").root).to_contain_text("refuses to store")
    assert "answer = 7/4" in download(page, "Download this chapter with my answers")
    assert "Nothing was changed" in import_file(reader.open("progress"), VERSION_1).inner_text()


def test_version_1_in_storage_opens_and_shows_as_progress(reader):
    page = reader.open("progress")
    for name, work in ANSWERS.items():
        page.evaluate(
            "([k, v]) => localStorage[k] = v", [f"catlib-book:1:{name}", json.dumps(work)]
        )
    page.reload()
    expect(page.locator(".catlib-progress")).to_contain_text("You have done 2 of")
    expect(page.locator(".catlib-count:visible")).to_contain_text("2/")
    page.evaluate(Axe().axe_script)
    assert page.evaluate("axe.run('article')")["violations"] == []

    page.locator(".catlib-next a").click()
    box = page.box("smoothing")
    expect(box.text).to_have_value(ANSWERS["smoothing"]["code"])
    expect(page.locator("#smoothing")).to_be_in_viewport()
    assert (box.status(), box.root.locator("img").count()) == ("failed", 0)
    page.get_by_role("checkbox", name="I have done").first.uncheck()
    expect(page.locator(".catlib-count:visible")).to_contain_text("1/")


def test_a_file_round_trips_and_never_silently_replaces_newer_work(reader):
    reader.context.route("**/worker.js", lambda route: route.abort())
    page, box = reader.open("progress"), reader.open().box("estimate-by-hand")
    box.text.fill("newer")
    report = import_file(page, "\ufeff" + VERSION_1.replace("\n", "\r\n"))
    expect(report).to_contain_text("Imported 2 answers")
    expect(report).to_contain_text("was kept, for: 1.1")
    expect(box.text).to_have_value("newer")

    report.get_by_role("button").click()
    expect(box.text).to_have_value("5/14")
    exported = json.loads(download(page, "Export my work"))
    assert (exported["format"], exported["version"]) == ("catlib-book-answers", 1)
    for name, work in ANSWERS.items():
        for key in "code", "verdict", "ticked":
            assert exported["answers"][name].get(key) == work.get(key)
    box.button("Undo import").click()
    expect(box.text).to_have_value("newer")


def test_a_wrong_file_is_refused_by_name_and_changes_nothing(reader):
    page = reader.open("progress")
    wrong = {
        "not JSON": VERSION_1[:200],
        "a notebook": nbformat.writes(nbformat.v4.new_notebook()),
        "did not come from": "null",
        "format version 2": VERSION_1.replace('"version": 1', '"version": 2'),
        "“entropy-in-stages” is damaged": VERSION_1.replace("true", '"yes"'),
        "“smoothing” is damaged": VERSION_1.replace('"first try"', "7"),
    }
    for index, (reason, text) in enumerate(wrong.items()):
        expect(import_file(page, text, f"<b>{index}.json")).to_contain_text(reason)
    assert stored(page) == []


@pytest.mark.parametrize("label", ["Download this notebook", "Download this chapter with my"])
def test_a_downloaded_chapter_holds_the_answers_and_they_pass(reader, label):
    reader.context.route("**/worker.js", lambda route: route.abort())
    page = reader.open()
    answers = {
        "estimate-by-hand": "rolls = 14\n(5 /\n rolls)",
        "entropy-by-hand": 'answer = 1.75\n\ncheck("entropy-by-hand", answer)',
        "smoothing": printed_solutions()["smoothing"].rpartition("check(")[0],
    }
    for name, code in answers.items():
        page.box(name).text.fill(code)
    notebook = nbformat.reads(download(page, label), 4)
    nbformat.validate(notebook)
    for name in answers:
        (source,) = [cell.source for cell in notebook.cells if f'check("{name}"' in cell.source]
        names = {}
        exec(source.replace("\ncheck(", "\nresult = check("), names)
        assert names["result"].passed
        assert source.count("check(") == 1
