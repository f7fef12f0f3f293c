"""Short questions and ladders of hints, which must work by keyboard and with no script."""

import pytest
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def page(browser, site):
    with browser.new_context(java_script_enabled=False, offline=True) as context:
        page = context.new_page()
        page.goto((site / "book/04-softmax.html").as_uri())
        yield page


def spoken_name(summary):
    session = summary.page.context.new_cdp_session(summary.page)
    summary.focus()
    focused = session.send("Runtime.evaluate", {"expression": "document.activeElement"})["result"]
    query = {"objectId": focused["objectId"], "fetchRelatives": False}
    return session.send("Accessibility.getPartialAXTree", query)["nodes"][0]["name"]["value"]


def test_options_look_alike_until_one_is_chosen_and_then_say_whether_it_is_right(page):
    options = page.locator(".question").first.locator("details").all()
    look = "e => [getComputedStyle(e).border, getComputedStyle(e).boxShadow].join()"
    assert len({option.evaluate(look) for option in options}) == 1

    verdicts = []
    for option in options:
        summary, reply = option.locator("summary"), option.locator("strong").first
        before = spoken_name(summary)
        expect(reply).to_be_hidden()
        page.keyboard.press("Enter")
        expect(reply).to_be_visible()
        word = {"Right.": ", right:", "No.": ", wrong:"}[reply.inner_text()]
        assert word not in before
        assert word in spoken_name(summary)
        verdicts.append(word)
    assert verdicts.count(", right:") == 1


def test_each_hint_is_offered_once_the_one_before_is_open(page):
    exercise = page.locator(".exercise", has_text="Hint 3").first
    offered, read = (
        exercise.locator(f".catlib-hint > {tag}:visible") for tag in ("summary", "div")
    )
    offered.focus()
    for n in 1, 2, 3:
        expect(offered).to_have_count(n)
        expect(offered.last).to_have_text(f"Hint {n}")
        expect(offered.last).to_be_focused()
        expect(read).to_have_count(n - 1)
        page.keyboard.press("Enter")
        for _ in range(1 + read.last.get_by_role("link").count()):
            page.keyboard.press("Tab")
    expect(read).to_have_count(3)


def test_a_section_that_can_be_skipped_says_so_in_its_own_style(page):
    note = page.locator(":is(h1, h2, h3) + p", has_text="Optional:").first
    expect(note).to_have_css("border-left-style", "dotted")
