"""Short, single-line text for values."""

from __future__ import annotations

import datetime
import decimal
import fractions
import uuid
from collections.abc import Sequence
from typing import Any

from .kinds import is_a, is_from, package_of, type_name

#: How much of a text is searched for what tells it from others.
LONGEST_TEXT = 600

_PRINTABLE = (
    bool,
    complex,
    type(None),
    datetime.date,
    datetime.datetime,
    datetime.time,
    datetime.timedelta,
    decimal.Decimal,
    fractions.Fraction,
    uuid.UUID,
)
_PANDAS_SCALARS = ("Timestamp", "Timedelta", "Period", "Interval")
_ESCAPES = {ord("\n"): "\\n", ord("\r"): "\\r", ord("\t"): "\\t"}


def shorten(text: str, limit: int) -> str:
    text = text[: limit + 1].translate(_ESCAPES)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def shorten_apart(texts: Sequence[str], limit: int) -> list[str]:
    """Cuts long texts so that different ones still differ, which may take more than `limit`."""
    alike: dict[str, set[str]] = {}
    for text in texts:
        if len(text) > limit:
            alike.setdefault(text[: limit // 2], set()).add(text[:LONGEST_TEXT])
    cut = {
        text: _keep_around(text, forks, limit // 2)
        for group in alike.values()
        if len({text[: limit - 1] for text in group}) < len(group)
        for text, forks in _forks(list(group), limit // 2).items()
    }
    return [cut.get(text[:LONGEST_TEXT]) or shorten(text, limit) for text in texts]


def common_start(texts: Sequence[str]) -> str:
    low, high = min(texts), max(texts)
    return next((low[:at] for at, (one, other) in enumerate(zip(low, high)) if one != other), low)


def _forks(texts: list[str], shown: int) -> dict[str, list[int]]:
    """The places where each text parts from the others, if `shown` characters follow each place."""
    if len(texts) == 1:
        return {texts[0]: []}
    at = len(common_start(texts))
    branches: dict[str, list[str]] = {}
    for text in texts:
        branches.setdefault(text[at : at + shown], []).append(text)
    return {
        text: [at, *later]
        for branch in branches.values()
        for text, later in _forks(branch, shown).items()
    }


def _keep_around(text: str, forks: list[int], shown: int) -> str:
    kept, end = text[:shown], shown
    for at in forks:
        word = max(text.rfind(" ", 0, at) + 1, at - 12)
        kept += "…" * (word > end) + text[max(word, end) : at + shown]
        end = max(end, at + shown)
    return (kept + "…" * (end < len(text))).translate(_ESCAPES)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[str], total: int, limit: int) -> str:
    """Lists as many items as fit in `limit` characters, and says how many of `total` remain."""
    shown: list[str] = []
    for item in items:
        limit -= len(item) + 2
        if shown and limit < 0:
            break
        shown.append(item)
    if total > len(shown):
        shown.append(f"… {total - len(shown):,} more")
    return ", ".join(shown)


def scalar_text(value: Any) -> str | None:
    """The text of a number, date or the like. None for a string, or if user code would run."""
    cls = type(value)
    if cls is int:
        return str(value) if value.bit_length() < 200 else f"<{value.bit_length():,} bits>"
    if cls is float:
        text = f"{value:.12g}"
        return f"{text}.0" if text.lstrip("-").isdigit() else text
    if any(cls is printable for printable in _PRINTABLE):
        zone = getattr(value, "tzinfo", None)
        return None if package_of(zone) == "__main__" else str(value)
    if package_of(value) == "numpy":
        if is_a(value, float):
            return scalar_text(float(value))
        if is_from(value, "numpy", "number", "bool_", "datetime64"):
            return str(value)
    if package_of(value) == "pandas" and type_name(value) in ("NAType", "NaTType"):
        return str(value)
    if package_of(value) == "pandas" and is_from(value, "pandas", *_PANDAS_SCALARS):
        return str(value)
    return None


def value_text(value: Any, limit: int = 40, depth: int = 2) -> str:
    """A table's cell or label as text. Objects that would need their own code show as a type."""
    if is_a(value, str):
        return shorten(str.__str__(value), limit)
    if type(value) is bytes:
        return shorten(repr(value[:limit]), limit)
    if depth and (type(value) is tuple or type(value) is list):
        items = ", ".join(value_text(item, limit, depth - 1) for item in value[:12])
        items += ", …" * (len(value) > 12)
        return shorten(f"({items})" if type(value) is tuple else f"[{items}]", limit)
    return shorten(scalar_text(value) or f"<{type_name(value)}>", limit)
