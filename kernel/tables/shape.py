"""What most rows of a table look like, to tell its data from what stands around it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from .cells import COMMENTS, VALUES, Kind, Row, cell_at, extent, filled, kind_of

SEARCHED_ROWS = 1000
_BOUND = re.compile(r"[<>≤≥]=? ?[\d.]")


class Shape:
    def __init__(self, rows: Sequence[Row]) -> None:
        rows = rows[:SEARCHED_ROWS]
        rows = [row for row in rows if not cell_at(row, 0).startswith(COMMENTS)] or rows
        sizes = [len(filled(row)) for row in rows]
        counts = Counter(size for size in sizes if size > 1)
        self.cells = max(counts, key=lambda size: counts[size] * size, default=1)
        body = [row for row, size in zip(rows, sizes) if self._is_enough(size)]
        self.extent = Counter(map(extent, body)).most_common(1)[0][0] if body else 1
        #: The columns that hold numbers or dates.
        self.values = _value_columns(body[len(body) // 2 :][:60] if len(body) > 1 else [])

    def is_wide(self, row: Row) -> bool:
        return self._is_enough(len(filled(row)))

    def matches(self, row: Row) -> int:
        """How many cells hold the kind of value that their column does."""
        return sum(kind_of(cell_at(row, at)) is kind for at, kind in self.values.items())

    def labels(self, row: Row) -> int:
        """How many cells hold something else, such as a name, in a column of numbers or dates."""
        cells = ((cell_at(row, at), kind) for at, kind in self.values.items())
        return sum(kind_of(cell) not in (kind, Kind.MISSING) for cell, kind in cells)

    def remarks(self, row: Row) -> int:
        """Below the names, a bound such as "<0.1" is a measurement and no label."""
        return self.labels(row) - sum(bool(_BOUND.match(cell_at(row, at))) for at in self.values)

    def _is_enough(self, size: int) -> bool:
        return size >= min(self.cells, 2) and size > self.cells / 2


def _value_columns(rows: Sequence[Row]) -> dict[int, Kind]:
    columns = {}
    for at in range(max(map(len, rows), default=0)):
        kinds = Counter(kind_of(cell_at(row, at)) for row in rows)
        kind = max(VALUES, key=lambda each: kinds[each])
        if kinds[kind] and kinds[kind] >= kinds[Kind.TEXT]:
            columns[at] = kind
    return columns
