"""The cells of `create_visualization`."""

from __future__ import annotations

from typing import Any

from ..checks import Options, require
from ..source import Cell
from ..table import named_table
from .bar import bar
from .distribution import box, histogram
from .drawing import Drawing
from .heatmap import heatmap
from .line import line
from .scatter import scatter

_LABELS = ["title", "x_label", "y_label"]

# How each chart is drawn, its options, and an example of them.
_CHARTS = {
    "line": (line, "x y color aggregate log_x log_y", '{"x": "day", "y": ["cost", "sales"]}'),
    "bar": (bar, "x y color aggregate", '{"x": "region", "y": "sales", "aggregate": "sum"}'),
    "scatter": (scatter, "x y color log_x log_y", '{"x": "age", "y": "pay", "color": "team"}'),
    "histogram": (histogram, "x color bins log_x log_y", '{"x": "age", "bins": 20}'),
    "box": (box, "x y log_y", '{"x": "team", "y": "pay"}'),
    "heatmap": (
        heatmap,
        "x y color aggregate columns",
        '{"x": "hour", "y": "day", "color": "sales"}, or {"columns": ["a", "b"]} for correlations',
    ),
}


def chart_cell(data: str, chart_type: str, options: dict[str, Any] | None = None) -> Cell:
    require("matplotlib", "A chart")
    draw, known, example = _CHARTS[chart_type]
    checked = Options(options, [*known.split(), *_LABELS], chart_type, example)
    drawing = Drawing(named_table(data), checked)
    draw(drawing)
    return drawing.cell()
