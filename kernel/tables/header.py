"""Finds the column names among the rows at the top of a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from .cells import COMMENTS, Kind, Row, cell_at, extent, filled, is_blank, kind_of
from .facts import (
    count_facts,
    find_corner,
    find_top_of_facts,
    has_axis_label,
    has_fact_label,
    is_keyed,
)
from .shape import SEARCHED_ROWS, Shape

CANDIDATES = 80

UNIT = re.compile(
    r"[(\[].*[)\]]|[kMGmµμncd]?(?:m|g|s|[lL]|V|A|W|Wh|Hz|Pa|J|N|B|mol|bar)[²³23]?(?:/\w{1,4})?"
    r"|°\s?[CF]?|deg ?[CF]?|[%‰$€£hKt]|min|sec|hrs?|days|years|ppm|ppb|pcs|lbs?|rpm|USD|EUR|GBP"
)
_RULE = re.compile(r"[-=:+_ ]*[-=]{2}[-=:+_ ]*")


@dataclass
class Header:
    #: The rows that hold column names. Empty if the table has no header.
    rows: list[int]
    #: Where the data starts.
    end: int
    #: Rows of units and other facts, or ruled lines, between the names and the data.
    extras: list[int] = field(default_factory=list)
    #: The name of the first column, if a row of its own gives it.
    corner: str = ""


def find_header(rows: Sequence[Row], shape: Shape, at: int | None = None) -> Header:
    given = at is not None
    if at is None:
        at = _single_name(rows, shape) if shape.cells == 1 else _row_of_names(rows, shape)
    if at is None:
        first = (index for index, row in enumerate(rows) if _starts_data(row, shape))
        return Header([], next(first, 0))
    header = Header([at], at + 1)
    if not given and at and _is_group_row(rows[at - 1], rows[at], shape):
        header.rows.insert(0, at - 1)
    for index, row in enumerate(rows[at + 1 : at + 4], at + 1):
        if is_rule(row) or _is_units(row, shape) or _describes(row, rows[at], shape):
            header.extras.append(index)
        elif not given and index == at + 1 and _completes(row, rows[at], shape):
            header.rows.append(index)
        else:
            break
        header.end = index + 1
    _take_facts(header, rows, shape)
    return header


def _take_facts(header: Header, rows: Sequence[Row], shape: Shape) -> None:
    facts = range(header.end, header.end + count_facts(rows[header.end :], shape))
    header.extras += facts
    header.end = facts.stop
    corner = find_corner(rows[header.end :], len(header.rows + header.extras) > 1)
    if shape.values and corner is not None:
        header.corner = cell_at(rows[header.end + corner], 0)
        header.end += corner + 1


def joined_names(rows: Sequence[Row], width: int) -> list[str]:
    """One name for each column, from a header in which a group's name spans several."""
    names = []
    group = ""
    for column in range(width):
        upper, *lower = (cell_at(row, column) for row in rows)
        group = upper or (group if any(lower) else "")
        names.append(" ".join(dict.fromkeys(filter(None, [group, *lower]))))
    return names


def is_rule(row: Row) -> bool:
    cells = filled(row)
    return all(map(_RULE.fullmatch, cells)) and any(len(cell) > 2 for cell in cells)


def is_all_labels(row: Row) -> bool:
    cells = filled(row)
    return len(set(cells)) == len(cells) > 1 and (
        all(kind_of(cell) is Kind.TEXT for cell in cells) or _is_scale(row)
    )


def _starts_data(row: Row, shape: Shape) -> bool:
    return shape.matches(row) > 0 and not cell_at(row, 0).startswith(COMMENTS)


def _single_name(rows: Sequence[Row], shape: Shape) -> int | None:
    used = [at for at, row in enumerate(rows[:CANDIDATES]) if not is_blank(row)]
    used = [at for at in used if not rows[at][0].startswith((*COMMENTS, "```"))] or used
    if shape.values:
        first = next((at for at in used if shape.matches(rows[at])), used[-1])
        return next((at for at in reversed(used) if at < first and shape.labels(rows[at])), None)
    is_titled = len(used) > 2 and used[1] > used[0] + 1 and " " in filled(rows[used[0]])[0]
    return used[1] if is_titled and used[2] == used[1] + 1 else used[0]


def _row_of_names(rows: Sequence[Row], shape: Shape) -> int | None:
    wide = [at for at, row in enumerate(rows[:SEARCHED_ROWS]) if shape.is_wide(row)]
    if not shape.values:
        enough = shape.extent - (shape.extent > 3)
        plain = [at for at in wide if not rows[at][0].startswith(COMMENTS)] or wide
        return next((at for at in plain if extent(rows[at]) >= enough), wide[0])
    # Whatever stands above them, names that start with "Date" directly over the dates are it.
    last = next((above for above, at in pairwise(wide[:CANDIDATES]) if is_keyed(rows[at])), wide[0])
    if (
        has_axis_label(rows[last])
        and is_all_labels(rows[last])
        and not _is_units(rows[last], shape)
    ):
        return last
    ends_in_fact = any(map(has_fact_label, rows[last : last + 2]))
    if shape.extent == 2 and ends_in_fact and sum(map(has_fact_label, rows[: last + 2])) > 2:
        return find_top_of_facts(rows, last)
    return _best_labels(rows, wide, shape)


