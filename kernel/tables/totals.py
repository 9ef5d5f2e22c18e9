"""Tells a row of totals from a row of data."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from .cells import Kind, Row, cell_at, filled, is_blank, kind_of
from .shape import Shape

UNLIKELY_SUM = 100
#: How far rounded parts may be from a row that calls itself their total.
ROUNDING = 0.01

TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|gesamt(?:summe)?"
    r"|insgesamt|razem|ogółem|celkem|összesen|yhteensä|toplam|итого|всего|合計|合计|總計|总计|합계|총계)"
    r"(?: général| general| geral)?\b:?",
    re.I,
)
#: An oil company, a department of France, and surnames.
_ALSO_A_NAME = re.compile(r"total|somme|sum|summ?a", re.I)


def has_total_label(row: Row) -> bool:
    return bool(TOTAL.fullmatch(_label(row)))


def is_total(row: Row, above: Sequence[Row], shape: Shape, whole: bool) -> bool:
    """Whether the last row of a table totals the others."""
    if has_total_label(row) and not any(map(has_total_label, above)):
        return is_blank(above[-1]) or not is_only_named_total(row, above, shape, whole)
    labels = [cell for cell in filled(row) if kind_of(cell) is Kind.TEXT]
    if not whole or (labels and not TOTAL.match(labels[0])):
        return False
    sums = [_sum_in(row, above, at) for at in _numbers(row, shape)]
    if labels:
        return any(sums)
    is_sum = bool(sums) and (all(sums) or max(sums) >= UNLIKELY_SUM)
    return len(above) > 2 and not cell_at(row, 0) and is_sum


def is_only_named_total(row: Row, others: Sequence[Row], shape: Shape, whole: bool) -> bool:
    """Whether a row such as "Total" is as full as the others, and adds up none of their columns."""
    columns = _numbers(row, shape)
    is_full = len(filled(row)) >= shape.cells
    if not (columns and is_full and _ALSO_A_NAME.fullmatch(_label(row))):
        return False
    return not any(_could_be_sum(row, others, at, whole) for at in columns)


def sums_the_rest(body: Sequence[Row], shape: Shape) -> bool:
    """Whether the last row holds a sum of the others that is too large to be chance."""
    return any(_sum_in(body[-1], body[:-1], at) >= UNLIKELY_SUM for at in _numbers(body[-1], shape))


def _label(row: Row) -> str:
    return next(iter(filled(row[:3])), "")


def _could_be_sum(row: Row, others: Sequence[Row], column: int, whole: bool) -> bool:
    cells = [cell_at(other, column) for other in others if not is_blank(other)]
    has_unseen_parts = not whole or any(kind_of(cell) is not Kind.NUMBER for cell in cells)
    for decimal in ".,":
        total = _parse_loosely(cell_at(row, column), decimal)
        parts = sum(_parse_loosely(cell, decimal) for cell in cells)
        if parts and math.isclose(total, parts, rel_tol=ROUNDING):
            return True
    return has_unseen_parts and total > parts > 0


def _numbers(row: Row, shape: Shape) -> list[int]:
    return [at for at in shape.values if kind_of(cell_at(row, at)) is Kind.NUMBER][:8]


def _sum_in(row: Row, above: Sequence[Row], column: int) -> float:
    """The magnitude of the row's number if it is the sum of those above, or else 0."""
    for decimal in ".,":
        total = _parse_loosely(cell_at(row, column), decimal)
        # Check the first rows before summing a long table, which rules out most candidates.
        if (
            abs(total)
            < abs(sum(_parse_loosely(cell_at(each, column), decimal) for each in above[:99])) / 9
        ):
            continue
        parts = [_parse_loosely(cell_at(each, column), decimal) for each in above]
        if sum(map(bool, parts)) > 1 and math.isclose(total, sum(parts), rel_tol=1e-5):
            return abs(total)
    return 0


def _parse_loosely(cell: str, decimal: str) -> float:
    try:
        return float(re.sub(rf"[^-\d{decimal}]", "", cell).replace(decimal, "."))
    except ValueError:
        return 0
