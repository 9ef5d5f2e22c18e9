"""Decides each column's type, and adds to a recipe what it takes to get it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..errors import HelperError
from .dates import Arguments, conversion, date_readings
from .doubts import doubt_names, doubt_text, doubt_values
from .flags import take_flags
from .missing import Column, settle_missing
from .notes import Notes
from .numerals import Numerals, is_code, read_numerals, shapes_of
from .recipe import ENTRY_LINES, Code, Recipe
from .wording import quoted

#: Exports write codes as ="007" to keep Excel from reading them as numbers.
_TEXT_FORMULA = re.compile(r'="[^"]*"')
_NUMBER_LIKE = re.compile(r"[-+\d.,'’\s]+")


def settle_columns(
    recipe: Recipe, columns: Sequence[Column], given: dict[str, Any], notes: Notes
) -> None:
    """Adds missing marks and types for a reader that parses values itself, as for CSV and Excel."""
    recipe.options.update(settle_missing(columns, given, notes))
    as_text = settle_types(recipe, columns, given, notes)
    dtype = given.get("dtype", {})
    others = [column for column in columns if column.name not in as_text]
    if not dtype and len(as_text) > ENTRY_LINES and all(map(_is_prose, others)):
        dtype = "str"
    if isinstance(dtype, dict):
        dtype = {**dict.fromkeys(as_text, "str"), **dtype}
    if dtype:
        recipe.options["dtype"] = dtype


def _is_prose(column: Column) -> bool:
    """Whether pandas would read the column as text anyway."""
    has_words = bool({text.lower() for text in column.texts} - {"true", "false"})
    return has_words and not column.natives and column.words() is None


def settle_types(
    recipe: Recipe, columns: Sequence[Column], given: dict[str, Any], notes: Notes
) -> list[object]:
    """Adds the conversions, and returns the columns that must first be read as text."""
    dtype, wanted = given.get("dtype", {}), given.get("parse_dates")
    named = [*(dtype if isinstance(dtype, dict) else ()), *_listed(wanted)]
    if unknown := [name for name in named if name not in [column.name for column in columns]]:
        known = quoted((column.name for column in columns), 600)
        raise HelperError(f"There is no column {quoted(unknown)}. The columns: {known}.")
    recipe.columns = list(columns)
    numbers: dict[Column, Numerals] = {}
    codes, others = [], []
    for column in columns:
        doubt_values(column, len(columns), notes)
    types = {
        each: dtype.get(each.name, "") if isinstance(dtype, dict) else dtype for each in columns
    }
    open_to_types = [
        column
        for column, typed in types.items()
        if column.texts and not typed.lower().startswith(("s", "o", "c", "b"))
    ]
    take_flags(open_to_types, notes)
    for column in open_to_types:
        numerals = None if column.name in _listed(wanted) else read_numerals(column.texts)
        if numerals and not types[column] and is_code(column.texts):
            codes.append(column.name)
        elif numerals and len(numerals.units) < 2 and _suits_natives(column, numerals):
            numbers[column] = replace(numerals, has_flags=column.has_flags)
        else:
            others.append(column)
    if codes:
        notes.found.append(f"Codes kept as text, so that no digit is lost: {quoted(codes)}.")
    cleaned = _settle_numbers(recipe, numbers, given, notes)
    for column in _settle_dates(recipe, others, given, notes):
        if all(map(_TEXT_FORMULA.fullmatch, column.texts)):
            recipe.convert([column.name], "", Code(".str[2:-1]"))
            notes.found.append(f'Removed the ="…" around {quoted([column.name])}.')
        doubt_text(column, notes)
    return [*codes, *cleaned, *(each.name for each in others if _could_be_misread(each, recipe))]


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _suits_natives(column: Column, numerals: Numerals) -> bool:
    """Whether cleaning the column's text would leave its real numbers unchanged."""
    if not all(type(cell) in (int, float) for cell in column.natives):
        return False
    has_fractions = any(type(cell) is float for cell in column.natives)
    loses_point = "." in numerals.marks and "." not in numerals.decimals
    return not (column.natives and "%" in numerals.units) and not (has_fractions and loses_point)


