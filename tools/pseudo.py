"""A pseudo-translation into Cyrillic letters, which shows up any code that leans on English."""

import re
from string import ascii_letters

CYRILLIC = "абвгдежзиклмнопрстуфхцчшщэ"
LETTERS = str.maketrans(ascii_letters, CYRILLIC + CYRILLIC.upper())
# What a translator leaves alone: placeholders, code, formulas, addresses, tags and options.
KEPT = re.compile(
    r"(```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\{solution\} \S+|\{[^{}]*\}|\]\([^)]*\)|<[^<>\n]*>"
    r"|%\(\w+\)s|(?<=\n):[\w-]+:[^\n]*)",
    re.DOTALL,
)


def translated(text: str) -> str:
    return "".join(p if i % 2 else p.translate(LETTERS) for i, p in enumerate(KEPT.split(text)))


class Catalogue(dict[str, str]):
    """Has a translation for whatever it is asked."""

    def get(self, id: str, _: object = None) -> str:
        return translated(id)
