"""The link from a site's front page to its PDF.

A page that is opened from a disk cannot ask whether a file exists, so the link is written in.
"""

from pathlib import Path

from catlib_book._course.fingerprint import fingerprint
from catlib_book._languages import LANGUAGES, folder_of, using
from catlib_book._messages import say

PDF = "catlib-book.pdf"
FRONT_PAGE = "book/index.html"
MARK = "<!-- the PDF -->"


def edition() -> str:
    """Return the word, kept in a PDF's metadata, that says which text it was printed from."""
    return f"edition{fingerprint()}"


def link() -> str:
    return f'<p class="catlib-download"><a href="../{PDF}">{say("The whole book as a PDF")}</a></p>'


def linked_front_page(site: Path) -> bytes:
    return (site / FRONT_PAGE).read_bytes().replace(MARK.encode(), link().encode())


def link_to_pdf(site: Path, destination: Path) -> None:
    """Add the links to a new site, where the folder that it is for has a PDF of the same text."""
    for language in LANGUAGES:
        pdf, front = destination / folder_of(language) / PDF, site / folder_of(language)
        if pdf.is_file() and edition().encode() in pdf.read_bytes():
            with using(language):
                (front / FRONT_PAGE).write_bytes(linked_front_page(front))
