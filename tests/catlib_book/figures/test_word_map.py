from xml.etree import ElementTree

import numpy as np

from catlib import WordVectors
from catlib_book import figures


def test_one_table_of_vectors_makes_a_map_with_nothing_to_slide():
    words = ["고양이", "<s>", "a&b"]
    page = ElementTree.fromstring(
        figures.map_slider(WordVectors(words, np.eye(3)), [words])._repr_html_()
    )
    assert [text.text for text in page.iter("text")] == words
    assert not list(page.iter("input"))
