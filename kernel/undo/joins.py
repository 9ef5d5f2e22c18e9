"""Finds the joins in a step's code, so that the data diff can say when one multiplied rows."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator

from ..namespace import shell

_ROW_PICKERS = {"filter", "group_by", "groupby", "head", "iloc", "loc", "query", "sample", "tail"}


def joins_in(cells: list[str]) -> dict[str, str]:
    """For each name that is assigned the result of a join, the join's left table."""
    as_python = getattr(shell(), "transform_cell", str)
    joins: dict[str, str] = {}
    for cell in cells:
        with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            joins.update(_joins(ast.parse(as_python(cell))))
    return joins


def _assigned(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.Assign):
        for target in statement.targets:
            yield from _targets(target)


def _targets(target: ast.expr | None) -> Iterator[str]:
    if isinstance(target, ast.Name):
        yield target.id
    elif isinstance(target, (ast.Tuple, ast.List)):
        for element in target.elts:
            yield from _targets(element)


def _joins(tree: ast.AST) -> Iterator[tuple[str, str]]:
    for assignment in ast.walk(tree):
        if not isinstance(assignment, ast.Assign):
            continue
        for call in ast.walk(assignment.value):
            if isinstance(call, ast.Call) and (left := _left_of_join(call)):
                yield from ((name, left) for name in _assigned(assignment))


def _left_of_join(call: ast.Call) -> str | None:
    if not isinstance(call.func, ast.Attribute) or call.func.attr not in ("merge", "join"):
        return None
    left = _root(call.func.value)
    if left not in ("pd", "pandas"):
        return left
    given = [*call.args, *(word.value for word in call.keywords if word.arg == "left")]
    return _root(given[0]) if given else None


def _root(node: ast.expr) -> str | None:
    """The variable that an expression starts from, unless it then picks rows from it."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Call)):
        if _picks_rows(node):
            return None
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None


def _picks_rows(node: ast.expr) -> bool:
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, (ast.BinOp, ast.Call, ast.Compare, ast.Slice, ast.UnaryOp))
    return isinstance(node, ast.Attribute) and node.attr in _ROW_PICKERS
