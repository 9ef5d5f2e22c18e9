"""Reads JSON and JSON Lines."""

from __future__ import annotations

import io
import json
import re
import warnings
from dataclasses import replace
from typing import Any

from ..errors import HelperError
from .cells import Kind, kind_of
from .columns import settle_types
from .delimited import describe_sampling
from .encoding import Text
from .json_shape import (
    Keys,
    close_json,
    follow,
    keyed_orient,
    names_beside,
    parse,
    shape_of,
    tables_in,
)
from .missing import Column, settle_missing
from .notes import Notes
from .recipe import Code, Reading, Recipe
from .source import Source
from .wording import quoted

_LONG_INTEGER = re.compile(r"[:,\[]\s*-?\d{16,}\s*[,}\]]")


def read_json(source: Source, text: Text, given: dict[str, Any], notes: Notes) -> Reading:
    sample = source.sample
    has_lines = given.get("lines", _has_lines(text.head))
    if has_lines:
        content = _whole_lines(text, sample.whole)
        recipe = _for_lines(content, text, notes)
    else:
        content = text.head if sample.whole else close_json(text.head)
        recipe = _for_document(parse(content), text, given, notes)
        sample = replace(sample, windows=[])
    data = text.encode(content)
    raw = recipe.run(io.BytesIO(data))
    plain = Recipe("pd.read_json", {**({"lines": True} if has_lines else {}), **text.options})
    if sample.whole and _gives_same_frame(plain, data, raw):
        recipe = plain
        source.give_to_unpacking_reader(recipe)
    else:
        source.give_as_file(recipe)
    _settle_strings(recipe, raw, given, notes)
    if _LONG_INTEGER.search(content):
        _doubt_rounding(raw, notes)
    frame = recipe.run(io.BytesIO(data))
    sampling = describe_sampling(sample, len(frame), len(data))
    return Reading(recipe, frame, sampling, content=source.content(data if sampling else None))


