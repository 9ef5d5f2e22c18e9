"""Formulas, in the spelling of pandas' `query`, rewritten as pandas or Polars code.

A formula is parsed and never run. Only columns, constants and the operators below reach the cell.
"""

from __future__ import annotations

import ast
import math
import re
from datetime import datetime
from typing import NamedTuple

from ...errors import HelperError
from ..checks import find
from ..dtypes import Kind
from ..source import literal
from ..table import Label
from .chain import Chain

_USAGE = (
    "A formula has columns (in backticks if their names are odd), numbers, quoted text and ISO "
    "dates, + - * / // % **, comparisons, in [...], and, or, not, is None, is not None, and abs, "
    "log, exp, sqrt, round. Example: `unit price` * qty > 100 and region in ['N', 'S']. "
    "For anything else use execute_cell."
)
_ARITHMETIC = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_COMPARISONS = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_FUNCTIONS = ["abs", "log", "exp", "sqrt", "round"]
_TOKEN = re.compile(r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|`([^`]*)`|([&|~])""")
_WORDS = {"&": " and ", "|": " or ", "~": " not "}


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


def translate(chain: Chain, formula: object) -> Term:
    if not isinstance(formula, str):
        return constant(formula)
    try:
        return _Formula(chain, formula).term()
    except (SyntaxError, ValueError, RecursionError):
        raise HelperError(f"Cannot read the formula {literal(formula)}. {_USAGE}") from None


def constant(value: object) -> Term:
    if isinstance(value, (str, bool)):
        return Term(literal(value), "text" if isinstance(value, str) else "boolean", value=value)
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return Term(literal(value), "number", compound=value < 0, value=value)
    raise HelperError(f"{literal(value)} is not a number, a text, true or false. {_USAGE}")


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
        zone = chain.zones.get(other.column or "")
        parsed = (
            f"pl.lit({term.code}).str.to_datetime({f'time_zone={literal(zone)}' if zone else ''})"
        )
        return Term(parsed if chain.polars else term.code, "date")
    kinds = {term.kind, other.kind}
    if len(kinds) > 1 and "other" not in kinds and kinds != {"number", "boolean"}:
        raise HelperError(f"{other.code} is of type {other.kind}, but {term.code} is {term.kind}.")
    return term


class _Formula:
    def __init__(self, chain: Chain, text: str) -> None:
        self._chain = chain
        self._quoted: dict[str, str] = {}
        self._text = text

    def term(self) -> Term:
        if self._text in self._chain.kinds:
            return column_term(self._chain, self._text)
        plain = _TOKEN.sub(self._plain_token, self._text)
        return self._visit(ast.parse(f"({plain})", mode="eval").body)

    def _plain_token(self, match: re.Match[str]) -> str:
        text, quoted, operator = match.groups()
        if quoted is None:
            return text or _WORDS[operator]
        name = f"__quoted_{len(self._quoted)}"
        self._quoted[name] = quoted
        return f" {name} "

    def _visit(self, node: ast.expr) -> Term:
        if isinstance(node, ast.Name):
            return column_term(self._chain, self._quoted.get(node.id, node.id))
        if isinstance(node, ast.Constant):
            return constant(node.value)
        if isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC:
            return self._arithmetic(node)
        if isinstance(node, ast.BoolOp):
            return _join(" & " if isinstance(node.op, ast.And) else " | ", self._tests(node.values))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return Term(f"~{self._tests([node.operand])[0].operand}", "boolean", compound=True)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            term = self._number(node.operand)
            negated = Term(f"-{term.operand}", "number", compound=True)
            return constant(-term.value) if isinstance(term.value, (int, float)) else negated
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            return _join(
                " & ", [self._compare(op, *sides[i : i + 2]) for i, op in enumerate(node.ops)]
            )
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
            return self._call(find(node.func.id, _FUNCTIONS, "function"), node.args)
        raise ValueError

    def _number(self, node: ast.expr) -> Term:
        term = self._visit(node)
        if term.kind not in ("number", "other"):
            raise HelperError(f"{term.code} must be a number, but is of type {term.kind}.")
        return term

    def _tests(self, nodes: list[ast.expr]) -> list[Term]:
        return [as_test(self._visit(node)) for node in nodes]

    def _arithmetic(self, node: ast.BinOp) -> Term:
        left, right, symbol = (
            self._visit(node.left),
            self._visit(node.right),
            _ARITHMETIC[type(node.op)],
        )
        kind: Kind = "number"
        if symbol == "-" and "date" in (left.kind, right.kind):
            left, right, kind = (
                like(self._chain, left, right),
                like(self._chain, right, left),
                "duration",
            )
        elif symbol == "+" and left.kind == right.kind == "text":
            kind = "text"
        elif left.kind == right.kind == "boolean":
            # Otherwise the sum of two truths is True, and not 2.
            cast = "cast(pl.Int64)" if self._chain.polars else 'astype("Int64")'
            left = left if left.value is not None else Term(f"{left.operand}.{cast}", "number")
        elif {left.kind, right.kind} - {"number", "boolean", "other"}:
            raise HelperError(f"Cannot compute {left.kind} {symbol} {right.kind}. {_USAGE}")
        return Term(f"{left.operand} {symbol} {right.operand}", kind, compound=True)

    def _compare(self, op: ast.cmpop, left_node: ast.expr, right_node: ast.expr) -> Term:
        left = self._visit(left_node)
        if isinstance(right_node, ast.Constant) and right_node.value is None and left.value is None:
            if not isinstance(op, (ast.Is, ast.IsNot, ast.Eq, ast.NotEq)):
                raise ValueError
            missing, present = (
                ("is_null", "is_not_null") if self._chain.polars else ("isna", "notna")
            )
            method = missing if isinstance(op, (ast.Is, ast.Eq)) else present
            return Term(f"{left.operand}.{method}()", "boolean")
        if isinstance(op, (ast.In, ast.NotIn)):
            return self._membership(left, right_node, isinstance(op, ast.NotIn))
        if type(op) not in _COMPARISONS:
            raise ValueError
        right = self._visit(right_node)
        if left.value is not None and right.value is not None:
            raise HelperError(f"Both {left.code} and {right.code} are constants. {_USAGE}")
        if left.value is None:
            right = like(self._chain, right, left)
        else:
            left = like(self._chain, left, right)
        return Term(f"{left.operand} {_COMPARISONS[type(op)]} {right.operand}", "boolean", True)

    def _membership(self, left: Term, node: ast.expr, negated: bool) -> Term:
        if not isinstance(node, (ast.List, ast.Tuple, ast.Set)) or left.value is not None:
            raise ValueError
        items = [like(self._chain, self._visit(item), left) for item in node.elts]
        if left.kind == "date" and items:
            tests = [Term(f"{left.operand} == {item.operand}", "boolean", True) for item in items]
            code = _join(" | ", tests).operand
        elif any(item.value is None for item in items):
            raise ValueError
        else:
            method = "is_in" if self._chain.polars else "isin"
            code = f"{left.operand}.{method}({literal([item.value for item in items])})"
        return Term(f"~{code}" if negated else code, "boolean", compound=negated)

    def _call(self, name: str, arguments: list[ast.expr]) -> Term:
        term, *rest = map(self._number, arguments)
        if len(rest) > (name == "round") or any(type(digits.value) is not int for digits in rest):
            raise ValueError
        digits = rest[0].code if rest else ""
        if self._chain.polars:
            operand = term.operand if "pl.col(" in term.code else f"pl.lit({term.code})"
            return Term(f"{operand}.{name}({digits})", "number")
        return Term(f"np.{name}({term.code}{digits and ', '}{digits})", "number")


def as_test(term: Term) -> Term:
    if term.kind != "boolean" or term.value is not None:
        raise HelperError(f"{term.code} is not a condition on columns. {_USAGE}")
    return term


def _join(operator: str, tests: list[Term]) -> Term:
    if len(tests) == 1:
        return tests[0]
    return Term(operator.join(test.operand for test in tests), "boolean", compound=True)
