"""Tells numbers with flags, such as "96.5 p", from numbers with units and from addresses."""

from __future__ import annotations

from collections.abc import Sequence

from .cells import split_flag
from .missing import Column
from .notes import Notes
from .numerals import read_numerals, shapes_of
from .recipe import ENTRY_LINES
from .wording import quoted


def take_flags(columns: Sequence[Column], notes: Notes) -> None:
    """Removes the flags from the texts of columns that are otherwise numbers, and names them."""
    found = {column: flags for column in columns if (flags := _flags_of(column))}
    has_colons = any(mark.startswith(":") for column in columns for mark in column.marks)
    if not found or not (has_colons or any(_is_proof(*each) for each in found.items())):
        return
    for column in found:
        column.texts = [split_flag(text)[0] for text in column.texts]
    # In a wide table, one loop over all the numbers is shorter than a list of those with flags.
    for column in found if len(found) <= ENTRY_LINES else columns:
        column.has_flags = column in found or not column.natives
    named = sorted({flag for flags in found.values() for flag in flags} - {""})
    notes.doubts.append(
        f"The flags {quoted(named)} after numbers are dropped, in "
        f'{quoted(column.name for column in found)}. The option dtype="str" keeps them.'
    )


def _flags_of(column: Column) -> set[str]:
    """The flags in a column of numbers, with "" for a number that has none. Empty if none has."""
    if column.words() != set():
        return set()
    parts = [split_flag(shape) for shape in shapes_of(column.texts)]
    flags = {flag for _, flag in parts}
    if not any(flags) or not read_numerals([number for number, _ in parts]):
        return set()
    return flags | {""} if column.natives else flags


def _is_proof(column: Column, flags: set[str]) -> bool:
    """ "5 s" throughout a column is a unit, and "12 b" among whole numbers may be a house."""
    if not all(flag.isalpha() for flag in flags - {""}):
        return "" in flags or len(flags) > 1
    has_fractions = any("." in text or "," in text for text in column.texts)
    return "" in flags and (has_fractions or bool(flags & {"p", "r"}))
