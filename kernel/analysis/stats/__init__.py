"""The cells of `statistical_test`, which need scipy alone. Their defaults are R's."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..checks import Options, require
from ..source import Cell
from ..table import named_table
from . import counts, groups, means, ranks, relations
from .study import Study

_ONE = '{"columns": ["weight"], "options": {"mu": 70}}'
_GROUPS = '{"columns": ["pay"], "options": {"by": "team"}}, or a column for each sample'
_PAIRS = '{"columns": ["after", "before"]}, or ["score"] with {"by": "time", "id": "person"}'
_COUNTS = '{"columns": ["team", "outcome"]}, or columns of counts with {"wide": true}'
_RELATED = '{"columns": ["height", "weight"]}'

# How each test is written, its options, and an example.
_TESTS = {
    "one_sample_t": (means.one_sample, "mu alternative", _ONE),
    "welch_t": (means.welch, "by groups wide alternative", _GROUPS),
    "paired_t": (means.paired, "by id groups wide alternative", _PAIRS),
    "mann_whitney": (ranks.mann_whitney, "by groups wide alternative", _GROUPS),
    "wilcoxon": (ranks.wilcoxon, "by id groups wide mu alternative", _PAIRS),
    "anova": (groups.anova, "by groups wide", _GROUPS),
    "kruskal": (groups.kruskal, "by groups wide", _GROUPS),
    "normality": (groups.normality, "by groups", _GROUPS),
    "chi_square": (counts.chi_square, "by counts wide", _COUNTS),
    "fisher": (counts.fisher, "by counts wide alternative", _COUNTS),
    "pearson": (relations.correlation, "alternative", _RELATED),
    "spearman": (relations.correlation, "alternative", _RELATED),
    "kendall": (relations.correlation, "alternative", _RELATED),
    "regression": (relations.regression, "", '{"columns": ["outcome", "predictor", "another"]}'),
}


def statistics_cell(
    data: str, test: str, columns: list[Any], options: dict[str, Any] | None = None
) -> Cell:
    if test not in _TESTS:
        raise HelperError(f"No test {test!r}. The tests are {', '.join(_TESTS)}.")
    require("scipy", "A statistical test")
    write, known, example = _TESTS[test]
    checked = Options(options, [*known.split(), "confidence"], test, example)
    study = Study(test, named_table(data), columns, checked)
    write(study)
    return study.cell()
