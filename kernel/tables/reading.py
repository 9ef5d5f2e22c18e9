"""Hands a file to the reader for its format."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ..errors import HelperError
from .columnar import read_columnar
from .database_files import database_format, read_database
from .delimited import read_delimited
from .encoding import UnknownEncodingError, decode
from .formats import binary_format, named_format, text_format
from .json_files import read_json
from .markup import read_markup
from .options import check_options, check_options_fit
from .packages import missing_package, require
from .recipe import Notes, Reading
from .source import Source
from .statistical import read_sas, read_spss, read_stata
from .workbook import read_workbook

_TEXT_READERS = {"csv": read_delimited, "json": read_json, "html": read_markup}
_STATISTICAL_READERS = {"sas": read_sas, "stata": read_stata, "spss": read_spss}


def read(
    path: Path, format: str | None, options: dict[str, Any], detected: str | None, notes: Notes
) -> Reading:
    given = check_options(options)
    claimed = named_format(format) if format else None
    if database := database_format(path):
        check_options_fit(given, database)
        return read_database(path, database, given.get("table"), notes)
    require("pandas")
    try:
        return _read(Source(path, given.get("member"), notes), claimed, given, detected, notes)
    except (HelperError, UnknownEncodingError):
        raise
    except Exception as error:  # Each engine has its own errors for a damaged file.
        needed = re.search(r"(?:optional dependency|`Import) '?(\w+)", str(error))
        if isinstance(error, ImportError) and needed:
            raise missing_package(needed[1]) from error
        advice = "Check the options." if given else "It may be damaged, cut short or encrypted."
        cause = f"{type(error).__name__}: {str(error).strip()[:300]}"
        raise HelperError(f"The file could not be read ({cause}). {advice}") from error


def _read(
    source: Source, claimed: str | None, given: dict[str, Any], detected: str | None, notes: Notes
) -> Reading:
    if format := binary_format(source.sample.head):
        check_options_fit(given, format)
        if format == "excel":
            return read_workbook(source, given, notes)
        if format in _STATISTICAL_READERS:
            return _STATISTICAL_READERS[format](source, notes)
        return read_columnar(source, format, given)
    text = decode(source.sample, given.get("encoding"), detected, notes)
    if not text.head.strip():
        raise HelperError("The file is empty.")
    format = text_format(text.head)
    # A model names the format after the extension, so its word counts only where it can be true.
    if claimed == "csv" or (claimed == "json" and text.head.lstrip()[0] in "[{"):
        format = claimed
    check_options_fit(given, format)
    return _TEXT_READERS[format](source, text, given, notes)
