"""How long a reader waits for a verdict or an output. It needs Chromium, and builds the book."""

import os
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Page, Playwright, sync_playwright

from catlib_book._command.build import build
from catlib_book._course.chapter import read_chapter
from catlib_book._course.pages import BOOK, chapters, coursework
from tools.solutions import printed_solutions

# Timed inside the page, so that the driver's own delays are left out.
ANSWER = """async ([id, code]) => {
  const box = document.querySelector(`[data-exercise="${id}"]`);
  const text = box.querySelector("textarea");
  const start = performance.now();
  text.focus();
  text.value = code;
  text.dispatchEvent(new Event("input"));
  box.querySelector("button.catlib-primary").click();
  await new Promise((done) => new MutationObserver(() => "busy" in box.dataset || done())
    .observe(box, { attributes: true }));
  return [box.dataset.status, (performance.now() - start) / 1000];
}"""

OFFERED = """[...document.querySelectorAll("[data-cell]:not([data-runs])")]
  .filter((cell) => cell.querySelector(".cell_output:not(.catlib-live)"))
  .map((cell) => cell.dataset.cell)"""
RUN = """async (id) => {
  const cell = document.querySelector(`[data-cell="${id}"]`);
  const start = performance.now();
  [...cell.querySelectorAll("button")].find((button) => button.textContent === "Run").click();
  await new Promise((done) => new MutationObserver(() => "busy" in cell.dataset || done())
    .observe(cell, { attributes: true }));
  if (cell.dataset.status !== "ran") throw new Error(cell.innerText);
  return (performance.now() - start) / 1000;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


def seconds(page: Page, name: str, code: str, expected: str) -> float:
    status, taken = page.evaluate(ANSWER, [name, code])
    if status != expected:
        raise RuntimeError(f"{name}: {status}, not {expected}")
    return float(taken)


@contextmanager
def open_page(playwright: Playwright, address: str, path: Path) -> Iterator[Page]:
    program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    with playwright.chromium.launch(executable_path=program) as browser:  # an empty cache
        page = browser.new_page()
        page.goto(f"{address}book/{path.relative_to(BOOK).with_suffix('.html').as_posix()}")
        page.evaluate("MathJax.startup.promise")
        time.sleep(2)  # a reader reads first
        yield page


def measure(address: str) -> dict[str, list[float]]:
    first, right, wrong = [], [], []
    with sync_playwright() as playwright:
        for path in coursework():
            with open_page(playwright, address, path) as page:
                opening, *later = [e for e in read_chapter(path).exercises if e.starter]
                first.append(seconds(page, opening.id, printed_solutions()[opening.id], "passed"))
                for exercise in later:
                    if exercise.starter.startswith("def "):
                        guess = f"{exercise.starter}\n    return 0.123"
                        wrong.append(seconds(page, exercise.id, guess, "failed"))
                    code = printed_solutions()[exercise.id]
                    right.append(seconds(page, exercise.id, code, "passed"))
    return {"First, from the focus": first, "Later, right": right, "Later, a wrong function": wrong}


def measure_cells(address: str) -> dict[str, list[float]]:
    """Press Run on each cell that has it and has an output, from the top of each chapter."""
    first, later, again = [], [], []
    with sync_playwright() as playwright:
        for path in chapters():
            with open_page(playwright, address, path) as page:
                opening, *others = page.evaluate(OFFERED)
                first.append(page.evaluate(RUN, opening))
                later += [page.evaluate(RUN, cell) for cell in others]
                again.append(page.evaluate(RUN, opening))
    return {"A chapter's first": first, "The later ones, in order": later, "The first again": again}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder), open_it=False)
        # Not `read`, which would mix these answers with those that you keep on disk.
        handler = partial(QuietHandler, directory=folder)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"http://127.0.0.1:{server.server_port}/"
            report("Verdict", measure(address))
            report("Cell", measure_cells(address))


def report(heading: str, times: dict[str, list[float]]) -> None:
    print(f"\n| {heading} | Count | Median | 9 in 10 within | Worst |\n|---|---:|---:|---:|---:|")
    for label, taken in times.items():
        ninth = statistics.quantiles(taken, n=10, method="inclusive")[-1]
        figures = " | ".join(f"{s:.2f} s" for s in (statistics.median(taken), ninth, max(taken)))
        print(f"| {label} | {len(taken)} | {figures} |")


if __name__ == "__main__":
    main()
