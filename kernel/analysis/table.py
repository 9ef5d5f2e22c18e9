"""A variable seen as a pandas table, and the expression with which a cell sees it the same way."""

from __future__ import annotations

from itertools import chain, count
from typing import Any

from ..errors import HelperError
from ..kinds import is_from, is_polars, plain_table, type_name
from ..namespace import lookup
from .checks import find, installed, require
from .source import Code, evaluate, fill, keywords, literal

_KINDS: dict[str, str] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
    **dict.fromkeys(["string", "categorical", "interval"], "text"),
    "boolean": "boolean",
}


def inferred(values: Any) -> str:
    """pandas' word for a Series' values, whatever their dtype."""
    import pandas as pd

    return str(pd.api.types.infer_dtype(values.dropna() if values.dtype == object else values))


class Table:
    """`code` is always an expression that gives `frame`."""

    def __init__(self, variable: str) -> None:
        require("pandas", "This tool")
        self.variable = variable
        self.notes: list[str] = []
        self.code = Code(variable)
        self.original = lookup(variable)
        plain = plain_table(self.original)
        self.frame = self.original if plain is None else plain
        self._make_frame()

    @property
    def labels(self) -> list[Any]:
        return list(self.frame.columns.tolist())

    @property
    def index_names(self) -> list[str]:
        """What the levels of the index are called as columns."""
        levels = enumerate(self.frame.index.names)
        unnamed = "index" if self.frame.index.nlevels == 1 else "level_{}"
        names = [unnamed.format(at) if name is None else str(name) for at, name in levels]
        return [f"{name}_index" if name in self.labels else name for name in names]

    @property
    def has_row_labels(self) -> bool:
        """Whether the index means more than the row numbers that a filter leaves behind."""
        index = self.frame.index
        return index.name is not None or (len(index) > 0 and index.dtype.kind not in "iu")

    def apply(self, template: str, **slots: object) -> None:
        """Replaces the table by an expression of `$data`."""
        self.frame = evaluate(fill(template, **slots), data=self.frame)
        self.code = fill(template, data=self.code, **slots)

    def convert(self, label: str, template: str, **slots: object) -> None:
        """Replaces a column by an expression of `$column`."""
        code = fill(f"lambda d: {template}", column=Code(f"d[{literal(label)}]"), **slots)
        self.apply("$data.assign($new)", new=keywords({label: code}))

    def cast(self, label: str, dtype: str) -> None:
        self.apply("$data.astype({$label: $dtype})", label=label, dtype=dtype)

    def reset_index(self) -> None:
        names = self.index_names
        usual = names in (["index"], list(self.frame.index.names))
        self.apply("$data.reset_index()" if usual else "$data.reset_index(names=$n)", n=names)

    def simplify_labels(self) -> None:
        """Makes the column labels unique texts, which are all that a model can name."""
        if self.frame.columns.nlevels > 1:
            flat = '[" ".join(map(str, levels)).strip() for levels in d]'
            self.apply(f"$data.pipe(lambda d: d.set_axis({flat}, axis=1))")
        elif not all(isinstance(label, str) for label in self.labels):
            self.apply("$data.rename(columns=str)")
        if not self.frame.columns.is_unique:
            names: list[str] = []
            for label in self.labels:
                numbered = (f"{label}.{n}" for n in count(1) if f"{label}.{n}" not in self.labels)
                names.append(next(n for n in chain([label], numbered) if n not in names))
            self.apply("$data.set_axis($names, axis=1)", names=names)
            self.notes.append('Repeated column names were numbered, as in "a", "a.1".')

    def column(self, name: object) -> str:
        """The label of a column, or of a level of the index, which then becomes a column."""
        in_index = self.index_names if self.has_row_labels or name == "index" else []
        label: str = find(name, [*self.labels, *in_index], f"column of {self.variable} named")
        if label in in_index:
            self.reset_index()
        if self.frame[label].isna().all():
            raise HelperError(f"Column {literal(label)} of {self.variable} has no values.")
        return label

    def kind(self, label: str) -> str:
        return _KINDS.get(inferred(self.frame[label]), "other")

    def numbers(self) -> list[str]:
        """The labels of the numeric columns that have values."""
        return [c for c in self.labels if self.kind(c) == "number" and self.frame[c].count()]

    def numeric(self, name: object) -> str:
        """A column as plain, finite numbers."""
        import numpy as np

        label = self.column(name)
        values = self.frame[label]
        if self.kind(label) not in ("number", "boolean"):
            raise HelperError(f"{literal(label)} must hold numbers, not {values.dtype} values.")
        if values.dtype not in (np.dtype("float64"), np.dtype("int64")):
            self.cast(label, "float")
        if np.isinf(self.frame[label]).any():
            self.convert(label, '$column.where($column.abs() != float("inf"))')
            self.notes.append(f"Infinite values of {literal(label)} count as missing.")
        return label

    def category(self, name: object) -> str:
        """A column whose values can be grouped and put in order."""
        label = self.column(name)
        values = self.frame[label]
        if self.kind(label) in ("other", "date", "duration"):
            self.cast(label, "string")
        elif values.dtype == "category" and values.nunique() < len(values.cat.categories):
            self.convert(label, "$column.cat.remove_unused_categories()")
        return label

    def _make_frame(self) -> None:
        value = self.frame
        if is_from(value, "pandas", "Series") or is_from(value, "polars", "Series"):
            name = self.variable if value.name in (None, "") else str(value.name)
            self.apply("$data.to_frame($name)", name=name)
        if is_polars(value):
            by_column = "$pd.DataFrame($data.to_dict(as_series=False))"
            self.apply("$data.to_pandas()" if installed("pyarrow") else by_column)
        elif is_from(value, "numpy", "ndarray") and value.ndim in (1, 2):
            plain = value.ndim == 1 and not value.dtype.names
            template = "$pd.DataFrame({$name: $data})" if plain else "$pd.DataFrame($data)"
            self.apply(template, name=self.variable)
        elif not is_from(self.frame, "pandas", "DataFrame"):
            raise HelperError(
                f"{self.variable} is a {type_name(value)}. This tool takes a DataFrame or Series "
                "(collect a LazyFrame first), or a NumPy array of one or two dimensions."
            )


def named_table(variable: str) -> Table:
    """A table with rows, whose columns a model can name."""
    table = Table(variable)
    if table.frame.empty:
        raise HelperError(f"{variable} is empty: its shape is {table.frame.shape}.")
    table.simplify_labels()
    return table
