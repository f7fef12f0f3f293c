"""Every page of the built book, opened from file:// with the network refused."""

import functools
import io
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(f"book/{path.stem}.html" for path in ROOT.glob("book/*.ipynb"))
PROJECTS = sorted(f"book/projects/{path.stem}.html" for path in ROOT.glob("book/projects/*.ipynb"))
SOLUTIONS = [f"book/solutions/{Path(page).name}" for page in CHAPTERS + PROJECTS]
REFERENCE = sorted(f"book/reference/{path.stem}.html" for path in ROOT.glob("book/reference/[!.]*"))
KOREAN = ["ko/index.html", "ko/book/04-softmax.html", "ko/book/reference/glossary.html"]
OTHERS = ["index.html", "book/study.html", "search.html?q=entropy", "genindex.html"]
OTHERS += PROJECTS + SOLUTIONS + REFERENCE + KOREAN
PHONE = 360


@functools.cache
def anchors(path):
    return set(re.findall(r' id="([^"]*)"', path.read_text(encoding="utf-8")))


def assert_fits_a_phone_with_all_its_mathematics_and_links(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE

    assert page.locator(".math").count() == page.locator(".math mjx-container").count()
    too_wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert page.locator("div.math, div.math mjx-container").evaluate_all(too_wide) == []
    assert page.locator("mjx-container[tabindex='0']").count() == 0, "a formula is no Tab stop"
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


# Loading a page costs more than most checks of it, so each page is loaded once for them all.
@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_works_on_a_phone_in_dark_mode(visit, assert_slides, name):
    page = visit(name, PHONE, "dark")
    assert_fits_a_phone_with_all_its_mathematics_and_links(page)
    assert page.locator(".catlib-api a[href*='api.html#catlib.']").count() > 0
    assert_figures_are_light_on_dark(page)
    sliders = page.locator(".catlib-slider").all()
    assert sliders
    for slider in sliders:
        assert_slides(slider)
    page.locator("article details").evaluate_all("all => all.forEach(fold => (fold.open = true))")
    assert_accessible_light_and_dark(page)


@pytest.mark.parametrize("name", OTHERS)
def test_any_other_page_works_on_a_phone(visit, name):
    page = visit(name, PHONE)
    assert_fits_a_phone_with_all_its_mathematics_and_links(page)
    assert_accessible_light_and_dark(page)


def test_the_bibliography_gathers_every_chapters_reading(visit):
    page = visit("book/reference/bibliography.html")
    assert page.locator("article h3 + ul").count() == len(CHAPTERS)
    expect(page.locator("article")).to_contain_text("minimum-redundancy codes")
