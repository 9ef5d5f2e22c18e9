"""Records what each of the agent's steps does to the variables, and undoes it.

`begin` takes a snapshot and `end` keeps the difference. An undo is recorded as a step of its own,
so undoing that is the redo.
"""

from __future__ import annotations

from typing import Any

from ..namespace import user_bindings
from ..secrecy import secret_test
from ..summaries import summary
from ..variables import process_id, summarize
from .handles import ABSENT
from .history import History, Step, snapshot_of
from .record import changes_since
from .report import MOST_LINES
from .reversal import Plan

_history = History()


def begin(step: str, cells: list[str], memory: int) -> dict[str, Any]:
    """Call before the cells run. `memory` caps, in bytes, what is kept for undoing."""
    _history.begin(step, cells, memory)
    return {"process": process_id()}


def end(step: str) -> dict[str, Any]:
    """Call after the cells have run, whether or not they failed."""
    lines = _history.end(step)
    ranked = sorted(lines or [], key=lambda line: not line["warning"])
    return {
        "recorded": lines is not None,
        "names": _history.names_changed_by(step),
        "data": ranked[:MOST_LINES],
        "more": len(ranked[MOST_LINES:]),
        # The page would ask for these next, and a round trip costs more than listing them.
        "variables": summarize(),
    }


def plan(steps: list[str]) -> dict[str, Any]:
    """What undoing the steps, given oldest first, would do. Changes nothing."""
    return _describe(steps, _plan(steps, []))


def undo(steps: list[str], step: str, overwrite: list[str], memory: int) -> dict[str, Any]:
    """Undoes the steps, recorded as `step`. Conflicts keep the user's value unless overwritten."""
    intended = _plan(steps, overwrite)
    snapshot = snapshot_of(intended.affected(), intended.edits_in_place(), memory)
    intended.apply()
    outcome = _describe(steps, intended)
    del intended
    _history.add(step, Step(changes_since(snapshot, user_bindings())), memory)
    return outcome


def _plan(steps: list[str], overwrite: list[str]) -> Plan:
    _history.end_any()
    known = (_history.steps[name] for name in steps if name in _history.steps)
    return Plan([change for one in known for change in one.changes], user_bindings(), {*overwrite})


def _describe(steps: list[str], intended: Plan) -> dict[str, Any]:
    is_secret = secret_test()

    def text(name: str, value: Any) -> str | None:
        return None if value is ABSENT else summary(value, is_secret(name))

    exact = [
        name
        for name in intended.affected()
        if name not in intended.losses and name not in intended.conflicts
    ]
    return {
        "process": process_id(),
        "restored": [name for name in exact if intended.values[name] is not ABSENT],
        "removed": [name for name in exact if intended.values[name] is ABSENT],
        "conflicts": [
            {
                "name": name,
                "cause": cause,
                "now": text(name, intended.present.get(name, ABSENT)),
                "before": next(one.summary for one in intended.changes if one.name == name),
            }
            for name, cause in intended.conflicts.items()
        ],
        "lost": [{"name": name, "reason": reason} for name, reason in intended.losses.items()],
        "unknown": [name for name in steps if name not in _history.steps],
    }
