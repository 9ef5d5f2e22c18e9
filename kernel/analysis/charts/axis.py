"""An axis along which values are placed: numbers or times."""

from __future__ import annotations

from ..dtypes import inferred
from ..table import Label, Table
from .drawing import Drawing

_ISO_DATE = r"\d{4}-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?)?"


def as_time(table: Table, label: Label) -> bool:
    """Converts a column to the times that matplotlib draws, if it holds any kind of dates."""
    import pandas as pd

    values = table.values(label)
    if isinstance(values.dtype, pd.PeriodDtype):
        table.convert(label, values.dt.to_timestamp(), "$values.dt.to_timestamp()")
    elif isinstance(values.dtype, pd.DatetimeTZDtype):
        table.convert(label, values.dt.tz_localize(None), "$values.dt.tz_localize(None)")
    elif inferred(values) == "datetime":
        table.convert(label, pd.to_datetime(values, utc=True), "pd.to_datetime($values, utc=True)")
    elif inferred(values) == "date" or (
        inferred(values) == "string" and values.dropna().str.fullmatch(_ISO_DATE).all()
    ):
        times = pd.to_datetime(values, format="ISO8601", errors="coerce")
        if times.count() == values.count():
            table.convert(label, times, 'pd.to_datetime($values, format="ISO8601")')
    return table.kind(label) == "date"


def continuous(drawing: Drawing, name: object) -> Label:
    """A column of times or numbers."""
    table = drawing.table
    label = table.column(name)
    if table.kind(label) == "duration":
        table.convert(label, table.values(label).dt.total_seconds(), "$values.dt.total_seconds()")
        table.notes.append(f"The durations of {label} are drawn in seconds.")
    return label if as_time(table, label) else table.numeric(label)


def scale_continuous(drawing: Drawing, axis: str, label: Label) -> None:
    if drawing.table.kind(label) == "date":
        locator = f"ax.{axis}axis.get_major_locator()"
        drawing.draw(f"ax.{axis}axis.set_major_formatter(mdates.ConciseDateFormatter({locator}))")
        return
    drawing.scale(axis, [label])
    values = drawing.table.values(label).dropna()
    # Years and counts get no ticks such as 2020.5.
    whole = (values % 1 == 0).all() and values.max() - values.min() <= 25
    if whole and not drawing.options.flag(f"log_{axis}"):
        drawing.draw(f'ax.locator_params(axis="{axis}", integer=True)')
