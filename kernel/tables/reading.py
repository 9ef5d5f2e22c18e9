"""Hands a file to the reader for its format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import HelperError
from .columnar import read_columnar
from .database_files import database_format, read_database
from .delimited import read_delimited
from .encoding import bytes_to_name, decode
from .formats import binary_format, named_format, text_format
from .grid import Grid, settle
from .json_files import read_json
from .markup import read_markup
from .notes import Notes
from .options import check_options, check_options_fit
from .packages import missing_package, require
from .polars_code import for_polars
from .recipe import Reading
from .source import Source
from .statistical import read_sas, read_spss, read_stata
from .workbook import read_workbook

_STATISTICAL_READERS = {"sas": read_sas, "stata": read_stata, "spss": read_spss}


@dataclass(frozen=True)
class Request:
    """What the caller has said about a file."""

    claimed: str | None
    given: dict[str, Any]
    polars: bool
    #: The encoding that the companion has named.
    detected: str | None = None

    @staticmethod
    def of(format: str | None, options: dict[str, Any], polars: bool) -> Request:
        return Request(named_format(format) if format else None, check_options(options), polars)


def read(path: Path, request: Request, notes: Notes) -> Reading:
    with ExitStack() as closing, explained(request):
        found = locate(path, request, notes, closing)
        readings = settle([found], request.given, notes) if isinstance(found, Grid) else [found]
    return (for_polars(readings, notes) if request.polars else readings)[0]


def locate(path: Path, request: Request, notes: Notes, closing: ExitStack) -> Grid | Reading:
    """Finds the table. A `Grid` can be read until `closing` ends."""
    given = request.given
    with explained(request):
        if database := database_format(path):
            check_options_fit(given, database)
            return read_database(path, database, given.get("table"), notes)
        require("pandas")
        source = Source(path, given.get("member"), notes)
        format = binary_format(source.sample.head)
        if not format:
            return _locate_in_text(source, request, notes)
        check_options_fit(given, format)
        if format == "excel":
            return read_workbook(source, given, notes, closing)
        if format in _STATISTICAL_READERS:
            return _STATISTICAL_READERS[format](source, notes)
        return read_columnar(source, format, given)


def undecoded(path: Path, request: Request) -> bytes | None:
    """The bytes by which to name the encoding of a text file that is not plain UTF-8."""
    with suppress(HelperError), explained(request):
        if database_format(path):
            return None
        sample = Source(path, request.given.get("member"), Notes()).sample
        if not binary_format(sample.head):
            return bytes_to_name(sample, request.given.get("encoding"))
    return None


@contextmanager
def explained(request: Request) -> Iterator[None]:
    try:
        yield
    except HelperError:
        raise
    except Exception as error:  # Each engine has its own errors for a damaged file.
        needed = re.search(r"(?:optional dependency|`Import) '?(\w+)", str(error))
        if isinstance(error, ImportError) and needed:
            raise missing_package(needed[1]) from error
        advice = (
            "Check the options." if request.given else "It may be damaged, cut short or encrypted."
        )
        cause = f"{type(error).__name__}: {str(error).strip()[:300]}"
        raise HelperError(f"The file could not be read ({cause}). {advice}") from error


def _locate_in_text(source: Source, request: Request, notes: Notes) -> Grid | Reading:
    text = decode(source.sample, request.given.get("encoding"), request.detected, notes)
    if not text.head.strip():
        raise HelperError("The file is empty.")
    format, claimed = text_format(text.head), request.claimed
    # A model names the format after the extension, so its word counts only where it can be true.
    if claimed == "csv" or (claimed == "json" and text.head.lstrip()[0] in "[{"):
        format = claimed
    check_options_fit(request.given, format)
    if format == "csv":
        return read_delimited(source, text, request.given, notes)
    return (read_json if format == "json" else read_markup)(source, text, request.given, notes)
