"""What all tests share: their settings, and the rows that they use."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..source import Code, fill, literal
from ..table import Table

# Beyond this, scipy does not vouch for Shapiro-Wilk's p-value.
_MOST_FOR_SHAPIRO = 5000
_KEEP_COMPLETE = """
    $rows = $data
    print(f"n = {len($rows)}; rows left out: {len($variable) - len($rows)}")
"""


class Study:
    """A test's code, gathered in the order in which it runs."""

    def __init__(self, test: str, table: Table, columns: list[Any], options: dict[str, Any]):
        self.test, self.table, self.options = test, table, options
        self.columns = [table.column(name) for name in columns]
        if len(set(self.columns)) < len(columns):
            raise HelperError("A column is named twice.")
        self.lines: list[str] = []
        #: The sizes of the samples, which decide how normality is checked.
        self.sizes = [0]

    def write(self, template: str, **slots: object) -> None:
        """Adds code. Every template may use the slots that spell out the settings."""
        level, side = self.options.get("confidence", 0.95), self.options.get("alternative")
        one_sided = side in ("less", "greater")
        large = max(self.sizes) > _MOST_FOR_SHAPIRO and min(self.sizes) >= 20
        settings = {
            "interval": fill(f"{100 * level:g}% CI [{{$low:.6g}}, {{$high:.6g}}]"),
            "sides": Code(f" (one-sided, {side})" * one_sided),
            "two_sided": Code("two-sided " * one_sided),
            "alternative": Code(f", alternative={literal(side)}" * one_sided),
            "normal": fill("$stats.normaltest" if large else "$stats.shapiro"),
            "author": Code("D'Agostino-Pearson" if large else "Shapiro-Wilk"),
        }
        upper, data = round((1 + level) / 2, 12), self.table.code
        self.lines.append(fill(template, level=level, upper=upper, data=data, **settings, **slots))

    def expect_columns(self, least: int, most: int, what: str) -> None:
        if not least <= len(self.columns) <= most:
            raise HelperError(f"{self.test} takes {what}. It was given {len(self.columns)}.")

    def expect_values(self, samples: dict[Any, Any], least: int = 2) -> None:
        self.sizes = [len(sample) for sample in samples.values()]
        if small := [str(name) for name, sample in samples.items() if len(sample) < least]:
            raise HelperError(f"{self.test} needs {least} values or more of {literal(small[:9])}.")
        if all(sample.nunique() < 2 for sample in samples.values()):
            raise HelperError(f"There is no variation in {literal([*map(str, samples)][:9])}.")

    def keep_complete(self, *labels: str) -> Any:
        """Writes `$rows`, those with a value in every column, and returns them."""
        if labels:
            self.table.apply("$data[$labels].dropna()", labels=list(labels))
        self.write(_KEEP_COMPLETE, variable=Code(self.table.variable))
        return self.table.frame
