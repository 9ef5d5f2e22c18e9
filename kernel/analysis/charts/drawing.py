"""What all charts share: the figure, its labels and scales, and the cell around them."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from ...errors import HelperError
from ..checks import Options, as_list
from ..source import Cell, Code, fill, function_cell, literal
from ..table import Label, Table
from .order import ordered_category
from .text import text_fixes

#: As many as the default cycle has colours.
MOST_SERIES = 10
_AGGREGATES = ["mean", "sum", "median", "min", "max", "count"]
_LOG_NOTE = "Values of {} that are not positive cannot be shown on a log scale, and are left out."


def _wrapped(title: str) -> str:
    return textwrap.fill(title, 55) if len(title) > 55 else title


class Drawing:
    """A chart's code, gathered in the order in which it runs."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table = table
        self.options = options
        self.title = ""
        #: What the title must admit, such as that only a sample is drawn.
        self.caveat = ""
        self.size: tuple[float, float] = (8, 4.5)
        #: The figures behind the picture, which are all that a model without vision gets.
        self.summary = ""
        self._before: list[str] = []
        self._after: list[str] = []
        self._axes: dict[str, str] = {}
        self._texts: list[str] = []

    def compute(self, template: str, **slots: object) -> None:
        self._before.append(fill(template, **slots))

    def draw(self, template: str, **slots: object) -> None:
        self._after.append(fill(template, **slots))

    def shows(self, texts: Iterable[object]) -> None:
        """Declares text that the picture holds, whose characters may need care."""
        self._texts.extend(map(str, texts))

    def label(self, x: object, y: object, sideways: bool = False) -> None:
        """Names the axes. A chart on its side has its `x` running down."""
        x, y = str(self.options.get("x_label", x)), str(self.options.get("y_label", y))
        self._axes = {"xlabel": y, "ylabel": x} if sideways else {"xlabel": x, "ylabel": y}

    def legend(self, names: str, title: Label | None) -> None:
        """Puts a legend beside the plot, where it hides no data."""
        titled = Code("" if title is None else f"title={literal(str(title))}, ")
        self.draw(
            'ax.legend($names, ${titled}loc="upper left", bbox_to_anchor=(1, 1), frameon=False)',
            names=Code(names),
            titled=titled,
        )
        self.shows([title])

    def drop_missing(self, *labels: Label) -> None:
        kept = len(self.table.complete(*labels))
        if not kept:
            raise HelperError(f"No row has a value in all of {literal(list(labels))}.")
        if kept < len(self.table.frame):
            self.compute(
                """
                complete = data.dropna(subset=$labels)
                print(f"Rows left out for missing values: {len(data) - len(complete):,}")
                data = complete
                """,
                labels=list(labels),
            )

    def numbers(self, option: str, but: Iterable[Label | None] = ()) -> list[Label]:
        """The numeric columns that an option names, by default all of them."""
        default = [label for label in self.table.of_kind("number") if label not in but]
        names = as_list(self.options.get(option)) or default
        if not names or (option not in self.options and len(names) > MOST_SERIES):
            raise self.options.error(f"Name the numeric columns to draw in {option}.")
        labels = list(dict.fromkeys(self.table.numeric(name) for name in names))
        if any(label in but for label in labels):
            raise self.options.error("A column can have only one role in a chart.")
        self.shows(labels)
        return labels

    def categories(self, option: str, most: int | None = None) -> Label:
        label = ordered_category(self.table, self.options.needed(option))
        levels = self.table.values(label).dropna().unique()
        if most is not None and len(levels) > most:
            raise HelperError(
                f"{option} can tell {most} values apart, but {literal(label)} has "
                f"{len(levels):,}. Filter or group the data first, or choose another column."
            )
        self.shows(levels[:1000])
        return label

    def color(self, *others: Label) -> Label | None:
        """The column that splits the data into series, if any."""
        if "color" not in self.options:
            return None
        label = self.categories("color", MOST_SERIES)
        return None if label in others else label

    def check_series(self, columns: list[Label], color: Label | None) -> None:
        if len(columns) > (MOST_SERIES if color is None else 1):
            raise self.options.error(f"Draw one column with color, or {MOST_SERIES} without.")

    def aggregate(self, *keys: Label) -> str | None:
        """How rows with the same keys are combined, or None if there is no need."""
        how = self.options.choice("aggregate", _AGGREGATES)
        if "aggregate" in self.options:
            return how
        if not self.table.complete(*keys).duplicated().any():
            return None
        self.table.notes.append(
            f"Rows with the same {' and '.join(map(str, keys))} are drawn as their mean. "
            f"The option aggregate takes {', '.join(_AGGREGATES)}."
        )
        return how

    def tabulate(
        self, x: Label, columns: list[Label], color: Label | None, in_order: bool = True
    ) -> str:
        """Computes `table`, a row for each x and a column for each series. Names its values."""
        keys = [x] if color is None else [x, color]
        self.drop_missing(*keys)
        how = self.aggregate(*keys) if columns else "size"
        grouped = f"data.groupby({literal(keys if len(keys) > 1 else x)}, observed=True)"
        values = literal(columns if color is None else columns[:1] and columns[0])
        if how is None:
            table = f"data.set_index({literal(keys if len(keys) > 1 else x)})[{values}]"
        elif columns:
            # Without min_count, the sum of nothing but missing values is drawn as 0.
            table = f"{grouped}[{values}].{how}({'min_count=1' if how == 'sum' else ''})"
        else:
            table = f"{grouped}.size()" + ('.to_frame("rows")' if color is None else "")
        if color is not None:
            table += ".unstack()" if columns else ".unstack(fill_value=0)"
        if not in_order:
            table += f".reindex(data[{literal(x)}].unique())"
        elif how is None and color is None:
            table += ".sort_index()"
        self.compute("table = $table", table=Code(table))
        name = ", ".join(map(str, columns)) if len(columns) <= 3 else "value"
        return "rows" if not columns else name if how is None else f"{how} of {name}"

    def keep_positive(self, axis: str, labels: Iterable[Label]) -> None:
        """Blanks what a log scale on the axis, if it has one, would hide without a word."""
        if not self.options.flag(f"log_{axis}"):
            return
        for label in labels:
            values = self.table.values(self.table.numeric(label))
            if not (values > 0).any():
                raise HelperError(f"A log scale needs positive values of {literal(label)}.")
            if (values <= 0).any():
                self.table.convert(
                    label, values.where(values > 0), "$values.where(lambda v: v > 0)"
                )
                self.table.notes.append(_LOG_NOTE.format(literal(label)))

    def scale(self, axis: str, labels: Iterable[Label], option: str | None = None) -> None:
        """Sets a numeric axis' scale, and spells out large numbers instead of a corner's "1e6"."""
        if self.options.flag(option or f"log_{axis}"):
            self.draw(f'ax.set_{axis}scale("log")')
            return
        sizes = [self.table.values(label).abs() for label in labels]
        summed = self.options.get("aggregate") == "sum"
        if 1e4 <= max((s.sum() if summed else s.max() for s in sizes), default=0) < 1e12:
            self.draw(f'ax.{axis}axis.set_major_formatter("{{x:,.12g}}")')
            if axis == "x":
                self.draw('ax.locator_params(axis="x", nbins=5)')

    def _full_title(self) -> str:
        # A name keeps its case.
        names = [self.table.variable, *self.table.labels]
        named = any(f"{self.title} ".startswith(f"{name} ") for name in names)
        title = self.title if named else self.title[:1].upper() + self.title[1:]
        return str(self.options.get("title", title)) + (f" ({self.caveat})" if self.caveat else "")

    def cell(self) -> Cell:
        title = self._full_title()
        body = [
            *self.table.setup(),
            *self._before,
            *([""] if self._before else []),
            f'fig, ax = plt.subplots(figsize={self.size}, layout="constrained")',
            *self._after,
            f"ax.set({', '.join(f'{name}={literal(text)}' for name, text in self._axes.items())})",
            f"ax.set_title({literal(_wrapped(title))})",
            *text_fixes([title, *self._axes.values(), *self._texts], self.table.notes),
            "plt.show()",
            *([] if self.summary == "table" else [f"table = {self.summary}"]),
            'print(table.to_string(max_rows=30, max_cols=14, float_format="{:.8g}".format))',
        ]
        source = function_cell(["plot", self.title], body, self.table.variable)
        return {"source": source, "notes": self.table.notes}
