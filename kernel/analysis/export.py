"""The cell of `export_data`.

Whatever would make a writer fail is refused here, since by then it has emptied the old file.
"""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import HelperError
from ..kinds import is_from, is_polars
from ..namespace import lookup
from ..summaries import plain_array
from .checks import installed, require
from .source import Cell, fill, keywords, literal, write_cell
from .spreadsheets import pandas_csv, polars_csv, workbook
from .table import Table, inferred

_JSON_LINES = (".jsonl", ".ndjson")
_JSON = {"orient": "records", "date_format": "iso", "double_precision": 15, "force_ascii": False}
_AS_JSON = (
    "$column.map(lambda v: $json.dumps(v, ensure_ascii=False, default=lambda x: x.tolist()"
    ' if isinstance(x, ($np.ndarray, $np.number)) else str(x)), na_action="ignore")'
)


def export_cell(data: str, file: str, folder: str, format: str) -> Cell:
    """`file`, and the `folder` of the notebook, are absolute paths on the server."""
    path = _path_for_kernel(Path(file), Path(folder))
    if is_polars(lookup(data)) and format != "excel":
        notes: list[str] = []
        lines = _polars_lines(data, path, format, notes)
    else:
        table = Table(data)
        lines, notes = _pandas_lines(table, path, format), table.notes
    if not Path(file).parent.is_dir():
        parent = Path(path).parent.as_posix()
        lines.insert(-1, fill("$os.makedirs($parent, exist_ok=True)", parent=parent))
    return write_cell([*lines, f'print("Wrote", len({data}), "rows to", {literal(path)})'], notes)


def _path_for_kernel(file: Path, folder: Path) -> str:
    """A path that reaches the approved file from wherever the kernel now works."""
    if not folder.is_dir():
        raise HelperError("The kernel does not see the server's files. Use execute_cell.")
    if not folder.samefile(Path.cwd()) or file.anchor != folder.anchor:
        return file.as_posix()
    path = Path(os.path.relpath(file, folder)).as_posix()
    # Writers take a tilde for the home folder, and a colon for a URL.
    return f"./{path}" if path.startswith("~") or ":" in path else path


def _pandas_lines(table: Table, path: str, format: str) -> list[str]:
    index = table.frame.index
    if not table.has_row_labels and len(index) and (index[0], index[-1]) != (0, len(index) - 1):
        table.notes.append("The index, unnamed integers, is not written. Name it to keep it.")
    table.simplify_labels()
    if format == "parquet":
        _as_text(table, "interval")
        _check_parquet(table)
        return [f"{table.code}.to_parquet({literal(path)}, index={table.has_row_labels})"]
    if table.has_row_labels:
        table.reset_index()
    if format in ("csv", "excel"):
        _nested_as_json(table)
    if format == "csv":
        return pandas_csv(table, path)
    if format == "excel":
        return workbook(table, path)
    _as_text(table, "period")
    options = keywords({**_JSON, "lines": path.lower().endswith(_JSON_LINES) or None})
    return [f"{table.code}.to_json({literal(path)}, {options}, default_handler=str)"]


def _check_parquet(table: Table) -> None:
    if not installed("fastparquet"):
        require("pyarrow", "Parquet")
    for label in table.frame.select_dtypes(["object", "string", "complex", "category"]):
        try:
            table.frame[[label]].to_parquet(index=False)
        except (TypeError, ValueError, NotImplementedError, OverflowError) as error:
            raise HelperError(f"Parquet cannot store column {literal(label)}: {error}") from None


def _as_text(table: Table, unwritable: str) -> None:
    """Turns the columns of a type that the writer lacks into text."""
    for label, values in table.frame.items():
        if inferred(getattr(values.dtype, "categories", values)) == unwritable:
            table.cast(label, "string")


def _nested_as_json(table: Table) -> None:
    """Parquet's lists and records hold NumPy arrays, whose text is rounded and cut short."""
    for label, values in table.frame.items():
        if values.dtype == object and any(map(_holds_array, values)):
            table.convert(label, _AS_JSON)
            table.notes.append(f"{literal(label)} holds lists, which are written as JSON text.")


def _holds_array(value: object) -> bool:
    if isinstance(value, (dict, list)):
        return any(map(_holds_array, value.values() if isinstance(value, dict) else value))
    return plain_array(value) is not None


def _polars_lines(variable: str, path: str, format: str, notes: list[str]) -> list[str]:
    frame, code = lookup(variable), variable
    if is_from(frame, "polars", "Series"):
        frame, code = frame.to_frame(), f"{variable}.to_frame()"
    if format == "csv":
        return polars_csv(frame, code, path, notes)
    method = "ndjson" if format == "json" and path.lower().endswith(_JSON_LINES) else format
    return [f"{code}.write_{method}({literal(path)})"]
