"""Describes a pandas or Polars frame in a bounded number of characters."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Sequence
from typing import Any

from .errors import HelperError
from .kinds import is_from, package_of, plain_table, type_name
from .text import count, listing, shorten, value_text

TYPED_COLUMNS = 60
SHOWN_COLUMNS = 20
SHOWN_ROWS = 50
COUNTED_CELLS = 20_000_000


def describe_frame(frame: Any, rows: int = 5) -> str:
    """Shape, types, missing counts and first rows. A series is described as its one column."""
    table = plain_table(frame)
    if table is None:
        raise HelperError(f"This is a {type_name(frame)}, not a pandas or Polars data frame.")
    if len(table.shape) == 1:
        table = table.to_frame()
    height, width = table.shape
    lines = [f"{table_kind(frame)}, {count(height, 'row')} × {count(width, 'column')}"]
    if _has_labels(table):
        lines.append(f"Index: {_index_name(table)} ({dtype_text(table.index.dtype)})")
    if width:
        lines += _describe_columns(table)
    rows = min(rows, height, SHOWN_ROWS)
    if width and rows > 0:
        lines += _first_rows(table, rows)
    return "\n".join(lines)


def is_polars(table: object) -> bool:
    return is_from(table, "polars", "DataFrame", "Series")


def table_kind(table: object) -> str:
    return f"Polars {type_name(table)}" if is_polars(table) else type_name(table)


def dtype_text(dtype: object) -> str:
    return type_name(dtype) if package_of(dtype) == "__main__" else shorten(str(dtype), 40)


def _has_labels(table: Any) -> bool:
    """Whether the index says more than each row's position."""
    if is_polars(table):
        return False
    index = table.index
    numbered = is_from(index, "pandas", "RangeIndex") and (index.start, index.step) == (0, 1)
    return not numbered or index.name is not None


def _index_name(table: Any) -> str:
    names = [value_text(name) for name in table.index.names if name is not None]
    return listing(names, len(names), 80) or "unnamed"


def column_label(column: object) -> str:
    """Quotes a name if its exact spelling would otherwise be unclear."""
    text = value_text(column, 60)
    if type(column) is not str:
        return text
    unclear = not column or column != column.strip() or not column.isprintable()
    return shorten(repr(column[:61]), 62) if unclear or text.isdigit() or "," in text else text


def _describe_columns(table: Any) -> list[str]:
    dtypes = list(table.dtypes)
    missing, exact = _missing_counts(table)
    gaps = [f", {'' if exact else 'about '}{n:,} missing" if n else "" for n in missing]
    columns = ", ".join(
        f"{column_label(name)} ({dtype_text(dtype)}{gap})"
        for name, dtype, gap in zip(table.columns[:TYPED_COLUMNS], dtypes, gaps)
    )
    lines = [f"Columns: {columns}"]
    rest = dtypes[TYPED_COLUMNS:]
    if rest:
        names = [column_label(name) for name in table.columns[TYPED_COLUMNS : TYPED_COLUMNS + 200]]
        common = Counter(rest).most_common(5)
        kinds = ", ".join(f"{number:,} {dtype_text(dtype)}" for dtype, number in common)
        lines.append(f"Further columns ({kinds}): {listing(names, len(rest), 800)}")
    if not exact:
        lines.append("Missing values were counted in a sample of the rows.")
    elif not any(missing):
        lines.append(f"No missing values{f' in the first {TYPED_COLUMNS} columns' * bool(rest)}.")
    return lines


def _missing_counts(table: Any) -> tuple[Sequence[int], bool]:
    """The counts for the first columns, and whether they are exact."""
    if is_polars(table):
        return table.null_count().row(0)[:TYPED_COLUMNS], True
    height, width = len(table), min(table.shape[1], TYPED_COLUMNS)
    step = (height * width // COUNTED_CELLS) | 1
    sample = table.iloc[::step, :width]
    scale = height / max(len(sample), 1)
    counts = [sample.iloc[:, at].isna().to_numpy().sum() for at in range(width)]
    return [round(int(found) * scale) for found in counts], step == 1


def _first_rows(table: Any, rows: int) -> list[str]:
    header = [value_text(name) for name in table.columns[:SHOWN_COLUMNS]]
    if is_polars(table):
        body = [
            ["<NA>" if cell is None else value_text(cell) for cell in row]
            for row in table[:rows, :SHOWN_COLUMNS].rows()
        ]
    else:
        head = table.iloc[:rows, :SHOWN_COLUMNS]
        columns = [_pandas_cells(head.iloc[:, at]) for at in range(len(header))]
        if _has_labels(table):
            header.insert(0, "(index)")
            columns.insert(0, [value_text(label) for label in head.index])
        body = [list(row) for row in zip(*columns)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *body])
    part = f", first {SHOWN_COLUMNS} columns" if table.shape[1] > SHOWN_COLUMNS else ""
    title = "All rows" if rows == len(table) else f"First {count(rows, 'row')}"
    return [f"{title}{part}:", text.getvalue().rstrip("\n")]


def _pandas_cells(column: Any) -> list[str]:
    cells = [
        "<NA>" if missing else value_text(cell)
        for cell, missing in zip(column.array, column.isna())
    ]
    if column.dtype.kind == "M" and all(c.endswith((" 00:00:00", "<NA>")) for c in cells):
        return [cell.removesuffix(" 00:00:00") for cell in cells]
    return cells
