from __future__ import annotations

from ..table import Label
from .drawing import Drawing
from .order import has_order, ordered_category
from .text import bottom_ticks, fit_side_by_side, tick_names

_MOST_CATEGORIES = 30
_MOST_ORDERED = 120


def bar(drawing: Drawing) -> None:
    table, options = drawing.table, drawing.options
    by_index = "x" not in options and table.has_row_labels
    x = ordered_category(table, table.index_names[0] if by_index else options.needed("x"))
    color = drawing.color(x)
    columns = drawing.numbers("y", but=[x, color]) if by_index or "y" in options else []
    drawing.check_series(columns, color)
    levels = table.values(x).dropna().unique()
    y = drawing.tabulate(x, columns, color)
    drawing.title = f"{y} by {x}"
    ordered = has_order(table, x) and len(levels) <= _MOST_ORDERED
    if len(levels) > _MOST_ORDERED and has_order(table, x):
        table.notes.append(f"A line chart or a histogram would show all of {x}.")
    if not ordered:
        _keep_largest(drawing, x, len(levels))
    series = len(columns) if color is None else table.values(color).nunique()
    count = len(levels) if ordered else min(len(levels), _MOST_CATEGORIES)
    sideways = not ordered and (len(levels) > 15 or not fit_side_by_side(levels))
    if sideways:
        drawing.size = (8, round(min(max(3, 1.2 + count * (0.16 + 0.08 * max(series, 1))), 14), 1))
        drawing.draw("table.reset_index(drop=True).plot.barh(ax=ax, width=0.8, legend=False)")
        drawing.draw("ax.invert_yaxis()")
        drawing.draw("ax.set_yticklabels($names)", names=tick_names("table.index", levels))
    else:
        drawing.draw("table.reset_index(drop=True).plot.bar(ax=ax, width=0.8, rot=0, legend=False)")
        drawing.draw(bottom_ticks("table.index", levels))
    drawing.scale("x" if sideways else "y", columns)
    if series > 1:
        drawing.legend("ax.containers, table.columns.astype(str)", color)
    drawing.shows(levels[:1000])
    drawing.label(x, y, sideways)
    drawing.summary = "table"


def _keep_largest(drawing: Drawing, x: Label, count: int) -> None:
    drawing.compute(
        "table = table.loc[table.sum(axis=1).sort_values(ascending=False).index]"
        if count <= _MOST_CATEGORIES
        else f"table = table.loc[table.abs().sum(axis=1).nlargest({_MOST_CATEGORIES}).index]"
    )
    if count > _MOST_CATEGORIES:
        drawing.caveat = f"largest {_MOST_CATEGORIES} of {count:,}"
        drawing.table.notes.append(
            f"{x} has {count:,} values; only the {_MOST_CATEGORIES} largest bars are drawn."
        )
