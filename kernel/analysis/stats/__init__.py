"""The cells of `statistical_test`. Their defaults are R's."""

from __future__ import annotations

from typing import Any

from ..checks import check_options, require
from ..source import Cell, write_cell
from ..table import named_table
from . import counts, means, ranks, relations
from .study import Study

MOST_LINES = 20

# How each test is written, and its options.
_TESTS = {
    "one_sample_t": (means.one_sample, "mu alternative"),
    "welch_t": (means.welch, "by groups wide alternative"),
    "paired_t": (means.paired, "by id groups wide alternative"),
    "anova": (means.anova, "by groups wide"),
    "normality": (means.normality, "by groups"),
    "mann_whitney": (ranks.mann_whitney, "by groups wide alternative"),
    "wilcoxon": (ranks.wilcoxon, "by id groups wide mu alternative"),
    "kruskal": (ranks.kruskal, "by groups wide"),
    "chi_square": (counts.chi_square, "by counts wide"),
    "fisher": (counts.fisher, "by counts wide alternative"),
    **dict.fromkeys(relations.CORRELATIONS, (relations.correlation, "alternative")),
    "regression": (relations.regression, ""),
}


def statistics_cell(data: str, test: str, columns: list[Any], options: dict[str, Any]) -> Cell:
    require("statsmodels" if test == "regression" else "scipy", "This test")
    write, known = _TESTS[test]
    check_options(options, f"confidence {known}".strip(), test)
    study = Study(test, named_table(data), columns, options)
    write(study)
    return write_cell(study.lines, study.table.notes, MOST_LINES)
