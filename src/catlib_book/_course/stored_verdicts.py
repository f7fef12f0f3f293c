"""Put a verdict that is stored in a notebook of solutions into the reader's language."""

import re
from html import escape, unescape

from catlib_book._messages import say

# The text of each part of `Result._repr_html_`. A headline begins with its mark and the id.
PART = re.compile(
    r'(<strong>\S+ [\w-]+: |<div style="margin-top:[\d.]+em">)(.+?)(?=</?div|</strong)', re.S
)


def reworded(html: str) -> str:
    return PART.sub(lambda part: part[1] + _looked_up(part[2]), html)


def _looked_up(html: str) -> str:
    """The English is the message's id, but for the count in a function's verdict."""
    english = unescape(re.sub("</?code>", "`", html))
    text = say(english)
    if text == english and (count := re.fullmatch(r"([^\d{}]+)(\d+)([^\d{}]+)", english)):
        text = say(count[1] + "{count}" + count[3], count=count[2])
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(text))
