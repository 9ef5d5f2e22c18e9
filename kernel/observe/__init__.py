"""Observes what each cell reads and changes, so that the page can tell which cells are stale.

Observing starts with the first helper that a kernel is asked for. The findings travel as a payload
of the cell's own execute reply, so the page makes no request for them.
"""

from __future__ import annotations

import contextlib
from typing import Any

from ..kinds import class_attribute, package_of
from ..namespace import shell, user_bindings
from .fingerprint import is_generator
from .run import Run

_running: Run | None = None


def start() -> None:
    ipython = shell()
    if ipython is None:
        return
    for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
        if callback not in ipython.events.callbacks[event]:
            ipython.events.register(event, callback)
    _report({})


def _before_cell(info: Any) -> None:
    global _running
    # Scratch code has no cell to mark, and `%%capture` runs its body as a cell within the cell.
    if info.store_history:
        _running = None
        # IPython would print an error under the user's cell. The run just goes unobserved.
        with contextlib.suppress(Exception):
            _running = Run(info)


def _after_cell(result: Any) -> None:
    global _running
    if _running and result and result.info is _running.info:
        run, _running = _running, None
        with contextlib.suppress(Exception):
            _report({"run": run.observation()})


def _report(findings: dict[str, Any]) -> None:
    consumables = [name for name, value in user_bindings().items() if _is_consumable(value)]
    payload = {"source": "sidecell", "consumables": consumables, **findings}
    shell().payload_manager.write_payload(payload)


def _is_consumable(value: object) -> bool:
    """Whether any use changes it. Files and cursors are iterators too, but have other uses."""
    if package_of(value) in ("builtins", "itertools"):
        return class_attribute(value, "__next__") is not None
    return is_generator(value)
