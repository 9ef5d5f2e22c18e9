"""Writing a table to Excel without changing what its values mean."""

from __future__ import annotations

from typing import Any

from ..errors import HelperError
from .checks import require
from .dtypes import inferred
from .source import fill, literal
from .table import Label, Table

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f]"
_FIRST_INEXACT = 10**15

_WRITE = """
    with pd.ExcelWriter($path, engine="openpyxl") as writer:
        data.to_excel(writer, index=False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # so that text such as "=1+1" is no formula
"""


def workbook_lines(table: Table, path: str) -> list[str]:
    """Lines that write `data`."""
    import pandas as pd

    require("openpyxl", "Excel")
    table.simplify_labels()
    if table.has_row_labels:
        table.reset_index()
    rows, columns = table.frame.shape
    if rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        raise HelperError(
            f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns, but "
            f"{table.variable} has {rows:,} and {columns:,}. Export to CSV or Parquet."
        )
    _check_text(pd.Series(table.labels, dtype=object), "The header")
    for label in table.labels:
        _prepare_column(table, label)
    return [*table.setup(), fill(_WRITE, path=path)]


def _prepare_column(table: Table, label: Label) -> None:
    values = table.values(label)
    if _has_time_zone(values):
        table.convert_to_text(label)
        table.notes.append(f"Excel has no time zones, so {literal(label)} is written as text.")
    elif inferred(values) == "integer" and (values.dropna().abs() >= _FIRST_INEXACT).any():
        table.convert(label, values.astype("string"), '$values.astype("string")')
        table.notes.append(f"Excel keeps only 15 digits, so {literal(label)} is written as text.")
    elif table.kind(label) in ("text", "other"):
        _check_text(values, f"Column {literal(label)}")


def _has_time_zone(values: Any) -> bool:
    if values.dtype == object and inferred(values) != "string":
        return any(getattr(value, "tzinfo", None) for value in values)
    return getattr(values.dtype, "tz", None) is not None


def _check_text(values: Any, place: str) -> None:
    text = values.dropna().astype(str)
    if text.str.contains(_CONTROL_CHARACTER).any() or (text.str.len() > _MOST_CHARACTERS).any():
        raise HelperError(
            f"{place} has text that Excel cannot store: control characters, or over "
            f"{_MOST_CHARACTERS:,} characters. Clean it first, or export to CSV or Parquet."
        )
