"""The API page, and the links between it and the chapters."""

import inspect
from pkgutil import resolve_name

import pytest
from bs4 import BeautifulSoup

import catlib
import catlib_book


def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@pytest.fixture(scope="module")
def api(site):
    return parse(site / "book/reference/api.html")


def test_the_api_page_has_every_public_name(api):
    modules = catlib, catlib_book, catlib_book.figures
    names = {f"{module.__name__}.{name}" for module in modules for name in module.__all__}
    anchors = {element["id"] for element in api.select("[id]")}
    assert names - anchors == {"catlib_book.figures"}
    assert "module-catlib_book.figures" in anchors


def test_the_api_page_gives_the_true_names_of_parameters_and_attributes(api):
    signatures = api.select("dl.py:not(.property) > dt[id]")
    assert len(signatures) > 90
    for signature in signatures:
        parameters = inspect.signature(resolve_name(signature["id"])).parameters
        shown = [name.text for name in signature.select(".sig-param .n")]
        assert shown == [name for name in parameters if name != "self"], signature["id"]

    fields = {name.text for name in api.select(".field-list strong")}
    assert {"coef_", "intercept_", "losses_", "train", "held_out"} <= fields
    # A colon in a property's summary makes the words before it into a type.
    assert not api.select("dl.property .field-list")


def test_every_link_from_the_api_leads_to_a_section(api):
    targets = {}
    for link in api.select("dl.py a[href^='../']"):
        assert "#" in link["href"], f"no cell or text of {link['href']} has the entry's name"
        targets.setdefault(link.find_parent("dl").dt["id"], link["href"])
    assert len(targets) > 25
    assert targets["catlib.one_hot"] == "../02-one-hot.html#one-hot-encoding"
    assert targets["catlib.sigmoid"] == "../04-softmax.html#two-classes-the-sigmoid"
    assert targets["catlib.HierarchicalSoftmax.top_k"].endswith("#greedy-and-best-first-search")
    # These docstrings name a section, since the code is listed later than it is derived.
    assert targets["catlib.logsumexp"] == "../06-log-sum-exp.html#shift-by-the-maximum"
    assert targets["catlib.Tree.huffman"] == "../08-huffman.html#huffman-s-algorithm"


def test_catlibs_names_in_the_text_are_links_and_other_libraries_are_not(site):
    page = parse(site / "book/reference/formulas.html")
    links = {code.text: code.parent.get("href") for code in page.select("article code")}
    assert links["log_softmax(a)"] == "api.html#catlib.log_softmax"
    assert links["Tree.huffman"] == "api.html#catlib.Tree.huffman"
    assert links["special.expit(a)"] is None
