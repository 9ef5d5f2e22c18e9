"""The steps that this kernel has recorded, within a memory cap."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass, field
from typing import Any

from ..namespace import shell, user_bindings
from .handles import key_of, let_go_of
from .pieces import UnknownStorageError
from .reach import buffers_of, is_array
from .reading import Reading, read_code
from .record import Change, changes_since
from .report import report
from .snapshot import Snapshot

MOST_STEPS = 500
_RESIZED = re.compile(r"(\w+)\.resize\(")


@dataclass
class Step:
    changes: list[Change] = field(default_factory=list)


class Recording:
    """A step under way. It pauses for any cell that the user runs between its own."""

    def __init__(self, name: str, cells: list[str], memory: int) -> None:
        self.name = name
        self.step = Step()
        self.memory = memory
        self.lines: list[Any] = []
        self._cells = [cell.strip() for cell in cells]
        self._snapshot: Snapshot | None = None
        self._saw_own = self._saw_other = False
        self._resume()

    def on_cell(self, source: str) -> None:
        if source.strip() in self._cells:
            self._saw_own = True
            self._resume()
        else:
            self._saw_other = True
            self.pause()

    def pause(self) -> None:
        snapshot, self._snapshot = self._snapshot, None
        if snapshot is None:
            return
        bindings = user_bindings()
        changes = changes_since(snapshot, bindings)
        self.step.changes += changes
        self.lines += report(snapshot, changes, bindings)

    def is_reliable(self) -> bool:
        """Not if cells ran and none was the step's: its code may have been among them."""
        changed = any(change.rebound or change.edits for change in self.step.changes)
        return self._saw_own or changed or not self._saw_other

    def _resume(self) -> None:
        if self._snapshot is None:
            bindings = user_bindings()
            self._snapshot = Snapshot(bindings, read_code(self._cells, bindings), self.memory)


class History:
    def __init__(self) -> None:
        self.steps: dict[str, Step] = {}
        self.recording: Recording | None = None

    def begin(self, name: str, cells: list[str], memory: int) -> None:
        self.end_any()
        self.steps.pop(name, None)
        self._trim(memory)
        ipython = shell()
        if ipython and self.on_cell not in ipython.events.callbacks["pre_run_cell"]:
            ipython.events.register("pre_run_cell", self.on_cell)
        self.recording = Recording(name, cells, memory)

    def end(self, name: str) -> list[Any] | None:
        """The lines of the step's report, or None if it could not be recorded."""
        recording = self.recording
        if recording is None or recording.name != name:
            return None
        self.recording = None
        recording.pause()
        if not recording.is_reliable():
            return None
        self.add(name, recording.step, recording.memory)
        return recording.lines

    def end_any(self) -> None:
        """Ends a step that its page could not, as the kernel was busy or the page had closed."""
        if self.recording:
            self.end(self.recording.name)

    def names_changed_by(self, name: str) -> list[str]:
        return sorted({change.name for change in self.steps.get(name, Step()).changes})

    def add(self, name: str, step: Step, memory: int) -> None:
        self.steps[name] = step
        while len(self.steps) > MOST_STEPS:
            del self.steps[next(iter(self.steps))]
        self._trim(memory)

    def on_cell(self, info: Any) -> None:
        """IPython calls this before each cell, and would print an error under that cell."""
        try:
            if self.recording:
                self.recording.on_cell(info.raw_cell)
            for name in _RESIZED.findall(info.raw_cell):
                if is_array(array := user_bindings().get(name)):
                    let_go_of(array)
        except Exception:
            self.recording = None

    def _trim(self, memory: int) -> None:
        """Evicts what does not fit, keeping the newest. Memory that is in use anyway is free."""
        changes = [change for step in self.steps.values() for change in step.changes]
        if not changes:
            return
        values = user_bindings().values()
        live_keys = set(map(key_of, values))
        counted: set[int] = set()
        for value in values:
            with contextlib.suppress(UnknownStorageError, AttributeError):
                counted.update(buffers_of(value))
        for change in reversed(changes):
            buffers = change.buffers(live_keys)
            size = sum(n for address, n in buffers.items() if address not in counted)
            if size > memory:
                change.evict(counted)
            else:
                memory -= size
                counted.update(buffers)


def snapshot_of(names: list[str], in_place: bool, memory: int) -> Snapshot:
    """For recording an undo, which changes these names and nothing opaque."""
    reading = Reading(used=set(names) if in_place else set(), mentioned=set(names))
    snapshot = Snapshot(user_bindings(), reading, memory)
    for variable in snapshot.variables.values():
        if variable.limit == "opaque":
            variable.limit = None
    return snapshot
