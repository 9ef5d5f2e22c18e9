"""Finds the notes and totals below a table's data."""

from __future__ import annotations

import re
from collections.abc import Sequence

from .cells import Kind, Row, cell_at, filled, is_blank, kind_of
from .facts import is_fact
from .header import is_rule
from .shape import Shape
from .totals import TOTAL, is_total

SEARCHED_ROWS = 200

_SUMMARY = re.compile(r"(?:mean|average|avg|median|sd|std\.? ?dev|min|max|count|n):?", re.I)
_NOTE = re.compile(
    r"(?:notes?|sources?|quelle|fuente|fonte|bron|legend|footnotes?|источник|出典|資料|注|자료)\s*[:：]"
    r"|(?:generated|exported|created|printed|downloaded|last updated|copyright|end of)\b"
    r"|[*†©]|# |```|\(?\d+ (?:rows?|records?)\b|\x1a",
    re.I,
)


def find_end(body: Sequence[Row], shape: Shape, whole: bool) -> int:
    """How many of the rows are data."""
    end = _end_of_values(body, shape)
    start = end
    while start > 1 and _SUMMARY.fullmatch(cell_at(body[start - 1], 0)):
        start -= 1
    if 1 < start < end and (0 in shape.values or is_blank(body[start - 1])):
        end = _end_of_values(body[:start], shape)
    if end > 1 and shape.values and is_total(body[end - 1], body[: end - 1], shape, whole):
        end = _end_of_values(body[: end - 1], shape)
    return end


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
    if not cells or is_rule(row) or is_fact(row, shape):
        return True
    # In "Source: Census, 2020", the year only seems to be a value.
    is_sentence = any(cell.startswith(" ") for cell in row[1:2]) and ":" in cells[0]
    if _NOTE.match(cells[0]) and (is_sentence or not shape.matches(row)):
        return bool(shape.values) or len(cells) < max(shape.cells, 2)
    if cells[0].endswith(":") and len(cells) == 2 < shape.cells:
        return True
    return len(cells) <= max(1, shape.cells / 2) and not shape.matches(row)


def _is_note(row: Row, shape: Shape, longest: int) -> bool:
    """A row with few cells may be data with gaps, so a note needs some further sign."""
    text = filled(row)[0]
    if is_rule(row) or is_fact(row, shape) or _NOTE.match(text) or TOTAL.fullmatch(text):
        return True
    column = next(at for at, cell in enumerate(row) if cell.strip())
    if column in shape.values and kind_of(text) is Kind.TEXT:
        return shape.cells > 1 or text.count(" ") > 1
    return shape.cells > 1 and column == 0 and text.count(" ") > 2 and len(text) > 1.5 * longest
