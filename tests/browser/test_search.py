"""Search, from disk: what comes first, where it lands, and what it keeps back."""

import json
import re
from urllib.parse import urlencode

from bs4 import BeautifulSoup
from docutils import nodes
from playwright.sync_api import expect

from catlib_book._site.search import _passages

FIRST_RESULTS = {
    "logsumexp": "Shift by the maximum",
    "log-sum-exp": "Shift by the maximum",
    "Huffman": "Huffman’s algorithm",
    "Huffman's algorithm": "Huffman’s algorithm",
    "temperature": "Temperature",
    "k-means": "A tree from k-means clustering",
    "loss is NaN": "Why is my loss exactly 0, or NaN?",
    "entropy": "Surprise and entropy",
    "KL divergence": "Gibbs’ inequality",
    "what is a logit": "Logits and log-odds",
    "nucleus sampling": "Top-k, top-p and min-p",
    "top_p": "Top-k, top-p and min-p",
    "negative sampling": "Negative sampling",
    "overflow": "Floating-point numbers",
    "why subtract the max": "Why subtract a maximum that cancels?",
    "Laplace smoothing": "Pseudocounts",
    "Tree.huffman": "Tree.huffman",
    "minimize calibration error": "Why not minimise the calibration error itself?",
    "tempreature": "Temperature",
    "pseudoc": "Pseudocounts",
    "backprop": "Backpropagation",
    "MLE": "Maximum likelihood",
    "BCE": "Binary cross-entropy",
    "layernorm": "Layer normalisation",
    "regularization": "One cure for both: L2 regularisation",
    "my loss will not fall": "Why will my loss not fall?",
    "loss not decreasing": "Why will my loss not fall?",
    "my loss isn't going down": "Why will my loss not fall?",
    "model isn't learning": "Why will my loss not fall?",
    "gpt outputs gibberish": "Why does my GPT write nonsense, with no error?",
    "cuda out of memory": "Why do I run out of memory?",
    "온도": "Temperature",
    "소프트맥스는": "The softmax function",
    "softmax는": "The softmax function",
    "softmax에서는": "The softmax function",
    "로지스틱회귀": "The softmax regression model",
    "소프트맥스회귀는": "The softmax regression model",
    "교차 엔트로피에서는": "Surprise and entropy",
    "KV캐시": "Generating with a KV cache",
    "p값": "The chi-squared test",
}
CITED = {
    "Exercise 14.7": "Exercise 14.7",
    "ex 14.7": "Exercise 14.7",
    "ex14.7": "Exercise 14.7",
    "14.7": "Exercise 14.7",
    "hint for exercise 14.1": "Exercise 14.1",
    "14.10": "Exercise 14.10",
    "Figure 4.2": "Figure 4.2",
    "fig. 4.2": "Figure 4.2",
    "fig P1.1": "Figure P1.1",
    "milestone P1.3": "Milestone P1.3",
    "milestone 1.3": "Milestone P1.3",
    "exercise 1.3": "Exercise 1.3",
    "temperature 1.5": None,
}
KOREAN_TEXTS = {
    "spaced": "로지스틱 회귀는 softmax를 쓴다.",
    "joined": "경사하강법으로 손실을 줄인다.",
    "die": "주사위를 던지면 여섯 면 중 하나가 나온다.",
}
KOREAN_RESULTS = {
    "로지스틱회귀": ["spaced"],
    "경사 하강법": ["joined"],
    "주사위는": ["die"],
    "주사위에서": ["die"],
    "면": ["die"],
    "softmax": ["spaced"],
    "softmax는": ["spaced"],
    "연습문제 3.1은": ["die"],
    "ex 3.1": ["die"],
    "고양이": [],
}
SEARCH = """async ([queries, sections]) => {
    let address = "catlib/search/ranking.js";
    if (sections) {  // a second copy of the module reads them in place of the book's
        document.getElementById("catlib-sections").textContent = JSON.stringify(sections);
        const { imports } = JSON.parse(document.querySelector("[type=importmap]").textContent);
        address = `${imports[address]}#again`;
    }
    const { search } = await import(address);
    return queries.map(query => search(query).results.slice(0, 3));
}"""


def results(page, queries, sections=None):
    return dict(zip(queries, page.evaluate(SEARCH, [list(queries), sections]), strict=True))


