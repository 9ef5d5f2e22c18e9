"""Works out how to read a table file, and writes that down as plain pandas code."""

from __future__ import annotations

import base64
import keyword
from pathlib import Path
from typing import Any

from ..descriptions import describe_data
from ..errors import HelperError
from ..frames import describe_frame
from ..kinds import type_name
from ..namespace import lookup, user_bindings
from .encoding import UnknownEncodingError
from .options import check_options
from .reading import read
from .recipe import Notes
from .shadowing import avoid_variables

SHOWN_NOTES = 14

#: Names that the emitted code needs.
_TAKEN = ("pd", "pl", "io", "json", "glob", "gzip", "pathlib", "zipfile", "range", "sorted", "str")


def preview(
    absolute: str,
    relative: str,
    format: str | None = None,
    options: dict[str, Any] | None = None,
    variable: str | None = None,
    detected: str | None = None,
) -> dict[str, Any]:
    """Describes the table in a file. `relative` is the same file, from the notebook's folder.

    Text that is not plain UTF-8 comes back as `undecoded` bytes. The caller has their encoding
    named, and calls again with it as `detected`.
    """
    if variable:
        _check_variable(variable)
    notes = Notes()
    path = _path_for_code(Path(absolute), relative, notes)
    try:
        reading = read(Path(absolute), format, options or {}, detected, notes)
    except UnknownEncodingError as unknown:
        return {"undecoded": base64.b64encode(unknown.content).decode()}
    described = reading.description or describe_frame(reading.frame)
    if reading.sampling:
        described = described._replace(
            table=f"A large table: {reading.sampling}. All that follows is from this sample:\n"
            + described.table
        )
    bindings = user_bindings()
    name = variable or ("df" if reading.recipe.makes_frame else "con")
    return {
        **described._asdict(),
        "found": _at_most(notes.found),
        "doubts": _at_most(notes.doubts),
        "quotes": "\n".join(notes.quotes),
        "code": avoid_variables(reading.recipe.code(path, name), bindings),
        "isFrame": reading.recipe.makes_frame,
        "replaces": variable in bindings,
    }


def describe(
    name: str, rows: int | None = None, options: dict[str, Any] | None = None
) -> dict[str, str]:
    """Describes a frame or a connection that is already in the kernel."""
    value = lookup(name)
    described = describe_data(value, rows, check_options(options or {}).get("table"))
    if not described:
        raise HelperError(f"{name} is a {type_name(value)}, not a table or a database.")
    return described._asdict()


def _check_variable(name: str) -> None:
    if not name.isidentifier() or keyword.iskeyword(name) or name in _TAKEN:
        raise HelperError(f"{name[:80]!r} cannot name the table. Give a plain name, such as df.")


def _path_for_code(file: Path, relative: str, notes: Notes) -> str:
    if not file.is_file():
        raise HelperError(
            "The server has this file but the kernel cannot see it, so it probably runs on "
            "another machine. Copy the file there, or read the kernel's own copy in a cell."
        )
    # pandas would take "~…" for a home folder and "x:…" for a URL.
    path = f"./{relative}" if relative.startswith("~") or ":" in relative else relative
    if Path(path).is_file() and file.samefile(path):
        return path
    notes.found.append("The kernel's working folder is not the notebook's, so the path is in full.")
    return file.as_posix()


def _at_most(notes: list[str]) -> list[str]:
    if len(notes) <= SHOWN_NOTES:
        return notes
    return [*notes[:SHOWN_NOTES], f"{len(notes) - SHOWN_NOTES} more of the kind."]
