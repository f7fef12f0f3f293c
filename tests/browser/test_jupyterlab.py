"""A learner's sittings: `catlib-book study` and a real JupyterLab, on loopback."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from catlib_book._command import main

CHAPTER = "01-categorical.ipynb"
PATIENCE = 90_000
SHOWN = "jupyterapp.shell.currentWidget"
SERVER = {
    "ServerApp": {"allow_root": True, "ip": "127.0.0.1", "port": 0},
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        "news_url": None,
        "extension_manager": "readonly",
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
}


@contextmanager
def studying(browser, folder, home):
    """Open the page that `study` would open, with private settings."""
    (home / "CONFIG").mkdir()
    (home / "CONFIG" / "jupyter_lab_config.json").write_text(json.dumps(SERVER))
    private = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("CONFIG", "DATA", "RUNTIME")}
    command = [sys.executable, "-m", "catlib_book", "study", folder]
    with subprocess.Popen(command, env=os.environ | private) as server:
        try:
            while not any(path.stat().st_size for path in home.glob("RUNTIME/*-open.html")):
                assert server.poll() is None
                time.sleep(0.1)
            (opener,) = home.glob("RUNTIME/*-open.html")
            with browser.new_context(viewport={"width": 1300, "height": 1000}) as context:
                page = context.new_page()
                page.set_default_timeout(PATIENCE)
                page.goto(opener.as_uri(), wait_until="commit")
                yield page
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("study") / "나의 공부"


@pytest.fixture(scope="module")
def lab(browser, folder, tmp_path_factory):
    with studying(browser, folder, tmp_path_factory.mktemp("home")) as page:
        wait_for(page, CHAPTER)  # with no click: it is the chapter to do next
        yield page


@pytest.fixture
def page(lab):
    """JupyterLab, showing chapter 1."""
    lab.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text=CHAPTER).first.click()
    wait_for(lab, CHAPTER)
    return lab


def wait_for(page, path):
    shown = f"window.jupyterapp && {SHOWN}?.context?.path == path && {SHOWN}.isRevealed"
    page.wait_for_function(f"path => {shown}", arg=path)


def cell_with(page, text):
    """Scroll to the first cell whose source holds the text; JupyterLab draws only those in view."""
    index = page.evaluate(
        f"""async text => {{
            const notebook = {SHOWN}.content;
            const i = notebook.widgets.findIndex(c => c.model.sharedModel.source.includes(text));
            await notebook.widgets[i].ready;
            await notebook.scrollToItem(i, 'center');
            return i;
        }}""",
        text,
    )
    return page.locator(f".jp-Notebook:visible .jp-Cell[data-windowed-list-index='{index}']")


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def wait_for_kernel(page):
    page.wait_for_function(f"{SHOWN}.sessionContext.session?.kernel?.status == 'idle'")


def retype(page, cell, line, text):
    cell.locator(".cm-line", has_text=line).first.click()
    page.keyboard.press("Home")
    page.keyboard.press("Shift+End")
    page.keyboard.insert_text(text)


def assert_lands_on(page, path, heading):
    """The heading comes to rest in the top part of the document's window."""
    wait_for(page, path)
    page.wait_for_function(
        f"""text => {{
            const view = {SHOWN}.content.node;
            const heading = [...view.querySelectorAll("h1, h2, h3")]
                .find(h => h.textContent.startsWith(text));
            const drop = heading?.getBoundingClientRect().top - view.getBoundingClientRect().top;
            return heading?.offsetHeight && -5 < drop && drop < 150;
        }}""",
        arg=heading,
    )


def test_a_chapter_is_drawn_with_hints_replies_and_drawing_code_folded(page):
    exercise = cell_with(page, "### An estimate by hand")
    expect(exercise.locator("mjx-container").first).to_be_visible(timeout=PATIENCE)
    hint = exercise.locator("details blockquote")
    expect(hint).to_be_hidden()
    exercise.locator("summary").click()
    expect(hint).to_be_visible()

    question = cell_with(page, "**Right.**")
    expect(question.locator("summary").first).to_be_visible()
    expect(question.get_by_text("Right.", exact=True)).to_be_hidden()
    question.locator("details", has_text="Right.").locator("summary").click()
    expect(question.get_by_text("Right.", exact=True)).to_be_visible()

    expect(cell_with(page, "figures.bars(").locator(".cm-editor")).to_be_hidden()
    prose = page.locator(".jp-Notebook:visible .jp-RenderedMarkdown")
    markup = re.compile(r":::|\$|(?<!\d)\*\*")  # the text does show a power, 0.5**3
    expect(prose.get_by_text(markup)).to_have_count(0, timeout=PATIENCE)
    expect(page.locator(".myst, mjx-merror")).to_have_count(0)


def test_a_link_lands_on_its_worked_solution(page):
    cell_with(page, "### A sampler").get_by_role("link", name="Worked solution").click()
    assert_lands_on(page, f"solutions/{CHAPTER}", "A sampler")
    verdict = cell_with(page, 'check("inverse-cdf"').locator(".catlib-check")
    expect(verdict).to_have_css("border-left-width", "4px")  # a style, so the output is trusted


def test_pages_open_drawn_and_their_links_land_on_the_section(page):
    page.locator(".jp-DirListing-item", has_text="index.md").dblclick()
    wait_for(page, "index.md")
    shown = page.locator(".jp-MarkdownViewer:visible")
    shown.get_by_role("link", name="glossary").first.click()
    wait_for(page, "reference/glossary.md")
    shown.get_by_role("link", name="Continuation count").click()
    assert_lands_on(page, "14-language-model.ipynb", "Kneser–Ney smoothing")


def test_a_pass_outlasts_experiments_restarts_and_cleared_outputs(
    page, folder, assert_slides, capsys
):
    def run_answer(verdict):
        cell = cell_with(page, 'check("estimate-by-hand"')
        cell.locator(".cm-line").last.click()
        page.keyboard.press("ControlOrMeta+Enter")
        expect(cell.locator(".catlib-check")).to_contain_text(verdict, timeout=PATIENCE)

    def progress():
        page.evaluate(f"{SHOWN}.context.save()")
        assert main(["progress", str(folder)]) == 0
        return " ".join(capsys.readouterr().out.split())

    wait_for_kernel(page)  # in which nothing has been run, as after a restart
    retype(page, cell_with(page, 'check("estimate-by-hand"'), "answer =", "answer = 4 / 8")
    run_answer("not right yet")
    assert "failing: estimate-by-hand " in progress()
    right = "answer = np.divide(5, 14)"
    retype(page, cell_with(page, 'check("estimate-by-hand"'), "answer =", right)
    run_answer("correct")
    choose(page, "Edit", "Clear Outputs of All Cells")
    expect(page.locator(".jp-Notebook:visible .catlib-check")).to_have_count(0)
    assert "passed: estimate-by-hand " in progress()

    rolls = "opening = np.array([6, 2, 6, 5, 6, 1, 3]) - 1"
    retype(page, cell_with(page, "opening = "), "opening = ", rolls)
    choose(page, "Run", "Run All Cells")
    page.wait_for_function(
        f"{SHOWN}.content.widgets.every(c => c.model.type != 'code' || c.model.executionCount)"
    )
    expect(page.locator("[data-mime-type*='error']")).to_have_count(0)
    assert "passed: estimate-by-hand " in progress()

    # The next day: the saved slider must still be trusted, with no cell run.
    page.goto(f"{page.url.partition('/lab')[0]}/lab/tree/{CHAPTER}?reset")
    wait_for(page, CHAPTER)
    assert_slides(cell_with(page, "_slider(").locator(".catlib-slider"))
