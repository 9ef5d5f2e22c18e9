"""A program that ends with Jupyter, watched by a thread: on Windows, asyncio cannot."""

import asyncio
import os
import re
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

KEEPER = Path(__file__).with_name("keeper.py")
LINES_KEPT = 40
LINES_TOLD = 3
LONGEST_LINE = 300
FAULT = re.compile(r"error|fail|assert|abort|invalid|unknown|cannot|not found", re.IGNORECASE)


class Process:
    def __init__(self, command: Sequence[str], folder: Path, environment: dict[str, str]) -> None:
        self.ended = asyncio.Event()
        self.succeeded = False
        self._lines: deque[str] = deque(maxlen=LINES_KEPT)
        self._loop = asyncio.get_running_loop()
        keepers_end, own_end = os.pipe()
        self._lifeline = os.fdopen(own_end, "wb")
        arguments = (command, folder, environment, keepers_end)
        threading.Thread(target=self._run, args=arguments, daemon=True).start()

    @property
    def stopped(self) -> bool:
        """Whether it was told to end."""
        return self._lifeline.closed

    def stop(self) -> None:
        self._lifeline.close()

    def cause(self) -> str:
        """Once it has ended: the first faults among its last lines, and the way that it ended."""
        *output, ending = self._lines or [""]
        faults = [line for line in output if FAULT.search(line)]
        return "\n".join([*(faults[:LINES_TOLD] or output[-LINES_TOLD:]), ending])

    def _run(
        self, command: Sequence[str], folder: Path, environment: dict[str, str], lifeline: int
    ) -> None:
        try:
            with subprocess.Popen(
                [sys.executable, "-I", "-X", "utf8", KEEPER, *command],
                cwd=folder,
                env=environment,
                stdin=lifeline,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                # Out of reach of a Ctrl+C in Jupyter's console, which the user may yet take back.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            ) as keeper:
                assert keeper.stdout
                for line in filter(None, map(str.strip, keeper.stdout)):
                    self._lines.append(line[:LONGEST_LINE])
            self.succeeded = keeper.returncode == 0
        except OSError as error:
            self._lines.append(str(error))
        finally:
            os.close(lifeline)
            with suppress(RuntimeError):  # Jupyter's loop may have closed.
                self._loop.call_soon_threadsafe(self.ended.set)
