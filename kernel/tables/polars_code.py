"""Writes a pandas recipe again for Polars. It counts only if it gives the same table."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from .missing import Column
from .notes import Notes
from .packages import require
from .recipe import LINE_LENGTH, Code, Reading, Recipe, literal

#: Polars judges a column's type by this many rows, unless it is told to look at all.
INFERRED_ROWS = 100

_SAME_OPTIONS = {
    "sep": "separator",
    "quotechar": "quote_char",
    "comment": "comment_prefix",
    "nrows": "n_rows",
}
_FROM_PANDAS = Code("{df} = pl.from_pandas({df})")


def for_polars(readings: Sequence[Reading], notes: Notes) -> list[Reading]:
    """All in Polars, or all in pandas with a note, since they may have to be joined."""
    try:
        require("polars")
        return [_natively(reading) or _through_pandas(reading) for reading in readings]
    except Exception as error:  # Such as a column of mixed types, or no pyarrow.
        cause = str(error).partition("\n")[0][:150]
        notes.doubts.append(
            f"The code is for pandas, since Polars could not take the table: {cause}"
        )
        return list(readings)


def _through_pandas(reading: Reading) -> Reading:
    recipe, frame = reading.recipe, reading.frame
    if not recipe.makes_frame:
        return reading
    has_labels = frame is not None and not isinstance(frame.index, require("pandas").RangeIndex)
    steps = [*recipe.steps, *[Code("{df} = {df}.reset_index()")] * has_labels, _FROM_PANDAS]
    if frame is not None:
        frame = require("polars").from_pandas(frame.reset_index() if has_labels else frame)
    return replace(reading, recipe=replace(recipe, steps=steps), frame=frame)


def _natively(reading: Reading) -> Reading | None:
    if reading.content is None:
        return None
    try:
        for recipe in _candidates(reading):
            frame = _run(recipe, reading)
            if _is_same(frame, reading.frame):
                return replace(reading, recipe=recipe, frame=frame)
    except (Exception, require("polars").exceptions.PanicException):
        pass
    return None


def _run(recipe: Recipe, reading: Reading) -> Any:
    content = reading.content
    return recipe.run(io.BytesIO(content) if isinstance(content, bytes) else content)


def _candidates(reading: Reading) -> Iterator[Recipe]:
    function, options = reading.recipe.function, reading.recipe.options
    if function == "pd.read_csv":
        yield _for_csv(reading)
    elif function in ("pd.read_parquet", "pd.read_feather"):
        yield Recipe("pl.read_parquet" if "parquet" in function else "pl.read_ipc", dict(options))
    elif function == "pd.read_excel" and options.keys() <= {"sheet_name"}:
        yield Recipe("pl.read_excel", dict(options))
    elif function in ("pd.read_json", "pd.DataFrame"):
        has_lines = options.get("lines") or "for line in" in reading.recipe.argument.template
        recipe = Recipe("pl.read_ndjson" if has_lines else "pl.read_json", _inference(reading))
        recipe.steps = _conversions(
            reading, [each for each in reading.recipe.columns if each.date_format]
        )
        yield recipe


def _inference(reading: Reading) -> dict[str, Any]:
    return {"infer_schema_length": None} if len(reading.frame) > INFERRED_ROWS else {}


def _for_csv(reading: Reading) -> Recipe:
    options, columns = reading.recipe.options, reading.recipe.columns
    recipe = Recipe("pl.read_csv", _placement(options))
    if marks := sorted({mark for column in columns for mark in column.marks}):
        recipe.options["null_values"] = marks
    if "skipfooter" in options:
        # The footer's words would make text of the columns anyway, or fail.
        recipe.options.update(infer_schema=False, truncate_ragged_lines=True)
        recipe.suffix = f".head({len(reading.frame) - len(_run(recipe, reading)):d})"
        converted = [each for each in columns if reading.frame[each.name].dtype.kind in "ifM"]
    else:
        converted = [each for each in columns if each.replacements or each.date_format]
        dtype = options.get("dtype", {})
        texts = [
            each for each in columns if each in converted or dtype == "str" or each.name in dtype
        ]
        if texts:
            recipe.options["schema_overrides"] = {
                each.name: require("polars").String for each in texts
            }
        recipe.options.update(_inference(reading))
    recipe.steps = _conversions(reading, converted)
    return recipe


def _placement(options: dict[str, Any]) -> dict[str, Any]:
    placed = {new: options[old] for old, new in _SAME_OPTIONS.items() if old in options}
    if options.get("encoding", "utf-8-sig") != "utf-8-sig":
        placed["encoding"] = options["encoding"]
    skipped = options.get("skiprows", 0)
    if isinstance(skipped, list):
        above = sum(at == row for at, row in enumerate(skipped))
        placed.update(skip_rows=above, skip_rows_after_header=len(skipped) - above)
    elif skipped:
        placed["skip_rows"] = skipped
    if "usecols" in options:
        placed["columns"] = list(options["usecols"])
    if options.get("header", 0) is None:
        placed["has_header"] = False
    if "names" in options:
        placed["new_columns"] = options["names"]
    return placed


def _conversions(reading: Reading, columns: Sequence[Column]) -> list[Code]:
    names: dict[Code, list[object]] = {}
    for column in columns:
        names.setdefault(_conversion(column, reading.frame[column.name]), []).append(column.name)
    step = Code("")
    for conversion, each in names.items():
        expression = Code("pl.col({})", each if len(each) > 1 else each[0]) + conversion
        if len(expression.write(literal)) > LINE_LENGTH - 5:
            lines = re.sub(r"\)\.(?=str|cast)", ")\n    .", expression.template)
            expression = Code(lines, *expression.values)
        step += Code("    ") + expression + Code(",\n")
    return [Code("{df} = {df}.with_columns(\n") + step + Code(")")] if names else []


def _conversion(column: Column, values: Any) -> Code:
    code = Code("")
    for old, new, is_pattern in column.replacements:
        call = ".str.replace_all({}, {}" + ", literal=True" * (not is_pattern) + ")"
        code += Code(call, old, new.replace("\\1", "$1"))
    code += Code(".str.strip_chars()" * any(text != text.strip() for text in column.texts))
    if not column.date_format:
        return code + Code(".cast(pl.Int64)" if values.dtype.kind == "i" else ".cast(pl.Float64)")
    format = column.date_format.replace(".%f", "%.f")
    if format == "ISO8601":
        is_day = all(len(text.strip()) == len("2024-01-31") for text in column.texts)
        return code + Code(".str.to_date()" if is_day else ".str.to_datetime()")
    return code + Code(".str.to_datetime({})" if "%M" in format else ".str.to_date({})", format)


def _is_same(frame: Any, expected: Any) -> bool:
    if frame.columns != list(expected.columns) or len(frame) != len(expected):
        return False
    if not isinstance(expected.index, require("pandas").RangeIndex):
        return False
    return all(_has_same_cells(frame[name], expected[name]) for name in frame.columns)


def _has_same_cells(column: Any, expected: Any) -> bool:
    polars = require("polars")
    if column.dtype.is_nested():
        return True
    cells = (
        column.cast(polars.Datetime)
        if column.dtype == polars.Date and expected.dtype.kind == "M"
        else column
    )
    return all(
        (cell is None or cell != cell) if is_missing else _is_equal(cell, other)
        for cell, other, is_missing in zip(cells.to_list(), expected.tolist(), expected.isna())
    )


def _is_equal(cell: object, other: object) -> bool:
    # The two libraries may round a long fraction's last digit differently.
    if isinstance(cell, float) and isinstance(other, float):
        return math.isclose(cell, other, rel_tol=1e-12)
    return bool(cell == other)
