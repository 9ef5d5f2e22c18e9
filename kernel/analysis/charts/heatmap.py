from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ...kinds import is_from
from ..checks import as_list
from ..source import Code, literal
from .drawing import Drawing
from .text import bottom_ticks, tick_names

_MOST_LEVELS = 2_000
_MOST_TICKS = 30
_MOST_NUMBERED = 14
_CORRELATION = "Pearson r"

_NUMBERS = """
    for (row, column), value in np.ndenumerate(table):
        if np.isfinite(value):
            ink = "white" if np.dot(image.to_rgba(value), [0.3, 0.6, 0.1, 0]) < 0.5 else "black"
            number = $number
            ax.text(column, row, number, color=ink, size=8, ha="center", va="center")
"""
_ANY_NUMBER = 'f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"'


def heatmap(drawing: Drawing) -> None:
    table, options = drawing.table, drawing.options
    if "x" in options or "y" in options or "color" in options:
        _crossed(drawing)
    elif "columns" not in options and _is_matrix(drawing):
        drawing.compute("table = data.astype(float)")
        drawing.title = table.variable
        drawing.label(table.frame.columns.name or "column", table.frame.index.name or "row")
        _draw_cells(drawing, table.frame.index, table.labels, "value")
        table.notes.append("The values are drawn as they are. For correlations, pass columns.")
    else:
        _correlations(drawing)


def _is_matrix(drawing: Drawing) -> bool:
    """Whether the table is a grid of like values, such as an image or a pivot table."""
    table = drawing.table
    if len(table.of_kind("number")) < len(table.labels):
        return False
    rows, columns = table.frame.shape
    if is_from(table.original, "numpy", "ndarray"):
        return bool(rows <= 10 * columns)
    if table.frame.index.nlevels > 1:
        return False
    return table.has_row_labels and (table.frame.columns.name is not None or rows <= _MOST_TICKS)


def _correlations(drawing: Drawing) -> None:
    table = drawing.table
    filled = [label for label in table.of_kind("number") if table.values(label).notna().any()]
    named = as_list(drawing.options.get("columns"))
    columns = list(dict.fromkeys(table.numeric(name) for name in named)) or filled
    if len(columns) < 2:
        raise drawing.options.error("Correlations need two numeric columns or more.")
    drawing.compute("table = data[$columns].astype(float).corr()", columns=columns)
    drawing.title = f"correlations in {table.variable}"
    drawing.label("column", "column")
    _draw_cells(drawing, columns, columns, _CORRELATION)


def _crossed(drawing: Drawing) -> None:
    table, options = drawing.table, drawing.options
    x, y = (drawing.categories(axis, _MOST_LEVELS) for axis in "xy")
    if x == y:
        raise HelperError(f"x and y must differ, but both are {literal(x)}.")
    columns = drawing.numbers("color", but=[x, y])[:1] if "color" in options else []
    name = drawing.tabulate(y, columns, x)
    drawing.title = f"{name} by {y} and {x}"
    drawing.label(x, y)
    complete = table.complete(x, y)
    _draw_cells(drawing, complete[y].unique(), complete[x].unique(), name)


def _draw_cells(drawing: Drawing, rows: Any, columns: Any, name: str) -> None:
    correlations = name == _CORRELATION
    drawing.size = (8, round(min(max(4, 2 + 0.35 * len(rows)), 7.5), 1))
    step = -(-len(rows) // _MOST_TICKS)
    drawing.draw(
        """
        image = ax.imshow(table, aspect="auto"$colors)
        fig.colorbar(image, label=$name)
        ax.set_yticks(range($span), $names)
        """,
        colors=Code(', cmap="RdBu_r", vmin=-1, vmax=1' if correlations else ""),
        name=name,
        span=Code("len(table)" if step == 1 else f"0, len(table), {step}"),
        names=tick_names("table.index" if step == 1 else f"table.index[::{step}]", rows),
    )
    drawing.draw(bottom_ticks("table.columns", columns, _MOST_TICKS))
    drawing.shows([name, *rows[:1000], *columns[:1000]])
    if max(len(rows), len(columns)) <= _MOST_NUMBERED:
        drawing.draw(_NUMBERS, number=Code('f"{value:.2f}"' if correlations else _ANY_NUMBER))
        drawing.summary = "table"
    elif correlations:
        pairs = "table.where(np.tri(len(table), k=-1, dtype=bool)).unstack().dropna()"
        drawing.summary = f'{pairs}.sort_values(key=np.abs).tail(10).to_frame("strongest")'
    else:
        drawing.summary = 'table.unstack().nlargest(10).to_frame("largest")'
