"""Histograms and box plots."""

from __future__ import annotations

from typing import Any

from ..source import Code, fill
from ..table import Label
from .drawing import Drawing
from .text import fit_side_by_side, tick_names

_MOST_BINS = 60
_MOST_BOXES = 30
_MOST_ROWS_WITH_FLIERS = 50_000


def histogram(drawing: Drawing) -> None:
    color = drawing.color()
    columns = drawing.numbers("x", but=[color])
    drawing.check_series(columns, color)
    drawing.keep_positive("x", columns)
    several = color is not None or len(columns) > 1
    _split(drawing, columns, color)
    drawing.compute("values = pd.concat(groups.values())")
    drawing.compute("edges = $edges", edges=Code(_edges(drawing, columns)))
    if several:
        drawing.draw(
            """
            for group in groups.values():
                ax.hist(group, edges, histtype="step", linewidth=1.5)
            """
        )
        drawing.legend("ax.patches, list(map(str, groups))", color)
    else:
        drawing.draw('ax.hist(values, edges, edgecolor="white", linewidth=0.5)')
    drawing.scale("x", columns)
    drawing.scale("y", [])
    name = ", ".join(map(str, columns)) if len(columns) <= 3 else "values"
    drawing.label(name, "rows")
    drawing.title = f"distribution of {name}" + ("" if color is None else f" by {color}")


def _edges(drawing: Drawing, columns: list[Label]) -> str:
    import pandas as pd

    values = pd.concat([drawing.table.values(label).dropna() for label in columns])
    default = min(max(round(2 * len(values) ** (1 / 3)), 5), _MOST_BINS)
    bins = max(int(drawing.options.number("bins", default, above=0, below=1001)), 1)
    if drawing.options.flag("log_x"):
        return f"10 ** np.histogram_bin_edges(np.log10(values), bins={bins})"
    if "bins" not in drawing.options and (values % 1 == 0).all() and values.abs().max() < 1e12:
        # Bins that cover unequal numbers of integers would show peaks that are not there.
        span = values.max() - values.min() + 1
        width = 1 if span <= 30 else -int(-span // bins)
        if span <= 25:
            drawing.draw('ax.locator_params(axis="x", integer=True)')
        return f"np.arange(values.min() - 0.5, values.max() + {width}, {width})"
    return f"np.histogram_bin_edges(values, bins={bins})"


def box(drawing: Drawing) -> None:
    table, options = drawing.table, drawing.options
    # A lone numeric x names the values, as it does in a histogram.
    lone = "x" in options and "y" not in options
    values_in_x = lone and table.kind(table.column(options.get("x"))) == "number"
    x = drawing.categories("x") if "x" in options and not values_in_x else None
    columns = drawing.numbers("x" if values_in_x else "y", but=[x])
    if x is not None and len(columns) > 1:
        raise options.error("With x, name one numeric column in y.")
    drawing.keep_positive("y", columns)
    levels: Any = columns if x is None else table.complete(x, *columns)[x].unique()
    y = "value" if len(columns) > 1 else columns[0]
    drawing.title = f"distribution of {y}" if x is None else f"{y} by {x}"
    _split(drawing, columns, x, len(levels) > _MOST_BOXES)
    if x is not None and len(levels) > _MOST_BOXES:
        drawing.caveat = f"commonest {_MOST_BOXES} of {len(levels):,}"
        table.notes.append(f"Only the {_MOST_BOXES} commonest values of {x} are drawn.")
    sideways = not fit_side_by_side(levels)
    _draw_boxes(drawing, levels, sideways)
    drawing.scale("x" if sideways else "y", columns, "log_y")
    drawing.label("column" if x is None else x, y, sideways)


def _draw_boxes(drawing: Drawing, levels: Any, sideways: bool) -> None:
    import matplotlib

    arguments = ""
    if sideways:
        newer = matplotlib.__version_info__ >= (3, 10)
        arguments += ', orientation="horizontal"' if newer else ", vert=False"
        drawing.size = (8, round(max(3, 1.2 + 0.3 * min(len(levels), _MOST_BOXES)), 1))
    if len(drawing.table.frame) > _MOST_ROWS_WITH_FLIERS:
        arguments += ", showfliers=False"
        drawing.caveat = ", ".join(filter(None, [drawing.caveat, "outliers hidden"]))
        drawing.table.notes.append("With so many rows, points beyond the whiskers are not drawn.")
    else:
        arguments += ', flierprops={"markersize": 4, "alpha": 0.5}'
    drawing.draw(
        """
        boxes = ax.boxplot(list(groups.values()), patch_artist=True$arguments)
        plt.setp(boxes["boxes"], facecolor="#a6c8e4")
        plt.setp(boxes["medians"], color="black")
        ax.set_${axis}ticklabels($names)
        """,
        arguments=Code(arguments),
        axis=Code("y" if sideways else "x"),
        names=tick_names("pd.Index(list(groups))", levels),
    )
    if sideways:
        drawing.draw("ax.invert_yaxis()")


def _split(drawing: Drawing, columns: list[Label], by: Label | None, cut: bool = False) -> None:
    """Computes `groups`, the values of each series by its name."""
    if by is None:
        drawing.compute("groups = {name: data[name].dropna() for name in $names}", names=columns)
    else:
        drawing.drop_missing(by, *columns)
        if cut:
            commonest = fill("data[$by].value_counts().index[:$n]", by=by, n=_MOST_BOXES)
            drawing.compute("data = data[data[$by].isin($kept)]", by=by, kept=commonest)
        drawing.compute(
            "groups = dict(list(data.groupby($by, observed=True)[$value]))",
            by=by,
            value=columns[0],
        )
    drawing.summary = "pd.DataFrame({name: group.describe() for name, group in groups.items()}).T"
