"""What a step did to one frame, series or array, as a list of facts."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..kinds import is_polars
from ..text import scalar_text
from .outline import Column, ColumnKey, Outline, column_at
from .pieces import Piece, UnknownStorageError, all_same, pieces_of

Fact = dict[str, Any]

# Generous guesses at what comparing one cell takes, so that no column overruns the deadline.
_SECONDS_PER_NUMBER = 1e-8
_SECONDS_PER_OBJECT = 3e-7
# In the result of `head()`, an empty column is no surprise.
_FEW_ROWS = 5
# Counting what is missing in a larger new frame would slow the step that loads it.
_CELLS_COUNTED = 2_000_000


@dataclass
class Side:
    outline: Outline
    data: Any
    """None where only the outline is known."""

    @property
    def rows(self) -> int:
        return self.outline.shape[0]

    @property
    def columns(self) -> dict[ColumnKey, Column]:
        return self.outline.columns or {}

    def column(self, key: ColumnKey) -> Any:
        return column_at(self.data, self.columns[key].position)


def fact(kind: str, warning: bool = False, **details: object) -> Fact:
    return {"kind": kind, "warning": warning, **details}


def compare_arrays(before: Side, after: Side, edited: bool) -> Iterator[Fact]:
    if before.outline.shape != after.outline.shape:
        yield fact("shape", before=list(before.outline.shape), after=list(after.outline.shape))
    elif edited:
        yield fact("values", column="", count=None)


class TableComparison:
    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self._partial = False

    def new(self, after: Side, joined: int | None) -> Iterator[Fact]:
        """`joined` is the number of rows of the left table, if a join made this one."""
        yield fact("new", not after.rows, rows=after.rows, columns=len(after.columns))
        if joined is not None and joined != after.rows:
            yield from _rows(joined, after.rows, is_join=True, only_warnings=True)
        if after.rows > _FEW_ROWS:
            yield from self._empty_columns(after, list(after.columns))
        if after.rows * len(after.columns) <= _CELLS_COUNTED:
            yield from self._gaps(after, list(after.columns))

    def changed(self, before: Side, after: Side, joined: int | None) -> Iterator[Fact]:
        if joined is not None and joined != before.rows and after.rows > joined:
            yield from _rows(joined, after.rows, is_join=True)
        elif before.rows != after.rows:
            yield from _rows(before.rows, after.rows, is_join=joined is not None)
        has_data = before.data is not None and is_polars(before.data) == is_polars(after.data)
        aligned = has_data and before.rows == after.rows
        if aligned and not is_polars(after.data) and not self._same_index(before, after):
            aligned = False
            yield fact("index")
        added = [key for key in after.columns if key not in before.columns]
        removed = [key for key in before.columns if key not in after.columns]
        for old, new in self._renamed(before, after, removed, added) if aligned else []:
            removed.remove(old)
            added.remove(new)
            yield fact("renamed", column=old[0], to=new[0])
        for kind, keys in (("added", added), ("removed", removed)):
            if keys:
                yield _about_columns(kind, keys)
        yield from self._empty_columns(after, added)
        yield from self._gaps(after, added)
        for key in after.columns:
            if key in before.columns:
                yield from _type_change(key[0], before.columns[key], after.columns[key])
                if has_data:
                    yield from self._values(key, before, after, aligned)
        if self._partial or before.data is None:
            yield fact("partial")

    def _affords(self, side: Side, key: ColumnKey) -> bool:
        is_object = side.columns[key].dtype == "object"
        cost = side.rows * (_SECONDS_PER_OBJECT if is_object else _SECONDS_PER_NUMBER)
        affords = time.monotonic() + cost <= self._deadline
        self._partial |= not affords
        return affords

    def _same_index(self, before: Side, after: Side) -> bool:
        old, new = before.data.index, after.data.index
        if _same_bits(old, new):
            return True
        is_plain = all(_is_comparable(level) for one in (old, new) for level in _levels(one))
        return is_plain and bool(old.equals(new))

    def _renamed(
        self, before: Side, after: Side, removed: list[ColumnKey], added: list[ColumnKey]
    ) -> list[tuple[ColumnKey, ColumnKey]]:
        places = {after.columns[key].position: key for key in added}
        pairs = ((old, places.get(before.columns[old].position)) for old in removed)
        return [
            (old, new)
            for old, new in pairs
            if new
            and before.columns[old].dtype == after.columns[new].dtype
            and self._affords(after, new)
            and _differences(before.column(old), after.column(new)) == 0
        ]

    def _empty_columns(self, after: Side, keys: list[ColumnKey]) -> Iterator[Fact]:
        empty = list(self._empty_among(after, keys))
        if len(empty) == 1:
            yield fact("all-missing", True, column=empty[0][0])
        elif empty:
            yield _about_columns("empty-columns", empty, warning=True)

    def _empty_among(self, after: Side, keys: list[ColumnKey]) -> Iterator[ColumnKey]:
        for key in keys if after.rows else []:
            if time.monotonic() > self._deadline:
                self._partial = True
                return
            column = after.column(key)
            starts_empty = _missing(column.head(100)) == min(after.rows, 100)
            if starts_empty and self._affords(after, key) and _missing(column) == after.rows:
                yield key

    def _gaps(self, after: Side, keys: list[ColumnKey]) -> Iterator[Fact]:
        """The new columns that lack some of their values."""
        counted = (key for key in keys[:200] if self._affords(after, key))
        counts = ((key[0], _missing(after.column(key))) for key in counted)
        gaps = [[name, count] for name, count in counts if 0 < count < after.rows]
        if gaps:
            yield fact("gaps", columns=gaps[:20], count=len(gaps))

    def _values(self, key: ColumnKey, before: Side, after: Side, aligned: bool) -> Iterator[Fact]:
        if time.monotonic() > self._deadline:
            self._partial = True
            return
        old, new = before.column(key), after.column(key)
        if _is_shared(old, new) or not (self._affords(before, key) and self._affords(after, key)):
            return
        had, has = _missing(old), _missing(new)
        if has == after.rows > 0 and had < before.rows:
            yield fact("all-missing", True, column=key[0])
            return
        if has > had:
            yield fact("missing", column=key[0], count=has - had)
        elif has < had and before.rows == after.rows:
            yield fact("filled", column=key[0], count=had - has)
        if aligned and before.columns[key].dtype == after.columns[key].dtype:
            differences = _differences(old, new)
            if differences is None or differences > abs(has - had):
                yield fact("values", column=key[0], count=differences)


def _about_columns(kind: str, keys: list[ColumnKey], warning: bool = False) -> Fact:
    return fact(kind, warning, columns=[name for name, _ in keys[:20]], count=len(keys))


def _rows(before: int, after: int, is_join: bool, only_warnings: bool = False) -> Iterator[Fact]:
    if is_join and after > before:
        yield fact("multiplied", True, before=before, after=after)
    elif after * 2 < before:
        yield fact("most-rows-lost", True, before=before, after=after)
    elif not only_warnings:
        yield fact("rows", before=before, after=after)


def _type_change(name: str, before: Column, after: Column) -> Iterator[Fact]:
    if before.kind != after.kind and before.dtype != after.dtype:
        yield fact("type", column=name, before=before.kind, after=after.kind)
    elif before.dtype != after.dtype:
        yield fact("type", column=name, before=before.dtype, after=after.dtype)


def _missing(column: Any) -> int:
    return int(column.null_count() if is_polars(column) else column.isna().to_numpy().sum())


def _pieces(values: Any) -> list[Piece] | None:
    try:
        return list(pieces_of(values))
    except UnknownStorageError:
        return None


def _same_bits(old: Any, new: Any) -> bool:
    ones, others = _pieces(old), _pieces(new)
    return ones is not None and others is not None and all_same(ones, others)


def _is_shared(old: Any, new: Any) -> bool:
    if is_polars(new) or old.dtype is not new.dtype:
        return False
    ones, others = _pieces(old._values), _pieces(new._values)
    return bool(
        ones and others and len(ones) == len(others) and all(map(Piece.shares, ones, others))
    )


def _levels(index: Any) -> list[Any]:
    return list(getattr(index, "levels", [index]))


def _is_comparable(values: Any) -> bool:
    """Comparing arbitrary objects would run their `__eq__`."""
    if str(values.dtype) != "object":
        return True
    cells = values.to_numpy()
    examples = dict(zip(map(id, map(type, cells)), cells)).values()
    return all(type(cell) is str or scalar_text(cell) is not None for cell in examples)


def _differences(old: Any, new: Any) -> int | None:
    """How many values differ, or None if some do but they cannot be counted."""
    if is_polars(new):
        return None if str(new.dtype) == "Object" else int(old.ne_missing(new).sum())
    if old.dtype == "category":
        old, new = old.astype(object), new.astype(object)
    if not (_is_comparable(old) and _is_comparable(new)):
        return 0 if _same_bits(old._values, new._values) else None
    absent, now_absent = old.isna().to_numpy(), new.isna().to_numpy()
    present = ~(absent | now_absent)
    ones, others = (c._values if present.all() else c._values[present] for c in (old, new))
    return int((ones != others).sum() + (absent != now_absent).sum())
