"""The columns of the user's tables, for mentions and for inline completion."""

from __future__ import annotations

import contextlib
from typing import Any

from .errors import HelperError
from .frames import describe_frame, dtype_text
from .kinds import is_polars, plain_table
from .namespace import lookup
from .secrecy import secret_test
from .text import shorten, value_text

MOST_COLUMNS = 500
_LONGEST_NAME = 200
_SHOWN_ROWS = 10


def names(tables: list[str]) -> dict[str, list[dict[str, str]]]:
    """The columns of those variables that are tables, spelled exactly as they are."""
    found = {}
    for name in tables:
        with contextlib.suppress(HelperError):
            table = _table(name)
            columns = zip(_labels(table), table.dtypes)
            found[name] = [{"name": label, "type": dtype_text(dtype)} for label, dtype in columns]
    return found


def describe(name: str, column: str) -> str:
    table = _table(name)
    labels = _labels(table)
    if column not in labels:
        raise HelperError(f"{name} has no column named {column!r}.")
    if secret_test()(name):
        return "The values are not shown: they may be secret."
    at = labels.index(column)
    only = table[:, [at]] if is_polars(table) else table.iloc[:, [at]]
    return describe_frame(only, _SHOWN_ROWS).text()


def _table(name: str) -> Any:
    table = plain_table(lookup(name))
    if table is None or len(table.shape) == 1:
        raise HelperError(f"{name} is not a table.")
    return table


def _labels(table: Any) -> list[str]:
    return [
        shorten(label, _LONGEST_NAME) if type(label) is str else value_text(label)
        for label in table.columns[:MOST_COLUMNS]
    ]
