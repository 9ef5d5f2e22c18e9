"""Bounded lists of what a file holds, for the notes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby

from ..text import listing, shorten, shorten_apart

LONGEST_NOTE = 1500


def quoted(items: Iterable[object], limit: int = 160) -> str:
    items = list(items)
    texts = shorten_apart([repr(item) for item in items[:200]], 50)
    return listing(texts, len(items), limit)


def row_numbers(indexes: Sequence[int]) -> str:
    numbers = [str(index + 1) for index in indexes[:20]]
    return f"row{'s' * (len(indexes) > 1)} {listing(numbers, len(indexes), 40)}"


def excerpt(rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(cell.strip() for cell in row if cell.strip()) for row in rows)
    texts = [f"“{shorten(line, 90)}”" for line in lines if line]
    return listing(texts, len(texts), 300) or "blank"


def whole_lines(rows: Iterable[Sequence[str]]) -> list[str]:
    """Each row in full, with a cell that fills many columns said once."""
    lines = []
    for row in rows:
        cells = [" ".join(cell.split()) for cell in row if cell.strip()]
        cells = [cell for cell, _ in groupby(cells)]
        lines.append(shorten(" | ".join(cells), LONGEST_NOTE if len(cells) < 12 else 200))
    return list(filter(None, lines))


def estimate(number: float) -> str:
    return f"about {int(float(f'{number:.2g}')):,}"
