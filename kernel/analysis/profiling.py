"""The report of `profile_data`. It has only the sections that the table's columns call for."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any

from ..frames import dtype_text
from ..kinds import is_from, type_name
from ..summaries import plain_array
from ..text import count, listing, scalar_text, value_text
from .table import Table, inferred, named_table

_MOST_SHOWN = 80
_MOST_CORRELATED_ROWS, _MOST_CORRELATED_COLUMNS = 100_000, 200
_LOOKS = {
    "numbers": r"[-+]?[$€£]? ?(?!0\d)\d[\d,. ]*%?",
    "dates": r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ T].*)?"
    r"|\d\d?[- ][A-Z][a-z]{2,8}[- ]\d{2,4}|[A-Z][a-z]{2,8} \d\d?, \d{4}",
}


def profile(data: str) -> str:
    import pandas as pd

    table = named_table(data)
    if table.has_row_labels:
        table.reset_index()
    frame = pd.DataFrame({label: _countable(table, label) for label in table.labels})
    numbers = frame.select_dtypes("number", exclude=["timedelta", "complex"]).astype(float)
    dates = frame.select_dtypes(["datetime", "datetimetz"])
    others = frame.drop(columns=[*numbers, *dates]).dropna(axis=1, how="all").columns[:_MOST_SHOWN]
    sections = {
        f"{count(len(frame), 'row')}, {count(frame.shape[1], 'column')}": _overview(table, frame),
        "Numbers (outliers lie over 1.5 IQR beyond the quartiles)": _spread(numbers),
        "Strongest correlations (Pearson)": _correlations(numbers),
        "Dates": _gaps(dates),
        "Commonest values": (line for c in others for line in _values(frame[c], table.frame[c])),
    }
    texts = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join([*(f"{title}\n{t}" for title, t in texts.items() if t), *table.notes])


def _countable(table: Table, label: str) -> Any:
    """Decimals and dates, as databases give them, become plain ones, and other objects text."""
    import pandas as pd

    values, kind = table.frame[label].reset_index(drop=True), table.kind(label)
    if values.dtype == object and kind == "number":
        return values.astype("Float64")
    if values.dtype == object and kind == "date":
        return pd.to_datetime(values, utc=True, errors="coerce")
    if _holds_objects(table, label):
        return values.astype(object).map(_object_text, na_action="ignore")
    return values


def _holds_objects(table: Table, label: str) -> bool:
    return table.kind(label) == "other" and table.frame[label].dtype.kind == "O"


def _object_text(value: Any) -> str:
    """Arrow and Polars hand over their lists as arrays."""
    array = plain_array(value)
    return value_text(value if array is None or array.ndim != 1 else array[:13].tolist(), 200)


def _comparable(table: Table, frame: Any) -> Any:
    """The frame with a key in place of each object, since unlike objects can have the same text."""
    keys = frame.copy(deep=False)
    for label in table.labels:
        if _holds_objects(table, label):
            objects = table.frame[label].astype(object)
            keys[label] = objects.map(lambda it: str(hash(_key(it))), na_action="ignore").to_numpy()
    return keys


def _key(value: Any, depth: int = 5) -> Hashable:
    """Equal for equal containers. An object that would need its own code equals only itself."""
    kind, array = type(value), plain_array(value)
    if kind is str or kind is bytes:
        return (value,)
    if array is not None:
        return _key(array.tolist(), depth) if array.dtype.hasobject else array.tobytes()
    if depth and (kind is list or kind is tuple):
        return tuple(_key(item, depth - 1) for item in value)
    if depth and (kind is dict or kind is set):
        items = value.items() if kind is dict else value
        return frozenset(_key(item, depth - 1) for item in items)
    return scalar_text(value) or id(value)


def _overview(table: Table, frame: Any) -> Iterator[str]:
    typed = table.original if is_from(table.original, "polars", "DataFrame") else table.frame
    columns = frame.isna().sum().to_frame("missing")
    columns.insert(0, "type", [dtype_text(dtype) for dtype in typed.dtypes])
    columns["missing %"] = (100 * columns["missing"] / len(frame)).round(1)
    keys = _comparable(table, frame)
    columns["distinct"] = keys.nunique()
    yield f"Duplicate rows: {keys.duplicated().sum():,}"
    for title, distinct in (("Empty", 0), ("Constant", 1)):
        names = [repr(name) for name in columns.index[columns["distinct"] == distinct]]
        yield f"{title} columns: {listing(names, len(names), 400) or 'none'}"
    yield columns.to_string(max_rows=_MOST_SHOWN)


def _spread(numbers: Any) -> Iterator[str]:
    if numbers.empty:
        return
    infinite = numbers.abs() == float("inf")
    numbers = numbers.mask(infinite)
    spread = numbers.describe().T.drop(columns="count").assign(skew=numbers.skew())
    reach = 1.5 * (spread["75%"] - spread["25%"])
    outside = numbers.lt(spread["25%"] - reach) | numbers.gt(spread["75%"] + reach)
    spread["outliers"] = outside.sum()
    if infinite.any(axis=None):
        spread["infinite"] = infinite.sum()
    yield spread.to_string(max_rows=_MOST_SHOWN, float_format="{:.6g}".format)


def _correlations(numbers: Any) -> Iterator[str]:
    import numpy as np

    if numbers.shape[1] < 2:
        return
    part = numbers.iloc[:, :_MOST_CORRELATED_COLUMNS]
    if len(part) > _MOST_CORRELATED_ROWS:
        part = part.sample(_MOST_CORRELATED_ROWS, random_state=0)
    if part.shape != numbers.shape:
        yield f"From {len(part):,} rows of the first {part.shape[1]} numeric columns:"
    matrix = part.corr(min_periods=3)
    pairs = matrix.where(np.tri(len(matrix), k=-1, dtype=bool)).unstack().dropna()
    for (first, second), r in pairs.sort_values(key=np.abs, ascending=False).head(8).items():
        yield f"{r:+.3f}  {first} ~ {second}"


def _gaps(dates: Any) -> Iterator[str]:
    for name, values in dates.iloc[:, :_MOST_SHOWN].items():
        steps = values.dropna().drop_duplicates().sort_values().diff()
        yield f"{name}: {values.min()} to {values.max()}"
        if len(steps) > 1:
            yield f"  Usual step {steps.median()}, longest gap {steps.max()}"


def _values(values: Any, original: Any) -> Iterator[str]:
    counts = values.dropna().astype(str).value_counts()
    yield f"{values.name}: " + ", ".join(f"{v[:30]!r} {n:,}" for v, n in counts.head(4).items())
    held = inferred(original)
    if held.startswith("mixed") and len(types := set(map(type_name, original.dropna()))) > 1:
        yield f"  Mixed types: {sorted(types)}"
    if not held.startswith(("string", "mixed")):
        return
    text = counts.index.str.strip()
    for kind, pattern in _LOOKS.items():
        fits = text.str.fullmatch(pattern)
        if counts[fits].sum() > 0.8 * counts.sum():
            others = [value[:30] for value in text[~fits][:5]]
            yield f"  Wrong type? Text that looks like {kind}; other values: {others}"
    variants = sorted(counts.index[text.str.lower().duplicated(keep=False)], key=str.lower)
    if variants:
        yield f"  Differ only in case or spaces: {[value[:30] for value in variants[:6]]}"
