"""The steps that this kernel has recorded."""

from __future__ import annotations

import contextlib
import re
import time
import uuid
from collections.abc import Callable
from typing import Any

from ..namespace import request_metadata, shell, user_bindings
from .audit import AUDIT
from .contents import is_array
from .handles import let_go_of
from .recording import Recording, Step
from .retention import tidy

MOST_STEPS = 500
# After a slower cell a request costs little, and comparing may take long enough to be interrupted.
_QUICK_SECONDS = 0.5
_RESIZED = re.compile(r"(\w+)\.resize\(")


class History:
    def __init__(self, after_quick_step: Callable[[str], None]) -> None:
        self.id = uuid.uuid4().hex
        """The helpers of another version may be in the same kernel, and see the same requests."""
        self.steps: dict[str, Step] = {}
        self.recording: Recording | None = None
        self.tagged: str | None = None
        """The latest step that a cell's own request has told of."""
        self._memory = 0
        self._cell: Any = None
        """The cell that is running. A magic such as `%%capture` runs others inside it."""
        self._is_own_cell = False
        self._began = 0.0
        self._after_quick_step = after_quick_step
        self._last_report: dict[str, list[Any]] = {}
        """By its step, since a page may miss the report that was sent ahead."""

    def begin(self, name: str, cells: list[str], memory: int) -> None:
        self.end_any()
        self.steps.pop(name, None)
        self._cell, self._last_report = None, {}
        if memory != self._memory:
            self._memory = memory
            self.tidy()
        self.recording = Recording(name, cells, memory)
        ipython = shell()
        if ipython is None:
            self.recording.listen()
        elif self.before_cell not in ipython.events.callbacks["pre_run_cell"]:
            ipython.events.register("pre_run_cell", self.before_cell)
            ipython.events.register("post_run_cell", self.after_cell)

    def end(self, name: str, withdrawn: bool) -> list[Any] | None:
        """The lines of the step's report, or None if it could not be recorded."""
        recording = self.recording
        if recording is None or recording.name != name:
            # A step that its cell would have begun.
            if withdrawn and name not in self.steps:
                self.add(name, Step(), self._memory)
                return []
            return self._last_report.get(name)
        self.recording = None
        recording.pause()
        # If cells ran and none was known as the step's, its code may have been among them.
        if recording.failed or (recording.saw_other and not (recording.saw_own or withdrawn)):
            return None
        self.add(name, recording.step, recording.memory)
        self._last_report = {name: recording.lines}
        return recording.lines

    def end_any(self) -> None:
        """Ends a step that its page could not, as the kernel was busy or the page had closed."""
        if self.recording:
            self.end(self.recording.name, withdrawn=False)

    def add(self, name: str, step: Step, memory: int) -> None:
        self.steps[name], self._memory = step, memory
        while len(self.steps) > MOST_STEPS:
            del self.steps[next(iter(self.steps))]
        self.tidy()

    def tidy(self) -> None:
        steps = [*self.steps.values(), *([self.recording.step] if self.recording else [])]
        tidy([change for step in steps for change in step.changes], self._memory)

    def _begin_tagged(self) -> None:
        """A request that names this history has the arguments of `begin`, in place of a call."""
        tag = request_metadata().get("sidecellStep")
        if not tag or tag["step"] == self.tagged:
            return
        if tag.get("history") == self.id:
            self.begin(tag["step"], tag["cells"], tag["memory"])
        if self.recording and self.recording.name == tag["step"]:
            self.tagged = tag["step"]

    # IPython would print an error of these two under the user's cell.

    def before_cell(self, info: Any) -> None:
        with contextlib.suppress(Exception):
            self._begin_tagged()
        if self._cell is not None:
            return
        self._cell, self._began, recording = info, time.monotonic(), self.recording
        self._is_own_cell = recording is not None and recording.is_own(info.raw_cell)
        try:
            if recording and self._is_own_cell:
                recording.listen()
                return
            if recording:
                recording.saw_other = True
                recording.pause()
                self.tidy()
            for name in _RESIZED.findall(info.raw_cell):
                if is_array(array := user_bindings().get(name)):
                    let_go_of(array)
        except Exception:
            self.recording = None

    def after_cell(self, result: Any) -> None:
        """What the user has just deleted or replaced may now be held only by undo."""
        if result is not None and result.info is not self._cell:
            return
        # Scratch code is not over until a later hook has taken its names back.
        is_over = getattr(self._cell, "store_history", False)
        is_quick = time.monotonic() - self._began < _QUICK_SECONDS
        self._cell = None
        AUDIT.stop()
        if not self._is_own_cell:
            with contextlib.suppress(Exception):
                self.tidy()
        elif is_over and is_quick and self.recording and len(self.recording.cells) == 1:
            self._after_quick_step(self.recording.name)
