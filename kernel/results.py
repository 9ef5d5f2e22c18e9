"""Keeps the last value of some code under a name."""

from __future__ import annotations

import ast
import itertools

from .errors import HelperError
from .namespace import shell, user_namespace


def name_last_value(code: str) -> dict[str, str]:
    """The code with its last expression assigned to a name, and then shown as before."""
    code = code.replace("\r\n", "\n")
    last, from_end = _last_statement(code)
    if isinstance(last, ast.Assign) and isinstance(last.targets[0], ast.Name):
        return {"name": last.targets[0].id, "code": code}
    if not isinstance(last, ast.Expr):
        raise HelperError("The code does not end in an expression.")
    if isinstance(last.value, ast.Name):
        return {"name": last.value.id, "code": code}
    name = _free_name(code)
    lines = code.rstrip().split("\n")
    # The parser counts columns in bytes.
    line = lines[from_end].encode()
    before, after = line[: last.col_offset].decode(), line[last.col_offset :].decode()
    lines[from_end] = f"{before}{name} = {after}"
    assigned = "\n".join(lines)
    return {"name": name, "code": assigned if assigned.endswith(";") else f"{assigned}\n{name}"}


def keep_output(count: int | None) -> str:
    """Binds the value that a cell showed to a new name, and returns that name."""
    namespace = user_namespace()
    outputs = namespace.get("_oh")
    if not isinstance(outputs, dict) or count not in outputs:
        raise HelperError("The cell showed no value.")
    name = _free_name("")
    namespace[name] = outputs[count]
    return name


def _last_statement(code: str) -> tuple[ast.stmt | None, int]:
    """None if it is a magic. Its line counts from the end, as IPython may join earlier ones."""
    try:
        python = getattr(shell(), "transform_cell", str)(code).rstrip()
        last = ast.parse(python).body[-1]
    except (SyntaxError, IndexError):
        return None, 0
    lines = python.split("\n")[last.lineno - 1 :]
    return last if code.rstrip().split("\n")[-len(lines) :] == lines else None, -len(lines)


def _free_name(code: str) -> str:
    taken = user_namespace()
    names = (f"result_{number}" for number in itertools.count(1))
    return next(name for name in names if name not in taken and name not in code)
