"""Points out columns that were left as they are, but may not be what they seem."""

from __future__ import annotations

import re

from .cells import Kind, kind_of
from .header import UNIT
from .missing import Column
from .notes import Notes
from .numerals import read_numerals
from .wording import quoted

CHECKED_VALUES = 2000

_WITH_UNIT = re.compile(rf"[-+]?\d[\d.,]*\s?(?:{UNIT.pattern})")
_SENTINEL = re.compile(r"-9{3,}(?:[.,][09]+)?")
_DATE_NAME = re.compile(r"date|datum|fecha|\bday\b", re.I)
_DAY_NUMBER = re.compile(r"[2-5]\d{4}(?:\.\d+)?")


def doubt_text(column: Column, notes: Notes) -> None:
    name = column.name
    step = len(column.texts) // CHECKED_VALUES + 1
    kinds = [kind_of(text) for text in column.texts[::step]]
    numbers, dates = kinds.count(Kind.NUMBER), kinds.count(Kind.DATE)
    if all(_WITH_UNIT.fullmatch(text) for text in column.texts) and not read_numerals(
        column.texts[:1]
    ):
        notes.doubt_column("", name, " has numbers with units and stays text.")
    elif column.natives or numbers + dates >= 0.5 * len(kinds):
        usual = Kind.DATE if dates > numbers else Kind.NUMBER
        odd = [text for text in column.texts if column.natives or kind_of(text) is not usual]
        if odd:
            what = "values" if column.natives else f"{usual.value}s"
            notes.doubt_column(
                "", name, f" mixes {what} with text, such as {quoted(sorted(odd[:3]))}."
            )
        elif not re.fullmatch(r"\d\d?:[\d:.]+|\d{4}-\d\d", column.texts[0]):
            notes.doubts.append(
                f"{name} looks like {usual.value}s ({quoted(column.texts[:3])}), but they have "
                "no one valid form or unit, so it stays text."
            )


def doubt_values(column: Column, width: int, notes: Notes) -> None:
    name = quoted([column.name])
    texts = [*column.texts[:CHECKED_VALUES], *map(str, column.natives[:CHECKED_VALUES])]
    if not texts:
        return
    if sentinel := next(filter(_SENTINEL.fullmatch, texts), None):
        notes.doubt_column(f"{sentinel} in ", column.name, " may mean missing (option na_values).")
    for sep in ",;\t" if width == 1 else "":
        if all(sep in text for text in (str(column.name), *texts)):
            notes.doubts.append(f"Each cell holds a whole row. Split it at {sep!r} in a cell.")
    if _DATE_NAME.search(name) and all(map(_DAY_NUMBER.fullmatch, texts)):
        notes.doubts.append(
            f"{name} may hold spreadsheet serial dates: "
            'pd.to_datetime(…, unit="D", origin="1899-12-30") converts them.'
        )


def doubt_names(names: list[str], columns: list[object], notes: Notes) -> None:
    if names:
        notes.doubts.append(f"Names with spaces around them are kept so: {quoted(names)}.")
    if columns:
        notes.doubts.append(f"Some values have spaces around them, in {quoted(columns)}.")