def citation(result):
    text = result["section"]["title"] if result["startsAtHeading"] else result["passage"]["text"]
    match = re.match(r"\w+ P?\d+\.\d+", text)
    return match and match[0]


def korean_section(title, text):
    exercise = {"anchor": title, "number": "3.1", "kinds": ["exercise", "연습문제"]}
    return {
        "anchor": title,
        "title": title,
        "passages": [{"anchor": "passage", "text": text, "code": False, "defines": []}],
        "numbered": [exercise] if title == "die" else [],
        **{labels: [] for labels in ("terms", "names", "wordings")},
    }


def test_the_passage_that_a_query_means_comes_first(visit):
    page = visit("search.html")
    found = results(page, FIRST_RESULTS)
    assert {query: best[0]["section"]["title"] for query, best in found.items()} == FIRST_RESULTS
    assert {query: citation(best[0]) for query, best in results(page, CITED).items()} == CITED

    sections = [korean_section(*each) for each in KOREAN_TEXTS.items()]
    found = results(page, KOREAN_RESULTS, sections)
    titles = {query: [each["section"]["title"] for each in best] for query, best in found.items()}
    assert titles == KOREAN_RESULTS


def test_a_korean_match_is_marked_whatever_its_particles_and_spaces(visit):
    page = visit(f"search.html?{urlencode({'q': '로지스틱회귀는'})}")
    result = page.locator("#search-results li").first
    expect(result.locator("mark")).to_have_text(["로지스틱 회귀"])

    marks = result.get_by_role("link").evaluate("link => new URL(link.href).search")
    page = visit(f"book/reference/glossary.html{marks}#glossary")
    expect(page.locator("article mark")).to_have_text(["로지스틱 회귀"])
    assert page.evaluate(
        """async () => {
            const { markWords } = await import("catlib/search/marks.js");
            const line = document.createElement("p");
            line.append("softmax는 softmaxes와 경사하강법을");
            markWords(line, ["softmax", "하강법"]);
            return [...line.querySelectorAll("mark")].map(mark => mark.textContent);
        }"""
    ) == ["softmax", "하강법"]


def test_a_result_has_an_excerpt_and_leads_to_its_passage_in_view_and_marked(visit):
    page = visit("book/index.html", 360)
    page.locator(".search-button__button:visible").first.click()
    page.keyboard.type("k-means")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    result = page.locator("#search-results li").first
    expect(result.locator("mark").first).to_have_text("k-means")
    expect(result).not_to_contain_text("\\(")
    opening = result.locator("p").inner_text().removeprefix("… ")[:20]

    with page.expect_navigation(url="**/10-choosing-a-tree.html?*"):
        result.get_by_role("link").click()
    page.evaluate("MathJax.startup.promise")
    expect(page.locator(":target")).to_contain_text(opening)
    expect(page.locator(":target mark").first).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.locator("article mark")).to_have_count(0)


def test_a_query_that_finds_nothing_is_repeated_as_text(visit):
    query = r"<qqq>zzzz</qqq> \(qqqq\)"
    page = visit(f"search.html?{urlencode({'q': query})}")
    expect(page.get_by_role("status")).to_contain_text(f"Nothing was found for “{query}”")
    expect(page.locator("#search-results li")).to_have_count(0)


def test_no_excerpt_can_give_away_a_hint_a_reply_or_a_solution(site):
    search = BeautifulSoup((site / "search.html").read_bytes(), "html.parser")
    sections = json.loads(search.find(id="catlib-sections").string)
    assert not [section for section in sections if "solutions/" in section["page"]]

    name = "book/04-softmax.html"
    page = BeautifulSoup((site / name).read_text(encoding="utf-8"), "html.parser")
    searched = "\n".join(p["text"] for s in sections if s["page"] == name for p in s["passages"])
    for kind in ".catlib-hint", ".catlib-option":
        secrets = [paragraph.text for paragraph in page.select(f"{kind} p")]
        assert len(secrets) > 5
        assert not [secret for secret in secrets if secret in searched]
    assert page.select_one(".exercise section > p").text in searched
    assert "answer = ..." not in searched
    assert 'check("' not in searched


def test_a_recall_prompt_is_not_searched():
    boxes = [nodes.admonition("", nodes.paragraph("", c), classes=[c]) for c in ("recall", "try")]
    assert [passage.astext() for passage in _passages(nodes.section("", *boxes))] == ["try"]
