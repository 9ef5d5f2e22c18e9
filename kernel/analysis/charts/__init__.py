"""The cells of `create_visualization`."""

from __future__ import annotations

from typing import Any

from ..checks import check_options, require
from ..source import Cell
from ..table import named_table
from .chart import Chart
from .distributions import box, histogram, scatter
from .grids import bar, heatmap, line

# How each chart is drawn, and its options.
_CHARTS = {
    "line": (line, "x y color aggregate log_x log_y"),
    "bar": (bar, "x y color aggregate"),
    "scatter": (scatter, "x y color log_x log_y"),
    "histogram": (histogram, "x color bins log_x log_y"),
    "box": (box, "x y log_y"),
    "heatmap": (heatmap, "x y color aggregate columns"),
}


def chart_cell(data: str, chart_type: str, options: dict[str, Any]) -> Cell:
    require("matplotlib", "A chart")
    draw, known = _CHARTS[chart_type]
    check_options(options, f"{known} title x_label y_label", chart_type)
    chart = Chart(named_table(data), options)
    draw(chart)
    return chart.cell()
