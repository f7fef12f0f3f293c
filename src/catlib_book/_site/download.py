"""Offer each notebook for download, as `catlib-book study` would copy it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from catlib_book._course.copies import as_bytes, fresh_copy


def offer_notebook(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    if context.get("page_source_suffix") != ".ipynb":
        return
    path = Path(app.env.doc2path(page))
    name = f"solutions-{path.name}" if path.parent.name == "solutions" else path.name
    # From file://, a browser may show a linked notebook as raw JSON. A data URL is always saved.
    url = f"data:application/x-ipynb+json;base64,{b64encode(as_bytes(fresh_copy(path))).decode()}"
    link = f'<a download="{name}" href="{url}">Download this notebook</a>'
    context["body"] = context["body"].replace(
        "</h1>", f'</h1>\n<p class="catlib-download">{link}</p>', 1
    )