def _could_be_misread(column: Column, recipe: Recipe) -> bool:
    """Whether pandas could take text for a number: with thousands=".", 21.05.2011 is 21052011."""
    if column.natives:
        return False
    shapes = shapes_of(column.texts)
    if {"thousands", "decimal"} & recipe.options.keys():
        return any(_NUMBER_LIKE.fullmatch(shape) for shape in shapes)
    return any(re.fullmatch(r"[-+]?\d+\.?\d*", shape) for shape in shapes)


def _settle_numbers(
    recipe: Recipe, numbers: dict[Column, Numerals], given: dict[str, Any], notes: Notes
) -> list[object]:
    """Adds the number options, and returns the columns that need their own conversion."""
    decimal = _decimal_mark(recipe, numbers, given, notes)
    is_csv = recipe.function in ("pd.read_csv", "pd.read_fwf")
    thousands = given.get("thousands") or _thousands_mark(list(numbers.values()), decimal)
    steps: dict[Code, list[object]] = defaultdict(list)
    for column, numerals in numbers.items():
        own = decimal if decimal in numerals.decimals else numerals.decimals
        column.replacements = numerals.replacements(own)
        if is_csv:
            is_read = own == decimal and numerals.is_plain(decimal, thousands)
        else:
            is_read = numerals.is_plain(".", None) and (own == "." or not numerals.marks)
            is_read &= recipe.function == "pd.read_excel"
        if not is_read:
            steps[numerals.cleaning(own)].append(column.name)
    if is_csv and decimal != ".":
        recipe.options["decimal"] = decimal
    if is_csv and thousands:
        recipe.options["thousands"] = thousands
    for unit in sorted({unit for each in numbers.values() for unit in each.units}):
        names = [column.name for column, each in numbers.items() if unit in each.units]
        notes.found.append(f"In {unit} (5{unit} is 5): {quoted(names)}.")
    for cleaning, names in steps.items():
        recipe.convert(names, "pd.to_numeric(", cleaning + Code(")"))
    return [name for names in steps.values() for name in names]


def _thousands_mark(numbers: list[Numerals], decimal: str) -> str | None:
    """A thousands mark that some column needs and that pandas accepts as an option."""
    grouped = [each for each in numbers if decimal in each.decimals and each.thousands(decimal)]
    return next((m for m in ",.' " if any(each.is_plain(decimal, m) for each in grouped)), None)


def _decimal_mark(
    recipe: Recipe, numbers: dict[Column, Numerals], given: dict[str, Any], notes: Notes
) -> str:
    if "decimal" in given:
        return str(given["decimal"])
    if given.get("thousands") in (".", ","):
        return "," if given["thousands"] == "." else "."
    proofs = [each.decimals for each in numbers.values() if len(each.decimals) == 1]
    if proofs:
        return max(".,", key=proofs.count)
    unsure = {column: each for column, each in numbers.items() if set(each.marks) & set(".,")}
    if not unsure:
        return "."
    column, numerals = next(iter(unsure.items()))
    mark = "," if "," in numerals.marks else "."
    is_european = recipe.options.get("sep") == ";"
    # Small whole numbers in the same column as 1.234 suggest that the dot is a thousands mark.
    has_small = any(mark not in text for each in unsure for text in each.texts)
    if mark == ".":
        decimal = "," if is_european and has_small else "."
    else:
        decimal = "," if is_european and not has_small and "thousands" not in given else "."
    if _is_in_doubt(mark, recipe.options.get("sep", ","), has_small, unsure):
        example = next(text for text in column.texts if mark in text)
        other = "." if decimal == "," else ","
        notes.doubts.append(
            f"{example!r} in {quoted([column.name])} is ambiguous: {mark!r} is read as the "
            f'{"decimal" if mark == decimal else "thousands"} mark. If not, give decimal="{other}".'
        )
    return decimal


