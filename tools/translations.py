"""List what each translation lacks. With --update, first bring its catalogues up to the English."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from catlib_book._course import pages
from catlib_book._course.passages import catalogue_of, passages
from catlib_book._course.plain import MARKDOWN
from catlib_book._languages import ENGLISH, LANGUAGES, LOCALE, read_catalogue
from tools import messages

CHAPTERS = pages.chapters()[:9]
OTHER_PAGES = "index.md", "study.md", "progress.md", "review.md", "reference/calculus.md"
PAGES = [
    *(pages.BOOK / name for name in OTHER_PAGES),
    *CHAPTERS,
    *(pages.BOOK / "solutions" / chapter.name for chapter in CHAPTERS),
]
# A translation may add to these, as when it explains an example, but may lose none.
KEPT = {
    "formula": r"\$\$.+?\$\$|\$.+?\$",
    "code": r"`.+?`",
    "link": r"\]\(.*?\)",
    "tag": r"</?[a-z!][^<>]*>",
    "number": r"\d+(?:[.,]\d+)*",
}
SAME = {"star": "★", "column": r"\|", "placeholder": r"\{\{|\}\}|\{[^{}]*\}|%\(\w+\)s"}


@cache
def english() -> dict[str, list[str]]:
    """Return the ids that belong in each catalogue. A message stands in one alone."""
    found = {catalogue_of(page): [text for text, _ in passages(page)] for page in PAGES}
    found["messages-scripts"] = messages.of_scripts()
    groups = {"messages": messages.of_the_program()}
    groups |= {f"messages-{chapter.stem}": messages.of_exercises(chapter) for chapter in CHAPTERS}
    seen = set(found["messages-scripts"])
    for name, ids in groups.items():
        found[name] = [id for id in ids if id not in seen]
        seen.update(ids)
    return {name: list(dict.fromkeys(ids)) for name, ids in found.items()}


def faults(id: str, text: str, is_markdown: bool) -> Iterator[str]:
    """Yield what a translation has lost or broken."""

    def found(pattern: str, source: str) -> Counter[str]:
        return Counter(re.findall(pattern, source))

    for kind, pattern in KEPT.items():
        if lost := found(pattern, id) - found(pattern, text):
            yield f"lost the {kind} {', '.join(lost)}"
    for kind, pattern in SAME.items():
        is_checked = (kind == "placeholder") != is_markdown and (kind != "column" or id[0] == "|")
        ours, theirs = found(pattern, id), found(pattern, text)
        if is_checked and (ours != theirs if is_markdown else set(ours) != set(theirs)):
            yield f"has not the same {kind}s"
    if is_markdown:
        ours_drawn, drawn = (
            MARKDOWN.renderInline(re.sub(r"\$.+?\$", "$x$", t)) for t in (id, text)
        )
        if "*" in re.sub("<code>.*?</code>", "", drawn):
            yield "leaves raw asterisks: end the bold before a bracket, a quote or a formula"
        if drawn.count("<strong>") < ours_drawn.count("<strong>"):
            yield "lost some bold"
        if drawn.count("<a ") < ours_drawn.count("<a "):
            yield "broke a link"
        if "\n" in text or "~" in re.sub(r"\$.+?\$|`.+?`", "", text):
            yield "has a line break or a ~, which JupyterLab would take for a deletion"
        if [t.type for t in MARKDOWN.parse(id)] != [t.type for t in MARKDOWN.parse(text)]:
            yield "would become another kind of block, such as a list"


def write(path: Path, catalogue: Catalog) -> None:
    undated = datetime(2026, 1, 1, tzinfo=UTC)
    plain = Catalog(
        path.parent.name,
        header_comment="# Translated by a language model. See docs/translation.md.",
        project="catlib-book",
        creation_date=undated,
        revision_date=undated,
        fuzzy=False,
    )
    for entry in filter(lambda entry: entry.id, catalogue):
        entry.flags &= {"fuzzy"}
        plain[entry.id] = entry
    with path.open("wb") as file:
        write_po(file, plain, width=100, include_previous=True)


def update(path: Path, ids: list[str]) -> None:
    """A passage whose English has changed keeps its translation, marked as fuzzy."""
    catalogue, template = read_catalogue(path), Catalog()
    for id in ids:
        template.add(id)
    is_begun = any(entry.string for entry in catalogue if entry.id)
    catalogue.update(template, no_fuzzy_matching=not is_begun)
    write(path, catalogue)


def problems(path: Path, ids: list[str]) -> Iterator[tuple[str, str]]:
    catalogue = read_catalogue(path)
    for id in ids:
        if not (entry := catalogue.get(id)) or not entry.string:
            yield "missing", id
        elif entry.fuzzy:
            yield "out of date", id
        else:
            is_markdown = not path.name.startswith("messages")
            yield from ((fault, id) for fault in faults(id, str(entry.string), is_markdown))
    for old in {str(entry.id) for entry in catalogue if entry.id} - set(ids):
        yield "no longer in the English", old


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("names", nargs="*", help="catalogues, such as 04-softmax; all by default")
    options, count, wanted = parser.parse_args(), 0, english()
    if unknown := set(options.names) - set(wanted):
        parser.error(f"{', '.join(unknown)} is not among {', '.join(wanted)}")
    for language in LANGUAGES.keys() - {ENGLISH}:
        for name in options.names or wanted:
            path = LOCALE / language / f"{name}.po"
            if options.update:
                update(path, wanted[name])
            for problem, id in problems(path, wanted[name]):
                print(f"{language}/{path.name}: {problem}: {id[:70]!r}")
                count += 1
    print(f"{count} to mend." if count else "Every translation is complete and up to date.")
    return min(count, 1)


if __name__ == "__main__":
    sys.exit(main())
