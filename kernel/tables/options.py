"""The options that a caller may set. None of them can name code to run or another file."""

from __future__ import annotations

import codecs
import re
from collections.abc import Callable, Sequence
from typing import Any

from ..errors import HelperError

#: These go to pandas unchanged, before the columns are examined.
STRUCTURE = ("names", "usecols", "nrows", "comment")
#: These guide the search for the table, and go to pandas only if there is no search.
PLACEMENT = ("skiprows", "header", "skipfooter")

_DTYPE = re.compile(r"str|string|object|category|bool(ean)?|(u?int|float)(8|16|32|64)?", re.I)
_ALIASES = {"delimiter": "sep", "sheet": "sheet_name", "table_name": "table"}
_Check = Callable[[Any], bool]


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_text(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _is_character(value: object) -> bool:
    return isinstance(value, str) and len(value) == 1


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_label(value: object) -> bool:
    return type(value) in (str, int)


def _is_mark(value: object) -> bool:
    return type(value) in (str, int, float)


def _is_dtype(value: object) -> bool:
    return isinstance(value, str) and bool(_DTYPE.fullmatch(value))


def _is_encoding(value: Any) -> bool:
    try:
        "a".encode(value)
    except (LookupError, TypeError, ValueError):
        return False
    return True


def _list_of(check: _Check) -> _Check:
    return lambda value: isinstance(value, list) and all(map(check, value))


def _one_or_more(check: _Check) -> _Check:
    return lambda value: check(value) or _list_of(check)(value)


def _by_column(check: _Check) -> _Check:
    return lambda value: all(map(check, value.values())) if type(value) is dict else check(value)


_RULES: dict[str, tuple[_Check, str]] = {
    "sep": (_is_text, "text"),
    "encoding": (_is_encoding, "the name of an encoding"),
    "quotechar": (_is_character, "one character"),
    "escapechar": (_is_character, "one character"),
    "comment": (_is_character, "one character"),
    "decimal": (lambda value: value in (".", ","), '"." or ","'),
    "thousands": (lambda value: value is None or _is_character(value), "one character or null"),
    "header": (lambda value: value is None or _one_or_more(_is_count)(value), "a row or null"),
    "skiprows": (_one_or_more(_is_count), "a count or a list of rows"),
    "skipfooter": (_is_count, "a count"),
    "nrows": (_is_count, "a count"),
    "names": (_list_of(_is_text), "a list of names"),
    "usecols": (lambda value: _is_text(value) or _list_of(_is_label)(value), "a list of columns"),
    "dtype": (_by_column(_is_dtype), 'a type such as "str" or "float64", or one for each column'),
    "na_values": (_by_column(_one_or_more(_is_mark)), "a list, or one for each column"),
    "keep_default_na": (_is_flag, "true or false"),
    "parse_dates": (lambda value: _is_flag(value) or _list_of(_is_label)(value), "columns"),
    "date_format": (_is_text, 'a format such as "%d/%m/%Y"'),
    "dayfirst": (_is_flag, "true or false"),
    "sheet_name": (_is_label, "a sheet's name or number"),
    "lines": (_is_flag, "true or false"),
    "orient": (lambda value: value in ("columns", "index"), '"columns" or "index"'),
    "record_path": (_one_or_more(_is_label), "a key or a list of keys"),
    "columns": (_list_of(_is_text), "a list of names"),
    "table": (_is_text, "a table's name, or a pattern with *"),
    "member": (_is_text, "the name of a file in the archive"),
}
_VALUES = "decimal thousands dtype parse_dates date_format dayfirst"
_GRID = f"header skiprows skipfooter nrows names usecols na_values keep_default_na {_VALUES}"
_BY_FORMAT = {
    "csv": f"sep encoding quotechar escapechar comment {_GRID}",
    "excel": f"sheet_name {_GRID}",
    "html": f"sheet_name encoding na_values keep_default_na {_VALUES}",
    "json": f"encoding lines orient record_path {_VALUES}",
    "parquet": "columns",
    "feather": "columns",
    "sqlite": "table",
    "duckdb": "table",
    "sas": "",
    "stata": "",
    "spss": "",
}


def check_options(options: dict[str, Any]) -> dict[str, Any]:
    given = {_ALIASES.get(name, name): value for name, value in options.items()}
    for name, value in list(given.items()):
        if name not in _RULES:
            raise HelperError(f"Unknown option {name[:40]!r}. Options: {', '.join(_RULES)}.")
        check, expected = _RULES[name]
        if value is None and not check(value):
            del given[name]
        elif not check(value):
            raise HelperError(f"The option {name} must be {expected}.")
    if given.get("sep") == "\\t":
        given["sep"] = "\t"
    if "encoding" in given:
        given["encoding"] = codecs.lookup(given["encoding"]).name
    return given


def check_options_fit(given: dict[str, Any], format: str) -> None:
    allowed = _BY_FORMAT[format].split()
    if unfit := [name for name in given if name not in (*allowed, "member")]:
        raise HelperError(
            f"The content is {format}, which does not take {', '.join(unfit)}. "
            f"Its options: {', '.join(allowed) or 'none'}."
        )


def pick(given: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: given[name] for name in names if name in given}
