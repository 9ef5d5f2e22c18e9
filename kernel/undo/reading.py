"""What a step's code may touch, as far as its text shows."""

from __future__ import annotations

import ast
import dis
import functools
import re
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..kinds import class_namespaces, class_package, is_a, is_imported, own_attributes

_WORD = re.compile(r"[^\W\d]\w*")
_MAGIC_LINE = re.compile(r"^([ \t]*)((?:[\w, ]+=[ \t]*)?[%!](?![= ]).*|!.*)$", re.MULTILINE)
_ANY_NAME = re.compile(r"(?<![.\w])(?:globals|locals|vars|exec|eval)\(|%(?:run|reset|store)")
# pandas reads `@name` in the text of a query.
_QUERY_NAME = re.compile(r"@([^\W\d]\w*)")
_ROW_PICKERS = {"filter", "group_by", "groupby", "head", "iloc", "loc", "query", "sample", "tail"}


@dataclass
class Reading:
    used: set[str] = field(default_factory=set)
    """Names whose present values the code reads, and so may change in place."""
    mentioned: set[str] = field(default_factory=set)
    """Those, and the names that it binds or deletes."""
    joins: dict[str, str] = field(default_factory=dict)
    """For each name that is assigned the result of a join, the join's left table."""


def read_code(cells: list[str], bindings: dict[str, Any]) -> Reading:
    reading = Reading()
    rebound: set[str] = set()
    for cell in cells:
        reading.mentioned.update(_WORD.findall(cell))
        if _ANY_NAME.search(cell):
            reading.used.update(bindings)
        for statement in _statements(cell):
            reading.used.update(_loaded(statement) - rebound)
            rebound.update(_assigned(statement))
            reading.joins.update(_joins(statement))
    _follow_functions(reading.used, bindings)
    reading.mentioned |= reading.used
    return reading


def _statements(cell: str) -> list[ast.stmt]:
    """A magic, or a cell that is not Python, counts as reading each of its words."""

    def as_words(text: str) -> str:
        return repr(" ".join(f"@{word}" for word in _WORD.findall(text)))

    for code in (cell, _MAGIC_LINE.sub(lambda line: line[1] + as_words(line[2]), cell)):
        try:
            return ast.parse(code).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return ast.parse(as_words(cell)).body


def _loaded(statement: ast.stmt) -> set[str]:
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.update(_QUERY_NAME.findall(node.value))
    # The body of `with open(…) as file` or `for row in …` reads the new value, not the old.
    if isinstance(statement, ast.With):
        heads = [(item.optional_vars, item.context_expr) for item in statement.items]
    else:
        heads = [(statement.target, statement.iter)] if isinstance(statement, ast.For) else []
    for target, source in heads:
        names -= set(_targets(target)) - _loaded(ast.Expr(source))
    return names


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


def _joins(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    for assignment in ast.walk(statement):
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


def _follow_functions(used: set[str], bindings: dict[str, Any]) -> None:
    """Adds the globals that the used functions and classes name, and theirs in turn."""
    waiting = list(used & bindings.keys())
    while waiting:
        for function in _functions_of(bindings[waiting.pop()]):
            found = (set(_global_names(function.__code__)) & bindings.keys()) - used
            used |= found
            waiting += found


def _functions_of(value: Any, depth: int = 4) -> Iterator[types.FunctionType]:
    """The functions from cells that using the value may run."""
    inner: list[Any] = []
    if type(value) is types.FunctionType:
        if not is_imported(value):
            yield value
    elif is_a(value, types.MethodType, staticmethod, classmethod):
        inner = [value.__func__]
    elif type(value) is property:
        inner = [value.fget, value.fset]
    elif type(value) is functools.partial:
        inner = [value.func]
    else:
        cls = value if is_a(value, type) else type(value)
        if class_package(cls) == "__main__":
            inner = [
                member for members in class_namespaces(cls)[:-1] for member in members.values()
            ]
    inner.append(own_attributes(value).get("__wrapped__"))
    for member in inner if depth else []:
        if member is not None:
            yield from _functions_of(member, depth - 1)


def _global_names(code: types.CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname.endswith("_GLOBAL"):
            yield instruction.argval
    for constant in code.co_consts:
        if type(constant) is types.CodeType:
            yield from _global_names(constant)
