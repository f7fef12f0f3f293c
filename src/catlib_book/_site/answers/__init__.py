"""A Sphinx extension that lets a reader answer the exercises, and run the cells, in the page.

The build writes what each exercise needs into its page; `static/answers` does the rest.
"""

from sphinx.application import Sphinx

from catlib_book._site.answers import boxes, cells


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", boxes.mark_answer_cells)
    app.connect("doctree-read", cells.mark_cells)
    for sheet in "answers/answers.css", "answers/cells/cells.css", "answers/review/review.css":
        app.add_css_file(sheet, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
