"""Records what each of the agent's steps does, and undoes it.

`begin` has the next run of the step's cells watched, and `end` keeps the difference. An undo is
recorded as a step of its own, so undoing that is the redo.
"""

from __future__ import annotations

from typing import Any

from ..namespace import user_bindings
from ..replies import send_ahead
from ..secrecy import secret_test
from ..summaries import summary
from ..variables import process_id, summarize
from .handles import ABSENT
from .history import History
from .places import value_at
from .record import change_of, changes_since
from .recording import Step
from .report import MOST_LINES
from .reversal import Plan
from .settings import is_setting
from .snapshot import Snapshot


def _end_ahead(step: str) -> None:
    send_ahead("undo.end", end, {"step": step, "withdrawn": False})


_history = History(_end_ahead)


def begin(step: str, cells: list[str], memory: int) -> dict[str, Any]:
    """Call before the cells run. `memory` caps, in bytes, what is kept in memory for undoing."""
    _history.begin(step, cells, memory)
    return {"process": process_id()}


def end(step: str, withdrawn: bool = False) -> dict[str, Any]:
    """Call after the cells have run, whether or not they failed, or once they are `withdrawn`."""
    lines = _history.end(step, withdrawn)
    ranked = sorted(lines or [], key=lambda line: not line["warning"])
    return {
        "recorded": lines is not None,
        "history": _history.id if _history.tagged == step else None,
        "names": sorted({change.name for change in _history.steps.get(step, Step()).changes}),
        "observed": _effects([step]),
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
    record = _carry_out(intended, memory)
    outcome = _describe(steps, intended)
    del intended
    _history.add(step, record, memory)
    return outcome


def _plan(steps: list[str], overwrite: list[str]) -> Plan:
    _history.end_any()
    return Plan([change for one in _known(steps) for change in one.changes], {*overwrite})


def _known(steps: list[str]) -> list[Step]:
    return [_history.steps[name] for name in steps if name in _history.steps]


def _carry_out(intended: Plan, memory: int) -> Step:
    snapshot = Snapshot(memory)
    settings = {one.name: value_at(one.name) for one in intended.affected() if is_setting(one.name)}
    for one in intended.affected():
        if one.name not in settings:
            snapshot.protect(one.name, will_write=bool(one.edits))
            # Undo itself changes nothing that it has not saved.
            snapshot.variables[one.name].limit = None
    snapshot.saver.take_back(user_bindings())
    intended.apply(snapshot.protect_object)
    restored = [change_of(name, before, value_at(name)) for name, before in settings.items()]
    return Step([*changes_since(snapshot), *restored])


def _effects(steps: list[str]) -> list[dict[str, Any]]:
    effects = (pair for one in _known(steps) for pair in one.effects.items())
    return [{"reason": reason, "names": names} for reason, names in effects]


def _describe(steps: list[str], intended: Plan) -> dict[str, Any]:
    is_secret = secret_test()

    def text(name: str) -> str | None:
        value = value_at(name)
        return None if value is ABSENT else summary(value, is_secret(name))

    exact = [one for one in intended.affected() if not (one.loss or one.conflict)]
    removed = [one.name for one in exact if one.value and one.value.holds(ABSENT)]
    return {
        "process": process_id(),
        "restored": [one.name for one in exact if one.name not in removed],
        "removed": removed,
        "conflicts": [
            {"name": one.name, "cause": one.conflict, "now": text(one.name), "before": one.summary}
            for one in intended.traces
            if one.conflict
        ],
        "lost": [{"name": one.name, "reason": one.loss} for one in intended.traces if one.loss],
        "observed": _effects(steps),
        "unknown": [name for name in steps if name not in _history.steps],
    }
