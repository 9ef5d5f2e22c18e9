"""Bounded lists of what a file holds, for the notes."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..text import listing, shorten


def quoted(items: Iterable[object], limit: int = 160) -> str:
    texts = [repr(item[:50] if isinstance(item, str) else item) for item in items]
    return listing(texts, len(texts), limit)


def row_numbers(indexes: Sequence[int]) -> str:
    numbers = [str(index + 1) for index in indexes[:20]]
    return f"row{'s' * (len(indexes) > 1)} {listing(numbers, len(indexes), 40)}"


def excerpt(rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(cell.strip() for cell in row if cell.strip()) for row in rows)
    texts = [f"“{shorten(line, 90)}”" for line in lines if line]
    return listing(texts, len(texts), 300) or "blank"


def estimate(number: float) -> str:
    return f"about {int(float(f'{number:.2g}')):,}"
