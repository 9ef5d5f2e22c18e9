"""Works out how to read a table file, and writes that down as plain pandas or Polars code."""

from __future__ import annotations

import base64
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..descriptions import describe_data
from ..errors import HelperError
from ..kinds import type_name
from ..namespace import lookup
from .notes import Notes
from .options import check_options
from .previews import check_variable, path_for_code, shown
from .reading import Request, read, undecoded


def preview(
    absolute: str,
    relative: str,
    format: str | None = None,
    options: dict[str, Any] | None = None,
    variable: str | None = None,
    polars: bool = False,
    detected: str | None = None,
) -> dict[str, Any]:
    """Describes the table in a file. `relative` is the same file, from the notebook's folder.

    Text that is not plain UTF-8 comes back as `undecoded` bytes. The caller has their encoding
    named, and calls again with it as `detected`.
    """
    check_variable(variable)
    request = replace(Request.of(format, options or {}, polars), detected=detected)
    notes = Notes()
    path = path_for_code(Path(absolute), relative, notes)
    if not detected and (sample := undecoded(Path(absolute), request)):
        return {"undecoded": base64.b64encode(sample).decode()}
    reading = read(Path(absolute), request, notes)
    name = variable or ("df" if reading.recipe.makes_frame else "con")
    return shown(reading, reading.recipe.code(path, name), notes, variable)


def describe(
    name: str, rows: int | None = None, options: dict[str, Any] | None = None
) -> dict[str, str]:
    """Describes a frame or a connection that is already in the kernel."""
    value = lookup(name)
    described = describe_data(value, rows, check_options(options or {}).get("table"))
    if not described:
        raise HelperError(f"{name} is a {type_name(value)}, not a table or a database.")
    return described._asdict()
