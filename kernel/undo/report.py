"""What a step did to the data, as facts about each frame or array that it changed.

The page puts them into words.
"""

from __future__ import annotations

import time
from typing import Any

from ..kinds import plain_table
from ..namespace import user_bindings
from .diff import Fact, Side, TableComparison, compare_arrays, fact
from .handles import ABSENT, GONE
from .outline import outline_of
from .pandas_content import PandasContent, table_over
from .polars_content import PolarsContent
from .record import Change
from .snapshot import Snapshot

SECONDS = 0.25
MOST_LINES = 6
_MOST_FACTS = 6


def report(snapshot: Snapshot, changes: list[Change], joins: dict[str, str]) -> list[Any]:
    bindings = user_bindings()
    deadline = time.monotonic() + SECONDS
    lines = []
    seen = set()
    mentioned = snapshot.names.used | snapshot.names.bound
    # Of two names for one object, the one that the code uses speaks for both.
    for change in sorted(changes, key=lambda one: one.name not in mentioned):
        value = bindings.get(change.name, ABSENT)
        if change.name.startswith("_") or id(value) in seen:
            continue
        try:
            facts = _facts(snapshot, change, bindings, joins.get(change.name, ""), deadline)
        except Exception:  # Data too odd to compare must not cost the step its undo.
            continue
        if facts == [fact("partial")]:
            facts = [fact("edited"), *facts] if change.edits else []
        if facts:
            seen.add(id(value))
            lines.append(_line(change.name, facts))
    return lines


def _facts(
    snapshot: Snapshot, change: Change, bindings: dict[str, Any], left: str, deadline: float
) -> list[Fact]:
    after = _side_of(bindings.get(change.name))
    if after is None:
        return []
    before = _side_before(snapshot, change.name, change.rebound)
    is_array = after.outline.columns is None
    if before and (before.outline.columns is None) != is_array:
        before = None
    if is_array:
        return list(compare_arrays(before, after, bool(change.edits))) if before else []
    joined = _joined_rows(snapshot, change.name, left, bindings)
    comparison = TableComparison(deadline)
    if before and len(before.outline.shape) == len(after.outline.shape):
        return list(comparison.changed(before, after, joined))
    is_new_frame = len(after.outline.shape) == 2 and not snapshot.knows(bindings[change.name])
    return list(comparison.new(after, joined)) if is_new_frame else []


def _side_of(value: Any) -> Side | None:
    outline = outline_of(value)
    return Side(outline, plain_table(value)) if outline else None


def _side_before(snapshot: Snapshot, name: str, rebound: bool) -> Side | None:
    variable = snapshot.variables.get(name)
    if variable is None:
        return None
    _, [content, *_] = snapshot.saver.saved.get(variable.value.key, (None, [None]))
    if isinstance(content, PandasContent) and not content.is_spilled:
        return _side_of(table_over(content.manager))
    if isinstance(content, PolarsContent) and not content.is_spilled:
        return _side_of(content.table)
    old = variable.value.peek()
    if rebound and old is not GONE and not variable.is_used:
        return _side_of(old)
    return Side(variable.outline, None) if variable.outline else None


def _joined_rows(snapshot: Snapshot, name: str, left: str, bindings: dict[str, Any]) -> int | None:
    if left in snapshot.variables and (left == name or snapshot.variables[left].is_used):
        outline = snapshot.variables[left].outline
    else:
        outline = outline_of(bindings.get(left)) if left != name else None
    return outline.shape[0] if outline and outline.columns is not None else None


def _line(name: str, facts: list[Fact]) -> dict[str, Any]:
    ranked = sorted(facts, key=lambda one: not (one["warning"] or one["kind"] == "partial"))
    kept = {id(one) for one in ranked[:_MOST_FACTS]}
    shown = [one for one in facts if id(one) in kept]
    return {
        "name": name,
        "warning": any(one["warning"] for one in facts),
        "facts": shown,
        "more": len(facts) - len(shown),
    }
