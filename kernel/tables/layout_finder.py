"""Finds where the table lies in a grid of cells, be it delimited text or a sheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from .cells import VALUES, Row, cell_at, extent, filled, is_blank, kind_of
from .facts import has_fact_label
from .footer import find_end
from .header import Header, find_header, is_all_labels, is_rule, joined_names
from .layout import Layout
from .layout_notes import report_layout, report_other_tables
from .notes import Notes
from .shape import Shape

#: If one of these options is a list, detection is skipped and pandas gets it as it is.
_BEYOND_DETECTION = ("skiprows", "header")


def find_layout(
    rows: Sequence[Row], given: dict[str, Any], notes: Notes, whole: bool = True
) -> Layout | None:
    """Finds the table's layout. None if the caller's options leave nothing to detect."""
    if any(isinstance(given.get(name), list) for name in _BEYOND_DETECTION):
        return None
    skip = given.get("skiprows", 0)
    tables = [range(part.start + skip, part.stop + skip) for part in _tables(rows[skip:])]
    if not tables:
        return None
    placed = "skiprows" in given or given.get("header") is not None
    place = _given_place(rows, given) if placed else None
    if place is None:
        table = max(tables, key=lambda part: sum(len(filled(rows[at])) for at in part[:5000]))
    else:
        table = range(place, next((part.stop for part in tables if place in part), len(rows)))
    layout = _lay_out(rows, table, given, placed, whole)
    if others := [part for part in tables if part.stop <= table.start or part.start >= table.stop]:
        report_other_tables(rows, others, notes)
    report_layout(layout, given, notes, whole)
    return layout


def _given_place(rows: Sequence[Row], given: dict[str, Any]) -> int:
    counted = [at for at in range(given.get("skiprows", 0), len(rows)) if rows[at]]
    return counted[min(given.get("header") or 0, len(counted) - 1)]


def _lay_out(
    rows: Sequence[Row], table: range, given: dict[str, Any], placed: bool, whole: bool
) -> Layout:
    part = rows[table.start : table.stop]
    shape = Shape(part)
    found = find_header(part, shape, 0 if placed else None)
    if "header" in given and given["header"] is None:
        found = Header([], found.rows[0] if found.rows else found.end)
    header = Header(
        [at + table.start for at in found.rows],
        found.end + table.start,
        [at + table.start for at in found.extras],
        found.corner,
    )
    body = part[found.end :]
    length = len(body) - given["skipfooter"] if "skipfooter" in given else None
    end = header.end + max(0, find_end(body, shape, whole) if length is None else length)
    layout = Layout(rows, shape, header, end)
    names = rows[header.rows[-1]] if header.rows else None
    layout.strays = [at for at in range(header.end, end) if _is_stray(rows[at], names, shape)]
    _choose_columns(layout)
    return layout


def _tables(rows: Sequence[Row]) -> Iterator[range]:
    """Splits the grid where a blank row is followed by a new header."""
    start = widest = 0
    for block in _blocks(rows):
        head = [rows[at] for at in block[:12]]
        if widest and _starts_table(head, rows[start : min(start + 12, block.start)], widest):
            yield range(start, block.start)
            start, widest = block.start, 0
        widest = max(widest, *(len(filled(row)) for row in head))
    if widest:
        yield range(start, len(rows))


def _blocks(rows: Sequence[Row]) -> Iterator[range]:
    start = 0
    for at in [*(at for at, row in enumerate(rows) if is_blank(row)), len(rows)]:
        if at > start:
            yield range(start, at)
        start = at + 1


def _starts_table(block: Sequence[Row], above: Sequence[Row], widest: int) -> bool:
    at = next((at for at, row in enumerate(block[:4]) if len(filled(row)) > 1), len(block))
    if at + 1 >= len(block) or widest < 2 or not is_all_labels(block[at]):
        return False
    names, below = block[at], block[at + 1]
    if at == 0 and names in above:
        return False
    if has_fact_label(names) and any(map(has_fact_label, above)):
        return False
    heads_values = any(
        cell_at(names, column) and kind_of(cell) in VALUES for column, cell in enumerate(below)
    )
    first = next(row for row in above if not is_blank(row))
    follows_details = widest == 2 and (not is_all_labels(first) or first[0].endswith(":"))
    return heads_values or len(filled(names)) > widest or (follows_details and len(above) < 12)


def _is_stray(row: Row, names: Row | None, shape: Shape) -> bool:
    if is_blank(row) or (row == names and shape.cells > 1):
        return True
    if row[0].startswith("#"):
        is_prose = len(row) == 1 or " " in row[0]
        return is_prose and extent(row) < shape.cells and not shape.matches(row)
    return row[0].startswith(("---", "===")) and is_rule(row)


def _choose_columns(layout: Layout) -> None:
    """Leaves out the empty margins, and names the columns if no single row does."""
    heads = [layout.rows[at] for at in layout.header.rows]
    used = [*heads, *(layout.rows[at] for at in layout.body())]
    width = max(map(extent, used), default=0)
    left = next((at for at in range(width) if any(cell_at(row, at) for row in used)), 0)
    layout.columns = range(left, width)
    if len(heads) > 1 or layout.header.corner:
        first, *names = joined_names(heads, width)[left:]
        layout.names = unique([layout.header.corner or first, *names])


def unique(names: Sequence[str]) -> list[str]:
    """Fills gaps and numbers repeats, as pandas does for a header in the file."""
    result: dict[str, None] = {}
    for at, name in enumerate(names):
        candidate = name = name or f"Unnamed: {at}"
        repeats = 0
        while candidate in result:
            repeats += 1
            candidate = f"{name}.{repeats}"
        result[candidate] = None
    return list(result)