def _gives_same_frame(recipe: Recipe, data: bytes, frame: Any) -> bool:
    """Whether `recipe` gives the same frame. `pd.read_json` is shorter, but turns "007" into 7."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            return bool(recipe.run(io.BytesIO(data)).equals(frame))
    except (ValueError, TypeError, AttributeError, Warning):
        return False


def _has_lines(text: str) -> bool:
    first, _, rest = text.lstrip().replace("\r", "\n").partition("\n")
    try:
        json.loads(first)
    except ValueError:
        return False
    return bool(rest.strip())


def _whole_lines(text: Text, whole: bool) -> str:
    if whole:
        return text.head
    parts = [text.head, *(window.partition("\n")[2] for window in text.windows)]
    return "".join(part[: part.rfind("\n") + 1] for part in parts)


def _for_lines(content: str, text: Text, notes: Notes) -> Recipe:
    records = []
    for number, line in enumerate(re.split(r"\r\n?|\n", content), 1):
        try:
            records += [json.loads(line)] if line.strip() else []
        except ValueError as error:
            raise HelperError(f"Line {number} is not valid JSON: {line[:80]!r}.") from error
    ending = "\n" if "\n" in content else "\r"
    lines = Code("{source}" if ending == "\n" else "{source}.read().splitlines()")
    if text.options.get("encoding", "utf-8") not in ("utf-8", "utf-8-sig"):
        lines = Code("{source}.read().decode({}).split({})", text.options["encoding"], ending)
    value = Code("[json.loads(line) for line in ") + lines + Code(" if line.strip()]")
    return _for_records(records, value, notes)


def _for_records(records: list[Any], value: Code, notes: Notes) -> Recipe:
    objects = (record for record in records if isinstance(record, dict))
    if not any(isinstance(item, dict) for record in objects for item in record.values()):
        return Recipe("pd.DataFrame", {}, value)
    notes.found.append("Nested objects are flattened into dotted names.")
    return Recipe("pd.json_normalize", {}, value)


def _for_document(document: Any, text: Text, given: dict[str, Any], notes: Notes) -> Recipe:
    keys = _find_table(document, given, notes)
    table = follow(document, keys)
    shape = shape_of(table)
    encoding = text.options.get("encoding", "utf-8")
    value = Code("json.load({source})")
    if not encoding.startswith("utf"):
        value = Code("json.loads({source}.read().decode({}))", encoding)
    for key in keys:
        value += Code("[{}]", key)
    if shape == "split":
        return Recipe("pd.DataFrame", {"columns": table["columns"]}, value + Code('["data"]'))
    if shape == "keyed":
        return _for_keyed(table, value, given, notes)
    if shape == "rows" and keys and (names := names_beside(follow(document, keys[:-1]), table)):
        return Recipe("pd.DataFrame", {"columns": names}, value)
    if shape == "rows" and _is_header(table[0]):
        return Recipe("pd.DataFrame", {"columns": table[0]}, value + Code("[1:]"))
    if shape in ("rows", "lists", "values"):
        return Recipe("pd.DataFrame", {}, value)
    if shape == "records":
        if None in table:
            notes.found.append("Skipped the records that are null.")
            value = Code("[record for record in ") + value + Code(" if record is not None]")
        return _for_records(table, value, notes)
    if not isinstance(table, dict):
        raise HelperError("This JSON holds no table. Look at it with read_file.")
    notes.doubts.append("The JSON holds no list of records, so it is read as one row.")
    return Recipe("pd.json_normalize", {}, value)


def _find_table(document: Any, given: dict[str, Any], notes: Notes) -> Keys:
    if "record_path" in given:
        path = given["record_path"]
        return tuple(path) if isinstance(path, list) else (path,)
    keys, *others = tables_in(document) or [()]
    if others:
        places = quoted(map(list, others), 300)
        notes.doubts.append(f"There are more tables (option record_path): {places}.")
    if keys and isinstance(document, dict) and (rest := [k for k in document if k != keys[0]]):
        notes.found.append(f"Not part of the table: {quoted(rest)}.")
    return keys


def _for_keyed(table: dict[str, Any], value: Code, given: dict[str, Any], notes: Notes) -> Recipe:
    orient = given.get("orient") or keyed_orient(table)
    outer = "rows" if orient == "index" else "columns"
    notes.found.append(f"The outer keys name the {outer} (option orient).")
    recipe = Recipe("pd.DataFrame.from_dict", {"orient": orient}, value)
    labels = list(table if orient == "index" else next(iter(table.values())))
    if labels == [str(number) for number in range(len(labels))]:
        recipe.suffix = ".reset_index(drop=True)"
    return recipe


def _is_header(row: list[Any] | None) -> bool:
    return all(isinstance(cell, str) and kind_of(cell) is Kind.TEXT for cell in row or [None])


def _settle_strings(recipe: Recipe, raw: Any, given: dict[str, Any], notes: Notes) -> None:
    """Converts text to dates and numbers, since JSON has no dates and numbers are often quoted."""
    columns = []
    for at, name in enumerate(raw):
        cells = raw.iloc[:, at].dropna().tolist()
        is_simple = all(type(cell) in (str, int, float) for cell in cells)
        columns.append(Column(name, dict.fromkeys(cells) if is_simple else []))
    valued = [column for column in columns if column.texts and column.words() == set()]
    settle_missing(valued, {}, notes)
    for column in valued:
        if marks := sorted(column.marks) + [""] * column.has_gaps:
            mask = Code(".mask({df}[{}].isin({}))", column.name, marks)
            recipe.convert([column.name], "", mask)
    mixed = [column.name for column in valued if column.natives]
    recipe.convert(mixed, "", Code('.map(str, na_action="ignore")'))
    for column in valued:
        column.texts += map(str, column.natives)
        column.natives = []
    settle_types(recipe, columns, given, notes)
    if "dtype" in given:
        recipe.steps.append(Code("{df} = {df}.astype({})", given["dtype"]))


def _doubt_rounding(frame: Any, notes: Notes) -> None:
    floats = frame.select_dtypes("float")
    if names := [name for name in floats if floats[name].abs().max() > 2**53]:
        notes.doubts.append(f"Long whole numbers in {quoted(names)} are rounded, as floats.")
