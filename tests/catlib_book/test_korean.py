"""The Korean edition keeps what the English says in symbols, and its checks speak Korean."""

import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from catlib_book import _languages, check
from catlib_book._command import main
from catlib_book._course import pages, passages
from catlib_book._course.chapter import read_chapter, read_original
from catlib_book._course.copies import fresh_copy
from catlib_book.exercises import EXERCISES
from tools import translations

HANGUL = re.compile("[가-힣]")
STALE = {"missing", "out of date", "no longer in the English"}


@pytest.fixture
def korean():
    with _languages.using("ko"):
        yield


def test_no_translation_loses_a_formula_some_code_a_link_a_number_or_a_placeholder():
    wanted = translations.english()
    found = [
        (name, problem, id)
        for name, ids in wanted.items()
        for problem, id in translations.problems(_languages.LOCALE / "ko" / f"{name}.po", ids)
    ]
    assert [entry for entry in found if entry[1] not in STALE] == []
    assert len(found) < 0.1 * sum(map(len, wanted.values())), "see docs/translation.md"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[4장](a.ipynb)의 **로짓**은 `f`이고 $y$입니다.", "formula"),
        ("[4장](a.ipynb)의 **로짓**은 `g`이고 $x$입니다.", "code"),
        ("[4장](b.ipynb)의 **로짓**은 `f`이고 $x$입니다.", "link"),
        ("[5장](a.ipynb)의 **로짓**은 `f`이고 $x$입니다.", "number"),
        ("[4장](a.ipynb)의 **로짓(logit)**은 `f`이고 $x$입니다.", "asterisks"),
        ("1. [4장](a.ipynb)의 **로짓**은 `f`이고 $x$입니다.", "block"),
    ],
)
def test_a_broken_translation_is_noticed(text, fault):
    english = "In [chapter 4](a.ipynb) a **logit** is `f` and $x$."
    assert any(fault in found for found in translations.faults(english, text, is_markdown=True))
    assert list(translations.faults("{n} of {all}", "{n}개", is_markdown=False))


def test_a_passage_whose_english_has_changed_is_english_and_is_listed(tmp_path, monkeypatch):
    page = tmp_path / "book" / "04-softmax.ipynb"
    page.parent.mkdir()
    text = (pages.BOOK / page.name).read_text(encoding="utf-8")
    page.write_text(text.replace("Many functions fit", "Lots of functions fit"), encoding="utf-8")
    monkeypatch.setattr(pages, "BOOK", page.parent)
    with _languages.using("ko"):
        prose = [cell.source for cell in read_chapter(page).cells if "Lots of" in cell.source]
    assert HANGUL.search(prose[0])

    catalogue = shutil.copytree(_languages.LOCALE / "ko", tmp_path / "ko") / "04-softmax.po"
    ids = [english for english, _ in passages.passages(page)]
    translations.update(catalogue, ids)
    listed = [p for p, id in translations.problems(catalogue, ids) if id.startswith("Lots of")]
    assert listed == ["out of date"]


def test_each_kind_of_passage_is_found_and_nothing_else():
    source = (
        "## A title\n\nTwo\nlines.\n\n$$x \\text{ for all}$$\n\n- An item\n  goes on.\n\n"
        "| One | Two |\n|---|---|\n| 1 | 2 |\n\n::::{exercise} Hard ★\n:label: hard\n\n"
        "```python\nsome code\n```\n\n:::{dropdown} $x$\nYes.\n:::\n::::"
    )
    expected = source
    for english in (
        "A title",
        "Two\nlines.",
        "An item\n  goes on.",
        "| One | Two |",
        "Hard ★",
        "Yes.",
    ):
        expected = expected.replace(english, " ".join(english.split()).upper())
    assert passages.rewritten(source, lambda english, _: english.upper()) == expected


