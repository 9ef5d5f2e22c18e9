"""Scatter plots, histograms and box plots, which draw single rows."""

from __future__ import annotations

from ..source import Code, fill, keywords
from .chart import MOST_SERIES, Chart, rotation

_MOST_POINTS, _MOST_BINS, _MOST_BOXES, _MOST_ROWS_WITH_FLIERS = 20_000, 60, 30, 50_000
_GROUPS = """
    $ax = $plt.figure().add_subplot()
    for $name, $group in $table.groupby($color, observed=True):
        $ax.scatter($group[$x], $group[$y], label=$name, $style)
"""


def scatter(chart: Chart) -> None:
    table, x, y = chart.table, chart.column("x"), chart.column("y")
    for axis, label in (("x", x), ("y", y)):
        chart.scale(axis, [label if chart.is_continuous(label) else table.numeric(label)])
    color = chart.column("color") if "color" in chart.options else None
    shaded = color and table.kind(color) == "number" and table.frame[color].nunique() > MOST_SERIES
    color = table.numeric(color) if shaded else chart.color()
    table.apply("$data[$labels].dropna()", labels=chart.complete(x, y, color))
    rows, numeric = len(table.frame), table.kind(x) == table.kind(y) == "number"
    if numeric:
        table.notes.append(f"Pearson r: {table.frame[x].corr(table.frame[y]):.3f}")
    dense = rows > _MOST_POINTS and numeric and color is None
    if rows > _MOST_POINTS and not dense:
        table.apply("$data.sample($most, random_state=0)", most=_MOST_POINTS)
        chart.caveats.append(f"sample of {_MOST_POINTS:,}")
    style = {"alpha": 0.7} if rows <= 1000 else {"s": 8, "alpha": 0.4}
    if dense:
        template = '$ax = $table.plot.hexbin($style, bins="log", mincnt=1, cmap="viridis")'
        chart.draw(template, x=x, y=y, **chart.axes)
        chart.caveats.append("density of rows")
    elif color is None or shaded:
        colors = "viridis" if shaded else None
        chart.draw("$ax = $table.plot.scatter($style)", x=x, y=y, c=color, cmap=colors, **style)
    else:
        chart.lines.append(fill(_GROUPS, x=x, y=y, color=color, style=keywords(style)))
        chart.draw("$ax.legend($style)", title=color)
    chart.name(f"{y} against {x}", x, y)


def histogram(chart: Chart) -> None:
    table, color = chart.table, chart.color()
    columns = chart.numbers("x", color)
    chart.scale("x", columns)
    chart.scale("y", [])
    if color is None:
        table.apply("$data[$columns]", columns=columns)
    else:
        pivot = "$data[$labels].dropna().reset_index(drop=True).pivot(columns=$by, values=$x)"
        table.apply(pivot, labels=chart.complete(color, *columns), by=color, x=columns[0])
    style = {"alpha": 0.5} if len(table.labels) > 1 else {"legend": False}
    chart.draw("$ax = $table.plot.hist($style)", bins=_bins(chart), **style)
    name = ", ".join(columns) if len(columns) <= 3 else "values"
    chart.name(f"Distribution of {name}" + f" by {color}" * bool(color), name, "rows")


def _bins(chart: Chart) -> int | Code:
    values = chart.table.frame.unstack().dropna()
    bins = int(chart.options.get("bins", min(max(2 * len(values) ** (1 / 3), 5), _MOST_BINS)))
    if chart.options.get("log_x"):
        return fill("$np.geomspace($table.min(axis=None), $table.max(axis=None), $n)", n=bins + 1)
    if "bins" in chart.options or (values % 1).any() or values.abs().max() > 1e12:
        return bins
    # Bins that cover unequal numbers of integers would show peaks that are not there.
    span = values.max() - values.min() + 1
    width = 1 if span <= 30 else -int(-span // bins)
    return fill("$np.arange($table.min(axis=None) - 0.5, $table.max(axis=None) + $w, $w)", w=width)


def box(chart: Chart) -> None:
    table, options = chart.table, chart.options
    # A lone numeric x names the values, as it does in a histogram.
    lone = "x" in options and "y" not in options and table.kind(chart.column("x")) == "number"
    x = chart.categories(chart.column("x")) if "x" in options and not lone else None
    columns = chart.numbers("x" if lone else "y", x)
    chart.scale("y", columns)
    y = "values" if len(columns) > 1 else columns[0]
    if x is None:
        table.apply("$data[$columns]", columns=columns)
    else:
        table.apply("$data[$labels].dropna()", labels=chart.complete(x, y))
        if (count := table.frame[x].nunique()) > _MOST_BOXES:
            commonest = "$data.loc[lambda d: d[$x].isin(d[$x].value_counts().index[:$most])]"
            table.apply(commonest, x=x, most=_MOST_BOXES)
            chart.caveats.append(f"commonest {_MOST_BOXES} of {count:,}")
        chart.summary = fill("$table.groupby($x, observed=True).describe()", x=table.category(x))
    fliers = False if len(table.frame) > _MOST_ROWS_WITH_FLIERS else None
    chart.caveats += ["outliers hidden"] * (fliers is False)
    turn = rotation(columns if x is None else table.frame[x].unique())
    chart.draw("$ax = $plt.figure().add_subplot()")
    chart.draw("$table.boxplot($style, grid=False, ax=$ax)", by=x, rot=turn, showfliers=fliers)
    chart.lines += [fill('$plt.suptitle("")')] * bool(x)
    chart.name(f"{y} by {x}" if x else f"Distribution of {y}", x or "", y)
