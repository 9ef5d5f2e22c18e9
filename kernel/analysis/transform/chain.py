"""A chain of methods being written, and the columns that its end would have."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ...frames import is_polars
from ...kinds import is_from
from ...namespace import lookup
from ..checks import find
from ..dtypes import Kind, inferred, levels, pandas_kind, polars_kind
from ..source import literal
from ..table import Label, Table


@dataclass
class Chain:
    polars: bool
    #: The code of the table that the methods are called on, given the variable's name.
    start: Callable[[str], str]
    kinds: dict[Label, Kind]
    #: Levels of the index, which become columns when a step names one.
    levels: dict[Label, Kind] = field(default_factory=dict)
    #: Columns whose type accepts only the values that it already has.
    categorical: set[Label] = field(default_factory=set)
    #: Templates of a date that a column can be compared with, where `any_date` will not do.
    dates: dict[Label | None, str] = field(default_factory=dict)
    methods: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    grouped: bool = False

    @property
    def any_date(self) -> str:
        return "pl.lit($text).str.to_datetime()" if self.polars else "$text"

    def column(self, name: object) -> Label:
        label: Label = find(name, [*self.kinds, *self.levels], "column named")
        if label not in self.kinds:
            self.methods.append(".reset_index()")
            self.kinds, self.levels = {**self.levels, **self.kinds}, {}
        return label


def start_chain(variable: str) -> Chain:
    value = lookup(variable)
    if is_polars(value):
        return _polars_chain(value)
    table = Table(variable)
    table.simplify_labels()
    frame = table.frame
    named = table.has_row_labels and not set(table.index_names) & set(table.labels)
    names = table.index_names if named else []
    index = {name: frame.index.get_level_values(level) for level, name in enumerate(names)}
    columns = {label: frame[label] for label in table.labels}
    both = {**index, **columns}
    return Chain(
        polars=False,
        start=table.expression,
        kinds={label: _kind(values) for label, values in columns.items()},
        levels={name: _kind(values) for name, values in index.items()},
        categorical={label for label in both if both[label].dtype == "category"},
        dates={c: "pd.Timestamp($text).date()" for c in both if inferred(both[c]) == "date"},
        notes=table.notes,
    )


def _kind(values: Any) -> Kind:
    return pandas_kind(levels(values))


def _polars_chain(value: Any) -> Chain:
    series = is_from(value, "polars", "Series")
    schema = {value.name: value.dtype} if series else value.schema
    return Chain(
        polars=True,
        start=lambda variable: f"{variable}.to_frame()" if series else variable,
        kinds={name: polars_kind(dtype) for name, dtype in schema.items()},
        categorical={name for name, dtype in schema.items() if str(dtype).startswith("Enum")},
        dates={
            name: f"pl.lit($text).str.to_datetime(time_zone={literal(dtype.time_zone)})"
            for name, dtype in schema.items()
            if getattr(dtype, "time_zone", None)
        },
    )
