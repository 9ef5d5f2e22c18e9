"""Finds the notes and totals below a table's data."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from .cells import Kind, Row, cell_at, filled, is_blank, kind_of
from .header import Shape, is_rule

SEARCHED_ROWS = 200

_TOTAL = re.compile(
    r"(?:grand |sub-?)?(?:totals?|totale|totaal|totalt|sum|summe|summa|suma|somme|gesamt(?:summe)?"
    r"|insgesamt|razem|ogółem|celkem|összesen|yhteensä|toplam|итого|всего|合計|合计|總計|总计|합계|총계)"
    r"(?: général| general| geral)?\b:?",
    re.I,
)
_NOTE = re.compile(
    r"(?:notes?|sources?|quelle|fuente|fonte|bron|legend|footnotes?|источник|出典|資料|注|자료)\s*[:：]"
    r"|(?:generated|exported|created|printed|downloaded|last updated|copyright|end of)\b"
    r"|[*†©]|# |```|\(?\d+ (?:rows?|records?)\b|\x1a",
    re.I,
)


def find_end(body: Sequence[Row], shape: Shape, whole: bool) -> int:
    """How many of the rows are data."""
    end = _end_of_values(body, shape)
    if end > 1 and shape.values and _is_total(body[end - 1], body[: end - 1], shape, whole):
        end = _end_of_values(body[: end - 1], shape)
    return end


def has_total_label(row: Row) -> bool:
    label = next((cell for cell in row[:3] if cell.strip()), "")
    return bool(_TOTAL.fullmatch(label.strip()))


def _end_of_values(body: Sequence[Row], shape: Shape) -> int:
    start = len(body)
    while start > max(0, len(body) - SEARCHED_ROWS) and _could_be_note(body[start - 1], shape):
        start -= 1
    data = body[max(0, start - SEARCHED_ROWS) : start]
    has_gaps = sum(map(is_blank, data)) > 1
    longest = max((len(cell_at(row, 0)) for row in data), default=0)
    end = len(body)
    for at in range(max(start, 1), len(body)):
        set_apart = is_blank(body[at - 1]) and not has_gaps and shape.cells > 1
        if not is_blank(body[at]) and (set_apart or _is_note(body[at], shape, longest)):
            end = at
            break
    while end and is_blank(body[end - 1]):
        end -= 1
    return end


def _could_be_note(row: Row, shape: Shape) -> bool:
    cells = filled(row)
    if not cells or is_rule(row):
        return True
    if _NOTE.match(cells[0]) and not shape.matches(row):
        return bool(shape.values) or len(cells) < max(shape.cells, 2)
    if cells[0].endswith(":") and len(cells) == 2 < shape.cells:
        return True
    return len(cells) <= max(1, shape.cells / 2) and not shape.matches(row)


def _is_note(row: Row, shape: Shape, longest: int) -> bool:
    """A row with few cells may be data with gaps, so a note needs some further sign."""
    text = filled(row)[0]
    if is_rule(row) or _NOTE.match(text) or _TOTAL.fullmatch(text):
        return True
    column = next(at for at, cell in enumerate(row) if cell.strip())
    if column in shape.values and kind_of(text) is Kind.TEXT:
        return shape.cells > 1 or text.count(" ") > 1
    return shape.cells > 1 and column == 0 and text.count(" ") > 2 and len(text) > 1.5 * longest


def _is_total(row: Row, above: Sequence[Row], shape: Shape, whole: bool) -> bool:
    if has_total_label(row) and not any(map(has_total_label, above)):
        return True
    labels = [cell for cell in filled(row) if kind_of(cell) is Kind.TEXT]
    if not whole or (labels and not _TOTAL.match(labels[0])):
        return False
    columns = [at for at in shape.values if kind_of(cell_at(row, at)) is Kind.NUMBER]
    sums = [_adds_up(row, above, at) for at in columns]
    if labels:
        return any(sums)
    return len(above) > 2 and not cell_at(row, 0) and bool(sums) and all(sums)


def _adds_up(row: Row, above: Sequence[Row], column: int) -> bool:
    for decimal in ".,":
        total, *parts = (_roughly(cell_at(each, column), decimal) for each in (row, *above))
        if total and sum(map(bool, parts)) > 1 and math.isclose(total, sum(parts), rel_tol=1e-4):
            return True
    return False


def _roughly(cell: str, decimal: str) -> float:
    try:
        return float(re.sub(rf"[^-\d{decimal}]", "", cell).replace(decimal, "."))
    except ValueError:
        return 0
