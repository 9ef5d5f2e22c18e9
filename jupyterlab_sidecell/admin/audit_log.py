"""The audit log: a line of JSON for each request, written before the request is carried out."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime, timezone
from pathlib import Path

from traitlets import TraitError

from ..storage import private_opener
from ..translation import gettext
from .locked import Locked

VERSION = 1

Redact = Callable[[str], str]


class AuditLog:
    def __init__(self, path: Path, redactor: Callable[[], Awaitable[Redact]]) -> None:
        self._path = path
        self._redactor = redactor
        self._lock = threading.Lock()
        try:
            self._append(b"")
        except OSError as error:
            raise TraitError(f"SidecellPolicy.audit_log cannot be written: {error}") from error

    async def record(self, user: str, event: str, facts: Mapping[str, object]) -> None:
        """Refuses the request if it cannot be logged."""
        time = datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        entry = {"version": VERSION, "time": time, "user": user, "event": event}
        redact = await self._redactor()

        def write() -> None:
            masked = {name: _masked(value, redact) for name, value in facts.items()}
            self._append(f"{json.dumps(entry | masked)}\n".encode())

        try:
            await asyncio.to_thread(write)
        except OSError as error:
            raise Locked(
                gettext(
                    "The audit log cannot be written (%1), so the request was refused. Tell "
                    "your administrator.",
                    error.strerror,
                )
            ) from error

    def _append(self, line: bytes) -> None:
        """Opens the file each time, so that it can be rotated, and other servers can share it."""
        with self._lock, open(self._path, "ab", opener=private_opener) as file:
            file.write(line)


def _masked(value: object, redact: Redact) -> object:
    if isinstance(value, str):
        return redact(value)
    if isinstance(value, list):
        return [_masked(each, redact) for each in value]
    if isinstance(value, dict):
        return {redact(name): _masked(each, redact) for name, each in value.items()}
    return value
