"""Makes the next run of some code leave no names and no entry in `Out`.

The page runs this file by itself just before the code, so it imports nothing from the package.
"""

from __future__ import annotations

import sys
from typing import Any


class ScratchRun:
    def __init__(self, code: str) -> None:
        self._code = code
        self._shell = sys.modules["IPython"].get_ipython()
        self._info: Any = None
        self._bindings: dict[str, Any] = {}
        self._shell.events.register("pre_run_cell", self._start)

    def _start(self, info: Any) -> None:
        self._shell.events.unregister("pre_run_cell", self._start)
        # The code may have been dropped from the queue, and then this is a cell of the user's.
        if info.store_history or info.raw_cell != self._code:
            return
        self._info, self._bindings = info, dict(self._shell.user_ns)
        self._shell.events.register("post_run_cell", self._finish)
        vars(self._shell.displayhook).update(
            # IPython would hide the value if the user's last cell ended in a semicolon.
            quiet=lambda: False,
            update_user_ns=lambda _: None,
            log_output=lambda _: None,
        )

    def _finish(self, result: Any) -> None:
        # A magic such as `%%capture` runs a cell inside the code.
        if result is not None and result.info is not self._info:
            return
        self._shell.events.unregister("post_run_cell", self._finish)
        for name in ("quiet", "update_user_ns", "log_output"):
            vars(self._shell.displayhook).pop(name, None)
        # What the code has deleted stays deleted.
        namespace, bindings = self._shell.user_ns, self._bindings
        for name in list(namespace):
            if name in bindings:
                namespace[name] = bindings[name]
            else:
                del namespace[name]
        bindings.clear()
