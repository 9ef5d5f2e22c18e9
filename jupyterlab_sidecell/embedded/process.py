"""A run of llama-server, and why it ended."""

import asyncio
import re
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from .. import processes
from ..translation import gettext
from .errors import EmbeddedError
from .requirements import missing_requirement

LINES_KEPT = 40
LINES_TOLD = 3
LONGEST_LINE = 300
FAULT = re.compile(r"error|fail|assert|abort|invalid|unknown|cannot|not found", re.IGNORECASE)


class Process:
    def __init__(self, command: Sequence[str], folder: Path, environment: dict[str, str]) -> None:
        self.ended = asyncio.Event()
        self.stopped = False
        self._lines: deque[str] = deque(maxlen=LINES_KEPT)
        self._loop = asyncio.get_running_loop()
        try:
            self._process = processes.start(command, folder, environment)
        except OSError as error:
            raise EmbeddedError(gettext("llama-server could not be started: %1", error)) from error
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def succeeded(self) -> bool:
        return self._process.returncode == 0

    def missing_requirement(self) -> str | None:
        return missing_requirement("\n".join(self._lines), self._process.returncode)

    def stop(self) -> None:
        assert self._process.stdin
        self.stopped = True
        self._process.stdin.close()

    def cause(self) -> str:
        """Once it has ended: the first faults among its last lines, and the way that it ended."""
        output = list(self._lines)
        faults = [line for line in output if FAULT.search(line)]
        ending = _ending(self._process.returncode)
        return "\n".join([*(faults[:LINES_TOLD] or output[-LINES_TOLD:]), ending])

    def _read(self) -> None:
        with self._process as process:
            assert process.stdout
            for line in filter(None, map(bytes.strip, process.stdout)):
                self._lines.append(line.decode(errors="replace")[:LONGEST_LINE])
        with suppress(RuntimeError):  # Jupyter's loop may have closed.
            self._loop.call_soon_threadsafe(self.ended.set)


def _ending(code: int) -> str:
    if code == 128 + 9:
        return gettext("It was killed, which most often means that memory ran out.")
    return (
        gettext("It ended by signal %1.", code - 128)
        if 128 < code < 160
        else gettext("It ended with code %1.", code)
    )
