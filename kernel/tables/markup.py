"""Reads a table from HTML, which many systems export under the name .xls."""

from __future__ import annotations

import io
from typing import Any

from ..errors import HelperError
from .columns import settle_types
from .encoding import Text
from .layout_finder import find_layout
from .missing import Column, settle_missing
from .notes import Notes
from .packages import require
from .recipe import Code, Reading, Recipe
from .source import Source


def read_markup(source: Source, text: Text, given: dict[str, Any], notes: Notes) -> Reading:
    require("lxml")
    content = text.encode(text.head)
    options: dict[str, Any] = {"encoding": text.options.get("encoding", "utf-8"), "thousands": None}
    options["encoding"] = options["encoding"].removesuffix("-sig")

    def tables(**more: Any) -> Any:
        more["keep_default_na"] = False
        return Recipe("pd.read_html", {**options, **more}).run(io.BytesIO(content))

    found = tables()
    number = given.get("sheet_name", max(range(len(found)), key=lambda at: found[at].size))
    if number not in range(len(found)):
        raise HelperError(f"Give sheet_name as a table's number, from 0 to {len(found) - 1}.")
    if len(found) > 1:
        notes.doubts.append(f"This is table {number} of 0 to {len(found) - 1} (option sheet_name).")
    recipe = Recipe("pd.read_html", options, suffix=f"[{number:d}]")
    length = _find_names(found[number], options, notes)
    width = found[number].shape[1]
    raw = tables(converters=dict.fromkeys(range(width), str))[number].iloc[:length]
    if length is not None:
        recipe.suffix += f".iloc[:{length:d}].copy()"
    columns = [Column(name, raw.iloc[:, at].dropna().unique()) for at, name in enumerate(raw)]
    options.update(settle_missing(columns, given, notes))
    if as_text := settle_types(recipe, columns, given, notes):
        options["converters"] = dict.fromkeys(as_text, str)
    if "dtype" in given:
        recipe.steps.append(Code("{df} = {df}.astype({})", given["dtype"]))
    frame = recipe.run(io.BytesIO(content))
    source.give_to_binary_reader(recipe)
    return Reading(recipe, frame, None if source.sample.whole else "more rows, which were not seen")


def _find_names(table: Any, options: dict[str, Any], notes: Notes) -> int | None:
    """Sets the header of a table without <th> cells. Returns its length, if a footer follows."""
    has_names = table.columns.dtype.kind != "i"
    rows = [list(map(str, table.columns))] * has_names
    # A cell that spans the table, as a title does, comes back once for each column.
    for row in table.fillna("").astype(str).to_numpy().tolist():
        rows.append(row[:1] if len(set(row)) == 1 else row)
    layout = find_layout(rows, {"header": 0} if has_names else {}, notes)
    if not layout:
        return None
    if not has_names and layout.header.rows:
        options["header"] = layout.header.rows[-1]
    start = layout.header.rows[-1] + 1 if layout.header.rows else 0
    return layout.end - start if layout.end < len(rows) else None
