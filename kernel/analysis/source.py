"""Python source for cells, written from templates.

In a template, `$name` is a slot, whose value goes in quoted. A `$name` that is given no value is
one of the cell's own names, a module or a temporary, which must not replace a user's variable.
"""

from __future__ import annotations

import json
import keyword
import re
import sys
import textwrap
from collections.abc import Iterable
from itertools import count
from typing import Any, TypedDict

from ..namespace import user_namespace

MODULES = {
    **{name: name for name in ("itertools", "json", "os", "re")},
    **{"plt": "matplotlib.pyplot", "np": "numpy", "pd": "pandas", "pl": "polars"},
    **{"sm": "statsmodels.api", "special": "scipy.special", "stats": "scipy.stats"},
}
# NUL marks the cell's own names, since neither a literal nor valid Python can hold one.
_OWN_NAME = re.compile("\0(\\w+)\0")


class Code(str):
    """Text that is already Python, and so is not quoted."""


class Cell(TypedDict):
    source: str
    notes: list[str]


def literal(value: object) -> str:
    """A JSON-like value as Python, with the double quotes that formatters prefer."""
    if isinstance(value, Code):
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, str) and '"' not in value:
        return f'"{repr(str(value))[1:-1]}"'
    return repr(value)


def keywords(arguments: dict[str, Any]) -> Code:
    """Keyword arguments, without those that are None."""
    given = {name: value for name, value in arguments.items() if value is not None}
    if not all(is_name(name) and name.isascii() for name in given):
        return Code(f"**{literal(given)}")
    return Code(", ".join(f"{name}={literal(value)}" for name, value in given.items()))


def fill(template: str, **slots: object) -> Code:
    def value(slot: re.Match[str]) -> str:
        return literal(slots[slot[1]]) if slot[1] in slots else f"\0{slot[1]}\0"

    return Code(re.sub(r"\$(\w+)", value, textwrap.dedent(template).strip("\n").rstrip()))


def evaluate(code: str, **values: object) -> Any:
    """The value of a filled template, so that checks see the data exactly as the cell will."""
    import numpy as np
    import pandas as pd

    return eval(code.replace("\0", ""), {"json": json, "np": np, "pd": pd, **values})


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def free_suffix(names: Iterable[str]) -> str:
    """The first of "", "_2", "_3"… with which the kernel has none of the names."""
    stems, taken = list(names), user_namespace()
    suffixes = ("" if number == 1 else f"_{number}" for number in count(1))
    return next(end for end in suffixes if not any(stem + end in taken for stem in stems))


def write_cell(lines: Iterable[str], notes: list[str], most_lines: int = sys.maxsize) -> Cell:
    """The lines below their imports, with a gap between the two if there is room."""
    body = "\n".join(lines)
    own = set(_OWN_NAME.findall(body))
    suffix = free_suffix(own - MODULES.keys())
    names = {name: _alias(name) if name in MODULES else name + suffix for name in own}
    imports = [_import(MODULES[name], names[name]) for name in MODULES if name in own]
    gap = [""] if imports and len(imports) + body.count("\n") + 1 < most_lines else []
    body = _OWN_NAME.sub(lambda name: names[name[1]], body)
    return {"source": "\n".join([*imports, *gap, body]), "notes": notes}


def _alias(name: str) -> str:
    """A module's usual name, unless the user has given that to something else."""
    module = sys.modules.get(MODULES[name])
    return name if module and user_namespace().get(name) is module else name + free_suffix([name])


def _import(module: str, alias: str) -> str:
    if module == f"scipy.{alias}":
        return f"from scipy import {alias}"
    return f"import {module}" if module == alias else f"import {module} as {alias}"
