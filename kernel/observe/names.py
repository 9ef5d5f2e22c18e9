"""The variables that a run uses without its own Python naming them."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from ..kinds import package_of, plain_table
from ..undo.names import Names

_LONGEST_QUERY = 100_000
_WORD = re.compile(r"\w+")
_MENTIONS_SQL = re.compile(r"(?i)\bselect\s|\bduckdb\b|\.sql\(|(?:^|[\"'])\s*from\s")
# Where SQL names a table. One that follows a comma may also be a column.
_TABLE = re.compile(
    r"(?:\b(?:from|join|pivot|unpivot|summarize|describe|table)[\s(]|,)[\s\"']*(\w+)(?![\w.])",
    re.IGNORECASE,
)
_TABLE_PACKAGES = ("duckdb", "_duckdb", "polars", "pyarrow")


def words_in(source: str) -> set[str]:
    """Every name that the cell could use, in magics too, spelt as Python binds it."""
    return set(_WORD.findall(unicodedata.normalize("NFKC", source)))


def tables_in(text: str, bindings: dict[str, Any]) -> set[str]:
    """DuckDB and Polars look up a query's tables among the variables, where nothing can watch."""
    if len(text) > _LONGEST_QUERY or not _MENTIONS_SQL.search(text):
        return set()
    return {name for name in bindings.keys() & _TABLE.findall(text) if _is_table(bindings[name])}


def names_behind(value: Any, names: Names, bindings: dict[str, Any]) -> set[str]:
    """What using a value may read: the globals of its functions, and the tables of its queries."""
    texts = [value] if type(value) is str else names.texts
    tables = (tables_in(text, bindings) for text in texts)
    return (bindings.keys() & (names.used | names.measured)).union(*tables)


def _is_table(value: Any) -> bool:
    return plain_table(value) is not None or package_of(value) in _TABLE_PACKAGES
