from xml.etree import ElementTree

import pytest

from catlib_book import figures


def body(table):
    return ElementTree.fromstring(table._repr_html_()).findall("tbody/tr/td")


def test_the_text_form_puts_words_on_the_left_and_numbers_on_the_right():
    table = figures.table(["", "bits", "note"], [["flat", "10.25", "slow"], ["a tree", "9.05", ""]])
    assert repr(table).splitlines() == [
        "         bits  note",
        "flat    10.25  slow",
        "a tree   9.05",
    ]


@pytest.mark.parametrize(
    ("column", "side"),
    [
        (["1.5", "-inf", "nan"], "right"),
        (["−0.5", "+.5", "1e-08"], "right"),
        (["12%", "—", "", "–"], "right"),
        (["3.2 s", "0.1 s", "refused"], "right"),
        (["float16", "float32"], "left"),
        (["infant", "nanny", "3 wise men"], "left"),
    ],
)
def test_a_column_is_aligned_by_what_most_of_it_holds(column, side):
    cells = body(figures.table(["x"], [[cell] for cell in column]))
    assert {cell.get("style") for cell in cells} == {f"text-align:{side}"}


def test_markup_in_a_cell_stays_text():
    words = ["<|endoftext|>", "<b>bold</b> & $x$"]
    table = figures.table(words, [words])
    assert [cell.text for cell in body(table)] == words
    assert [cell.text for cell in ElementTree.fromstring(table._repr_html_()).iter("th")] == words


def test_rows_from_a_generator_can_be_shown_twice():
    table = figures.table(["n", "square"], ((n, n * n) for n in (3, 4)))
    assert repr(table) == "n  square\n3       9\n4      16"
    assert [cell.text for cell in body(table)] == ["3", "9", "4", "16"]


def test_a_table_with_no_rows_shows_its_header():
    assert repr(figures.table(["a", "b"], [])) == "a  b"


def test_a_row_of_another_length_is_named():
    with pytest.raises(ValueError, match=r"rows\[1\] has 1 cells, but header has 2"):
        figures.table(["a", "b"], [["1", "2"], ["3"]])
