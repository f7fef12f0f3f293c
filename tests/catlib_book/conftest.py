from functools import cache

import pytest

import catlib
from tools.solutions import printed_solutions


@cache
def worked_answer(name):
    found = {}
    names = {**vars(catlib), "check": found.__setitem__}
    exec(f"import numpy as np\n{printed_solutions()[name]}", names)
    return found[name]


@pytest.fixture(scope="session")
def solution():
    """Look up what an exercise's worked solution hands to `check`."""
    return worked_answer
