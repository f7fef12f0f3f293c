"""The whole book as a PDF: made once by the command, and held against the notebooks.

Of the Korean edition, only a few chapters are printed.
"""

import html
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import nbformat
import pypdfium2
import pytest
import yaml
from bs4 import BeautifulSoup
from pypdf import PdfReader

from catlib_book._course import pages
from catlib_book._course.fingerprint import INDEX, fingerprint
from catlib_book._languages import using
from catlib_book._pdf.press import print_book

MM = 72 / 25.4
LEFT, RIGHT, BOTTOM, TOP = 26 * MM, 184 * MM, 25 * MM, 275 * MM
FRONT_MATTER = 2  # the title and its back have no footer
NOTEBOOKS = {path: nbformat.read(path, as_version=4).cells for path in pages.coursework()}
PROSE = "\n".join(c.source for cells in NOTEBOOKS.values() for c in cells if "outputs" not in c)


def squeezed(text):
    """Return only the letters and digits, which line breaks and curly quotes do not change."""
    return re.sub(r"[\W_]", "", text)


@dataclass
class Link:
    page: int
    text: str
    name: str
    leads_to: int


class Book:
    """Pages are counted from 1, so that each of these lists starts with a blank."""

    def __init__(self, path, hints="Hints and replies"):
        self.path, self.reader, self.drawn = path, PdfReader(path), pypdfium2.PdfDocument(path)
        self.sheets = [None, *(page.get_textpage() for page in self.drawn)]
        self.numbers = range(1, len(self.sheets))
        self.text = ["", *(self.within(n, bottom=BOTTOM - 4) for n in self.numbers)]
        self.places = self.reader.named_destinations
        self.links = [link for n in self.numbers for link in self._links_on(n)]
        self.bookmarks = list(self._bookmarks(self.reader.outline))
        self.hints = next(page for _, title, page in self.bookmarks if title == hints)

    def within(self, number, *box, **sides):
        return " ".join(self.sheets[number].get_text_bounded(*box, **sides).split())

    def pictures(self, number):
        return list(self.drawn[number - 1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))

    def boxes(self, number):
        """Return the left, bottom, right and top of each run of text and each picture."""
        sheet = self.sheets[number]
        boxes = [sheet.get_rect(i) for i in range(sheet.count_rects())]
        boxes = [box for box in boxes if box[3] - box[1] < 1000]  # a tall bracket's clipped stem
        return boxes + [picture.get_bounds() for picture in self.pictures(number)]

    def page_of(self, place):
        return self.reader.get_destination_page_number(place) + 1

    def _links_on(self, number):
        for note in self.reader.pages[number - 1].annotations or ():
            if name := note.get_object().get("/Dest"):
                left, bottom, right, top = map(float, note["/Rect"])
                text = self.within(number, left, bottom + 3, right, top - 3)
                if top - bottom > 2:  # a page's first line leaves a sliver on the page before
                    yield Link(number, text, name, self.page_of(self.places[name]))

    def _bookmarks(self, outline, depth=0):
        for item in outline:
            if isinstance(item, list):
                yield from self._bookmarks(item, depth + 1)
            else:
                yield depth, item.title, self.page_of(item)


@pytest.fixture(scope="module")
def printed_site(browser, site, tmp_path_factory):
    copy = shutil.copytree(site, tmp_path_factory.mktemp("pdf") / "내 책")
    index = json.loads((copy / INDEX).read_bytes())  # CATLIB_SITE may name an older build
    (copy / INDEX).write_text(json.dumps(index | {"fingerprint": fingerprint()}))
    command = [sys.executable, "-X", "utf8", "-m", "catlib_book", "pdf", copy]
    run = subprocess.run(command, cwd=copy.parent, capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stdout) == (0, f"{copy.parent}/_build/catlib-book.pdf\n"), (
        run.stderr
    )
    assert run.stderr.splitlines()[1:] == []
    return copy


