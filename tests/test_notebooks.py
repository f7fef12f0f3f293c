"""What nbval cannot see. It proves that stored outputs are true; these tests read them."""

import ast
import builtins
import re
from pathlib import Path

import nbformat
import pytest
from mdit_py_plugins.anchors.index import slugify

from catlib_book._course.chapter import read_chapter
from catlib_book._grading.exercise import BreakExercise, FunctionExercise
from catlib_book._names import defined, needed
from catlib_book.exercises import EXERCISES

BOOK = Path(__file__).parents[1] / "book"
CHAPTERS = sorted(path.name for path in BOOK.glob("*.ipynb"))
PROJECTS = sorted(f"projects/{path.name}" for path in BOOK.glob("projects/*.ipynb"))
COURSEWORK = CHAPTERS + PROJECTS
SOLUTIONS = {name: f"solutions/{Path(name).name}" for name in COURSEWORK}
NOTEBOOKS = [*COURSEWORK, *SOLUTIONS.values()]


def cells(name, kind=None):
    everything = nbformat.read(BOOK / name, as_version=4).cells
    return [cell for cell in everything if kind in (None, cell.cell_type)]


def prose(name):
    return "\n\n".join(cell.source for cell in cells(name, "markdown"))


def outputs(name):
    return [output for cell in cells(name, "code") for output in cell.outputs]


def verdicts(name):
    records = [output.get("metadata", {}).get("catlib_check") for output in outputs(name)]
    return [(record["id"], record["status"]) for record in records if record]


def parts(name):
    return read_chapter(BOOK / name)


def is_picture(output):
    return "image/png" in output.get("data", {})


def is_slider(output):
    return "catlib-slider" in output.get("data", {}).get("text/html", "")


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_every_cell_was_run_once_in_order(name):
    counts = [cell.execution_count for cell in cells(name, "code")]
    assert counts == list(range(1, len(counts) + 1)), "run `make refresh`"


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_outputs_hold_no_warning_error_or_local_path(name):
    for output in outputs(name):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert not re.search(r"site-packages|ipykernel_\d|/home/|/tmp/", str(output))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_an_ignored_output_is_followed_by_an_assertion(name):
    code = cells(name, "code")
    for index, cell in enumerate(code):
        assert "NBVAL_" not in cell.source
        escapes = {
            tag for tag in cell.metadata.get("tags", []) if "nbval" in tag or "raises" in tag
        }
        assert escapes <= {"nbval-ignore-output"}
        if escapes:
            assert "\nassert " in code[index + 1].source


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_all_its_parts(name):
    chapter = parts(name)
    main = [section for section in chapter.sections if section.level == 2]
    roles = [section.role for section in main]
    assert roles == ["lesson"] * (len(main) - 3) + ["summary", "exercises", "reading"]
    assert [section.title for section in main[-3:]] == ["Summary", "Exercises", "Further reading"]
    teaching = prose(name).partition(f"## {main[-3].title}")[0]
    assert len(re.sub(r"\$\$.*?\$\$", "", teaching, flags=re.S).split()) >= 1500
    assert sum(map(is_picture, outputs(name))) >= 3
    assert any(map(is_slider, outputs(name)))
    assert any(cell.source.startswith("show(") for cell in cells(name, "code"))


@pytest.mark.parametrize("name", COURSEWORK)
def test_figures_have_alt_text_and_captions_in_order(name):
    by_id = {cell.id: cell for cell in cells(name)}
    drawn = [
        (c.id, o) for c in cells(name, "code") for o in c.outputs if is_picture(o) or is_slider(o)
    ]
    assert [figure.cell for figure in parts(name).figures] == [cell for cell, _ in drawn]
    for figure, (_, output) in zip(parts(name).figures, drawn, strict=True):
        assert by_id[figure.caption_cell].source.startswith(f"**Figure {figure.number}.** ")
        assert figure.alt or not is_picture(output)
        positions = output.data.get("text/html", "").count('class="frame"')
        assert list(figure.frames) == sorted(set(figure.frames) & set(range(positions)))
        assert not positions or 2 <= len(figure.frames) <= 6


@pytest.mark.parametrize("name", SOLUTIONS.values())
def test_a_slider_among_the_solutions_names_its_frames_for_paper(name):
    for cell in cells(name, "code"):
        assert any(map(is_slider, cell.outputs)) == ("print_frames" in cell.metadata)


