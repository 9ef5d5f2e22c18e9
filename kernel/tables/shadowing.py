"""Keeps the loading code and the user's variables out of each other's way."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Mapping

from ..kinds import is_module


def avoid_variables(code: str, bindings: Mapping[str, object]) -> str:
    """Renames the modules that an import would overwrite, and the built-ins that are hidden."""
    nodes = list(ast.walk(ast.parse(code)))
    imports = [node.names[0] for node in nodes if isinstance(node, ast.Import)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    taken = {name for name, value in bindings.items() if not is_module(value)}
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    hidden = ({name.id for name in names} & vars(builtins).keys() & taken) - assigned
    overwritten = {each.asname or each.name for each in imports} & taken
    edits: list[tuple[ast.alias | ast.Name, str]] = [
        (each, f"{each.name} as _{each.asname or each.name}")
        for each in imports
        if (each.asname or each.name) in overwritten
    ]
    edits += [(name, f"_{name.id}") for name in names if name.id in hidden | overwritten]
    # The parser counts columns in bytes.
    lines = code.encode().split(b"\n")
    for node, text in sorted(edits, key=lambda edit: -edit[0].col_offset):
        line = lines[node.lineno - 1]
        lines[node.lineno - 1] = (
            line[: node.col_offset] + text.encode() + line[node.end_col_offset :]
        )
    restored = "".join(f"from builtins import {name} as _{name}\n" for name in sorted(hidden))
    return restored + b"\n".join(lines).decode()
