"""One chapter, printed from the browser. test_pdf.py has the whole book."""

import re

import pypdfium2
import pytest
from playwright.sync_api import expect


def test_a_chapter_prints_with_its_number_its_frames_and_its_hints_last(visit):
    page = visit("book/08-huffman.html", scheme="dark")
    before = page.locator("article").inner_text()
    hint = page.locator(".catlib-hint > div").get_by_text("need no rounding")
    assert hint.count() == 1

    sheets = [
        " ".join(s.get_textpage().get_text_range().split())
        for s in pypdfium2.PdfDocument(page.pdf())
    ]
    assert sheets[0].startswith("8. Huffman trees")
    chapter, back = " ".join(sheets).split("Hints and replies")
    figure = chapter[chapter.index("Finish the tree by hand") : chapter.index("Figure 8.1.")]
    assert "Merge 3 of 6" in figure
    assert "Merge 5 of 6" not in figure
    assert "Merges" not in figure
    for secret in "need no rounding", "Right.":
        assert secret in back
        assert secret not in chapter
    for furniture in "not attempted", "Show the code", "Download this":
        assert furniture not in chapter

    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.locator("article").inner_text() == before


def test_a_chapter_prints_dark_on_white_with_no_controls_and_nothing_cut_off(visit):
    page = visit("book/01-categorical.html", 680, "dark")  # about the width of the text on A4
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(page.locator("button, input, .cell summary").filter(visible=True)).to_have_count(0)
    options = page.locator(".catlib-option")
    assert options.filter(visible=True).count() == options.count() > 5
    at_the_back = page.locator(".catlib-unfolded").filter(visible=True)
    assert at_the_back.count() == options.count() + page.locator(".exercise .catlib-hint").count()
    answers = page.locator("[id^=help-recall-]").filter(visible=True)
    assert answers.count() == page.locator(".recall").count() > 3
    cut = "blocks => blocks.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    assert page.locator("article pre, article div.math").evaluate_all(cut) == []


@pytest.fixture
def page(browser):
    """A page for the served site, which has Edit and Run. Its formulas are not drawn."""
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        context.route("**/tex-chtml.js", lambda route: route.fulfill(body=""))
        yield context.new_page()


def test_a_served_chapter_prints_the_books_code_and_no_tools_after_an_edit(page, served):
    page.goto(f"{served}book/01-categorical.html")
    cell = page.locator('[data-cell="0f13e4f5"]')
    cell.get_by_role("button", name="Edit", exact=True).click()
    cell.get_by_role("textbox").fill("print('my own edit')")
    cell.get_by_role("button", name="Run", exact=True).click()
    cell.and_(page.locator("[data-status]")).wait_for()
    page.locator(".cell details.hide").evaluate_all("all => all.forEach(fold => fold.open = true)")
    notes = page.locator(".catlib-tools .catlib-note").all_inner_texts()
    sheets = pypdfium2.PdfDocument(page.pdf())
    text = " ".join(word for s in sheets for word in s.get_textpage().get_text_range().split())
    assert "theta = np.array([0.5, 0.3, 0.2])" in text
    assert not re.findall(r"my own edit|Edit Run|Your output|Out of date|Hide the code", text)
    assert notes
    assert [note for note in notes if note[:30] in text] == []


def test_a_served_chapter_prints_folded_code_that_has_no_output(page, served):
    page.goto(f"{served}book/09-word2vec.html")
    cell = page.locator('[data-cell="own-text-set-up"]')
    cell.locator(".catlib-tools").wait_for(state="attached")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(cell.locator("pre").filter(visible=True)).to_have_count(1)
