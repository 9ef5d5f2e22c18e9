"""What the reader has to say about a file, beside its table and its code."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from .wording import quoted

QUOTED_LINES = 60


@dataclass
class Notes:
    """What was detected, and what the reader cannot be sure of."""

    found: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    #: The file's own words about its data, such as titles and footnotes, under headings.
    quotes: list[str] = field(default_factory=list)
    _columns: dict[tuple[str, str], tuple[int, list[object]]] = field(default_factory=dict)

    def quote(self, heading: str, lines: Sequence[str]) -> None:
        more = [f"… {len(lines) - QUOTED_LINES:,} more"] * (len(lines) > QUOTED_LINES)
        if lines:
            self.quotes += [heading, *(f"  {line}" for line in [*lines[:QUOTED_LINES], *more])]

    def doubt_column(self, before: str, name: object, after: str) -> None:
        """Says a doubt once, with the names of all the columns for which it holds."""
        at, names = self._columns.setdefault((before, after), (len(self.doubts), []))
        names.append(name)
        each = "Each of " * (not before and len(names) > 1)
        self.doubts[at : at + 1] = [f"{before}{each}{quoted(names)}{after}"]
