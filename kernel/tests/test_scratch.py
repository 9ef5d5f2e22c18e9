"""Scratch code shows its value, and leaves the kernel's names and history as they were."""

import pytest
from kernel.tests.live import HELPERS, QUIETLY

STATE = "print(sorted(name for name in dir() if name[0] != '_'), x, _, list(Out.values()))"


def prepare(kernel, code):
    source = f"{(HELPERS / 'scratch.py').read_text('utf-8')}\nScratchRun({code!r})"
    kernel.execute(f"__import__('builtins').exec({source!r}, {{}})", **QUIETLY)


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("import json\nfor x in range(3): y = x\ny * 5", ["10"]),
        ("x = y = 2\n1 / 0", []),
        ("%%capture\nx = y = 2", []),
    ],
)
def test_leaves_nothing(python_kernel, code, shown):
    python_kernel.run("x = 1\n6 * 7")
    before = python_kernel.run(f"{STATE};")
    prepare(python_kernel, code)
    python_kernel.execute(code, store_history=False)
    results = (one for one in python_kernel.published if one["msg_type"] == "execute_result")
    assert [one["content"]["data"]["text/plain"] for one in results] == shown
    assert python_kernel.run(STATE) == before
    python_kernel.run("y = 3\ny")
    assert python_kernel.run("print(y, _)") == "3 3\n"


def test_the_users_cell_is_left_alone_if_the_code_never_came(python_kernel):
    prepare(python_kernel, "y = 1")
    python_kernel.run("y = 1")
    assert python_kernel.run("print(y)") == "1\n"


def test_what_it_changes_in_place_is_undone(python_kernel):
    python_kernel.run("rows = []; x = 1")
    code = "x = y = 2; rows.append(x)"
    python_kernel.call("undo.begin", step="scratch", cells=[code], memory=1 << 30)
    prepare(python_kernel, code)
    python_kernel.execute(code, store_history=False)
    assert python_kernel.call("undo.end", step="scratch")["names"] == ["rows"]
