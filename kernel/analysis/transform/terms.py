"""The parts of a formula, as code for pandas or Polars."""

from __future__ import annotations

import math
from datetime import datetime
from typing import NamedTuple

from ...errors import HelperError
from ..dtypes import Kind
from ..source import fill, literal
from ..table import Label
from .chain import Chain

USAGE = (
    "A formula has columns (in backticks if their names are odd), numbers, quoted text and ISO "
    "dates, + - * / // % **, comparisons, in [...], and, or, not, is None, is not None, and abs, "
    "log, exp, sqrt, round. Example: `unit price` * qty > 100 and region in ['N', 'S']. "
    "For anything else use execute_cell."
)


class Term(NamedTuple):
    code: str
    kind: Kind
    #: Whether the code needs brackets inside a larger term.
    compound: bool = False
    #: Set for a constant, which has no methods.
    value: object = None
    column: Label | None = None

    @property
    def operand(self) -> str:
        return f"({self.code})" if self.compound else self.code


def constant(value: object) -> Term:
    if isinstance(value, (str, bool)):
        return Term(literal(value), "text" if isinstance(value, str) else "boolean", value=value)
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return Term(literal(value), "number", compound=value < 0, value=value)
    raise HelperError(f"{literal(value)} is not a number, a text, true or false. {USAGE}")


def column_term(chain: Chain, name: object) -> Term:
    label = chain.column(name)
    code = f"pl.col({literal(label)})" if chain.polars else f"d[{literal(label)}]"
    return Term(code, chain.kinds[label], column=label)


def like(chain: Chain, term: Term, other: Term) -> Term:
    """The term, once it is sure to be comparable with the other. Text may stand for a date."""
    if other.kind == "date" and isinstance(term.value, str):
        try:
            datetime.fromisoformat(term.value)
        except ValueError:
            raise HelperError(f'Write the date {term.code} as in "2024-01-31".') from None
        return Term(fill(chain.dates.get(other.column, chain.any_date), text=term.value), "date")
    kinds = {term.kind, other.kind}
    if len(kinds) > 1 and "other" not in kinds and kinds != {"number", "boolean"}:
        raise HelperError(f"{other.code} is of type {other.kind}, but {term.code} is {term.kind}.")
    return term


def as_test(term: Term) -> Term:
    if term.kind != "boolean" or term.value is not None:
        raise HelperError(f"{term.code} is not a condition on columns. {USAGE}")
    return term


def joined(operator: str, tests: list[Term]) -> Term:
    if len(tests) == 1:
        return tests[0]
    return Term(operator.join(test.operand for test in tests), "boolean", compound=True)


def negation(chain: Chain, test: Term) -> Term:
    """A row that a test cannot judge fails it, and so passes its negation, as in pandas."""
    operand = f"{test.operand}.fill_null(False)" if chain.polars else test.operand
    return Term(f"~{operand}", "boolean", compound=True)
