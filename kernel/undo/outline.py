"""The shape, columns and types of a frame, series or array."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ..frames import column_label, dtype_text
from ..kinds import is_from, is_polars, plain_table
from .contents import is_array

_KINDS = {
    "i": "integer",
    "u": "integer",
    "f": "float",
    "b": "boolean",
    "M": "date",
    "m": "duration",
}
_POLARS_KINDS = {
    "Int": "integer",
    "UInt": "integer",
    "Float": "float",
    "Bool": "boolean",
    "Date": "date",
    "Duration": "duration",
    "String": "text",
    "Categorical": "category",
}

ColumnKey = tuple[str, int]
"""A column's name, and how many columns before it have the same. A series has the name ""."""


@dataclass
class Column:
    position: int
    dtype: str
    kind: str
    """The type in plain words."""


@dataclass
class Outline:
    shape: tuple[int, ...]
    columns: dict[ColumnKey, Column] | None
    """None for an array."""


def outline_of(value: Any) -> Outline | None:
    if is_array(value):
        return Outline(value.shape, None)
    table = plain_table(value)
    if table is None:
        return None
    is_series = len(table.shape) == 1
    names = [""] if is_series else [column_label(name) for name in list(table.columns)]
    seen: Counter[str] = Counter()
    texts: dict[int, str] = {}
    columns = {}
    dtypes = [table.dtype] if is_series else list(table.dtypes)
    for position, (name, dtype) in enumerate(zip(names, dtypes)):
        text = texts.get(id(dtype)) or texts.setdefault(id(dtype), dtype_text(dtype))
        columns[name, seen[name]] = Column(position, text, _kind(table, position, dtype, text))
        seen[name] += 1
    return Outline(tuple(table.shape), columns)


def column_at(table: Any, position: int) -> Any:
    if len(table.shape) == 1:
        return table
    return table.to_series(position) if is_polars(table) else table.iloc[:, position]


def _kind(table: Any, position: int, dtype: Any, text: str) -> str:
    if is_polars(table):
        return next((kind for start, kind in _POLARS_KINDS.items() if text.startswith(start)), text)
    if is_from(dtype, "pandas", "StringDtype") or dtype.kind == "U":
        return "text"
    if text == "object":
        cells = column_at(table, position).to_numpy()
        return "text" if any(type(cell) is str for cell in cells[:: len(cells) // 50 + 1]) else text
    return _KINDS.get(dtype.kind, text)
