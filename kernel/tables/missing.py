"""Decides which marks mean "no value", column by column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from .cells import PANDAS_MISSING, VALUES, is_missing_mark, kind_of
from .notes import Notes
from .numerals import Replacement, shapes_of
from .wording import quoted

#: A short word that occurs among the values of this many columns is taken for a missing mark.
COLUMNS_FOR_A_FLAG = 3


class Column:
    """The distinct cells of a column."""

    def __init__(self, name: object, cells: Iterable[object]) -> None:
        self.name = name
        cells = list(cells)
        #: The text cells. Missing marks are removed once they are known.
        self.texts = [cell for cell in cells if isinstance(cell, str)]
        #: Numbers and dates that the file stores as such.
        self.natives = [cell for cell in cells if not isinstance(cell, str)]
        self.marks: set[str] = set()
        words = {shape for shape in shapes_of(self.texts) if len(shape) < 16}
        self.candidates = {word for word in words if is_missing_mark(word)}
        self.has_gaps = "" in self.texts
        #: Whether flags have been removed from the texts.
        self.has_flags = False
        #: What makes plain numbers of the texts, or the format of their dates.
        self.replacements: list[Replacement] = []
        self.date_format = ""

    def words(self) -> set[str] | None:
        """The shapes of the few non-values in a column of values. None for a column of text."""
        words: set[str] = set()
        shapes = shapes_of(self.texts) - self.candidates
        for shape in shapes:
            if kind_of(shape) not in VALUES:
                words.add(shape)
                if len(words) > 5:
                    return None
        return words if self.natives or len(words) < len(shapes) else None

    def set_marks(self, marks: set[str]) -> None:
        self.marks = marks
        self.texts = [text for text in self.texts if text and text not in marks]


def settle_missing(
    columns: Sequence[Column], given: dict[str, Any], notes: Notes
) -> dict[str, Any]:
    """Removes missing marks from each column's texts, and returns the matching pandas options."""
    if {"na_values", "keep_default_na"} & given.keys():
        return _as_given(columns, given)
    words = [column.words() for column in columns]
    counts = Counter(word for each in words for word in each or ())
    flags = {w for w, n in counts.items() if n >= COLUMNS_FOR_A_FLAG and re.fullmatch(r"\D\D?", w)}
    holds_values = [each is not None and each <= flags for each in words]
    proven: set[str] = set()
    for column, each, is_values in zip(columns, words, holds_values):
        if is_values:
            column.set_marks(column.candidates | (each or set()))
            proven |= column.marks
    kept = False
    for column, is_values in zip(columns, holds_values):
        if not is_values:
            kept |= _settle_text(column, proven, notes)
    if marks := sorted({mark for column in columns for mark in column.marks}):
        notes.found.append(f"Read as missing: {quoted(marks)}.")
    return _options(columns, kept)


def _settle_text(column: Column, proven: set[str], notes: Notes) -> bool:
    """Returns whether the column keeps as text something that pandas would drop."""
    if set(column.texts) - {""} <= proven:
        column.set_marks(column.candidates)
        return False
    marks = set(column.candidates & PANDAS_MISSING)
    others = [text for text in column.texts if text and text not in marks]
    real = marks & {"None"} - proven if others else set()
    if "NA" in marks and _are_codes(others, "NA" in proven):
        real.add("NA")
    if real:
        kept = " is kept as a real value. If it means missing, give keep_default_na=true."
        notes.doubt_column(f"{quoted(sorted(real))} in ", column.name, kept)
    column.set_marks(marks - real)
    return bool(real)


def _are_codes(texts: list[str], is_mark_elsewhere: bool) -> bool:
    """Whether "NA" looks like one of the column's codes, such as Namibia among countries."""
    pattern = "[A-Z]{2}" if is_mark_elsewhere else "[A-Z]{2,5}"
    if {"NO", "YES"} >= set(texts) or {"TRUE", "FALSE"} >= set(texts):
        return False
    return sum(bool(re.fullmatch(pattern, text)) for text in texts) >= 0.8 * len(texts)


def _options(columns: Sequence[Column], kept: bool) -> dict[str, Any]:
    implied = frozenset() if kept else PANDAS_MISSING
    always = {""} - implied
    marks = {mark for column in columns for mark in column.marks} - implied
    options: dict[str, Any] = {"keep_default_na": False} if kept else {}
    if any(marks.intersection(column.texts) for column in columns):
        each = {column.name: sorted(column.marks - implied | always) for column in columns}
        options["na_values"] = {name: listed for name, listed in each.items() if listed}
    elif marks | always:
        options["na_values"] = sorted(marks | always)
    return options


def _as_given(columns: Sequence[Column], given: dict[str, Any]) -> dict[str, Any]:
    listed = given.get("na_values", [])
    defaults = PANDAS_MISSING if given.get("keep_default_na", True) else ()
    for column in columns:
        own = listed.get(column.name, []) if isinstance(listed, dict) else listed
        column.set_marks({*defaults, *map(str, own if isinstance(own, list) else [own])})
        if column.has_gaps and "" not in column.marks:
            column.texts.append(" ")
    return {name: given[name] for name in ("keep_default_na", "na_values") if name in given}
