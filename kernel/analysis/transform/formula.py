"""Formulas, in the spelling of pandas' `query`, rewritten as pandas or Polars code.

A formula is parsed and never run. Only columns, constants and the operators below reach the cell.
"""

from __future__ import annotations

import ast
import re

from ...errors import HelperError
from ..checks import find
from ..dtypes import Kind
from ..source import is_constant, literal
from .chain import Chain
from .terms import USAGE, Term, as_test, column_term, constant, joined, like, negation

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


def translate(chain: Chain, formula: object) -> Term:
    if not isinstance(formula, str):
        return constant(formula)
    try:
        return _Formula(chain, formula).term()
    except (SyntaxError, ValueError, RecursionError):
        raise HelperError(f"Cannot read the formula {literal(formula)}. {USAGE}") from None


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
            return joined(
                " & " if isinstance(node.op, ast.And) else " | ", self._tests(node.values)
            )
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return negation(self._chain, as_test(self._visit(node.operand)))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            term = self._number(node.operand)
            negated = Term(f"-{term.operand}", "number", compound=True)
            return constant(-term.value) if isinstance(term.value, (int, float)) else negated
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
            return joined(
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
        left, right = self._visit(node.left), self._visit(node.right)
        symbol = _ARITHMETIC[type(node.op)]
        kind: Kind = "number"
        if symbol == "-" and left.kind == right.kind == "date":
            kind = "duration"
        elif symbol == "+" and left.kind == right.kind == "text":
            kind = "text"
        elif left.kind == right.kind == "boolean":
            # Otherwise the sum of two truths is True, and not 2.
            cast = "cast(pl.Int64)" if self._chain.polars else 'astype("Int64")'
            left = left if left.value is not None else Term(f"{left.operand}.{cast}", "number")
        elif {left.kind, right.kind} - {"number", "boolean", "other"}:
            raise HelperError(f"Cannot compute {left.kind} {symbol} {right.kind}. {USAGE}")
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
            test = self._membership(left, right_node)
            return test if isinstance(op, ast.In) else negation(self._chain, test)
        if type(op) not in _COMPARISONS:
            raise ValueError
        right = self._visit(right_node)
        if left.value is not None and right.value is not None:
            raise HelperError(f"Both {left.code} and {right.code} are constants. {USAGE}")
        if left.value is None:
            right = like(self._chain, right, left)
        else:
            left = like(self._chain, left, right)
        if self._chain.polars and isinstance(op, ast.NotEq):
            return negation(
                self._chain, Term(f"{left.operand} == {right.operand}", "boolean", True)
            )
        return Term(f"{left.operand} {_COMPARISONS[type(op)]} {right.operand}", "boolean", True)

    def _membership(self, left: Term, node: ast.expr) -> Term:
        if not isinstance(node, (ast.List, ast.Tuple, ast.Set)) or left.value is not None:
            raise ValueError
        items = [like(self._chain, self._visit(item), left) for item in node.elts]
        if left.kind == "date" and items:
            tests = [Term(f"{left.operand} == {item.operand}", "boolean", True) for item in items]
            return joined(" | ", tests)
        if any(item.value is None for item in items):
            raise ValueError
        values = literal([item.value for item in items])
        if self._chain.polars and left.kind == "number" and items:
            # Its `is_in` does not match integers with floats.
            return Term(f"pl.any_horizontal({left.operand} == n for n in {values})", "boolean")
        method = "is_in" if self._chain.polars else "isin"
        return Term(f"{left.operand}.{method}({values})", "boolean")

    def _call(self, name: str, arguments: list[ast.expr]) -> Term:
        term, *rest = map(self._number, arguments)
        if len(rest) > (name == "round") or any(type(digits.value) is not int for digits in rest):
            raise ValueError
        digits = rest[0].code if rest else ""
        if self._chain.polars:
            operand = f"pl.lit({term.code})" if is_constant(term.code) else term.operand
            return Term(f"{operand}.{name}({digits})", "number")
        return Term(f"np.{name}({term.code}{digits and ', '}{digits})", "number")
