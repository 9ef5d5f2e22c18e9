"""Python source for cells: literals, templates, and names that leave the user's own alone."""

from __future__ import annotations

import ast
import builtins
import keyword
import re
import sys
import textwrap
from collections.abc import Iterable, Sequence
from itertools import count
from string import Template
from typing import TypedDict

from ..namespace import user_namespace

# What templates may use without importing it: the statement, and the module that it binds.
_IMPORTS = {
    "itertools": ("import itertools", "itertools"),
    "os": ("import os", "os"),
    "mdates": ("import matplotlib.dates as mdates", "matplotlib.dates"),
    "plt": ("import matplotlib.pyplot as plt", "matplotlib.pyplot"),
    "np": ("import numpy as np", "numpy"),
    "pd": ("import pandas as pd", "pandas"),
    "pl": ("import polars as pl", "polars"),
    "special": ("from scipy import special", "scipy.special"),
    "stats": ("from scipy import stats", "scipy.stats"),
}
_LONGEST_NAME = 44
_LONGEST_LINE = 100


class Code(str):
    """Text that is already Python, and so is neither quoted nor searched for slots."""


class Cell(TypedDict):
    source: str
    notes: list[str]


def literal(value: object) -> str:
    """A JSON-like value as Python, with the double quotes that formatters prefer."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, str) and '"' not in value:
        return f'"{repr(str(value))[1:-1]}"'
    return repr(value)


def fill(template: str, **slots: object) -> Code:
    """The template's code, with each `$slot` as a literal. Only `Code` goes in as it is."""
    if isinstance(template, Code):
        return template
    values = {name: v if isinstance(v, Code) else literal(v) for name, v in slots.items()}
    return Code(Template(textwrap.dedent(template).strip("\n").rstrip()).substitute(values))


def indent(code: str) -> str:
    return textwrap.indent(code, "    ")


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def is_constant(code: str) -> bool:
    return not any(isinstance(node, ast.Name) for node in ast.walk(ast.parse(code)))


def fresh_name(*words: object) -> str:
    """A name made of the words, which nothing in the kernel has."""
    stem = re.sub(r"\W+", "_", "_".join(map(str, words)))[:_LONGEST_NAME].strip("_")
    if not is_name(stem):
        stem = re.sub(r"[^\w]|^(?=\d)", "_", stem, flags=re.ASCII)
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if name not in user_namespace())


def function_cell(words: Sequence[object], body: Iterable[str], variable: str) -> str:
    """A cell that defines a function of `data` and calls it, so that its temporaries stay local."""
    name, definition = function_definition(words, body)
    return f"{definition}\n\n\n{name}({variable})"


def function_definition(words: Sequence[object], body: Iterable[str]) -> tuple[str, str]:
    """The name of a new function of `data`, and its source with the imports that it needs."""
    name = fresh_name(*words)
    code = "\n".join(body).strip("\n")
    on_top, local = _imports(code)
    definition = _wrap_calls(f"def {name}(data):\n" + indent("\n".join([*local, code])))
    return name, "\n\n\n".join(filter(None, ["\n".join(on_top), definition]))


def statements_cell(code: str) -> str | None:
    """The code below its imports, or None if the user has taken a name that it needs."""
    on_top, local = _imports(code)
    return None if local else "\n\n".join(filter(None, ["\n".join(on_top), code]))


def _wrap_calls(code: str) -> str:
    """Gives each argument a line of its own in statements that are one overlong call."""
    lines = code.split("\n")
    for statement in ast.walk(ast.parse(code)):
        if not isinstance(statement, (ast.Expr, ast.Assign)):
            continue
        call, line = statement.value, lines[statement.lineno - 1]
        if len(line) <= _LONGEST_LINE or statement.end_lineno != statement.lineno:
            continue
        if isinstance(call, ast.Call) and len(call.args) + len(call.keywords) > 1:
            margin = " " * statement.col_offset
            arguments = [ast.get_source_segment(code, a) for a in (*call.args, *call.keywords)]
            start = line.encode()[: call.func.end_col_offset].decode()
            rows = "".join(f"{margin}    {argument},\n" for argument in arguments)
            lines[statement.lineno - 1] = f"{start}(\n{rows}{margin})"
    return "\n".join(lines)


def _imports(code: str) -> tuple[list[str], list[str]]:
    """The imports that can head a cell, and those whose names the user has given other values."""
    names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    used = {name.id for name in names} - assigned
    namespace = user_namespace()
    on_top: list[str] = []
    local: list[str] = []
    for name, (statement, module) in _IMPORTS.items():
        if name in used:
            taken = name in namespace and (
                namespace[name] is None or namespace[name] is not sys.modules.get(module)
            )
            (local if taken else on_top).append(statement)
    shadowed = sorted(used & namespace.keys() & vars(builtins).keys())
    if shadowed:
        local.append(f"from builtins import {', '.join(shadowed)}")
    return on_top, local
