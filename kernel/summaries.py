"""One short line for any value, without running code of the user's."""

from __future__ import annotations

import collections
import itertools
import types
import zlib
from typing import Any

from .frames import column_labels, dtype_text, table_kind
from .kinds import is_a, is_from, is_polars, loaded_class, package_of, plain_table, type_name
from .lazy import lazy_summary
from .text import count, listing, scalar_text, shorten

CONTAINERS = (list, tuple, dict, set, frozenset, collections.deque)
LONGEST_LINE = 330
_TYPED_CHARACTERS = 130
_COLUMN_CHARACTERS = 260
# Only strings this long show their length, since a shorter one might be a password.
_LONG_STRING = 200


def summary(value: Any, secret: bool = False) -> str:
    """Type and shape. Shows the value of a number or date that is not secret, never a string's."""
    try:
        text = _shaped(value) or _scalar(value, secret) or lazy_summary(value) or _other(value)
    except Exception:  # A half-built or corrupt object must not hide the other variables.
        text = type_name(value)
    return shorten(text, LONGEST_LINE)


def plain_array(value: Any) -> Any:
    """A NumPy array as its base class, so that no override runs. None for anything else."""
    ndarray = loaded_class("numpy", "ndarray")
    return ndarray.view(value, ndarray) if ndarray and is_a(value, ndarray) else None


def shape_text(shape: tuple[int, ...]) -> str:
    return "×".join(map(str, shape)) or "0-d"


def _shaped(value: Any) -> str | None:
    for base in CONTAINERS:
        if is_a(value, base):
            return f"{type_name(value)} of {count(base.__len__(value), 'item')}"
    table = plain_table(value)
    if table is not None:
        head = f"{table_kind(value)} {shape_text(table.shape)}"
        if len(table.shape) == 1:
            return f"{head} {dtype_text(table.dtype)}"
        return f"{head}: {_columns(table)}" if table.shape[1] else head
    array = plain_array(value)
    if array is None and package_of(value) == "pandas" and is_from(value, "pandas", "Index"):
        array = value
    if array is not None:
        return f"{type_name(value)} {shape_text(array.shape)} {dtype_text(array.dtype)}"
    return None


def _columns(table: Any) -> str:
    names = table.columns if is_polars(table) else table.columns.tolist()
    dtypes = list(table.dtypes)
    texts = {key: dtype_text(dtype) for key, dtype in {id(d): d for d in dtypes}.items()}
    labels = column_labels(names, 60)
    columns = [f"{label} ({texts[id(dtype)]})" for label, dtype in zip(labels, dtypes)]
    if sum(len(column) + 2 for column in columns) <= _COLUMN_CHARACTERS:
        return ", ".join(columns)
    # Drop types before names, because a model invents the names that it is not told.
    lengths = itertools.accumulate(len(column) + 2 for column in columns)
    typed = sum(length <= _TYPED_CHARACTERS for length in lengths)
    text = listing(columns[:typed] + labels[typed:], len(columns), _COLUMN_CHARACTERS)
    # The checksum makes the line change when a column that is left out changes.
    checksum = zlib.crc32("".join(columns).encode(errors="replace"))
    return f"{text} #{checksum & 0xFFFFFF:06x}"


def _scalar(value: Any, secret: bool) -> str | None:
    for base, unit in ((str, "character"), (bytes, "byte"), (bytearray, "byte")):
        if is_a(value, base):
            length = base.__len__(value)
            size = f" of {count(length, unit)}" if length >= _LONG_STRING and not secret else ""
            return type_name(value) + size
    if value is None:
        return "None"
    text = None if secret else scalar_text(value)
    return text and f"{type_name(value)} {shorten(text, 60)}"


def _other(value: Any) -> str:
    if type(value) is types.FunctionType:
        code = value.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        return f"function({listing(names, len(names), 80)})"
    if is_a(value, type):
        return "class"
    package = package_of(value)
    return type_name(value) + ("" if package in ("", "builtins", "__main__") else f" ({package})")
