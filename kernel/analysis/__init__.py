"""The analysis tools.

Each entry point only reads. `profile` describes a live variable. The others check their arguments
against it, and return a short cell that runs without Sidecell, with notes on any choice they made.
"""

from .charts import chart_cell
from .export import export_cell
from .profiling import profile
from .stats import statistics_cell
from .transform import transform_cell

__all__ = ["chart_cell", "export_cell", "profile", "statistics_cell", "transform_cell"]
