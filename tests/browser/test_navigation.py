"""Finding one's way on a phone: the two drawers, links to sections, and blocks that scroll."""

from playwright.sync_api import expect

PHONE = 360


def test_the_menu_leads_to_another_page(visit):
    page = visit("book/index.html", PHONE)
    link = page.locator(".bd-docs-nav a[href='reference/instructors.html']")
    expect(link).not_to_be_in_viewport()
    page.locator("button.primary-toggle:visible").click()
    link.click()
    expect(page.locator("article h1")).to_contain_text("For instructors")
    page.wait_for_load_state("networkidle")


def test_the_contents_drawer_gives_way_to_the_chosen_section(visit):
    page = visit("book/reference/symptoms.html", PHONE)
    page.locator("button.secondary-toggle:visible").click()
    page.get_by_role("dialog").get_by_role("link", name="Arithmetic").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator("#arithmetic > h2")).to_be_in_viewport(ratio=1)

    questions = page.locator("article h3").evaluate_all("all => all.map(h => h.firstChild.data)")
    assert page.locator(".catlib-questions li li a").all_inner_texts() == questions


def test_a_link_lands_on_its_section_and_a_cut_off_block_shows_where_there_is_more(visit):
    page = visit("book/06-log-sum-exp.html#log-probabilities", PHONE)
    page.wait_for_function(
        "Math.abs(document.querySelector(':target').getBoundingClientRect().top - 80) < 40"
    )

    def shaded_sides(block):
        shadows = block.evaluate("e => getComputedStyle(e).boxShadow").split("inset")[:2]
        return [side for side, s in zip("LR", shadows, strict=False) if "0.45" in s]

    blocks = page.locator("article pre:visible")
    expect(page.locator("[data-more-right]").first).to_be_attached()
    cut = blocks.evaluate_all("all => all.map(e => e.scrollWidth > e.clientWidth + 1)")
    assert blocks.evaluate_all("all => all.map(e => 'moreRight' in e.dataset)") == cut
    block = blocks.nth(cut.index(True))
    assert shaded_sides(block) == ["R"]
    block.evaluate("e => (e.scrollLeft = e.scrollWidth)")
    expect(block).to_have_attribute("data-more-left", "")
    assert shaded_sides(block) == ["L"]