@pytest.mark.parametrize("name", COURSEWORK)
def test_the_line_that_says_a_section_is_optional_is_tagged(name):
    for cell in parts(name).cells:
        assert (cell.role == "optional") == ("\n*Optional: " in f"\n{cell.source}"), cell.source


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapters_exercises_grow_harder(name):
    levels = [exercise.stars for exercise in parts(name).exercises]
    assert len(levels) >= 8
    assert levels == sorted(levels)
    assert set(levels) == {1, 2, 3}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_project_has_five_checked_functions_and_some_build_on_others(name):
    assert sum(isinstance(EXERCISES[id], FunctionExercise) for id, _ in verdicts(name)) >= 5
    answers = [c.source for c in cells(SOLUTIONS[name], "code") if "\ncheck(" in c.source]
    built = {function for answer in answers for function in defined(answer)}
    assert sum(bool(built & needed(answer)) for answer in answers) >= 2


@pytest.mark.parametrize("name", COURSEWORK)
def test_exercises_have_hints_and_solutions(name):
    exercises = parts(name).exercises
    for exercise in exercises:
        hints = [hint.title for hint in exercise.hints]
        ladder = [f"Hint {step}" for step in range(1, max(2, len(hints)) + 1)]
        assert hints == (["Hint"] if exercise.stars == 1 else ladder), exercise.id
    labels = [exercise.id for exercise in exercises]
    assert [solution.id for solution in parts(SOLUTIONS[name]).solutions] == labels
    assert {exercise for exercise, _ in verdicts(name)} <= set(labels)


@pytest.mark.parametrize("name", COURSEWORK)
def test_stubs_are_not_attempted_and_printed_solutions_pass(name):
    checked = [exercise for exercise, _ in verdicts(name)]
    assert len(checked) >= 4
    assert verdicts(name) == [(exercise, "not attempted") for exercise in checked]
    assert verdicts(SOLUTIONS[name]) == [(exercise, "passed") for exercise in checked]


def test_every_check_is_used_in_exactly_one_notebook():
    used = [exercise for name in COURSEWORK for exercise, _ in verdicts(name)]
    assert sorted(used) == sorted(EXERCISES)
    assert [EXERCISES[name].id for name in used] == used


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_code_to_break_and_short_questions_with_one_right_option(name):
    assert any(isinstance(EXERCISES[exercise], BreakExercise) for exercise, _ in verdicts(name))
    assert len(parts(name).questions) >= 2
    for question in parts(name).questions:
        assert len(question.options) >= 3
        assert sum(option.is_right for option in question.options) == 1
        for option in question.options:
            assert re.match(
                r"\*\*Right\.\*\* \S" if option.is_right else r"\*\*No\.\*\* \S",
                option.reply.strip(),
            )


OWN_DATA = re.compile(r"^#+ (Your own \w+|A (text|table) of your own)$", re.M)


def functions(code_cells):
    bodies = (ast.parse(cell.source).body for cell in code_cells)
    return {f.name: ast.dump(f) for body in bodies for f in body if isinstance(f, ast.FunctionDef)}


def test_a_section_for_the_readers_own_data_runs_by_itself_with_the_chapters_functions():
    sections = []
    for name in COURSEWORK:
        above, own, inside = [], [], False
        for cell in cells(name):
            if cell.cell_type == "markdown":
                ended = re.search("^## ", cell.source, re.M)
                inside = OWN_DATA.search(cell.source) or (inside and not ended)
            elif "remove-cell" not in cell.metadata.get("tags", ()) and (inside or not own):
                (own if inside else above).append(cell)
        for count in range(len(own)):
            code = "\n".join(cell.source for cell in own[: count + 1])
            assert needed(code) - defined(code) <= set(dir(builtins)), name
        originals, copies = functions(above), functions(own)
        assert [f for f in copies if originals.get(f, copies[f]) != copies[f]] == [], name
        sections += own[:1]
    assert len(sections) >= 3


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_four_to_six_recall_prompts_that_link_to_their_sections(name):
    chapter = parts(name)
    lessons = {slugify(section.title) for section in chapter.sections if section.role == "lesson"}
    assert 4 <= len(chapter.recalls) <= 6
    for recall in chapter.recalls:
        page, slug = re.findall(r"\]\((.*?)#(.+?)\)", recall.answer.text)[-1]
        assert slug in lessons
        # Without the page's name, the site takes the address for the exercise of that name.
        assert page == (name if slug in {exercise.id for exercise in chapter.exercises} else "")
