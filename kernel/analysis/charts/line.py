from __future__ import annotations

from ..source import Code
from ..table import Label
from .axis import as_time, continuous, scale_continuous
from .drawing import Drawing
from .order import ordered_category
from .text import bottom_ticks

_MOST_POINTS = 5_000
_RUNS = 500
_MOST_MARKERS = 40


def line(drawing: Drawing) -> None:
    table = drawing.table
    x = table.column(drawing.options.get("x", table.index_names[0]))
    placed = as_time(table, x) or table.kind(x) in ("number", "duration")
    x = continuous(drawing, x) if placed else ordered_category(table, x)
    color = drawing.color(x)
    columns = drawing.numbers("y", but=[x, color])
    drawing.check_series(columns, color)
    drawing.keep_positive("x", [x])
    drawing.keep_positive("y", columns)
    # Text such as month names has no order but that of its rows.
    in_order = placed or table.values(x).dtype == "category"
    y = drawing.tabulate(x, columns, color, in_order)
    levels = table.values(x).dropna().unique()
    _draw_lines(drawing, len(levels), placed, color)
    if placed:
        scale_continuous(drawing, "x", x)
    else:
        drawing.draw(bottom_ticks("table.index", levels))
        drawing.shows(levels[:1000])
    if not in_order:
        table.notes.append(f"{x} is text, so it is drawn in the order of the rows.")
    drawing.scale("y", columns)
    if color is not None or len(columns) > 1:
        drawing.legend("ax.lines, table.columns.astype(str)", color)
    drawing.label(x, y)
    drawing.title = f"{y} by {x}"
    drawing.summary = (
        "table" if len(levels) <= 15 else 'table.agg(["min", "idxmin", "max", "idxmax"])'
    )


def _draw_lines(drawing: Drawing, points: int, placed: bool, color: Label | None) -> None:
    series = "table" if placed else "table.reset_index(drop=True)"
    if points > _MOST_POINTS:
        drawing.draw(
            """
            for _, values in $series.items():
                values = values.dropna()
                runs = np.arange(len(values)) * $runs // max(len(values), 1)
                band = values.groupby(runs).agg(["min", "mean", "max"])
                starts = values.index.to_series().groupby(runs).first()
                (line,) = ax.plot(starts, band["mean"], linewidth=1)
                ax.fill_between(starts, band["min"], band["max"], fc=line.get_color(), alpha=0.25)
            """,
            series=Code(series),
            runs=_RUNS,
        )
        drawing.caveat = f"mean and range of {_RUNS} runs"
        drawing.table.notes.append(
            f"The {points:,} points are drawn as {_RUNS} runs: the line is each run's mean, "
            "and the band its range."
        )
        return
    # A series lacks the x values of the others, which must not break its line.
    drawing.draw(
        """
        for _, values in $series.items():
            ax.plot($values$marker)
        """,
        series=Code(series),
        values=Code("values" if color is None else "values.dropna()"),
        marker=Code(', marker="o", markersize=4' if points <= _MOST_MARKERS else ""),
    )