def _is_in_doubt(mark: str, sep: str, has_small: bool, unsure: dict[Column, Numerals]) -> bool:
    """Whether nothing tells if the mark in 1,234 or 1.234 is the decimal one."""
    if sep == ";" or mark == ".":
        return sep == ";" or (has_small and sep != ",")
    is_money = any(each.units & {"$", "£", "¥", "USD", "GBP"} for each in unsure.values())
    # Those who write decimal commas seldom separate with them, or give 55,457 to three places.
    is_large = any(re.search(r"\d\d,", text) for each in unsure for text in each.texts)
    return not (has_small or is_money or (is_large and sep == ","))


def _settle_dates(
    recipe: Recipe, columns: list[Column], given: dict[str, Any], notes: Notes
) -> list[Column]:
    """Adds the date conversions, and returns the columns that do not look like dates."""
    wanted = given.get("parse_dates", True)
    steps: dict[Arguments, list[object]] = defaultdict(list)
    rest = []
    for column in columns:
        if wanted is not True and column.name not in _listed(wanted):
            continue
        readings = _readings(column, given)
        if len(readings) == 1:
            steps[readings[0]].append(column.name)
            column.date_format = dict(readings[0])["format"]
        elif readings:
            formats = " or ".join(dict(each)["format"] for each in readings)
            advice = "Ask the user, then give dayfirst or date_format."
            doubt = f" are ambiguous ({formats}) and stay text. {advice}"
            notes.doubt_column("Dates in ", column.name, doubt)
        else:
            rest.append(column)
    for arguments, names in steps.items():
        is_padded = any(_is_padded(column) for column in columns if column.name in names)
        recipe.convert(
            names, "pd.to_datetime(", Code(".str.strip()" * is_padded) + conversion(arguments)
        )
        if "%y" in dict(arguments)["format"]:
            notes.doubts.append(f"Two-digit years in {quoted(names)} are read as 1969 to 2068.")
    return rest


def _readings(column: Column, given: dict[str, Any]) -> list[Arguments]:
    if not all(hasattr(cell, "year") for cell in column.natives):
        return []
    if column.natives and _is_padded(column):
        return []
    is_asked = column.name in _listed(given.get("parse_dates"))
    texts = [text.strip() for text in column.texts]
    format = given.get("date_format") or ("%Y%m%d" if is_asked and texts[0].isdigit() else None)
    readings = date_readings(texts, given.get("dayfirst"), format) if format else []
    readings = readings or date_readings(texts, given.get("dayfirst"), None)
    if is_asked and not readings:
        raise HelperError(
            f"Not all of {quoted([column.name])} are dates in one format ({quoted(texts[:3])}). "
            "Give date_format, or convert the column in a cell."
        )
    return readings


def _is_padded(column: Column) -> bool:
    return any(text != text.strip() for text in column.texts)


def strip_padding(recipe: Recipe, columns: Sequence[Column], notes: Notes) -> None:
    """Strips spaces that only align the columns. Other stray spaces are kept and reported."""
    names = [column.name for column in columns]
    padded = [name for name in names if isinstance(name, str) and name != name.strip()]
    texts = [each for each in columns if _is_padded(each) and each.words() is None]
    stripped = {str(name).strip() for name in names}
    is_aligned = len(padded) >= max(len(names) - 1, 1) and len(stripped) == len(names)
    if not is_aligned or not all(isinstance(name, str) for name in names):
        # A number loses its spaces as it is read, but a code stays text.
        kept = [it for it in columns if it in texts or (_is_padded(it) and is_code(it.texts))]
        doubt_names(padded, [column.name for column in kept], notes)
        return
    recipe.convert([each.name for each in texts if not each.natives], "", Code(".str.strip()"))
    recipe.steps.append(Code("{df}.columns = {df}.columns.str.strip()"))
    notes.found.append("Removed the spaces that pad names and values.")
