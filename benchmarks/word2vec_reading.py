"""The time to count the words of a file as it grows, with spaces and without."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.report import print_table
from benchmarks.timing import median_seconds
from catlib import Vocabulary

PIECES = {"With spaces": "some text ", "Without": "some_text_"}


def measure(folder: str, megabytes: int) -> list[str]:
    paths = {name: Path(folder, name) for name in PIECES}
    for name, path in paths.items():
        path.write_text(PIECES[name] * (megabytes * 100_000) + " end", encoding="utf-8")
    rivals = {name: partial(Vocabulary, path, min_count=1) for name, path in paths.items()}
    return [str(megabytes), *(f"{s:.2f}" for s in median_seconds(rivals, rounds=3).values())]


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        header = ["File, MB", *(f"{name}, s" for name in PIECES)]
        print_table(header, (measure(folder, megabytes) for megabytes in (5, 50)))
