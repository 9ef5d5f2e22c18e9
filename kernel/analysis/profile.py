"""The cell of `profile_data`. It has only the sections that the table's columns call for."""

from __future__ import annotations

from ..frames import is_polars
from .source import Cell, Code, fill, function_cell
from .table import Table, named_table

_LARGE = 100_000
_MOST_CORRELATED = 200

_OVERVIEW = """
    print(f"{len(data):,} rows, {data.shape[1]:,} columns")
    print(f"Duplicate rows: {data.duplicated().sum():,}")
    columns = pd.DataFrame({"missing": data.isna().sum(), "distinct": data.nunique()})
    columns.insert(0, "type", types)
    columns.insert(2, "missing %", (100 * data.isna().mean()).round(1))
    print("Empty columns:", columns.index[columns["distinct"] == 0].tolist())
    print("Constant columns:", columns.index[columns["distinct"] == 1].tolist())
    print("", columns.to_string(max_rows=80), sep="\\n")
"""

_NUMBERS = """
    numbers = data.select_dtypes("number", exclude=["timedelta", "complex"]).astype(float)
    infinite = np.isinf(numbers)
    numbers = numbers.mask(infinite)
    spread = numbers.describe().T.drop(columns="count").assign(skew=numbers.skew())
    reach = 1.5 * (spread["75%"] - spread["25%"])
    outside = numbers.lt(spread["25%"] - reach) | numbers.gt(spread["75%"] + reach)
    spread["outliers"] = outside.sum()
    if infinite.any(axis=None):
        spread["infinite"] = infinite.sum()
    print("\\nNumbers (outliers lie over 1.5 IQR beyond the quartiles)")
    print(spread.to_string(max_rows=80, float_format="{:.6g}".format))
"""

_CORRELATIONS = """
    matrix = $numbers.corr(min_periods=3)
    pairs = matrix.where(np.triu(np.ones(matrix.shape, dtype=bool), 1)).unstack().dropna()
    print($heading)
    for (second, first), r in pairs.sort_values(key=np.abs, ascending=False).head(8).items():
        print(f"{r:+.3f}  {first} ~ {second}")
"""

_DATES = """
    print("\\nDates")
    for name, values in data.select_dtypes(["datetime", "datetimetz"]).items():
        steps = values.dropna().drop_duplicates().sort_values().diff()
        print(f"{name}: {values.min()} to {values.max()}")
        if len(steps) > 1:
            print(f"  Usual step {steps.median()}, longest gap {steps.max()}")
"""

_TEXT = r"""
    print("\nCommonest values")
    looks = {
        "numbers": r"[-+]?[$$€£]? ?(?!0\d)\d[\d,. ]*%?",
        "dates": r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].*)?"
        r"|\d\d?[- ][A-Z][a-z]{2,8}[- ]\d{2,4}|[A-Z][a-z]{2,8} \d\d?, \d{4}",
    }
    others = data.select_dtypes(exclude=["number", "datetime", "datetimetz"])
    for name, values in others.dropna(axis=1, how="all").items():
        counts = values.dropna().astype(str).value_counts()
        print(f"{name}:", ", ".join(f"{v[:30]!r} {n:,}" for v, n in counts.head(4).items()))
        held = pd.api.types.infer_dtype(values.dropna())
        if held.startswith("mixed"):
            print("  Mixed types:", sorted({type(value).__name__ for value in values.dropna()}))
        if held.startswith(("string", "mixed")):
            text = counts.index.str.strip()
            for kind, pattern in looks.items():
                fits = text.str.fullmatch(pattern)
                if counts[fits].sum() > 0.8 * counts.sum():
                    print(f"  Wrong type? Text that looks like {kind}; other values:", end=" ")
                    print(text[~fits][:5].tolist())
            variants = counts.index[text.str.lower().duplicated(keep=False)]
            if len(variants):
                print("  Differ only in case or spaces:", sorted(variants, key=str.lower)[:6])
"""


def profile_cell(data: str) -> Cell:
    table = named_table(data)
    if table.has_row_labels:
        table.reset_index()
    table.make_countable()
    _convert_python_objects(table)
    sections = [fill(_OVERVIEW), *_sections(table)]
    body = [*_setup(table), "\n\n".join(sections)]
    return {"source": function_cell(["profile", data], body, data), "notes": table.notes}


def _setup(table: Table) -> list[str]:
    """The types are taken before any conversion changes them."""
    lines = table.setup()
    if is_polars(table.original):
        dtypes = "data.dtypes" if hasattr(table.original, "dtypes") else "[data.dtype]"
        return [f"types = [str(dtype) for dtype in {dtypes}]", *lines]
    lines.insert(1 if table.steps else 0, "types = data.dtypes.astype(str)")
    return lines


def _convert_python_objects(table: Table) -> None:
    """Decimals and dates, as databases give them, are described like any numbers and dates."""
    import pandas as pd

    for label in table.labels:
        values = table.values(label)
        if values.dtype == object and table.kind(label) == "number":
            table.convert(label, values.astype("Float64"), '$values.astype("Float64")')
        elif values.dtype == object and table.kind(label) == "date":
            dates = pd.to_datetime(values, utc=True, errors="coerce")
            table.convert(label, dates, 'pd.to_datetime($values, utc=True, errors="coerce")')


def _sections(table: Table) -> list[str]:
    kinds = [table.values(label).dtype.kind for label in table.labels]
    numbers = sum(kind in "iuf" for kind in kinds)
    sections: list[str] = []
    if numbers:
        sections.append(fill(_NUMBERS))
    if numbers > 1:
        sections.append(_correlations(len(table.frame), numbers))
    if "M" in kinds:
        sections.append(fill(_DATES))
    if any(kind not in "iufcmM" for kind in kinds):
        sections.append(fill(_TEXT))
    return sections


def _correlations(rows: int, columns: int) -> str:
    numbers, heading = "numbers", "\nStrongest correlations (Pearson)"
    if columns > _MOST_CORRELATED:
        numbers += f".iloc[:, :{_MOST_CORRELATED}]"
        heading += f" among the first {_MOST_CORRELATED} numeric columns"
    if rows > _LARGE:
        numbers += f".sample({_LARGE:_}, random_state=0)"
        heading += f", estimated from {_LARGE:,} rows"
    return fill(_CORRELATIONS, numbers=Code(numbers), heading=heading)
