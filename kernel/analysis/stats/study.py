"""What all tests share: their settings, the checks of assumptions, and the cell around them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...errors import HelperError
from ..checks import Options
from ..source import Cell, Code, fill, function_cell, literal
from ..table import Label, Table

# Beyond this, scipy does not vouch for Shapiro-Wilk's p-value.
MOST_FOR_SHAPIRO = 5000
_SIDES = {"two-sided": "", "less": " (one-sided, less)", "greater": " (one-sided, greater)"}


class Study:
    """A test's code, gathered in the order in which it runs."""

    def __init__(self, test: str, table: Table, columns: list[Any], options: Options) -> None:
        self.test = test
        self.table = table
        self.options = options
        self.columns: list[Label] = [table.column(name) for name in columns]
        if len(set(self.columns)) < len(columns):
            raise options.error("A column is named twice.")
        self.confidence = options.number("confidence", 0.95, above=0, below=1)
        self.alternative = options.choice("alternative", list(_SIDES))
        self._lines: list[str] = []

    def write(self, template: str, **slots: object) -> None:
        """Adds code. Every template may use the slots that spell out the settings."""
        one_sided = self.alternative != "two-sided"
        level = f"{100 * self.confidence:g}% CI"
        settings = {
            "level": self.confidence,
            "upper": round((1 + self.confidence) / 2, 12),
            "ci": Code(level),
            "two_sided_ci": Code(f"two-sided {level}" if one_sided else level),
            "sides": Code(_SIDES[self.alternative]),
            "alternative": Code(f", alternative={literal(self.alternative)}" if one_sided else ""),
        }
        self._lines.append(fill(template, **settings, **slots))

    def expect_columns(self, least: int, most: int | None, what: str) -> None:
        if not least <= len(self.columns) <= (most or len(self.columns)):
            raise self.options.error(f"{self.test} takes {what}, not {len(self.columns)}.")

    def keep_complete(self, *labels: Label, least: int = 3) -> Any:
        """Writes `rows`, those with a value in every column, and returns them."""
        rows = self.table.complete(*labels)
        if len(rows) < least:
            raise HelperError(
                f"{self.test} needs {least} rows with values in {literal(list(labels))}, "
                f"but there are {len(rows)}."
            )
        self.write(
            """
            rows = data[$labels].dropna()
            print(f"n = {len(rows)}; rows dropped for missing values: {len(data) - len(rows)}")
            """,
            labels=list(labels),
        )
        return rows

    def expect_variation(self, samples: Iterable[Any], what: str) -> None:
        if all(sample.nunique() < 2 for sample in samples):
            raise HelperError(f"{self.test} is undefined here: there is no variation in {what}.")

    def begin_checks(self) -> None:
        self.write(r'print("\nAssumptions (a small p speaks against one):")')

    def check_normal(self, code: str, name: str, size: int, varies: bool = True) -> None:
        """Writes a test that `code` is normal. `name` goes into an f-string, so is never data."""
        if size < 3 or not varies:
            self.write(f'print("Normality of {name}: too few different values to check")')
            return
        test, author = normality_test(size)
        self.write(
            f'print(f"Normality of {name} ({author}): p = {{stats.{test}({code}).pvalue:.4g}}")'
        )

    def cell(self) -> Cell:
        body = [*self.table.setup(), *self._lines]
        source = function_cell([self.test, *self.columns[:2]], body, self.table.variable)
        return {"source": source, "notes": self.table.notes}


def normality_test(size: int) -> tuple[str, str]:
    """The function of scipy's that suits a sample, and its name."""
    large = size > MOST_FOR_SHAPIRO
    return ("normaltest", "D'Agostino-Pearson") if large else ("shapiro", "Shapiro-Wilk")
