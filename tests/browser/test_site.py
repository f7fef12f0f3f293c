"""The built book, opened from file:// with the network refused."""

import functools
import inspect
import io
import re
from pathlib import Path
from pkgutil import resolve_name
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

import catlib
import catlib_book

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(f"book/{path.stem}.html" for path in ROOT.glob("book/*.ipynb"))
SOLUTIONS = [chapter.replace("book/", "book/solutions/") for chapter in CHAPTERS]
REFERENCE = sorted(f"book/reference/{path.stem}.html" for path in ROOT.glob("book/reference/[!.]*"))
OTHERS = ["index.html", "search.html", "genindex.html", *SOLUTIONS, *REFERENCE]
PHONE, DESKTOP = 400, 1300


@pytest.fixture
def visit(browser, site):
    """Open pages, and fail on any script error or any request that is not for a real file."""
    context, problems = browser.new_context(offline=True), []
    context.on("weberror", lambda event: problems.append(event.error))
    context.on("console", lambda message: message.type == "error" and problems.append(message.text))
    context.on("requestfailed", lambda request: problems.append(request.url))

    def visit(name, width=DESKTOP, scheme="light"):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.goto((site / name).as_uri())
        page.wait_for_selector("article.bd-article, .bd-search-container", state="attached")
        page.wait_for_load_state()
        page.evaluate("window.MathJax?.startup?.promise")
        return page

    yield visit
    context.close()
    assert problems == []


@functools.cache
def anchors(path):
    return set(re.findall(r' id="([^"]*)"', path.read_text(encoding="utf-8")))


