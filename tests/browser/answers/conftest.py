import json
import os

import pytest
from playwright.sync_api import expect

PATIENCE = 60_000  # loading Python takes seconds, and far longer on a busy machine
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session", autouse=True)
def _packages_are_in_the_site(site):
    if set(json.loads((site / "_static/answers/course.json").read_text())["lacking"]) - {"node"}:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("The build could not fetch the page's Python, which takes a network.")


class Box:
    """One exercise's box, reached only through the hooks that docs/answers.md promises."""

    def __init__(self, page, name):
        self.root = page.locator(f'[data-exercise="{name}"]')
        self.text = self.root.get_by_role("textbox")
        self.verdict = self.root.get_by_role("status")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def check(self, code=None):
        if code is not None:
            self.text.fill(code)
        self.button("Check").click()
        return self.status()

    def status(self):
        expect(self.root).not_to_have_attribute("data-busy", "")
        return self.root.get_attribute("data-status")


class Cell(Box):
    """One of the chapter's own cells, reached likewise."""

    def __init__(self, page, id):
        self.root = page.locator(f'[data-cell="{id}"]')
        self.text = self.root.get_by_role("textbox")
        self.output = self.root.locator(".cell_output:visible")

    def edit(self, old, new):
        self.button("Edit").click()
        assert old in self.text.input_value()
        self.text.fill(self.text.input_value().replace(old, new))

    def run(self, code=None):
        if code is not None:
            self.button("Edit").click()
            self.text.fill(code)
        self.button("Run").click()
        return self.status()


class Reader:
    """A browser profile of its own. Formulas are not drawn, which halves the time of a visit."""

    def __init__(self, browser, address, **options):
        self.address, self.errors = address, []
        self.context = browser.new_context(reduced_motion="reduce", **options)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("weberror", lambda event: self.errors.append(event.error))
        self.context.route("**/tex-chtml.js", lambda route: route.fulfill(body=""))

    def open(self, name="01-categorical"):
        page = self.context.new_page()
        page.goto(f"{self.address}book/{name}.html")
        page.box = lambda name: Box(page, name)
        page.cell = lambda id: Cell(page, id)
        return page

    def leave(self):
        self.context.close()
        assert self.errors == []


@pytest.fixture
def new_reader(browser, served):
    readers = []

    def new_reader(address=served, **options):
        readers.append(Reader(browser, address, **options))
        return readers[-1]

    yield new_reader
    for reader in readers:
        reader.leave()


@pytest.fixture
def reader(new_reader):
    return new_reader()


@pytest.fixture(scope="module")
def chapter(browser, served):
    """Chapter 1, shared by a file's tests so that Python loads once."""
    reader = Reader(browser, served)
    yield reader.open()
    reader.leave()
