"""Reads the files of SAS, Stata and SPSS, which state their own types and label their columns."""

from __future__ import annotations

from typing import Any

from ..errors import HelperError
from ..text import shorten
from .notes import Notes
from .packages import require
from .recipe import Reading, Recipe
from .source import Source

WHOLE_CELLS = 500_000
LONGEST_LABEL = 250


def read_stata(source: Source, notes: Notes) -> Reading:
    recipe = Recipe("pd.read_stata")
    with _reader(recipe, source) as reader:
        labels = reader.variable_labels()
        if any(len(set(each.values())) < len(each) for each in reader.value_labels().values()):
            recipe.options["convert_categoricals"] = False
            notes.doubts.append("Some values share a label, so all are read as their codes.")
    limit = _row_limit(len(labels))
    with _reader(recipe, source) as reader:
        frame = reader.read(limit)
    source.give_to_unpacking_reader(recipe)
    _report_labels(labels, notes)
    return Reading(recipe, frame, None if len(frame) < limit else "more rows, which were not seen")


def read_sas(source: Source, notes: Notes) -> Reading:
    is_transport = source.sample.head.startswith(b"HEADER RECORD")
    format = "xport" if is_transport else "sas7bdat"
    # Without an encoding, text comes as bytes. Transport files state none, nor do some others.
    recipe = Recipe("pd.read_sas", {"format": format, "encoding": "latin-1"})
    with _reader(recipe, source) as reader:
        if not is_transport and not reader.inferred_encoding.startswith("unknown"):
            recipe.options["encoding"] = reader.inferred_encoding
    with _reader(recipe, source) as reader:
        if is_transport:
            rows = reader.nobs
            labels = {_text(each["name"]): _text(each["label"]) for each in reader.fields}
        else:
            rows = reader.row_count
            labels = {_text(each.name): _text(each.label) for each in reader.columns}
        if "" in labels:
            raise HelperError(
                "pandas misreads this file's names. Read it with pyreadstat in a cell."
            )
        if not rows:
            raise HelperError("The file holds no rows.")
        frame = reader.read(_row_limit(len(labels)))
    source.give_to_unpacking_reader(recipe)
    _report_labels(labels, notes)
    return Reading(recipe, frame, f"{rows:,} rows" if rows > len(frame) else None)


def read_spss(source: Source, notes: Notes) -> Reading:
    if source.compression or source.archive:
        raise HelperError("pandas reads an SPSS file only when it is unpacked. Unpack it first.")
    read_sav = require("pyreadstat").read_sav
    path = str(source.path)
    _, stated = read_sav(path, metadataonly=True)
    limit = _row_limit(stated.number_columns)
    # As `pd.read_spss` calls it, which in pandas 2 cannot be given a limit.
    frame, _ = read_sav(path, apply_value_formats=True, row_limit=limit)
    _report_labels(stated.column_names_to_labels, notes)
    size = f"{stated.number_rows:,} rows" if stated.number_rows else "more rows"
    return Reading(Recipe("pd.read_spss"), frame, None if len(frame) < limit else size)


def _row_limit(width: int) -> int:
    return WHOLE_CELLS // max(width, 1) + 5


def _reader(recipe: Recipe, source: Source) -> Any:
    read = getattr(require("pandas"), recipe.function.removeprefix("pd."))
    return read(source.unpacked(), iterator=True, compression=None, **recipe.options)


def _text(value: str | bytes) -> str:
    return value if isinstance(value, str) else value.decode("latin-1")


def _report_labels(labels: dict[str, Any], notes: Notes) -> None:
    lines = [
        f"{name}: {shorten(label, LONGEST_LABEL)}"
        for name, label in labels.items()
        if label and label != name
    ]
    notes.quote("The columns' labels:", lines)
