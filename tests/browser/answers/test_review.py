"""Review and routes, for a reader who comes back on other days."""

import json
import re
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from playwright.sync_api import expect

from catlib_book.exercises import EXERCISES
from tools.solutions import as_printed

TODAY = datetime(2031, 3, 3, 12, tzinfo=UTC)


def on_day(reader, day, name="review"):
    reader.context.clock.set_fixed_time(TODAY + timedelta(days=day))
    page = reader.open(name)
    page.locator(".catlib-count").first.wait_for(state="attached")  # the scripts have started
    return page


def expect_due(page, count):
    expect(page.locator("[data-due]")).to_have_attribute("data-due", str(count))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose(question, verdict):
    question.locator(f"[data-verdict={verdict}] summary").first.click()


def stored(page, id):
    return page.evaluate("id => JSON.parse(localStorage.getItem('catlib-book:2:' + id))", id)


def store(page, entries):
    put = "all => all.map(([id, w]) => localStorage.setItem('catlib-book:2:' + id, w))"
    page.evaluate(put, [[id, json.dumps(work)] for id, work in entries.items()])


def passed(code, day=0):
    verdict = {"status": "passed", "details": [], "hint": "", "printed": "", "code": code}
    return {"saved": 1000 * (TODAY + timedelta(day)).timestamp(), "code": code, "verdict": verdict}


@pytest.mark.smoke
def test_answers_are_remembered_and_what_was_missed_comes_back_first(reader):
    chapter = on_day(reader, 0, "04-softmax")
    recall = chapter.locator("[data-recall]").first
    recall.locator("summary").click()
    recall.get_by_role("button", name="I knew it").click()
    known, missed = (chapter.locator("[data-question]").nth(i) for i in (0, 1))
    choose(known, "right")
    choose(missed, "wrong")
    choose(missed, "right")
    chapter.reload()
    expect(missed.locator("details[open]")).to_have_count(2)
    expect_due(on_day(reader, 0), 0)
    expect_due(on_day(reader, 1), 1)
    expect(on_day(reader, 9, "index").locator(".catlib-due")).to_contain_text("3 items are due")

    review = on_day(reader, 9)
    question = review.locator("[data-question]")
    expect(question).to_have_attribute("data-question", missed.get_attribute("data-question"))
    assert question.locator("details[open]").count() == 0
    choose(question, "right")
    expect_due(review, 2)
    press(review, "Next")
    press(review, "Never ask this again")
    press(review, "Skip")
    expect(review.locator(".catlib-review")).to_contain_text("enough for one day")
    expect_due(review, 1)
    expect_due(review := on_day(reader, 900), 2)
    press(review, "Bring back what I dropped (1)")
    expect_due(review, 3)


def test_options_are_shuffled(reader):
    choose(on_day(reader, 0, "04-softmax").locator("[data-question]").first, "wrong")
    review, letters = on_day(reader, 5), set()
    for _ in range(30):
        letters.add(review.locator("[data-verdict=right] .catlib-letter").inner_text())
        if len(letters) > 1:
            return
        review.reload()
    pytest.fail("The right option never moved.")


def test_exercises_come_back_afresh_and_leave_the_saved_answers_alone(reader):
    number, function = "cooling-by-hand", "wrong-axis"
    work = {number: passed("0.783", -9), function: passed(as_printed()[function])}
    store(on_day(reader, 0), work)
    review = on_day(reader, 30)
    fresh = EXERCISES[number].fresh(Random(int(work[number]["saved"]) % 10**9))
    box = review.box(number)
    expect(box.text).to_have_value("")
    assert box.check(repr(fresh.mistakes[0].answer)) == "failed"
    assert box.check(repr(fresh.expected)) == "passed"
    press(review, "Next")

    box = review.box(function)
    expect(box.text).to_have_value(re.compile(r"\.\.\.$"))
    assert box.check("def my_softmax(logits): return logits") == "failed"
    press(review, "Show me how")
    expect(review.get_by_role("link", name="Worked solution")).to_be_visible()
    press(review, "Next")
    expect_due(review, 0)
    assert {id: stored(review, id) for id in work} == work
    events = [[event for _, event in stored(review, f"review/{id}")["log"]] for id in work]
    assert events == [["solved", "hard"], ["solved", "missed"]]
    expect(on_day(reader, 40).box(function).text).to_have_value(re.compile(r"\.\.\.$"))


def test_a_long_absence_and_a_wrong_clock_still_give_ten_minutes(reader, site):
    course = json.loads((site / "_static/answers/course.json").read_bytes())
    prompts = [id for chapter in course["chapters"] for id in chapter["prompts"]]
    ahead = 1000 * (TODAY + timedelta(days=9000)).timestamp()
    logs = [[[ahead, "knew"]], [[5, "knew"]], [[-(10**17), "knew"], [10**17, "missed"]]]
    entries = {f"review/{id}": {"saved": 1, "log": logs[i % 3]} for i, id in enumerate(prompts)}
    store(on_day(reader, 0), entries)
    review = on_day(reader, 0)
    expect_due(review, len(prompts))
    expect(review.locator(".catlib-review")).to_contain_text("1 of 20, about 10 min")


def test_two_computers_reviews_and_the_route_are_merged(new_reader):
    home, work = new_reader(), new_reader()
    choose(on_day(home, 0, "04-softmax").locator("[data-question]").first, "wrong")
    for question in on_day(work, 1, "04-softmax").locator("[data-question]").all()[:2]:
        choose(question, "right")
    progress = on_day(home, 0, "progress")
    progress.get_by_role("radio", name="Language models").check()
    with progress.expect_download() as export:
        press(progress, "Export my work")
    progress = on_day(work, 99, "progress")
    progress.locator("input[type=file]").set_input_files(export.value.path())
    expect(progress.get_by_role("radio", name="Language models")).to_be_checked()
    expect(progress.locator(".catlib-due")).to_contain_text("2 items are due")
    first = next(
        id for id in json.loads(export.value.path().read_bytes())["answers"] if "rev" in id
    )
    assert [event for _, event in stored(progress, first)["log"]] == ["missed", "knew"]


@pytest.mark.parametrize("width", [1300, 360])
def test_the_first_screen_has_the_die_and_its_exercise_counts(new_reader, width):
    page = new_reader(viewport={"width": width, "height": 740}).open("index")
    expect(page.get_by_role("slider")).to_be_in_viewport()
    box = page.box("cooling-by-hand")
    if width > 1000:
        expect(box.button("Check")).to_be_in_viewport()
        assert box.check("0.36 / 0.46") == "passed"
        expect(page.locator(".catlib-next")).to_contain_text("1.1")


def test_try_next_and_the_chapters_follow_the_route(reader):
    page = reader.open("index")
    page.locator("[data-route=engineer]").get_by_role("link").click()
    expect(page).to_have_url(re.compile("04-softmax"))
    expect(reader.open("06-log-sum-exp").locator(".catlib-route-line a").last).to_have_text(
        "11. Sampling"
    )
    progress = reader.open("progress")
    expect(progress.locator(".catlib-next")).to_contain_text("4.1")
    progress.get_by_role("radio", name="Softmax today").check()
    expect(progress.locator(".catlib-next")).to_contain_text("1.1")
    expect(progress.locator(".catlib-progress")).to_contain_text("0 of the 16 exercises")
