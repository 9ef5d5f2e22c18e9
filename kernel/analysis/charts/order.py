"""The order of categories along an axis."""

from __future__ import annotations

from ..source import literal
from ..table import Label, Table

_CALENDAR = (
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_PLACES = {form: i for i, name in enumerate(_CALENDAR.split()) for form in (name, name[:3])}


def ordered_category(table: Table, name: object) -> Label:
    """A column of categories. Months and weekdays get their order, in place of the alphabet's."""
    import pandas as pd

    label = table.category(name)
    values = table.values(label)
    if table.kind(label) != "text" or values.dtype == "category":
        return label
    levels = list(values.dropna().unique())
    if all(level.lower() in _PLACES for level in levels):
        # One row for each may be a year that starts in April.
        if len(levels) < values.count():
            levels.sort(key=lambda level: _PLACES[level.lower()])
        ordered = values.astype(pd.CategoricalDtype(levels, ordered=True))
        dtype = f"pd.CategoricalDtype({literal(levels)}, ordered=True)"
        table.convert(label, ordered, f"$values.astype({dtype})")
    return label


def has_order(table: Table, label: Label) -> bool:
    values = table.values(label)
    if values.dtype == "category":
        return bool(values.cat.ordered)
    return table.kind(label) != "text" or bool(values.dropna().str.match(r"\d{4}\b").all())
