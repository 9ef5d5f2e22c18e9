"""Records the agent's latest run in each notebook, until somebody has taken its output."""

import asyncio
import hashlib
import json
import os
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import check_pid
from tornado.ioloop import PeriodicCallback

from ..replacing import replace_privately
from ..storage import private_folder
from .broadcast import Message, listen
from .record import Record

TICK_MS = 1000
# A run's first messages can come before the request to keep them.
BACKLOG_SECONDS = 5
BACKLOG_MESSAGES = 2000
# A hub may stop the server before the user is back, so older runs are also kept on disk.
STORE_SECONDS = 15


@dataclass
class _Watch:
    stop: Callable[[], None] = lambda: None
    backlog: deque[tuple[float, Message]] = field(
        default_factory=lambda: deque(maxlen=BACKLOG_MESSAGES)
    )


@dataclass
class _Run:
    record: Record
    kernel: str
    process: object
    stored: tuple[int, str | None] | None = None
    store_at: float = field(default_factory=lambda: time.monotonic() + STORE_SECONDS)


class Keeper:
    def __init__(self, server: ServerApp) -> None:
        self._server = server
        self._watches: dict[str, _Watch] = {}
        self._runs: dict[str, _Run] = {}
        self._disk = asyncio.Lock()
        self._ticker = PeriodicCallback(self._tick, TICK_MS)

    async def watch(self, kernel_id: str) -> None:
        """Listens to a kernel for the rest of its life. A listener misses its first moments."""
        if kernel_id in self._watches:
            return
        kernel = self._server.kernel_manager.get_kernel(kernel_id)
        watch = self._watches[kernel_id] = _Watch()
        try:
            watch.stop = await listen(kernel, lambda it: self._receive(kernel_id, watch, it))
        except BaseException:
            del self._watches[kernel_id]
            raise
        if not self._ticker.is_running():
            self._ticker.start()

    async def keep(self, file: str, kernel_id: str, facts: dict[str, Any]) -> None:
        await self.watch(kernel_id)
        record = Record({**facts, "server": os.getpid()})
        self._runs[file] = run = _Run(record, kernel_id, self._process_of(kernel_id))
        for _, message in self._watches[kernel_id].backlog:
            if _request_of(message) == facts["request"]:
                run.record.add(message)

    def has(self, file: str) -> bool:
        with suppress(OSError):
            return file in self._runs or _path_of(file).exists()
        return False

    async def read(self, file: str, after: int) -> str:
        if run := self._runs.get(file):
            return run.record.as_json(after)
        stored = await asyncio.to_thread(_stored, file)
        return json.dumps(stored and (stored | {"messages": []} if after else stored))

    async def discard(self, file: str, request: str) -> None:
        if (run := self._runs.get(file)) and run.record.facts["request"] != request:
            return
        self._runs.pop(file, None)
        async with self._disk:
            _path_of(file).unlink(missing_ok=True)

    def _receive(self, kernel_id: str, watch: _Watch, message: Message) -> None:
        watch.backlog.append((time.monotonic(), message))
        for run in self._runs.values():
            if run.kernel != kernel_id or run.record.end:
                continue
            if _request_of(message) == run.record.facts["request"]:
                run.record.add(message)
            else:
                run.record.end = _loss_in(message)

    def _process_of(self, kernel_id: str) -> object:
        kernels = self._server.kernel_manager
        if kernel_id not in kernels:
            return "none"
        return getattr(kernels.get_kernel(kernel_id).provisioner, "pid", None)

    async def _tick(self) -> None:
        now = time.monotonic()
        for kernel_id, watch in list(self._watches.items()):
            while watch.backlog and watch.backlog[0][0] < now - BACKLOG_SECONDS:
                watch.backlog.popleft()
            if kernel_id not in self._server.kernel_manager:
                self._watches.pop(kernel_id).stop()
        for file, run in list(self._runs.items()):
            if not run.record.end and self._process_of(run.kernel) != run.process:
                run.record.end = "died"
            if not run.record.end:
                # Jupyter reports the latest of the settings with this suffix to a hub's culler.
                self._server.web_app.settings["sidecell_last_activity"] = datetime.now(timezone.utc)
            if now >= run.store_at and run.stored != (run.record.count, run.record.end):
                await self._store(file, run)

    async def _store(self, file: str, run: _Run) -> None:
        run.stored = (run.record.count, run.record.end)
        run.store_at = time.monotonic() + STORE_SECONDS
        async with self._disk:
            if self._runs.get(file) is run:
                with suppress(OSError):
                    content = run.record.as_json().encode()
                    await asyncio.to_thread(replace_privately, _path_of(file), content)


def _request_of(message: Message) -> object:
    return (message.get("parent_header") or {}).get("msg_id")


def _loss_in(message: Message) -> str | None:
    content = message["content"]
    if message["header"]["msg_type"] == "shutdown_reply":
        return "restarted" if content.get("restart") else "shut down"
    return "died" if content.get("execution_state") in ("restarting", "dead") else None


def _path_of(file: str) -> Path:
    return private_folder("runs") / f"{hashlib.sha256(os.fsencode(file)).hexdigest()}.json"


def _stored(file: str) -> dict[str, Any] | None:
    """A run that an earlier server kept. Its kernel has ended with that server."""
    with suppress(OSError, LookupError, TypeError, ValueError):
        stored: dict[str, Any] = json.loads(_path_of(file).read_bytes())
        if stored["end"] or stored["server"] == os.getpid() or not check_pid(stored["server"]):
            return stored | {"end": stored["end"] or "shut down"}
    return None
