"""Answering in a box: keys, output, runaway code, and what can go wrong in loading Python."""

import json
import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from catlib_book import check

MARKUP = "<img src=x onerror=document.title='run'>"
FIT = "def my_fit(labels, n_classes, alpha):\n"
SMOOTHED = (
    "    counts = np.bincount(labels, minlength=n_classes) + alpha\n    return counts / sum(counts)"
)


@pytest.mark.smoke
def test_a_number_is_checked_by_enter(chapter):
    box = chapter.box("estimate-by-hand")
    box.text.fill("4/8")
    box.text.press("Enter")
    assert (box.status(), box.text.input_value()) == ("failed", "4/8")
    expect(box.verdict).to_contain_text(check("estimate-by-hand", 4 / 8).hint)
    box.text.fill("5/14")
    expect(box.root).to_contain_text("edited your answer since")
    assert box.check() == "passed"


@pytest.mark.smoke
def test_the_editor_indents_highlights_and_lets_the_keyboard_go(chapter):
    box, keys = chapter.box("smoothing"), chapter.keyboard
    assert box.text.input_value().startswith(FIT)
    box.text.focus()
    keys.press("Tab")
    expect(box.button("Check")).to_be_focused()

    box.text.fill("")
    keys.type(FIT + SMOOTHED.replace("    ", ""))
    assert box.text.input_value() == FIT + SMOOTHED
    expect(box.root.locator(".catlib-box .keyword")).to_have_text(["def", "return"])
    keys.press("Control+Enter")
    assert box.status() == "passed"
    keys.press("Tab")
    assert box.text.input_value().startswith(FIT + SMOOTHED + " ")
    keys.press("Escape")
    keys.press("Tab")
    expect(box.button("Check")).to_be_focused()


@pytest.mark.smoke
def test_whatever_is_typed_printed_or_raised_stays_text(chapter):
    box = chapter.box("inverse-cdf")
    box.check(f'text = "{MARKUP} $x$"\nprint(text)\nraise ValueError(text)')
    assert box.verdict.inner_text().count(MARKUP) == 2
    assert "line 3:" in box.verdict.inner_text()
    assert (box.root.locator("img").count(), chapter.title() == "run") == (0, False)


def test_a_missing_package_is_explained(chapter):
    box = chapter.box("inverse-cdf")
    before = box.status()
    assert box.check("from scipy.special import gammaln") == before
    expect(box.verdict).to_contain_text(re.compile("No verdict yet.*math.lgamma", re.S))


def test_running_out_of_time_takes_no_pass_away_and_can_be_given_longer(chapter):
    box = chapter.box("smoothing")
    assert box.check(FIT + SMOOTHED) == "passed"
    # The page's clock is put forward, so that nobody waits for it.
    hurry = "import time\nreal = time.monotonic\ntime.monotonic = lambda: 1000 * real()\n"
    slow = f"{hurry}print('so far')\nfor _ in range(10**6): pass\n{FIT}{SMOOTHED}"
    assert box.check(slow) == "passed"
    expect(box.verdict).to_contain_text(
        re.compile("No verdict.*still running.*so far.*stands", re.S)
    )
    box.button("Give it longer").click()
    assert box.status() == "passed"
    expect(box.verdict).to_contain_text("Correct")


def test_a_runaway_list_is_stopped_and_a_changed_module_does_not_outlive_its_check(chapter):
    box = chapter.box("smoothing")
    box.check(FIT + "    kept = []\n    while True: kept.append(np.ones(10**6))")
    expect(box.verdict).to_contain_text("MB of memory")
    box.check(f"np.bincount = 3\n{FIT}{SMOOTHED}")
    expect(box.verdict).to_contain_text("assigns to np.bincount")
    assert box.check(FIT + SMOOTHED) == "passed"


@pytest.mark.smoke
def test_a_slip_that_no_list_holds_is_located(chapter):
    box = chapter.box("smoothing")
    assert box.check(FIT + SMOOTHED.replace("sum(counts)", "max(counts)")) == "failed"
    expect(box.verdict).to_contain_text("One small change to line 3")


def test_an_edit_of_the_checkers_own_that_hangs_costs_no_verdict(chapter):
    hangs_if_edited = "    if 1 == 2: max(itertools.count())\n    return labels"
    assert chapter.box("smoothing").check(f"import itertools\n{FIT}{hangs_if_edited}") == "failed"
    expect(chapter.box("smoothing").verdict).to_contain_text("Not right yet")


def test_stop_ends_what_the_checker_cannot_and_a_late_click_meets_nothing(chapter):
    box, other = chapter.box("smoothing"), chapter.box("entropy-by-hand")
    assert (other.check("2"), box.check(FIT + SMOOTHED)) == ("failed", "passed")
    box.text.fill(endless := "import itertools\nprint('so far')\nmax(itertools.count())")
    box.button("Check").click()
    other.text.fill("1.75")
    other.button("Check").click()
    chapter.wait_for_timeout(2000)
    box.button("Stop").hover()
    for _ in range(2):
        chapter.mouse.down()
        chapter.mouse.up()
        assert (box.status(), box.text.input_value()) == ("passed", endless)
    expect(box.verdict).to_contain_text(re.compile("You pressed Stop.*so far", re.S))
    assert other.status() == "passed"


