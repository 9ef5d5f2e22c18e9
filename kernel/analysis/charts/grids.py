"""Lines, bars and heatmaps, which draw a row for each x and a column for each series."""

from __future__ import annotations

import re

from ...errors import HelperError
from ...kinds import is_from
from ..checks import as_list, find
from ..source import Code, fill, keywords
from .chart import Chart, rotation

_AGGREGATES = ["mean", "sum", "median", "min", "max", "count"]
_MOST_MARKERS, _MOST_BARS, _MOST_ORDERED_BARS = 40, 30, 120
_MOST_LEVELS, _MOST_TICKS, _MOST_NUMBERED = 2_000, 25, 14
_NUMBERS = """
    for ($i, $j), $value in $np.ma.ndenumerate($np.ma.masked_invalid($table.to_numpy())):
        $ax.text($j, $i, f"{$value:$format}", size=8, ha="center", va="center")
"""


def line(chart: Chart) -> None:
    table = chart.table
    x = chart.column("x") if "x" in chart.options else table.column(table.index_names[0])
    placed = chart.is_continuous(x)
    color = chart.color(x if placed else chart.categories(x))
    columns = chart.numbers("y", color, x)
    chart.scale("x", [x])
    chart.scale("y", columns)
    # Text has no order but that of its rows.
    y = _tabulate(chart, x, columns, color, sort=placed or table.frame[x].dtype == "category")
    points = table.frame
    # A series lacks the x values of the others, which must not break its line.
    gaps = color is not None and points.isna().any(axis=None)
    bridge = f'.interpolate("{"index" if placed else "linear"}", limit_area="inside")' * bool(gaps)
    few, many = len(points) <= _MOST_MARKERS, points.shape[1] > 1
    marker, turn = "o" if few and not gaps else None, None if placed else rotation(points.index[:9])
    chart.draw(f"$ax = $table{bridge}.plot($style)", marker=marker, rot=turn, legend=many)
    if few and points.index.dtype.kind == "i" and "xscale" not in chart.axes:
        chart.extras.append(fill('$ax.locator_params(axis="x", integer=True)'))
    chart.summary = fill("$table" if few else '$table.agg(["min", "idxmin", "max", "idxmax"])')
    chart.name(f"{y} by {x}", x, y)


def bar(chart: Chart) -> None:
    table = chart.table
    by_index = "x" not in chart.options and table.has_row_labels
    x = chart.categories(table.column(table.index_names[0]) if by_index else chart.column("x"))
    color = chart.color(x)
    columns = chart.numbers("y", color, x) if by_index or "y" in chart.options else []
    ordered = table.kind(x) != "text" or getattr(table.frame[x].dtype, "ordered", False)
    y = _tabulate(chart, x, columns, color)
    count, series = table.frame.shape
    dated = table.frame.index.astype(str).str.match(r"\d{4}\b").all()
    ordered = (ordered or dated) and count <= _MOST_ORDERED_BARS
    if not ordered:
        largest = "$data.loc[lambda d: d.abs().sum(axis=1).nlargest($most).index]"
        plain = series == 1 and count <= _MOST_BARS
        by_size = "$data.sort_values($y, ascending=False)" if plain else largest
        table.apply(by_size, y=table.labels[0], most=_MOST_BARS)
        chart.caveats += [f"largest {_MOST_BARS} of {count:,}"] * (count > _MOST_BARS)
    turn = rotation(table.frame.index)
    if sideways := bool(turn and not ordered):
        size = (6.4, round(min(max(3, 1 + len(table.frame) * (0.18 + 0.06 * series)), 14), 1))
        chart.draw("$ax = $table[::-1].plot.barh($style)", figsize=size, legend=series > 1)
    else:
        chart.draw("$ax = $table.plot.bar($style)", rot=turn, legend=series > 1)
    if ordered and count > _MOST_BARS:
        chart.draw("$ax.locator_params($style)", axis="x", nbins=_MOST_TICKS)
    chart.name(f"{y} by {x}", x, y, sideways)


