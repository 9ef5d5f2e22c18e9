"""Records one step while it runs."""

from __future__ import annotations

import threading
import types
from dataclasses import dataclass, field
from typing import Any

from ..namespace import user_bindings
from .audit import AUDIT
from .joins import joins_in
from .names import Names, is_import, names_in
from .outside import Outside
from .record import Change, change_of, changes_since
from .report import report
from .settings import SettingsWatch
from .snapshot import Snapshot

# Past this many, as with `eval` in a loop, all is saved and nothing more is looked at.
_MOST_STATEMENTS = 2000


@dataclass
class Step:
    changes: list[Change] = field(default_factory=list)
    effects: dict[str, list[str]] = field(default_factory=dict)
    """What it did outside the kernel: names, by the kind of effect."""


class Watch:
    """Everything that is looked at before the step's code runs, and again afterwards."""

    def __init__(self, memory: int) -> None:
        self.snapshot = Snapshot(memory)
        self.settings = SettingsWatch()
        self.outside = Outside()
        self._statements = 0

    def before(self, code: types.CodeType) -> None:
        self._statements += 1
        if self._statements > _MOST_STATEMENTS:
            return
        names = names_in(code) if self._statements < _MOST_STATEMENTS else Names({"globals"})
        self.settings.before_statement(imports=is_import(code))
        self.snapshot.watch(names)
        self.outside.watch_code(self.snapshot.names)
        bindings = user_bindings()
        while self.snapshot.reached:
            self.outside.watch_value(*self.snapshot.reached.pop(), bindings)


class Recording:
    """A step under way. It leaves out any cell that the user runs between its own."""

    def __init__(self, name: str, cells: list[str], memory: int) -> None:
        self.name = name
        self.step = Step()
        self.memory = memory
        self.lines: list[Any] = []
        self.saw_own = self.saw_other = self.failed = False
        self.cells = cells
        self._watch: Watch | None = None
        self._thread = 0

    def is_own(self, source: str) -> bool:
        return any(source.split() == cell.split() for cell in self.cells)

    def listen(self) -> None:
        """Call when one of the step's cells is about to run."""
        self.saw_own, self._thread = True, threading.get_ident()
        self._register()

    def pause(self) -> None:
        """Records what the step's cells have done so far."""
        AUDIT.stop()
        watch, self._watch = self._watch, None
        if watch is None:
            return
        changes = changes_since(watch.snapshot)
        self.lines += report(watch.snapshot, changes, joins_in(self.cells))
        self.step.changes += [*changes, *(change_of(*one) for one in watch.settings.changes())]
        for reason, names in watch.outside.effects().items():
            self.step.effects[reason] = list(
                dict.fromkeys([*self.step.effects.get(reason, []), *names])
            )

    def _register(self) -> None:
        listeners = self._watch.outside.listeners() if self._watch else {}
        AUDIT.listen({**listeners, "exec": self._on_code}, self._on_failure)

    def _on_code(self, _: str, args: tuple[Any, ...]) -> None:
        """Each statement of a cell comes here, and so does the code that a magic or `eval` runs."""
        if threading.get_ident() != self._thread or type(args[0]) is not types.CodeType:
            return
        # The snapshot waits until now, so that what autoreload does first is not the step's work.
        if self._watch is None:
            self._watch = Watch(self.memory)
            self._register()
        self._watch.before(args[0])

    def _on_failure(self) -> None:
        self.failed = True
