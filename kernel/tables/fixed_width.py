"""Finds the columns of text that is lined up with spaces."""

from __future__ import annotations

import re
from collections import Counter

from .dialect import GAPS, SPACES, Dialect


def fixed_width(dialect: Dialect, text: str) -> Dialect | None:
    """A fixed-width dialect, but only if empty fields make splitting at spaces fail."""
    if dialect.sep not in (SPACES, GAPS) or "\t" in text:
        return None
    records = [(row, raw) for row, raw in dialect.split(text) if len(row) > 1]
    widths = Counter(len(row) for row, _ in records)
    if len(widths) < 2:
        return None
    width = max(widths, key=lambda each: widths[each] * each)
    first = next(at for at, (row, _) in enumerate(records) if len(row) == width)
    lines = [raw.rstrip() for _, raw in records[first:]]
    length = max(map(len, lines))
    columns = zip(*(line.ljust(length) for line in lines))
    used = "".join(" " if set(column) == {" "} else "x" for column in columns)
    ends = [
        field.end() for field in re.finditer("x+" if dialect.sep == SPACES else "x+( x+)*", used)
    ]
    if len(ends) != width or all(len(row) == width for row, _ in records[first:]):
        return None
    return Dialect(colspecs=tuple(zip([0, *ends[:-1]], [*ends[:-1], None])))