def _best_labels(rows: Sequence[Row], wide: list[int], shape: Shape) -> int | None:
    ranks: dict[int, tuple[int, ...]] = {}
    data: list[int] = []
    for order, at in enumerate(wide[:CANDIDATES]):
        row = rows[at]
        labels, matches = shape.labels(row), shape.matches(row)
        below = [rows[index] for index in wide[order + 1 : order + 4]]
        if _names_by_number(row, below, shape):
            labels = len(shape.values)
        elif not labels or (labels < matches and order):
            data += [extent(row)] if matches else []
            continue
        is_comment = row[0].startswith(("#", *COMMENTS))
        is_above_data = below and extent(row) > max(data, default=0)
        if is_above_data and not is_rule(row) and not (is_comment and extent(row) > shape.extent):
            is_fact = (at - 1 in ranks and _is_units(row, shape)) or (
                bool(ranks) and shape.values.get(0) is Kind.DATE and has_fact_label(row)
            )
            ranks[at] = (not is_fact, labels, len(set(filled(row))), not is_comment)
    tied = [at for at in ranks if ranks[at] == max(ranks.values())]
    if not tied:
        return None
    # A tie is usually a header and an untidy first row, unless the rows read as "key: value".
    is_preamble = rows[tied[0]][0].startswith("#") or rows[tied[0]][0].rstrip().endswith(":")
    return tied[-1] if is_preamble or (shape.extent == 2 and len(tied) > 2) else tied[0]


def _names_by_number(row: Row, below: Sequence[Row], shape: Shape) -> bool:
    """Whether a row of numbers is a header: years, say, or labels beside an empty corner."""
    if not below or any(map(_is_scale, below)):
        return False
    has_corner = not cell_at(row, 0) and all(cell_at(other, 0) for other in below)
    if has_corner and len(set(filled(row))) == shape.extent - 1 > 1:
        return True
    years = [at for at in shape.values if _is_year(cell_at(row, at))]
    if len(years) == len(shape.values) and 0 not in years:
        return not any(_is_year(cell_at(other, at)) for other in below for at in years)
    return _is_scale(row)


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d", cell))


def _is_scale(row: Row) -> bool:
    """Whether a row's numbers are years in order, or rise evenly after a label or from 0."""
    cells = [cell for cell in filled(row) if kind_of(cell) is not Kind.TEXT]
    if len(cells) < 2 or not all(cell.isdecimal() for cell in cells):
        return False
    steps = {int(right) - int(left) for left, right in zip(cells, cells[1:])}
    if all(map(_is_year, cells)):
        return min(steps) > 0 or max(steps) < 0
    is_labelled = kind_of(row[0]) is Kind.TEXT and len(cells) > 3
    return len(steps) == 1 and min(steps) > 0 and (is_labelled or cells[:3] == ["0", "1", "2"])


def _is_units(row: Row, shape: Shape) -> bool:
    cells = [cell for at in shape.values if (cell := cell_at(row, at)) not in ("", "-")]
    if not cells or shape.matches(row):
        return False
    units = [cell for cell in cells if UNIT.fullmatch(cell) and cell not in ("(D)", "(S)", "(X)")]
    return len(units) > len(cells) / 2 or (len(units) > 1 and shape.labels(row) >= len(cells) - 1)


def _describes(row: Row, names: Row, shape: Shape) -> bool:
    """Whether a row below complete names says more about the columns, such as their questions."""
    is_complete = not any(_lacks_name(names, at) for at in range(1, shape.extent))
    has_own_label = bool(cell_at(row, 0)) and 0 not in shape.values
    return is_complete and not has_own_label and not shape.matches(row) and shape.remarks(row) > 1


def _is_group_row(row: Row, names: Row, shape: Shape) -> bool:
    """Whether the row above the names is needed to tell the columns apart."""
    cells = filled(names)
    repeats = len(set(cells)) < len(cells)
    fills_gap = any(cell_at(row, at) and not cell_at(names, at) for at in range(shape.extent))
    spans = len(filled(row)) > 1 and (
        extent(row) > 2 or not (cell_at(row, 0) and cell_at(names, 0))
    )
    return spans and (repeats or fills_gap)


def _lacks_name(names: Row, at: int) -> bool:
    """Whether a column has no name of its own, because it shares a group's with its neighbour."""
    return cell_at(names, at) in ("", cell_at(names, at - 1))


def _completes(row: Row, names: Row, shape: Shape) -> bool:
    """Whether the row below the names is a second header row."""
    gaps = [at for at in range(1, shape.extent) if _lacks_name(names, at)]
    if not shape.values or not any(cell_at(row, at) for at in gaps):
        return False
    return _is_scale(row) or (not shape.matches(row) and len(filled(row)) > 1)
