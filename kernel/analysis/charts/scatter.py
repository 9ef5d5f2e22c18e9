from __future__ import annotations

from ..source import Code, fill
from ..table import Label
from .axis import continuous, scale_continuous
from .drawing import MOST_SERIES, Drawing

_MOST_POINTS = 20_000


def scatter(drawing: Drawing) -> None:
    table, options = drawing.table, drawing.options
    x, y = (continuous(drawing, options.needed(axis)) for axis in "xy")
    drawing.keep_positive("x", [x])
    drawing.keep_positive("y", [y])
    color = table.column(options.get("color")) if "color" in options else None
    shaded = color is not None and table.kind(color) == "number"
    shaded = shaded and table.values(table.numeric(color)).nunique() > MOST_SERIES
    if color is not None and not shaded:
        drawing.categories("color", MOST_SERIES)
    labels = [x, y] if color is None else [x, y, color]
    drawing.drop_missing(*labels)
    rows = len(table.complete(*labels))
    numeric = table.kind(x) == table.kind(y) == "number"
    drawing.title = f"{y} against {x}"
    if rows > _MOST_POINTS and color is None and numeric:
        _draw_density(drawing, x, y)
    else:
        _draw_points(drawing, x, y, color, shaded, rows)
    scale_continuous(drawing, "x", x)
    scale_continuous(drawing, "y", y)
    drawing.label(x, y)
    drawing.summary = fill("data[$both].describe()", both=list(dict.fromkeys([x, y])))
    if numeric and rows > 2 and table.complete(*labels)[[x, y]].nunique().min() > 1:
        drawing.compute('print("Pearson r:", round(data[$x].corr(data[$y]), 3))', x=x, y=y)


def _draw_density(drawing: Drawing, x: Label, y: Label) -> None:
    scales = "".join(f', {a}scale="log"' for a in "xy" if drawing.options.flag(f"log_{a}"))
    drawing.draw(
        """
        cells = ax.hexbin(data[$x], data[$y], gridsize=80, bins="log", mincnt=1$scales)
        fig.colorbar(cells, label="rows")
        """,
        x=x,
        y=y,
        scales=Code(scales),
    )
    drawing.table.notes.append("Points would hide each other, so their density is drawn.")


def _draw_points(
    drawing: Drawing, x: Label, y: Label, color: Label | None, shaded: bool, rows: int
) -> None:
    points = "data"
    if rows > _MOST_POINTS:
        points = "sample"
        drawing.compute(f"sample = data.sample(min(len(data), {_MOST_POINTS:_}), random_state=0)")
        drawing.caveat = f"sample of {_MOST_POINTS:,}"
        drawing.table.notes.append(f"A random {_MOST_POINTS:,} of {rows:,} rows are drawn.")
    size, alpha = (24, 0.8) if rows <= 1000 else (14, 0.5) if rows <= 5000 else (6, 0.4)
    style = Code(f"s={size}, alpha={alpha}, linewidths=0")
    slots = {"points": Code(points), "x": x, "y": y, "color": color, "style": style}
    if color is None:
        drawing.draw("ax.scatter($points[$x], $points[$y], $style)", **slots)
    elif shaded:
        drawing.draw(
            "dots = ax.scatter($points[$x], $points[$y], c=$points[$color], $style)", **slots
        )
        drawing.draw("fig.colorbar(dots, label=$name).solids.set_alpha(1)", name=str(color))
        drawing.shows([color])
    else:
        # In one call, so that no group is drawn over all the others.
        drawing.draw(
            """
            codes, names = pd.factorize($points[$color], sort=True)
            colors = {"c": codes, "cmap": "tab10", "vmin": -0.5, "vmax": 9.5}
            dots = ax.scatter($points[$x], $points[$y], $style, **colors)
            """,
            **slots,
        )
        drawing.legend("dots.legend_elements(num=None, alpha=1)[0], names.astype(str)", color)
