"""Let JupyterLab draw the copies that version 0.1 made, which are in MyST."""

from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from catlib_book._course import pages
from catlib_book._course.copies import make_plain


class PlainContents(AsyncLargeFileManager):
    """Serves such a notebook in plain Markdown. Its file changes only when the learner saves."""

    async def get(self, path: str, *arguments: Any, **options: Any) -> dict[str, Any]:
        model: dict[str, Any] = await super().get(path, *arguments, **options)  # type: ignore[no-untyped-call]
        if model["type"] == "notebook" and model["content"]:
            make_plain(model["content"], pages.BOOK / model["path"])
        return model
