"""Where a table lies among the rows of a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .cells import Row
from .header import Header
from .shape import Shape

LISTED_ROWS = 30


@dataclass
class Layout:
    rows: Sequence[Row]
    shape: Shape
    header: Header
    #: Where the data ends.
    end: int
    #: Rows among the data that are not data: empty ones, comments and repeated headers.
    strays: list[int] = field(default_factory=list)
    columns: range = range(0)
    #: Names that no single row of the file gives.
    names: list[str] | None = None

    def body(self) -> list[int]:
        strays = set(self.strays)
        return [at for at in range(self.header.end, self.end) if at not in strays]

    def options(self, strays: Sequence[int]) -> dict[str, Any]:
        """The options of `read_csv` and `read_excel` that select the table, without `strays`."""
        header = self.header
        keeps_row = bool(header.rows) and self.names is None
        top = header.rows[0] if keeps_row else header.end
        skipped = [*range(top + keeps_row, header.end), *strays]
        options: dict[str, Any] = {}
        if skipped or top:
            options["skiprows"] = [*range(top), *skipped] if skipped else top
        if not keeps_row:
            options["header"] = None
        if self.names:
            options["names"] = self.names
        if self.end < len(self.rows):
            options["skipfooter"] = len(self.rows) - self.end
        return options