def test_the_boxes_fit_a_phone_and_are_accessible_light_and_dark(chapter):
    chapter.set_viewport_size({"width": 360, "height": 800})
    chapter.box("smoothing").check(FIT + "    print('a' * 300)  # " + "b" * 90)
    chapter.box("estimate-by-hand").check("5/14")
    chapter.box("smoothing").root.get_by_text("Earlier answers").click()
    assert chapter.locator(".catlib-box").evaluate_all(
        "boxes => boxes.every(box => box.scrollWidth <= box.clientWidth && box.offsetWidth < 360)"
    )
    chapter.evaluate(Axe().axe_script)
    for theme in "dark", "light":
        chapter.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        found = chapter.evaluate("axe.run('.catlib-box, .catlib-tick, .catlib-count')")
        assert [(v["id"], v["nodes"][0]["html"]) for v in found["violations"]] == []


def test_print_shows_the_starter_and_no_box(chapter):
    chapter.emulate_media(media="print")
    box = chapter.box("smoothing")
    expect(box.root.get_by_text('check("smoothing", my_fit)')).to_be_visible()
    expect(box.text).to_be_hidden()
    chapter.emulate_media(media="screen")


def test_without_javascript_or_a_server_the_starter_shows(new_reader, site):
    plain = new_reader(java_script_enabled=False).open().box("smoothing").root
    from_disk = new_reader(site.as_uri() + "/").open().box("smoothing").root
    for place in plain, from_disk:
        expect(place.get_by_text('check("smoothing", my_fit)')).to_be_visible()
    expect(from_disk).to_contain_text("catlib-book read")


def test_a_page_whose_scripts_failed_says_so_and_a_plain_field_replaces_a_lost_editor(reader):
    reader.context.route("**/course.json", lambda route: route.abort(), times=1)
    reader.context.route("**/prism-code-editor*/**", lambda route: route.abort())
    box = reader.open().box("smoothing")
    box.root.get_by_role("link", name="Try again").click()
    expect(box.text).to_have_value(re.compile("^def my_fit"))


def test_python_loads_on_focus_and_a_failed_download_can_be_retried(reader):
    requested = []
    reader.context.on("request", lambda request: requested.append(request.url))
    reader.context.route("**/*.wasm", lambda route: route.abort())
    page = reader.open()
    box = page.box("estimate-by-hand")
    box.text.wait_for()
    page.wait_for_load_state("networkidle")
    assert not [url for url in requested if re.search(r"pyodide|numpy|\.zip|worker", url)]

    box.text.fill("5/14")
    expect(box.verdict).to_contain_text("pyodide.asm.wasm could not be downloaded")
    reader.context.unroute("**/*.wasm")
    box.button("Try again").click()
    expect(box.verdict).to_contain_text("Loading Python")
    assert box.status() == "passed"
    assert all(url.startswith((reader.address, "blob:")) for url in requested)


def test_a_filters_page_and_a_stalled_download_are_named(reader):
    page = reader.open()
    box = page.box("estimate-by-hand")
    for file in "pyodide.asm.wasm", "python_stdlib.zip", "pyodide.mjs":
        reader.context.route(f"**/{file}", lambda route: route.fulfill(body="<h1>Blocked</h1>"))
        box.check("5/14")
        expect(box.verdict).to_contain_text(f"something else came in place of {file}")
        reader.context.unroute(f"**/{file}")

    page.evaluate("{ const usual = setTimeout; setTimeout = (f, ms) => usual(f, ms / 4); 0 }")
    reader.context.route("**/*.wasm", lambda route: None)
    box.button("Try again").click()
    expect(box.verdict).to_contain_text("the download of pyodide.asm.wasm stalled")
    expect(box.button("Try again")).to_be_visible()


@pytest.mark.skipif(not shutil.which("node"), reason="the bytecode is compiled by Node")
def test_python_starts_from_bytecode(chapter):
    box = chapter.box("inverse-cdf")
    exists = "[os.path.exists(module.__spec__.cached) for module in (np, catlib)]"
    box.check(f"import catlib, json, os\nprint(json.__file__[-4:], {exists})")
    assert ".pyc [True, True]" in box.verdict.inner_text()


def test_a_site_built_offline_says_so_and_asks_no_other_host(reader, site):
    course = json.loads((site / "_static/answers/course.json").read_text())
    course["lacking"], requested = ["pyodide", "numpy", "prism-code-editor"], []
    reader.context.on("request", lambda request: requested.append(request.url))
    reader.context.route("**/course.json", lambda route: route.fulfill(json=course))
    reader.context.route("**/packages/**", lambda route: route.fulfill(status=404))
    box = reader.open().box("smoothing")
    assert box.check(FIT + SMOOTHED) == "not attempted"
    expect(box.verdict).to_contain_text("built with no network")
    assert all(url.startswith(reader.address) for url in requested)


def test_all_that_the_scripts_say_passes_through_the_catalogue(reader):
    pseudo = r"""export const catalogue = {
      get: (id) => id.replace(/(\{\w+\})|[a-z]/gi, (_, kept) => kept ?? "ж"),
    };"""
    reader.context.route(
        "**/catalogue.js",
        lambda route: route.fulfill(body=pseudo, content_type="text/javascript; charset=utf-8"),
    )
    reader.context.route("**/worker.js", lambda route: route.abort())
    page = reader.open()
    box = page.box("estimate-by-hand")
    box.text.fill("1")
    expect(box.verdict).to_contain_text("ж")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    ours = (
        ".catlib-box :is(label, .catlib-controls, [role=status]), .catlib-tick, p.catlib-controls"
    )
    said = page.locator(f"{ours}, .catlib-onward, .catlib-frames small").all_text_contents()
    progress = reader.open("progress").locator(".catlib-progress p:first-child, .catlib-transfer")
    expect(progress.last).to_contain_text("ж")
    said += progress.all_text_contents()
    assert len(said) > 30
    assert set(re.findall("[A-Za-z]+", " ".join(said))) <= {"Ctrl"}
