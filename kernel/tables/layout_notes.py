"""Says what a layout leaves out, so that nothing is dropped silently."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..text import count
from .cells import Row, filled, is_blank
from .facts import has_axis_label
from .header import is_all_labels, is_rule
from .layout import Layout
from .notes import Notes
from .totals import has_total_label, is_only_named_total, sums_the_rest
from .wording import excerpt, quoted, row_numbers, whole_lines


def report_other_tables(rows: Sequence[Row], others: list[range], notes: Notes) -> None:
    places = []
    for part in others[:8]:
        first = next((at for at in part if is_all_labels(rows[at])), None)
        # Two-column rows at the very top are an export's metadata, not another table.
        if first is not None and (part.start or len(filled(rows[first])) > 2):
            places.append(f"skiprows={first} ({excerpt([rows[first]])})")
    if places:
        notes.doubts.append(f"There is more than one table here. Others: {', '.join(places)}.")


def report_layout(layout: Layout, given: dict[str, Any], notes: Notes, whole: bool) -> None:
    _report_top(layout, given, notes)
    _report_body(layout, notes)
    _doubt_totals(layout, notes, whole)


def _report_top(layout: Layout, given: dict[str, Any], notes: Notes) -> None:
    rows, header = layout.rows, layout.header
    top = header.rows[0] if header.rows else header.end
    notes.quote("Skipped above the table:", whole_lines(rows[:top]))
    if not header.rows and not {"header", "names"} & given.keys():
        notes.doubts.append("The first row looks like data, not names. If not, give header=0.")
    is_below_as_full = (
        header.rows and top and len(filled(rows[top - 1])) >= len(filled(rows[top])) > 1
    )
    if is_below_as_full and not has_axis_label(rows[top]):
        notes.doubts.append(f"The names are from row {top + 1}. If not right, give skiprows.")
    if len(header.rows) > 1:
        notes.found.append(f"Column names are joined from {row_numbers(header.rows)}.")
    elif header.rows and (repeated := _repeats(filled(rows[top]))):
        notes.found.append(f"Repeated names are numbered: {quoted(repeated)}.")
    facts = (rows[at] for at in header.extras if not is_rule(rows[at]))
    notes.quote("Skipped below the names:", whole_lines(facts))


def _report_body(layout: Layout, notes: Notes) -> None:
    rows = layout.rows
    if strays := [at for at in layout.strays if not is_blank(rows[at])]:
        skipped = excerpt(rows[at] for at in strays)
        notes.found.append(f"Skipped among the data ({count(len(strays), 'row')}): {skipped}.")
    if blanks := len(layout.strays) - len(strays):
        notes.found.append(f"Skipped empty rows among the data: {blanks}.")
    notes.quote("Skipped below the data (skipfooter=0 keeps it):", whole_lines(rows[layout.end :]))


def _doubt_totals(layout: Layout, notes: Notes, whole: bool) -> None:
    rows, body, shape = layout.rows, layout.body(), layout.shape
    totals = [at for at in body if has_total_label(rows[at])]
    others = [rows[at] for at in body if at not in totals[:1]]
    if len(totals) == 1 and is_only_named_total(rows[totals[0]], others, shape, whole):
        row = excerpt([rows[totals[0]]])
        notes.doubts.append(f"The row {row} is kept as data, since it is no sum of the others.")
    elif totals:
        where = row_numbers(totals) if whole else "some rows"
        notes.doubts.append(f"Totals are among the data ({where}). Leave them out of sums.")
    elif whole and body and sums_the_rest(others, shape):
        last = excerpt(others[-1:])
        notes.doubts.append(f"The last row, {last}, is kept, but is the sum of the others.")


def _repeats(names: list[str]) -> list[str]:
    return [name for name, times in Counter(names).items() if times > 1]