def assert_fits_a_phone_with_all_its_mathematics_and_links(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE

    assert page.locator(".math").count() == page.locator(".math mjx-container").count()
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert page.locator("div.math, div.math mjx-container").evaluate_all(too_wide) == []
    assert page.evaluate(Path(__file__).with_name("typography.js").read_text("utf-8")) == []
    # MathJax reports bad syntax as an error box, and an unknown macro as red text.
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0
    assert not [text for text in page.locator("article p").all_inner_texts() if "$" in text]

    for link in set(page.evaluate("[...document.querySelectorAll('a[href]')].map(a => a.href)")):
        url = urlsplit(link)
        if url.scheme == "file":
            target = Path(url2pathname(url.path))
            assert target.is_file(), link
            if url.fragment:
                assert unquote(url.fragment) in anchors(target), link


def assert_accessible_light_and_dark(page):
    page.evaluate(Axe().axe_script)
    findings = page.evaluate(Path(__file__).with_name("axe.js").read_text(encoding="utf-8"))
    assert not findings, "\n".join(findings)


def assert_figures_are_light_on_dark(page):
    pictures = page.locator("figure img, figure svg[role=img]").all()
    assert len(pictures) >= 4
    for picture in pictures:
        assert picture.get_attribute("aria-label") or " " in picture.get_attribute("alt")
        grey = np.asarray(Image.open(io.BytesIO(photograph(picture))).convert("L"))
        assert np.percentile(grey, 10) < 40, "the background should be dark"
        assert np.mean(grey > 180) > 0.002, "the lettering should be light"


def photograph(element):
    """Like `element.screenshot`, less its wait for the element to stop moving."""
    box = element.evaluate(
        "e => (e.scrollIntoView({block: 'center', behavior: 'instant'}), "
        "e.getBoundingClientRect().toJSON())"
    )
    return element.page.screenshot(clip={key: box[key] for key in ("x", "y", "width", "height")})


def assert_downloads_its_notebook(page, source):
    with page.expect_download() as started:
        page.get_by_text("Download this notebook").click()
    assert started.value.suggested_filename == source.name
    saved, original = (nbformat.read(path, 4) for path in (started.value.path(), source))
    assert [cell.source for cell in saved.cells] == [cell.source for cell in original.cells]


# Loading a page costs more than most checks of it, so each page is loaded once for them all.
@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_works_on_a_phone_in_dark_mode(visit, assert_slides, name):
    page = visit(name, PHONE, "dark")
    assert_fits_a_phone_with_all_its_mathematics_and_links(page)
    assert_downloads_its_notebook(page, (ROOT / name).with_suffix(".ipynb"))
    assert page.locator(".catlib-api a[href*='api.html#catlib.']").count() > 0
    assert_figures_are_light_on_dark(page)
    sliders = page.locator(".catlib-slider").all()
    assert sliders
    for slider in sliders:
        assert_slides(slider)
    assert_accessible_light_and_dark(page)


@pytest.mark.parametrize("name", OTHERS)
def test_any_other_page_works_on_a_phone(visit, name):
    page = visit(name, PHONE)
    assert_fits_a_phone_with_all_its_mathematics_and_links(page)
    assert_accessible_light_and_dark(page)


def test_the_api_page_has_every_public_name_and_leads_back_to_chapters(site):
    page = site / "book/reference/api.html"
    modules = catlib, catlib_book, catlib_book.figures
    names = {f"{module.__name__}.{name}" for module in modules for name in module.__all__}
    assert names - anchors(page) == {"catlib_book.figures"}
    assert "module-catlib_book.figures" in anchors(page)
    assert re.search(r'Derived in <a [^>]*href="../01-categorical.html"', page.read_text("utf-8"))


def test_the_api_page_gives_the_true_names_of_parameters_and_attributes(visit):
    page = visit("book/reference/api.html")
    signatures = page.locator("dl.py:not(.property) > dt[id]").evaluate_all(
        "a => a.map(e => [e.id, [...e.querySelectorAll('.sig-param .n')].map(n => n.innerText)])"
    )
    assert len(signatures) > 90
    for name, shown in signatures:
        parameters = inspect.signature(resolve_name(name)).parameters
        assert shown == [parameter for parameter in parameters if parameter != "self"], name

    fields = page.locator(".field-list strong").all_inner_texts()
    assert {"coef_", "intercept_", "losses_", "train", "held_out"} <= set(fields)
    # A colon in a property's summary makes the words before it into a type.
    assert page.locator("dl.property .field-list").count() == 0


def test_a_chapter_prints_dark_on_white_with_no_controls_and_nothing_cut_off(visit):
    page = visit(CHAPTERS[0], 680, "dark")  # about the width of the text on A4
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(page.locator("button, input, summary").filter(visible=True)).to_have_count(0)
    expect(page.get_by_text("How many rolls are there in all")).to_be_visible()
    cut = "blocks => blocks.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    assert page.locator("article pre, article div.math").evaluate_all(cut) == []
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_menu_leads_to_a_chapter_on_a_phone(visit):
    page = visit("book/index.html", PHONE)
    link = page.locator(".bd-docs-nav a[href='02-one-hot.html']")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    link.click()
    expect(page.locator("article h1")).to_contain_text("One-hot vectors")
    page.wait_for_load_state("networkidle")


def test_the_bibliography_gathers_every_chapters_reading(visit):
    page = visit("book/reference/bibliography.html")
    assert page.locator("article h3 + ul").count() == len(CHAPTERS)
    expect(page.locator("article")).to_contain_text("minimum-redundancy codes")


def test_search_finds_entropy(visit):
    page = visit("book/index.html")
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("entropy")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=entropy")
    expect(page.locator("#search-results a[href*='01-categorical']").first).to_be_visible()


def test_a_hint_is_folded_until_asked_for(visit):
    hint = visit(CHAPTERS[0]).locator(".exercise .dropdown").first
    folded = hint.bounding_box()["height"]
    hint.locator(".admonition-title").click()
    expect(hint).not_to_contain_class("toggle-hidden")
    hint.screenshot(animations="disabled")
    assert hint.bounding_box()["height"] > folded + 20