@pytest.mark.parametrize("path", translations.CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_has_the_same_parts_and_one_title_for_each_exercise(korean, path):
    def parts(chapter):
        return (
            chapter.code,
            [(s.id, s.role, s.level) for s in chapter.sections],
            [[(o.id, o.is_right) for o in question.options] for question in chapter.questions],
            [(e.id, e.stars, e.starter, len(e.hints)) for e in chapter.exercises],
            [figure.number for figure in chapter.figures],
        )

    chapter, solutions = read_chapter(path), read_chapter(pages.BOOK / "solutions" / path.name)
    assert parts(chapter) == parts(read_original(path))
    titles = [section.title for section in solutions.sections if section.level == 2]
    assert [e.title.rstrip(" ★").replace("`", "") for e in chapter.exercises] == titles
    assert all(HANGUL.search(figure.alt) for figure in chapter.figures if figure.alt)


@pytest.mark.slow
@pytest.mark.parametrize("path", translations.CHAPTERS, ids=lambda path: path.stem)
def test_every_message_of_a_verdict_can_be_translated(path, monkeypatch):
    """A message that is put together at run time is in no catalogue, and would stay English."""
    known = {id for name, ids in translations.english().items() for id in ids if "messages" in name}

    class Marking(dict):
        def get(self, id, _=None):
            return " ".join(re.findall(r"\{\w+(?:![rs])?(?::[^{}]*)?\}", id)) if id in known else id

    monkeypatch.setattr("catlib_book._messages.catalogue", Marking())
    left = set()
    for name in (exercise.id for exercise in read_chapter(path).exercises if exercise.starter):
        exercise, texts = EXERCISES[name], []
        for answer in [*(mistake.answer for mistake in exercise.mistakes), lambda *_: 0.1, "x"]:
            result = check(name, answer)
            texts += [result.hint, *(part for row in result.details for part in row)]
        lines = (line for text in texts for line in text.split("\n"))
        # Code, and the errors of Python and of catlib's Tree, are quoted as they are.
        prose = (line for line in lines if not re.match(r"\w+Error|    |<|children", line))
        left |= {
            line for line in prose if re.search(r"(?<!['\w])[a-z]{2,} [a-z\d]+ [a-z]{2}", line)
        }
    assert left == set()


def test_a_korean_copy_stays_korean_and_its_check_speaks_korean(tmp_path, capsys):
    assert main(["study", str(tmp_path), "--language", "ko", "--no-open"]) == 0
    assert main(["study", str(tmp_path), "--no-open"]) == main(["progress", str(tmp_path)]) == 0
    said = capsys.readouterr().out
    assert HANGUL.search(said.splitlines()[-1])
    assert "--update" not in said
    assert main(["study", str(tmp_path), "--language", "en", "--no-open"]) == 0
    assert "01-categorical.ipynb: your copy is in another language" in capsys.readouterr().out

    notebook = nbformat.read(tmp_path / "01-categorical.ipynb", as_version=4)
    assert notebook.cells[0].source.startswith("# 범주형 분포")
    notebook.cells = [next(c for c in notebook.cells if 'check("estimate-by' in c.source)]
    notebook.cells[0].source = notebook.cells[0].source.replace("...", "4 / 8")
    (output,) = NotebookClient(notebook).execute().cells[0].outputs
    assert output.metadata.catlib_check.status == "failed"
    assert all(HANGUL.search(line) for line in output.data["text/plain"].splitlines())


def test_the_solutions_stored_verdicts_are_korean(korean):
    for path in translations.CHAPTERS:
        cells = fresh_copy(pages.BOOK / "solutions" / path.name).cells
        outputs = [o for c in cells for o in c.get("outputs", ()) if "catlib_check" in str(o)]
        assert len(outputs) >= 4
        for output in outputs:
            assert not re.search(r"correct|trials|\b[Tt]he [a-z]+ ", output.data["text/html"])


def test_links_in_a_korean_copy_lead_to_cells(korean):
    copy = fresh_copy(pages.BOOK / "04-softmax.ipynb")
    text = "".join(cell.source for cell in copy.cells)
    targets = re.findall(r"\]\(04-softmax\.ipynb#cell-id=([\w-]+)\)", text)
    assert len(targets) >= 4
    assert set(targets) <= {cell.id for cell in copy.cells}
