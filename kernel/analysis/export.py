"""The cell of `export_data`.

Whatever would make a writer fail is refused here, since by then it has emptied the old file.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import HelperError
from ..frames import is_polars
from ..kinds import is_from
from ..namespace import lookup
from .checks import installed, require
from .dtypes import inferred, levels
from .source import Cell, Code, fill, function_cell, literal, statements_cell
from .table import Table
from .workbook import workbook_lines

#: Gives the lines that write the variable of a given name.
Writer = Callable[[str], list[str]]

_JSON_LINES = (".jsonl", ".ndjson")
_TO_JSON = """
    to_json(
        $path,
        orient="records"$lines,
        date_format="iso",
        double_precision=15,
        force_ascii=False,
        default_handler=str,
    )
"""


def export_cell(data: str, file: str, folder: str, format: str) -> Cell:
    """`file`, and the `folder` of the notebook, are absolute paths on the server."""
    path = _path_for_kernel(Path(file), Path(folder))
    value = lookup(data)
    notes: list[str] = []
    if is_polars(value) and format != "excel":
        write = _polars_writer(value, path, format)
    else:
        table = Table(data)
        write, notes = _pandas_writer(table, path, format), table.notes

    def lines(variable: str) -> list[str]:
        parent = literal(Path(path).parent.as_posix())
        start = [] if Path(file).parent.is_dir() else [f"os.makedirs({parent}, exist_ok=True)"]
        report = f'print("Wrote", {variable}.shape[0], "rows to", {literal(path)})'
        return [*start, *write(variable), report]

    direct = None if format == "excel" else statements_cell("\n".join(lines(data)))
    source = direct or function_cell(["export", data], lines("data"), data)
    return {"source": source, "notes": notes}


def _path_for_kernel(file: Path, folder: Path) -> str:
    """A path that reaches the approved file from wherever the kernel now works."""
    if not folder.is_dir():
        raise HelperError(
            "The kernel does not see the server's files. Write the file with execute_cell."
        )
    if not folder.samefile(Path.cwd()):
        return file.as_posix()
    for ups, base in enumerate([folder, *folder.parents]):
        if file.is_relative_to(base):
            path = "../" * ups + file.relative_to(base).as_posix()
            # Writers take a tilde for the home folder, and a colon for a URL.
            return f"./{path}" if path.startswith("~") or ":" in path else path
    return file.as_posix()


def _pandas_writer(table: Table, path: str, format: str) -> Writer:
    index = table.frame.index
    if not table.has_row_labels and len(index) and (index[0], index[-1]) != (0, len(index) - 1):
        table.notes.append("The index, unnamed integers, is not written. Name it to keep it.")
    if format == "excel":
        workbook = workbook_lines(table, path)
        return lambda _: workbook
    suffix = Path(path).suffix.lower()
    if format == "csv":
        separator = ', sep="\\t"' if suffix == ".tsv" else ""
        call = f"to_csv({literal(path)}{separator}, index={table.has_row_labels})"
    elif format == "parquet":
        _check_parquet(table)
        call = _as_text(table, "interval")
        call += f"to_parquet({literal(path)}, index={table.has_row_labels})"
    else:
        # Records have no index, and no key twice.
        table.simplify_labels()
        if table.has_row_labels:
            table.reset_index()
        call = _as_text(table, "period") + fill(
            _TO_JSON, path=path, lines=Code(", lines=True" if suffix in _JSON_LINES else "")
        )
    return lambda variable: [f"{table.expression(variable)}.{call}"]


def _check_parquet(table: Table) -> None:
    if not installed("fastparquet"):
        require("pyarrow", "Parquet")
    table.simplify_labels()
    table.stringify_labels()
    if not installed("pyarrow"):
        return
    import pyarrow

    for label in table.labels:
        values = levels(table.values(label))
        try:
            if values.dtype.kind in "Oc" and inferred(values) not in ("string", "interval"):
                pyarrow.array(values, from_pandas=True)
        except (pyarrow.ArrowException, OverflowError):
            raise HelperError(
                f"Parquet cannot store column {literal(label)}, whose values are "
                f"{inferred(values)}. Convert it to one type first, or export to CSV."
            ) from None


def _as_text(table: Table, unwritable: str) -> str:
    """A call that turns any columns of a type that the writer lacks into text."""
    labels = [
        label for label in table.labels if inferred(levels(table.values(label))) == unwritable
    ]
    return f"astype({literal(dict.fromkeys(labels, 'string'))})." if labels else ""


def _polars_writer(value: Any, path: str, format: str) -> Writer:
    series = is_from(value, "polars", "Series")
    suffix = Path(path).suffix.lower()
    schema = {value.name: value.dtype} if series else value.schema
    for name, dtype in schema.items():
        if format == "csv" and (dtype.is_nested() or str(dtype).startswith(("Duration", "Binary"))):
            raise HelperError(f"CSV cannot store column {literal(name)} ({dtype}). Use Parquet.")
    method = "ndjson" if format == "json" and suffix in _JSON_LINES else format
    separator = ', separator="\\t"' if format == "csv" and suffix == ".tsv" else ""
    call = f"{'to_frame().' if series else ''}write_{method}({literal(path)}{separator})"
    return lambda variable: [f"{variable}.{call}"]
