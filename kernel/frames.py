"""Describes a pandas or Polars frame in a bounded number of characters."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from .errors import HelperError
from .frame_cells import first_rows, repeated_values
from .kinds import is_from, is_polars, package_of, plain_table, type_name
from .text import LONGEST_TEXT, count, listing, shorten, shorten_apart, value_text

TYPED_COLUMNS = 60
NAMED_COLUMNS = 500
COUNTED_CELLS = 20_000_000
FIRST_ROWS = 5
#: A table within both of these is shown whole.
SMALL_ROWS, SMALL_CELLS = 40, 400

_LONGEST_NAME = 80
#: This many columns in a row, named alike but for a number or a month, are given as a range.
_SERIES = 12
_COUNTER = re.compile(r"\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b", re.I)


class Description(NamedTuple):
    """In the order in which the parts are needed."""

    table: str
    details: str = ""
    rows: str = ""

    def text(self) -> str:
        return "\n".join(filter(None, self))


def describe_frame(frame: Any, rows: int | None = None, unlisted: str | None = None) -> Description:
    """Shape, types, missing counts, rows, and the values of columns but `unlisted`.

    A series is described as its one column.
    """
    table = plain_table(frame)
    if table is None:
        raise HelperError(f"This is a {type_name(frame)}, not a pandas or Polars data frame.")
    if len(table.shape) == 1:
        table = table.to_frame()
    height, width = table.shape
    lines = [f"{table_kind(frame)}, {count(height, 'row')} × {count(width, 'column')}"]
    if _has_labels(table):
        lines.append(f"Index: {_index_name(table)} ({dtype_text(table.index.dtype)})")
    if not width:
        return Description("\n".join(lines))
    labels = column_labels(list(table.columns[:NAMED_COLUMNS]))
    if rows is None:
        rows = height if height <= SMALL_ROWS and height * width <= SMALL_CELLS else FIRST_ROWS
    rows = min(rows, height)
    return Description(
        "\n".join(lines + _describe_columns(table, labels)),
        repeated_values(table, labels[:TYPED_COLUMNS], unlisted)
        if height > min(rows, FIRST_ROWS)
        else "",
        first_rows(table, rows, _has_labels(table)) if rows else "",
    )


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


def column_label(column: object, limit: int = 60) -> str:
    """Quotes a name if its exact spelling would otherwise be unclear."""
    text = value_text(column, limit)
    if type(column) is not str:
        return text
    unclear = not column or column != column.strip() or not column.isprintable()
    quoted = shorten(repr(column[: limit + 1]), limit + 2)
    return quoted if unclear or text.isdigit() or "," in text else text


def column_labels(columns: Sequence[object], limit: int = _LONGEST_NAME) -> list[str]:
    """Long names, such as the parts of one question in a survey, stay apart."""
    return shorten_apart([column_label(column, LONGEST_TEXT) for column in columns], limit)


def _describe_columns(table: Any, labels: list[str]) -> list[str]:
    dtypes = list(table.dtypes)
    runs = _runs(labels, dtypes)[:TYPED_COLUMNS]
    typed = runs[-1].stop
    missing, exact = _missing_counts(table, typed)
    names = _with_whole_stems(table.columns, labels)
    entries = (
        _entry(names[run.start : run.stop], dtypes[run.start], missing[run.start : run.stop], exact)
        for run in runs
    )
    lines = [f"Columns: {', '.join(entries)}"]
    if rest := dtypes[typed:]:
        common = Counter(rest).most_common(5)
        kinds = ", ".join(f"{number:,} {dtype_text(dtype)}" for dtype, number in common)
        lines.append(f"Further columns ({kinds}): {listing(labels[typed:], len(rest), 800)}")
    if not exact:
        lines.append("Missing values were counted in a sample of the rows.")
    elif not any(missing):
        lines.append(f"No missing values{f' in the first {typed} columns' * bool(rest)}.")
    return lines


def _runs(labels: list[str], dtypes: list[Any]) -> list[range]:
    """Each column by itself, or with the others of its series."""
    runs: list[range] = []
    kinds = (
        (_COUNTER.sub("0", label) if len(label) < 40 else at, dtype_text(dtype))
        for at, (label, dtype) in enumerate(zip(labels, dtypes))
    )
    for _, alike in itertools.groupby(kinds):
        start, length = runs[-1].stop if runs else 0, len(list(alike))
        size = length if length >= _SERIES else 1
        runs += [range(at, at + size) for at in range(start, start + length, size)]
    return runs


def _with_whole_stems(columns: Sequence[object], labels: list[str]) -> list[str]:
    """Spells out the first of the names that share a long start, so that it is said once."""
    names = list(labels)
    seen: set[str] = set()
    for at, label in enumerate(labels):
        stem, _, rest = label.partition("…")
        if rest and stem not in seen and len(seen) < 10:
            seen.add(stem)
            names[at] = column_label(columns[at], 300)
    return names


def _entry(names: list[str], dtype: object, missing: Sequence[int], exact: bool) -> str:
    gaps = " to ".join(f"{number:,}" for number in sorted({min(missing), max(missing)}))
    facts = dtype_text(dtype) + f", {'about ' * (not exact)}{gaps} missing" * any(missing)
    if len(names) == 1:
        return f"{names[0]} ({facts})"
    return f"{names[0]}, {names[1]} … {names[-1]} ({len(names)} columns, each {facts})"


def _missing_counts(table: Any, width: int) -> tuple[Sequence[int], bool]:
    """The counts for the first columns, and whether they are exact."""
    if is_polars(table):
        return table.null_count().row(0)[:width], True
    step = (len(table) * width // COUNTED_CELLS) | 1
    sample = table.iloc[::step, :width]
    scale = len(table) / max(len(sample), 1)
    counts = [sample.iloc[:, at].isna().to_numpy().sum() for at in range(width)]
    return [round(int(found) * scale) for found in counts], step == 1
