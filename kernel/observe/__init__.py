"""Observes what each cell reads and changes, so that the page can tell which cells are stale.

Observing starts with the first helper that a kernel is asked for. The findings travel as a payload
of the cell's own execute reply, so the page makes no request for them.
"""

from __future__ import annotations

import contextlib
from typing import Any

from ..kinds import class_attribute, package_of
from ..namespace import shell, user_bindings
from . import modules
from .fingerprint import is_generator
from .remarks import Remarks
from .run import Run

_running: Run | None = None
_remarks: Remarks | None = None


def start() -> None:
    ipython = shell()
    if ipython is None:
        return
    for event, callback in (("pre_run_cell", _before_cell), ("post_run_cell", _after_cell)):
        if callback not in ipython.events.callbacks[event]:
            ipython.events.register(event, callback)
    _report({}, ipython.execution_count)


def reload_modules(keep: list[str]) -> None:
    """Loads the user's changed modules again, and renews the names from them, but for `keep`."""
    try:
        modules.reload(keep)
    finally:
        _report({}, shell().execution_count)


def _before_cell(info: Any) -> None:
    global _running, _remarks
    # Scratch code has no cell to mark, and `%%capture` runs its body as a cell within the cell.
    if info.store_history:
        _running = None
        # IPython would print an error under the user's cell. The run just goes unobserved.
        with contextlib.suppress(Exception):
            modules.scan()
            _running = Run(info)
    if info.store_history or not _remarks:
        _remarks = Remarks(info)


def _after_cell(result: Any) -> None:
    global _running, _remarks
    if _remarks and (not result or result.info is _remarks.info):
        remarks, _remarks = _remarks, None
        with contextlib.suppress(Exception):
            if texts := remarks.after(result and result.result):
                payload = {"source": "sidecell-remarks", "texts": texts}
                shell().payload_manager.write_payload(payload)
    if _running and result and result.info is _running.info:
        run, _running = _running, None
        with contextlib.suppress(Exception):
            _report({"run": run.observation()}, result.execution_count)


def _report(findings: dict[str, Any], count: int) -> None:
    consumables = [name for name, value in user_bindings().items() if _is_consumable(value)]
    payload: dict[str, Any] = {"source": "sidecell", "consumables": consumables, **findings}
    # An odd module must not cost every helper its answer.
    with contextlib.suppress(Exception):
        payload["modules"] = modules.report(count)
    shell().payload_manager.write_payload(payload)


def _is_consumable(value: object) -> bool:
    """Whether any use changes it. Files and cursors are iterators too, but have other uses."""
    if package_of(value) in ("builtins", "itertools"):
        return class_attribute(value, "__next__") is not None
    return is_generator(value)
