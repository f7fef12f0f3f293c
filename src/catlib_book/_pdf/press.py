"""Print a built site as one book. The scripts in `static` bind its pages into one document."""

import io
from functools import partial
from importlib.metadata import distribution, version
from pathlib import Path
from typing import TypedDict
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Page, Route
from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit, IndirectObject

from catlib_book._downloads import KOREAN_FONT, fetch
from catlib_book._languages import folder_of
from catlib_book._messages import CommandError
from catlib_book._pdf.offer import edition

# No request leaves the browser: `_answer` meets them all from these folders and the site's.
ORIGIN = "http://book.invalid"
FOLDERS = {
    "press": Path(__file__).with_name("static"),
    # Fonts that every installation has, so that the pages break alike everywhere.
    "fonts": Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf"))),
}
MOST_PASSES = 6


class Entry(TypedDict):
    """A line of the table of contents."""

    title: str
    target: str
    depth: int


def korean_font() -> Path:
    if folder := fetch(KOREAN_FONT):
        return folder / "files"
    raise CommandError("could not fetch the font for the book's Korean: try again with a network")


def print_book(browser: Browser, site: Path) -> bytes:
    with browser.new_context(offline=True) as context:
        context.route("**", partial(_answer, {**FOLDERS, "korean": korean_font(), "site": site}))
        page = context.new_page()
        page.emulate_media(media="print")
        if folder_of():
            page.add_init_script(path=site / folder_of() / "edition.js")
        page.goto(f"{ORIGIN}/press/book.html?edition={folder_of()}")
        contents = page.evaluate("release => book.bind(release)", version("catlib-book"))
        return _finish(_print_with_page_numbers(page), contents)


def _answer(folders: dict[str, Path], route: Route) -> None:
    folder, _, name = unquote(urlsplit(route.request.url).path[1:]).partition("/")
    if folder in folders and (path := folders[folder] / name).is_file():
        route.fulfill(path=path)
    else:
        route.abort()


def _print_with_page_numbers(page: Page) -> PdfReader:
    """Chromium cannot cite a page, so print, fill in where things fell, and print again."""
    cited: dict[str, int] = {}
    for _ in range(MOST_PASSES):
        pdf = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))
        if (found := _page_numbers(pdf)) == cited:
            return pdf
        cited = found
        page.evaluate("numbers => book.citePages(numbers)", cited)
    raise CommandError(
        "the page numbers were still moving after {most_passes} printings", most_passes=MOST_PASSES
    )


def _page_numbers(pdf: PdfReader) -> dict[str, int]:
    return {
        name.removeprefix("/"): (pdf.get_destination_page_number(place) or 0) + 1
        for name, place in pdf.named_destinations.items()
    }


def _finish(pdf: PdfReader, contents: list[Entry]) -> bytes:
    writer, places = PdfWriter(pdf, incremental=True), pdf.named_destinations
    parents: list[IndirectObject | None] = [None]
    for entry in contents:
        place = places[f"/{entry['target']}"]
        parents[entry["depth"] + 1 :] = [
            writer.add_outline_item(
                title=entry["title"],
                page_number=pdf.get_destination_page_number(place),
                parent=parents[entry["depth"]],
                fit=Fit.xyz(top=place.top),
                is_open=entry["depth"] == 0,
            )
        ]
    writer.add_metadata({"/Creator": "catlib-book", "/Keywords": edition()})
    writer.page_mode = "/UseOutlines"
    file = io.BytesIO()
    writer.write(file)
    return file.getvalue()
