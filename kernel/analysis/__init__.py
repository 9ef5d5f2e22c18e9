"""Writes the cells of the analysis tools.

Each entry point only reads: it checks its arguments against a live variable and returns the source
of a cell that runs without Sidecell, with notes on any choice that it made.
"""

from .charts import chart_cell
from .export import export_cell
from .profile import profile_cell
from .stats import statistics_cell
from .transform import transform_cell

__all__ = ["chart_cell", "export_cell", "profile_cell", "statistics_cell", "transform_cell"]