@pytest.fixture(scope="module")
def book(printed_site):
    return Book(printed_site.parent / "_build" / "catlib-book.pdf")


def test_the_site_links_to_its_pdf_only_once_it_has_one(site, printed_site, book, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((printed_site / "book/index.html").as_uri())
        address = page.get_by_role("link", name="as a PDF").evaluate("link => link.href")
    assert address == (printed_site / "catlib-book.pdf").as_uri()
    assert (printed_site / "catlib-book.pdf").read_bytes() == book.path.read_bytes()
    front = (site / "book/index.html").read_text(encoding="utf-8")
    assert ("catlib-book.pdf" in front) <= (site / "catlib-book.pdf").exists()


def test_it_has_a_title_and_a_modest_size(book):
    title = yaml.safe_load((pages.ROOT / "_config.yml").read_bytes())["title"]
    assert book.text[1].startswith(title)
    assert book.reader.metadata.title == title
    assert book.path.stat().st_size < 12e6


def test_the_bookmarks_follow_the_table_of_contents_of_the_site(book):
    wanted = []
    for part in yaml.safe_load((pages.ROOT / "_toc.yml").read_bytes())["parts"]:
        wanted += [part["caption"]] if "caption" in part else []
        for path in (pages.ROOT / f"{entry['file']}.ipynb" for entry in part["chapters"]):
            if path.exists():
                title = nbformat.read(path, as_version=4).cells[0].source.splitlines()[0]
                wanted.append(f"{pages.number(path)}{title}" if "numbered" in part else title)
    found = (squeezed(title) for depth, title, _ in book.bookmarks if depth < 2)
    assert [title for title in wanted if squeezed(title) not in found] == []  # and so in order


def test_each_bookmark_and_line_of_the_contents_has_the_page_of_its_heading(book):
    preface = book.bookmarks[1][2]
    contents = squeezed("".join(link.text for link in book.links if link.page < preface))
    assert len(book.bookmarks) > 200
    for depth, title, page in book.bookmarks[1:]:
        assert squeezed(title).lower() in squeezed(book.text[page]).lower(), title
        assert squeezed(title + (str(page) if depth else "")) in contents, title


def test_every_page_is_numbered_and_none_is_blank(book):
    for number in book.numbers[FRONT_MATTER:]:
        assert str(number) in book.within(number, top=BOTTOM - 4).split()
        assert book.text[number], number


def test_every_page_that_a_link_cites_is_the_one_that_it_leads_to(book):
    cited = [(link, n) for link in book.links for n in re.findall(r"\(p\. ?(\d+)\)", link.text)]
    assert len(cited) > 1000
    assert [link for link, number in cited if int(number) != link.leads_to] == []
    assert "(p. 000)" not in " ".join(book.text)


def test_no_link_leads_to_a_file_or_to_the_press(book):
    notes = [note.get_object() for page in book.reader.pages for note in page.annotations or ()]
    addresses = {note["/A"]["/URI"] for note in notes if "/A" in note}
    assert len(addresses) > 20
    assert [a for a in addresses if not a.startswith("http") or ".invalid" in a] == []


def test_an_exercise_leads_to_its_hints_and_solution_and_both_lead_back(book):
    exercises = re.findall(r"\{exercise\} .*\n:label: (\S+)", PROSE)
    assert len(exercises) > 100
    for label in exercises:
        own = [name for name in book.places if name.endswith(f"--{label}")]
        (name,) = [name for name in own if book.page_of(book.places[name]) < book.hints]
        to_it = [link for link in book.links if link.name == name and link.page >= book.hints]
        back = {link.page for link in to_it if re.search(r"\w+ P?\d+\.\d", link.text)}  # titles
        start = book.page_of(book.places[name])
        onward = {link.leads_to for link in book.links if link.page in (start, start + 1)}
        assert len(back) == 2, label
        cited = next(link for link in book.links if link.name == name and link.page in back)
        assert re.match(r"\w+ P?[\d.]+", cited.text)[0] in book.text[start], label
        assert back <= onward, label


def test_hints_and_replies_are_all_at_the_back(book):
    front, back = " ".join(book.text[: book.hints]), " ".join(book.text[book.hints :])
    for printed, source in ("Hint 2", "{admonition} Hint 2"), ("Right.", "**Right.**"):
        assert printed not in front
        assert back.count(printed) == PROSE.count(source) > 30


def test_nothing_of_the_web_page_is_left(book):
    text = " ".join(book.text[: book.hints])
    assert not re.findall(r"○ \S+ not attempted yet|Show the code|Download this notebook", text)
    assert not re.findall(r"<Slider|\\\(|\\\[|\\frac", text)
    assert not re.findall(r"Show the answer|How this is estimated|Edit Run", text)
    preface = book.text[book.bookmarks[1][2]]
    assert "Three routes" in preface
    assert not re.findall(r"Tuesday|Try it\.|frames", preface)


def test_each_recall_prompt_and_its_answer_at_the_back_lead_to_each_other(book):
    answers = [link for link in book.links if "--help-recall-" in link.name]
    back = {link.name: link for link in book.links if link.page >= book.hints}
    assert len({link.name for link in answers}) == PROSE.count(":class: recall") > 50
    for link in answers:
        prompt = back[link.name.replace("--help-", "--")]
        assert (prompt.page, prompt.leads_to) == (link.leads_to, link.page), link


def test_code_is_printed_unless_it_is_folded_behind_its_output(book):
    letters = squeezed("".join(book.text))
    for path in [*NOTEBOOKS, *pages.solutions()]:
        for cell in nbformat.read(path, as_version=4).cells:
            tags = cell.metadata.get("tags", ())
            is_left_out = "remove-cell" in tags or ("hide-input" in tags and cell.outputs)
            if cell.cell_type == "code" and not is_left_out:
                code = cell.source
            else:
                code = "".join(re.findall(r"```python\n(.*?)```", cell.source, re.S))
            assert [line for line in code.splitlines() if squeezed(line) not in letters] == []


def test_every_korean_word_is_printed_in_the_books_own_font(book):
    sources = "".join(path.read_text(encoding="utf-8") for path in pages.every_page())
    letters = set(re.findall("[가-힣]", sources))
    assert len(letters) > 100
    assert letters - set("".join(book.text)) == set()
    assert b"NotoSansKR" in book.path.read_bytes()


def test_each_caption_is_on_the_page_of_its_picture_or_its_frames(book):
    captions = Counter()
    for cells in NOTEBOOKS.values():
        for cell, following in pairwise(cells):
            if caption := re.match(r"\*\*(Figure \S+)\*\* (\w*)", following.source):
                words = squeezed(caption[0])
                page = next(n for n in book.numbers if words in squeezed(book.text[n]))
                shown = cell.outputs[-1].data
                readouts = re.findall(r'data-readout="(.*?)"', shown.get("text/html", ""))
                for frame in cell.metadata.get("print_frames", ()):
                    assert squeezed(html.unescape(readouts[frame])) in squeezed(book.text[page])
                captions[page] += "image/png" in shown
    assert captions.total() > 50
    for page, count in captions.items():
        assert len(book.pictures(page)) >= count, page


def test_no_heading_ends_a_page(book):
    for _, title, page in book.bookmarks[1:]:
        assert not book.text[page].endswith(title), title


def test_few_pages_but_a_chapters_last_are_left_partly_empty(book):
    openings = {book.page_of(place) for name, place in book.places.items() if "--" not in name}
    gaps = {}
    for number in book.numbers[FRONT_MATTER:-1]:
        if number + 1 not in openings:
            end = min(bottom for _, bottom, _, top in book.boxes(number) if top > BOTTOM)
            gaps[number] = (end - BOTTOM) / (TOP - BOTTOM)
    assert len(gaps) > 0.8 * len(book.numbers)
    # A figure stays whole and in its place, so a few gaps remain.
    for empty, share in (0.35, 0.02), (0.25, 0.05):
        found = [number for number, gap in gaps.items() if gap > empty]
        assert len(found) < share * len(gaps), found


def test_nothing_crosses_the_margins(book):
    outside = set()
    for number in book.numbers:
        for left, bottom, right, top in book.boxes(number):
            if left < LEFT - 2 or right > RIGHT + 2 or top > TOP + 4 or bottom < BOTTOM - 4 < top:
                outside.add(number)
    assert sorted(outside) == []


def test_the_text_has_its_full_size(book):
    """Chromium shrinks every page to make room for one thing that is too wide."""
    sizes = Counter()

    def measure(text, matrix, _, font, size):
        sizes[round(size * abs(matrix[0]), 1)] += len(text)

    book.reader.pages[book.bookmarks[1][2] - 1].extract_text(visitor_text=measure)
    assert sizes.most_common(1)[0][0] == 11


@pytest.fixture(scope="module")
def korean(browser, site, tmp_path_factory):
    """The front page, a translated chapter and one that is not, each with its solutions."""
    folder = tmp_path_factory.mktemp("korean")
    copy = shutil.copytree(site, folder / "site", ignore=shutil.ignore_patterns("answers"))
    front = copy / "ko/book/index.html"
    page = BeautifulSoup(front.read_bytes(), "html.parser")
    for link in page.select(".bd-sidenav > li > a"):
        if not re.search(r"^#$|02-one-hot|12-calibration", link["href"]):
            link.parent.decompose()
    front.write_bytes(page.encode())
    with using("ko"):
        (folder / "book.pdf").write_bytes(print_book(browser, copy))
    return Book(folder / "book.pdf", hints="힌트와 해설")


def test_korean_is_upright_and_in_the_books_font_even_in_the_footers(korean):
    styles = set()

    def note(text, matrix, text_matrix, font, size):
        if re.search("[가-힣]", text):
            styles.add(("NotoSansKR" in font.get("/BaseFont", ""), matrix[2], text_matrix[2]))

    for page in korean.reader.pages:
        page.extract_text(visitor_text=note)
    assert styles == {(True, 0, 0)}
    assert [title for _, title, _ in korean.bookmarks[:2]] == ["차례", "머리말"]
    assert "머리말" in korean.within(korean.bookmarks[1][2], top=BOTTOM - 4)


def test_korean_lines_end_between_words(korean, site):
    page = BeautifulSoup((site / "ko/book/02-one-hot.html").read_bytes(), "html.parser")
    prose = " ".join(page.article.get_text().split())
    lines = "\n".join(sheet.get_text_range() for sheet in korean.sheets[1:])
    ends = re.findall(r"([가-힣]{2}) *\r?\n([가-힣]{2})", lines)
    assert len([1 for end, start in ends if f"{end} {start}" in prose]) > 30
    assert [(a, b) for a, b in ends if a + b in prose and f"{a} {b}" not in prose] == []
    assert not re.findall(r"쪽\)\W*\n[을를은는의에] ", lines)


def test_korean_has_its_own_citations_and_no_raw_markup(korean):
    cited = [(link, n) for link in korean.links for n in re.findall(r"\((\d+) ?쪽\)", link.text)]
    assert len(cited) > 50
    assert [link for link, number in cited if int(number) != link.leads_to] == []
    assert not re.findall(r"\(p\.\s\d|\(000|\*[가-힣]|[가-힣]\*|\d장\(\d+쪽", " ".join(korean.text))


def test_an_untranslated_chapter_says_so_under_its_title(korean):
    saying = [text for text in korean.text if "번역되지 않았습니다" in text]
    assert len(saying) == 2
    assert "12. Calibration 이 페이지는" in saying[0]
