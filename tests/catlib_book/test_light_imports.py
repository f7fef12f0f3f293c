"""The library and the checker need NumPy and nothing heavier."""

import json
import subprocess
import sys

from catlib_book.exercises import EXERCISES
from tools.solutions import printed_solutions

THIRD_PARTY = """
import sys
before = set(sys.modules)
import catlib
from catlib_book import check
from catlib_book.exercises import EXERCISES
assert len(EXERCISES)
new = {name.partition(".")[0] for name in sys.modules.keys() - before}
print(*sorted(n for n in new - sys.stdlib_module_names if getattr(sys.modules[n], "__file__", "")))
"""

ONLY_NUMPY = """
import json, sys

class Refuse:
    def find_spec(self, name, *_):
        allowed = {*sys.stdlib_module_names, "catlib", "catlib_book", "mpmath", "numpy"}
        if name.partition(".")[0] not in allowed:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Refuse())

import catlib
from catlib_book import check
from catlib_book.exercises import EXERCISES

found = {}
for name, code in json.load(sys.stdin).items():
    answers = {}
    exec("import numpy as np\\n" + code, {**vars(catlib), "check": answers.__setitem__})
    verdicts = [check(name, mistake.answer) for mistake in EXERCISES[name].mistakes]
    found[name] = [check(name, answers[name]).status, [verdict.hint for verdict in verdicts]]
    assert "ModuleNotFoundError" not in repr(verdicts), name
print(json.dumps(found))
"""


def run(program, **options):
    return subprocess.check_output([sys.executable, "-c", program], text=True, **options)


def test_importing_loads_numpy_alone():
    assert run(THIRD_PARTY).split() == ["catlib", "catlib_book", "numpy"]


def test_every_check_works_where_only_numpy_and_mpmath_can_be_imported():
    printed = run(ONLY_NUMPY, input=json.dumps(printed_solutions()))
    assert json.loads(printed.splitlines()[-1]) == {
        name: ["passed", [mistake.hint for mistake in exercise.mistakes]]
        for name, exercise in EXERCISES.items()
    }
