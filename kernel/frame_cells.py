"""Shows what a pandas or Polars frame holds: some rows, and the values that columns repeat."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Sequence
from typing import Any

from .kinds import is_from, is_polars
from .text import LONGEST_TEXT, listing, shorten_apart, value_text

SHOWN_COLUMNS = 20
FEW_VALUES = 20
SEARCHED_CELLS = 2_000_000
_GLANCED_ROWS = 500
#: Longer names are not repeated above the rows.
_HEADER_CHARACTERS = 250


def first_rows(table: Any, rows: int, with_index: bool) -> str:
    width = min(table.shape[1], SHOWN_COLUMNS)
    header = [value_text(name, LONGEST_TEXT) for name in table.columns[:width]]
    columns = [_cells(_column(table, at).head(rows)) for at in range(width)]
    if with_index:
        header.insert(0, "(index)")
        columns.insert(0, [value_text(label, LONGEST_TEXT) for label in table.index[:rows]])
    lines = list(zip(*(shorten_apart(column, 40) for column in columns)))
    title = "All rows" if rows == len(table) else "First rows"
    title += f", first {width} columns" * (table.shape[1] > width)
    if len("".join(header)) > _HEADER_CHARACTERS:
        title += ", after the index" * with_index + ", in the order above"
    else:
        lines.insert(0, tuple(header))
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return f"{title}:\n{text.getvalue()[:-1]}"


def repeated_values(table: Any, labels: Sequence[str], unlisted: str | None) -> str:
    """A line for each text column with few values. Columns that have the same ones share it."""
    step = (len(table) * len(labels) // SEARCHED_CELLS) | 1
    columns: dict[tuple[str, ...], list[str]] = {}
    for at, label in enumerate(labels):
        if label != unlisted and (values := _few_values(_column(table, at), step)):
            columns.setdefault(values, []).append(label)
    lines = [
        f"  {listing(names, len(names), 200)}: {', '.join(map(repr, shorten_apart(values, 60)))}"
        for values, names in columns.items()
    ]
    heading = "Distinct values:" if step == 1 else "Distinct values, in a sample:"
    return "\n".join([heading, *lines]) if lines else ""


def _column(table: Any, at: int) -> Any:
    return table.to_series(at) if is_polars(table) else table.iloc[:, at]


def _few_values(column: Any, step: int) -> tuple[str, ...]:
    # The start rules out most columns, and spares the hashing of the rest.
    start = column.head(_GLANCED_ROWS)
    if start.count() and _distinct_texts(start) is None:
        return ()
    sample = column.gather_every(step) if is_polars(column) else column.iloc[::step]
    values = _distinct_texts(sample) or []
    if len(values) == sample.count():
        return ()
    # Spellings of one word come together.
    return tuple(sorted(values, key=lambda text: (text.strip().casefold(), text)))


def _distinct_texts(column: Any) -> list[str] | None:
    """None unless the column holds text, and few different ones."""
    if is_polars(column):
        is_text = is_from(column.dtype, "polars", "String", "Categorical", "Enum")
        values = column.drop_nulls().unique() if is_text else None
    else:
        kinds = column.cat.categories if column.dtype.name == "category" else column
        is_text = sys.modules["pandas"].api.types.infer_dtype(kinds) == "string"
        values = column.dropna().unique() if is_text else None
    return None if values is None or len(values) > FEW_VALUES else list(map(str.__str__, values))


def _cells(column: Any) -> list[str]:
    if is_polars(column):
        pairs = zip(column.to_list(), column.is_null())
    else:
        pairs = zip(column.array, column.isna())
    cells = ["<NA>" if missing else value_text(cell, LONGEST_TEXT) for cell, missing in pairs]
    is_date = (
        is_from(column.dtype, "polars", "Datetime") or getattr(column.dtype, "kind", "") == "M"
    )
    if is_date and all(cell.endswith((" 00:00:00", "<NA>")) for cell in cells):
        return [cell.removesuffix(" 00:00:00") for cell in cells]
    return cells
