"""A variable seen as a pandas table, and the lines with which a cell sees it the same way."""

from __future__ import annotations

from collections import Counter
from numbers import Integral
from typing import Any, Union

from ..errors import HelperError
from ..frames import is_polars
from ..kinds import is_from, type_name
from ..namespace import lookup
from .checks import find, installed, require
from .dtypes import Kind, inferred, is_hashable, pandas_kind
from .source import Code, fill, literal

Label = Union[str, int]


class Table:
    """Every change to `frame` is matched by a line of `setup()`, which works on `data`."""

    def __init__(self, variable: str) -> None:
        self.variable = variable
        self.notes: list[str] = []
        self.original = lookup(variable)
        #: Templates of `$data`, with their other slots, that turn the variable into `frame`.
        self.steps: list[tuple[str, dict[str, object]]] = []
        self.frame = self._as_frame(self.original)
        self._used: dict[Label, None] = {}
        self._converted: dict[Label, tuple[Any, str]] = {}

    @property
    def labels(self) -> list[Label]:
        return [str(c) if isinstance(c, str) else int(c) for c in self.frame.columns]

    @property
    def index_names(self) -> list[Label]:
        """What the levels of the index are called as columns."""
        names = self.frame.index.names
        if len(names) == 1 and names[0] is None:
            return ["index" if "index" not in self.frame.columns else "level_0"]
        return [f"level_{i}" if name is None else name for i, name in enumerate(names)]

    @property
    def has_row_labels(self) -> bool:
        """Whether the index means more than the row numbers that a filter leaves behind."""
        index = self.frame.index
        return (
            index.nlevels > 1
            or index.name is not None
            or (len(index) > 0 and index.dtype.kind not in "iu")
        )

    def reset_index(self) -> None:
        clashes = [name for name in self.index_names if name in self.frame.columns]
        if clashes:
            names = [f"{n}_index" if n in clashes else n for n in self.index_names]
            self._step(self.frame.reset_index(names=names), "$data.reset_index(names=$n)", n=names)
        else:
            self._step(self.frame.reset_index(), "$data.reset_index()")

    def simplify_labels(self) -> None:
        """Makes the column labels unique texts or integers, which are all that a model can name."""
        columns = self.frame.columns
        if columns.nlevels > 1:
            flat = self.frame.set_axis([" ".join(map(str, c)).strip() for c in columns], axis=1)
            code = '[" ".join(map(str, c)).strip() for c in d]'
            self._step(flat, f"$data.pipe(lambda d: d.set_axis({code}, axis=1))")
        elif not all(isinstance(c, (str, Integral)) and not isinstance(c, bool) for c in columns):
            self.stringify_labels()
        if not self.frame.columns.is_unique:
            names = _numbered(self.labels)
            self._step(self.frame.set_axis(names, axis=1), "$data.set_axis($n, axis=1)", n=names)
            self.notes.append('Repeated column names were numbered, as in "a", "a.1".')

    def stringify_labels(self) -> None:
        if not all(isinstance(label, str) for label in self.frame.columns):
            self._step(self.frame.rename(columns=str), "$data.rename(columns=str)")

    def column(self, name: object) -> Label:
        """The label of a column, or of a level of the index, which then becomes a column."""
        in_index = [level for level in self.index_names if level not in self.labels]
        offered = in_index if self.has_row_labels or name in in_index else []
        label: Label = find(name, [*self.labels, *offered], f"column of {self.variable} named")
        if label in in_index:
            self.reset_index()
        self._used[label] = None
        return label

    def values(self, label: Label) -> Any:
        return self._converted[label][0] if label in self._converted else self.frame[label]

    def complete(self, *labels: Label) -> Any:
        """The rows that have a value in all of these columns."""
        import pandas as pd

        return pd.DataFrame({c: self.values(c).reset_index(drop=True) for c in labels}).dropna()

    def kind(self, label: Label) -> Kind:
        return pandas_kind(self.values(label))

    def of_kind(self, kind: Kind) -> list[Label]:
        return [label for label in self.labels if self.kind(label) == kind]

    def numeric(self, name: object) -> Label:
        """A column as plain, finite numbers."""
        import numpy as np

        label = self._filled(name)
        values = self.values(label)
        if self.kind(label) not in ("number", "boolean"):
            example = literal(str(values.dropna().iloc[0])[:40])
            raise HelperError(
                f"Column {literal(label)} must hold numbers, but its type is {values.dtype} "
                f"(such as {example}). Choose another, or convert it with execute_cell first."
            )
        if values.dtype == object:
            self.convert(label, values.astype("Float64"), '$values.astype("Float64")')
        if self.values(label).dtype not in (np.dtype("float64"), np.dtype("int64")):
            self.convert(label, self.values(label).astype(float), "$values.astype(float)")
        if np.isinf(self.values(label)).any():
            finite = self.values(label).replace([np.inf, -np.inf], np.nan)
            self.convert(label, finite, "$values.replace([np.inf, -np.inf], np.nan)")
            self.notes.append(f"Infinite values of {literal(label)} count as missing.")
        return label

    def category(self, name: object) -> Label:
        """A column whose values can be grouped and put in order."""
        label = self._filled(name)
        values = self.values(label)
        if self.kind(label) == "other" and inferred(values) != "interval":
            self.convert_to_text(label)
        elif values.dtype == "category" and values.nunique() < len(values.cat.categories):
            used = values.cat.remove_unused_categories()
            self.convert(label, used, "$values.cat.remove_unused_categories()")
        return label

    def make_countable(self) -> None:
        for label in self.of_kind("other"):
            if not is_hashable(self.values(label)):
                self.convert_to_text(label)

    def convert_to_text(self, label: Label) -> None:
        text = self.values(label).astype(object).map(str, na_action="ignore")
        self.convert(label, text, '$values.astype(object).map(str, na_action="ignore")')

    def convert(self, label: Label, values: Any, template: str) -> None:
        """Replaces a column by `values`, which the template computes from `$values`."""
        code = self._converted[label][1] if label in self._converted else f"data[{literal(label)}]"
        self._converted[label] = values, fill(template, values=Code(code))

    def expression(self, variable: str) -> Code:
        """`frame` as one expression of a variable."""
        code = Code(variable)
        for template, slots in self.steps:
            code = fill(template, data=code, **slots)
        return code

    def setup(self) -> list[str]:
        lines = [f"data = {self.expression('data')}"] if self.steps else []
        if self._converted:
            part = f"[{literal(list(self._used))}]" if self._used else ""
            lines.append(f"data = data{part}.copy()")
        return lines + [f"data[{literal(c)}] = {code}" for c, (_, code) in self._converted.items()]

    def _filled(self, name: object) -> Label:
        label = self.column(name)
        if not self.values(label).notna().any():
            raise HelperError(f"Column {literal(label)} of {self.variable} has no values.")
        return label

    def _step(self, frame: Any, template: str, **slots: object) -> None:
        self.frame = frame
        self.steps.append((template, slots))

    def _as_frame(self, value: Any) -> Any:
        if is_from(value, "pandas", "DataFrame"):
            return value
        if is_from(value, "pandas", "Series"):
            name = self.variable if value.name is None else str(value.name)
            self._step(value.to_frame(name), "$data.to_frame($name)", name=name)
        elif is_polars(value):
            self._from_polars(value)
        elif is_from(value, "numpy", "ndarray") and value.ndim in (1, 2):
            self._from_array(value)
        else:
            raise _not_a_table(self.variable, value)
        return self.frame

    def _from_polars(self, value: Any) -> None:
        require("pandas", "This tool")
        import pandas as pd

        if is_from(value, "polars", "Series"):
            name = value.name or self.variable
            value = value.to_frame(name)
            self._step(value, "$data.to_frame($name)", name=name)
        if installed("pyarrow"):
            self._step(value.to_pandas(), "$data.to_pandas()")
        else:
            frame = pd.DataFrame({column.name: column.to_numpy() for column in value})
            self._step(frame, "pd.DataFrame({column.name: column.to_numpy() for column in $data})")

    def _from_array(self, array: Any) -> None:
        require("pandas", "This tool")
        import pandas as pd

        if array.ndim == 1 and not array.dtype.names:
            name = self.variable
            self._step(pd.DataFrame({name: array}), "pd.DataFrame({$name: $data})", name=name)
        else:
            self._step(pd.DataFrame(array), "pd.DataFrame($data)")


def named_table(variable: str) -> Table:
    """A table with rows, whose columns a model can name."""
    table = Table(variable)
    if table.frame.empty:
        rows, columns = table.frame.shape
        raise HelperError(f"{variable} is empty: it has {rows} rows and {columns} columns.")
    table.simplify_labels()
    return table


def _numbered(labels: list[Label]) -> list[Label]:
    seen: Counter[Label] = Counter()
    names: list[Label] = []
    for label in labels:
        name = label
        while name in names or (name != label and name in labels):
            seen[label] += 1
            name = f"{label}.{seen[label]}"
        names.append(name)
    return names


def _not_a_table(variable: str, value: Any) -> HelperError:
    if is_from(value, "polars", "LazyFrame"):
        return HelperError(f"{variable} is a LazyFrame. Collect it into a variable first.")
    shape = f" of shape {value.shape}" if is_from(value, "numpy", "ndarray") else ""
    return HelperError(
        f"{variable} is a {type_name(value)}{shape}. This tool takes a DataFrame or Series "
        "(pandas or Polars), or a NumPy array of one or two dimensions."
    )
