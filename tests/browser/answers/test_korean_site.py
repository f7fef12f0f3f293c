"""The Korean edition has the English one's parts, addresses and stored work."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from catlib_book._course import pages
from tools.translations import PAGES

HANGUL = re.compile("[가-힣]")
KINDS = "figcaption .catlib-optional .question .recall .try .exercise .math [class*=print-frame]"


def address(path):
    return path.relative_to(pages.ROOT).with_suffix(".html").as_posix()


def article(site, name):
    page = (site / name).read_text(encoding="utf-8")
    return BeautifulSoup(re.search("<article.*</article>", page, re.S)[0], "html.parser")


@pytest.mark.parametrize("path", PAGES, ids=address)
def test_a_page_has_the_same_ids_and_parts_and_no_raw_markup(site, path):
    english, korean = article(site, address(path)), article(site, f"ko/{address(path)}")
    for hook in "id", "data-part", "data-exercise", "data-cell", "data-runs", "data-question":
        ours, theirs = ([e[hook] for e in page.select(f"[{hook}]")] for page in (english, korean))
        assert ours == theirs
    for kind in KINDS.split():
        assert len(korean.select(kind)) >= len(english.select(kind))
    for verbatim in korean.select("pre, code, script, .math, .cell_output"):
        verbatim.decompose()
    assert not re.search(r"\*|\$|\]\(", korean.text)
    worded = [p.text for p in korean("p") if re.search(r"[^\W\d]{2}", p.text)]
    assert sum(bool(HANGUL.search(text)) for text in worded) > 0.8 * len(worded)
    assert not [h.text for h in korean(["h2", "h3"]) if re.search("[a-z]+ [a-z]+ ", h.text)]


def test_every_page_is_there_and_large_files_are_shared(site):
    def files(folder):
        return {path.relative_to(folder).as_posix() for path in folder.glob("book/**/*.html")}

    assert files(site / "ko") == files(site)
    assert {p.suffix for p in site.glob("ko/**/*.*")} == {".html", ".js", ".json"}
    assert not (site / "ko/_static").exists()
    other = article(site, "ko/book/11-sampling.html")
    assert HANGUL.search(other.select_one(".catlib-edition").text)
    assert other.select_one("[lang=en] h1").text.startswith("11. Sampling")
    assert "언어 모델" in article(site, "ko/book/index.html").select_one(".catlib-edition").text
    assert json.loads((site / "ko/messages.json").read_bytes())["Expected"]


@pytest.mark.smoke
def test_a_reader_answers_in_korean_and_switches_without_losing_place_or_work(new_reader, served):
    reader, failed = new_reader(f"{served}ko/"), []
    reader.context.on("response", lambda reply: reply.ok or failed.append(reply.url))
    page = reader.open()
    assert page.locator("html").get_attribute("lang") == "ko"
    box = page.box("estimate-by-hand")
    box.text.fill("4 / 8")
    box.button("채점").click()
    assert box.status() == "failed"
    assert not re.search("[a-z]+ [a-z]+", box.verdict.inner_text())
    assert page.evaluate("document.fonts.load('1em \"Book Korean\"', '가').then(f => f.length)")

    page.locator("#gibbs-inequality").evaluate("e => e.scrollIntoView({behavior: 'instant'})")
    page.get_by_role("link", name="English").click()
    expect(page.get_by_role("heading", name=re.compile("Gibbs"))).to_be_in_viewport()
    expect(page.box("estimate-by-hand").text).to_have_value("4 / 8")
    progress = reader.open("progress")
    link = progress.locator(".catlib-next a")
    expect(link).to_have_attribute("href", f"{served}ko/book/01-categorical.html#estimate-by-hand")
    expect(link).to_contain_text(HANGUL)
    assert failed == []


def test_search_sees_past_particles_and_spacing(reader, served):
    page = reader.context.new_page()
    for query, wanted in {
        "소프트맥스는": "04-softmax",
        "로지스틱회귀": "05-logistic-regression",
        "허프만 트리를": "08-huffman",
        "log-sum-exp": "06-log-sum-exp",
    }.items():
        page.goto(f"{served}ko/search.html?q={query}")
        expect(page.locator("#search-results a").first).to_have_attribute(
            "href", re.compile(wanted)
        )
