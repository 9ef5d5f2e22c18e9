"""Finds the table in a JSON value."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, Union

from ..errors import HelperError
from .wording import quoted

SEARCHED_DEPTH = 5
SEARCHED_KEYS = 200

Keys = tuple[Union[str, int], ...]

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{},]')


def close_json(start: str) -> str:
    """Makes valid JSON from the start of a long document, by cutting it after a complete item."""
    open_containers: list[tuple[str, int]] = []
    for token in _TOKEN.finditer(start):
        if token[0] in "[{":
            open_containers.append(("]" if token[0] == "[" else "}", 0))
        elif token[0] in "]}" and open_containers:
            open_containers.pop()
        elif token[0] == "," and open_containers:
            open_containers[-1] = (open_containers[-1][0], token.start())
    for depth, (_, comma) in enumerate(open_containers):
        if comma > len(start) / 2:
            return start[:comma] + "".join(end for end, _ in open_containers[depth::-1])
    raise HelperError("The items of this JSON file are too large to sample. Read it in a cell.")


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        near = text[max(error.pos - 30, 0) : error.pos + 30]
        raise HelperError(
            f"This is not valid JSON. {error.msg}: line {error.lineno}, column {error.colno}, "
            f"near {near!r}. Have it corrected, or parse it in a cell."
        ) from error


def follow(value: Any, keys: Keys) -> Any:
    for key in keys:
        try:
            value = value[key]
        except (LookupError, TypeError) as error:
            known = f" Keys there: {quoted(value)}." if isinstance(value, dict) else ""
            raise HelperError(f"record_path finds nothing at {key!r}.{known}") from error
    return value


def tables_in(value: Any) -> list[Keys]:
    """The places that hold a table, the largest first."""
    sizes = dict(_tables(value, ()))
    return sorted(sizes, key=lambda keys: -sizes[keys])


def shape_of(value: Any) -> str | None:
    """The name of the layout in which a value holds a table, or None if it holds none."""
    if isinstance(value, list):
        kinds = {type(item) for item in value if item is not None}
        if kinds <= {dict}:
            return "records"
        return "rows" if kinds == {list} else None if kinds & {dict, list} else "values"
    if not isinstance(value, dict) or not value:
        return None
    if isinstance(value.get("columns"), list) and shape_of(value.get("data")) == "rows":
        return "split" if all(isinstance(name, (str, int)) for name in value["columns"]) else None
    items = list(value.values())
    if all(shape_of(item) == "values" or _is_blank(item) for item in items[:SEARCHED_KEYS]):
        is_even = all(isinstance(item, list) and len(item) == len(items[0]) for item in items)
        return "lists" if is_even else None
    if all(isinstance(item, dict) for item in items):
        keys = items[0].keys()
        is_alike = all(len(keys & item.keys()) > len(keys) / 2 for item in items)
        has_tables = any(shape_of(inner) == "records" and inner for inner in items[0].values())
        return "keyed" if is_alike and not has_tables else None
    return None


def keyed_orient(value: dict[str, dict[str, Any]]) -> str:
    """Whether the outer keys name columns or rows, assuming that a column holds one type."""
    items = list(value.values())[:SEARCHED_KEYS]
    if all(key.isdigit() for key in items[0]):
        return "columns"
    is_mixed = any(len({isinstance(x, str) for x in item.values() if x}) > 1 for item in items)
    return "index" if is_mixed or len(value) > len(items[0]) else "columns"


def names_beside(parent: Any, rows: list[Any]) -> list[str] | None:
    """A list next to the rows that has a name for each of their columns."""
    for other in _items(parent):
        if isinstance(other, list) and len(other) == len(rows[0] or ()):
            names = [item.get("name") if isinstance(item, dict) else item for item in other]
            if all(isinstance(name, str) for name in names):
                return list(map(str, names))
    return None


def _is_blank(item: Any) -> bool:
    return isinstance(item, list) and all(cell is None for cell in item)


def _tables(value: Any, keys: Keys) -> Iterator[tuple[Keys, float]]:
    shape = shape_of(value)
    if shape:
        rows = value["data"] if shape == "split" else value
        size = sum(len(row) if isinstance(row, (dict, list)) else 0.1 for row in _items(rows))
        if shape != "values" or not keys:
            yield keys, size
    elif isinstance(value, (dict, list)) and len(keys) < SEARCHED_DEPTH:
        for key in list(value if isinstance(value, dict) else range(len(value)))[:SEARCHED_KEYS]:
            yield from _tables(value[key], (*keys, key))


def _items(value: Any) -> Any:
    return value.values() if isinstance(value, dict) else value
