"""Writing CSV and Excel files so that a spreadsheet shows the values that the table holds."""

from __future__ import annotations

import re
from typing import Any

from ..errors import HelperError
from ..text import count
from .checks import listed, require
from .source import fill, keywords, literal
from .table import Table, inferred

# What a spreadsheet would run. A negative number, or a dash alone, is no formula.
_FORMULA = r"(?!-(inf|[\d.,]*([eE][-+]?\d+)?%?)$)([\t\r]|\s*[-+=@])"
_AS_TEXT = f'''
    def $as_text(value):
        """A leading apostrophe keeps a spreadsheet from running text as a formula."""
        return f"'{{value}}" if $re.match(r"{_FORMULA}", str(value)) else value
'''
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 1_048_575, 16_384, 32_767
_CONTROL_CHARACTER = r"[\x00-\x08\x0b\x0c\x0e-\x1f]"
_WORKBOOK = """
    with $pd.ExcelWriter($path, engine="openpyxl") as $writer:
        $data.to_excel($writer, index=False)
        for $row in $writer.book.active.iter_rows():
            for $cell in $row:
                if isinstance($cell.value, str):
                    $cell.data_type = "s"  # so that text such as "=1+1" is no formula
"""


def pandas_csv(table: Table, path: str) -> list[str]:
    frame = table.frame
    texts = {c: frame[c].dropna().tolist() for c in frame if frame[c].dtype.kind in "OU"}
    columns, header = _formulas(texts, table.labels, table.notes)
    escape = 'lambda d: d[$label].astype(object).map($as_text, na_action="ignore")'
    escaped = keywords({label: fill(escape, label=label) for label in columns})
    code = table.code + f".assign({escaped})" * bool(columns)
    code += fill(".rename(columns=$as_text)") * header
    # Python quotes a value with a lone carriage return only if lines end in one.
    returns = any("\r" in str(v) for values in (table.labels, *texts.values()) for v in values)
    options = ', sep="\\t"' * path.lower().endswith(".tsv")
    options += ', lineterminator="\\r\\n"' * returns
    write = f"{code}.to_csv({literal(path)}, index=False{options})"
    return [fill(_AS_TEXT), "", write] if columns or header else [write]


def polars_csv(frame: Any, code: str, path: str, notes: list[str]) -> list[str]:
    for name, dtype in frame.schema.items():
        if dtype.is_nested() or str(dtype).startswith(("Duration", "Binary", "Object")):
            raise HelperError(f"CSV cannot store column {literal(name)} ({dtype}). Use Parquet.")
    texts = {c.name: c for c in frame if str(c.dtype).startswith(("String", "Categorical", "Enum"))}
    columns, header = _formulas(texts, frame.columns, notes)
    escape = ".with_columns($pl.col($columns).cast($pl.String).map_elements($as_text, $pl.String))"
    code += fill(escape, columns=columns) * bool(columns) + fill(".rename($as_text)") * header
    options = ', separator="\\t"' * path.lower().endswith(".tsv")
    write = f"{code}.write_csv({literal(path)}{options})"
    return [fill(_AS_TEXT), "", write] if columns or header else [write]


def _formulas(texts: dict[str, Any], labels: list[str], notes: list[str]) -> tuple[list[str], bool]:
    """The columns with text to escape, and whether the header has any."""
    is_formula = re.compile(_FORMULA).match
    counts = {name: sum(bool(is_formula(str(v))) for v in values) for name, values in texts.items()}
    columns, names = [c for c in counts if counts[c]], [c for c in labels if is_formula(c)]
    places = [f"{count(sum(counts.values()), 'value')} in {listed(columns)}"] * bool(columns)
    if places := places + [f"the column names {listed(names)}"] * bool(names):
        notes.append(
            "Escaped with a leading apostrophe, since a spreadsheet would run them as formulas: "
            f"{' and '.join(places)}. Tell the user. Excel and Parquet files keep them unchanged."
        )
    return columns, bool(names)


def workbook(table: Table, path: str) -> list[str]:
    require("openpyxl", "Excel")
    rows, columns = table.frame.shape
    if rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        raise HelperError(
            f"A sheet holds {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns, but "
            f"{table.variable} has {rows:,} and {columns:,}. Export to CSV or Parquet."
        )
    _check_text(table.frame.columns, "The header")
    for label in table.labels:
        values = table.frame[label].dropna()
        some = values if values.dtype == object else values.head(1)
        has_zone = any(getattr(value, "tzinfo", None) for value in some)
        if has_zone or (inferred(values) == "integer" and (values.abs() >= 10**15).any()):
            table.cast(label, "string")
            lack = "has no time zones" if has_zone else "keeps only 15 digits"
            table.notes.append(f"Excel {lack}, so {literal(label)} is written as text.")
        elif table.kind(label) in ("text", "other"):
            _check_text(values, f"Column {literal(label)}")
    return [fill(_WORKBOOK, path=path, data=table.code)]


def _check_text(values: Any, place: str) -> None:
    text = values.astype(str)
    if text.str.contains(_CONTROL_CHARACTER).any() or (text.str.len() > _MOST_CHARACTERS).any():
        raise HelperError(
            f"{place} has text that Excel cannot store: control characters, or over "
            f"{_MOST_CHARACTERS:,} characters. Clean it first, or export to CSV or Parquet."
        )