def heatmap(chart: Chart) -> None:
    table, grid = chart.table, chart.table.frame
    if chart.options.keys() & {"x", "y", "color"}:
        x, y = (chart.categories(chart.column(axis), _MOST_LEVELS) for axis in "xy")
        name = _tabulate(
            chart, y, chart.numbers("color", x, y) if "color" in chart.options else [], x
        )
        _draw_cells(chart, name)
        return chart.name(f"{name} by {y} and {x}", x, y)
    # An image or a pivot table is a grid of like values already.
    is_image = is_from(table.original, "numpy", "ndarray") and len(grid) <= 10 * grid.shape[1]
    is_pivot = table.has_row_labels and (grid.columns.name is not None or len(grid) <= _MOST_BARS)
    if (
        "columns" not in chart.options
        and table.numbers() == table.labels
        and (is_image or is_pivot)
    ):
        table.apply("$data.astype(float)")
        table.notes.append("The values are drawn as they are. For correlations, pass columns.")
        _draw_cells(chart, "value")
        return chart.name(table.variable, grid.columns.name or "", grid.index.name or "")
    named = dict.fromkeys(map(table.numeric, as_list(chart.options.get("columns"))))
    if len(columns := list(named) or table.numbers()) < 2:
        raise HelperError("Correlations need two numeric columns or more.")
    table.apply("$data[$columns].corr()", columns=columns)
    _draw_cells(chart, "Pearson r", cmap="coolwarm", vmin=-1, vmax=1, alpha=0.7)
    return chart.name(f"Correlations in {table.variable}", "", "")


def _draw_cells(chart: Chart, name: str, cmap: str = "summer_r", **limits: float) -> None:
    """Both colour maps are pale enough throughout for black numbers."""
    grid = chart.table.frame
    down, across = (-(-size // _MOST_TICKS) for size in grid.shape)
    chart.draw("$ax = $plt.figure().add_subplot()")
    image = fill(
        '$ax.imshow($table, aspect="auto", $more)', more=keywords({"cmap": cmap, **limits})
    )
    chart.lines.append(fill("$plt.colorbar($image, label=$name)", image=image, name=name))
    every_x, every_y = (f"[::{step}]" * (step > 1) for step in (across, down))
    ticks = f"$ax.set_xticks(range($table.shape[1]){every_x}, $table.columns{every_x}, $style)"
    chart.draw(ticks, rotation=rotation(grid.columns[::across]))
    chart.axes["yticks"] = fill(f"range(len($table)){every_y}")
    chart.axes["yticklabels"] = fill(f"$table.index{every_y}")
    chart.texts += [name, *grid.index[:1000], *grid.columns[:1000]]
    chart.summary = fill("$table")
    if max(grid.shape) <= _MOST_NUMBERED:
        format = ".2f" if limits else ",.0f" if grid.abs().max(axis=None) >= 100 else ".3g"
        chart.extras.append(fill(_NUMBERS, format=Code(format)))


def _tabulate(
    chart: Chart, x: str, columns: list[str], color: str | None, sort: bool = True
) -> str:
    """Makes the table the grid that is drawn, and returns the name of its values."""
    table, keys = chart.table, chart.complete(x, color)
    if x == color:
        raise HelperError("x and y must be different columns.")
    how = find(chart.options.get("aggregate", "mean"), _AGGREGATES, "aggregate")
    repeats = table.frame[keys].dropna().duplicated().any()
    # Without min_count, the sum of nothing but missing values is drawn as 0.
    values = f"[$y].{how}({'min_count=1' * (how == 'sum')}){'.unstack()' * bool(color)}"
    counts = ".size().unstack(fill_value=0)" if color else '.size().to_frame("rows")'
    groups = f"$data.groupby($keys, observed=True{', sort=False' * (not sort)})"
    y = columns[0] if color and columns else columns
    table.apply(groups + (values if columns else counts), keys=keys if color else x, y=y)
    chart.summary = fill("$table")
    if columns and repeats and "aggregate" not in chart.options:
        table.notes.append(f"Rows with the same {' and '.join(keys)} are drawn as their mean.")
    name = ", ".join(columns) if len(columns) <= 3 else "value"
    plain = how != "count" and (not repeats or how in re.split(r"[\W_]+", name.lower()))
    return "rows" if not columns else name if plain else f"{how} of {name}"
