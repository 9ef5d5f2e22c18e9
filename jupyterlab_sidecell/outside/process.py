"""A shell command and all that it starts, watched by threads: on Windows, asyncio cannot."""

import atexit
import codecs
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

KEPT_CHARACTERS = 32_000
GRACE_SECONDS = 2


class Output:
    """What a command has printed and the page has not yet taken, in bounded memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._start = ""
        self._end = ""
        self._skipped = 0

    def add(self, data: bytes) -> None:
        text = self._decoder.decode(data, final=not data)
        with self._lock:
            room = KEPT_CHARACTERS - len(self._start)
            self._start += text[:room]
            end = self._end + text[room:]
            self._skipped += max(0, len(end) - KEPT_CHARACTERS)
            self._end = end[-KEPT_CHARACTERS:]

    def take(self) -> list[tuple[int, str]]:
        """Pieces of text, each with the number of characters that were dropped before it."""
        with self._lock:
            pieces = [(0, self._start), (self._skipped, self._end)]
            self._start, self._end, self._skipped = "", "", 0
        return [piece for piece in pieces if piece[1]]


class Command:
    def __init__(self, command: str, folder: Path, environment: dict[str, str]) -> None:
        self.output = Output()
        self._process = subprocess.Popen(
            command,
            shell=True,
            executable=None if sys.platform == "win32" else shutil.which("bash"),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            # With no terminal, a password prompt fails instead of waiting in the server's console.
            start_new_session=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        atexit.register(self.end)

    def exit_code(self) -> int | None:
        """None while the shell runs. Death by a signal is reported as a shell reports it."""
        code = self._process.poll()
        return 128 - code if code is not None and code < 0 else code

    def end(self) -> None:
        """Ends whatever still runs, and waits for the last of the output."""
        atexit.unregister(self.end)
        if sys.platform == "win32":
            if self._process.poll() is None:
                tree = ["taskkill", "/T", "/F", "/PID", str(self._process.pid)]
                subprocess.run(tree, capture_output=True, check=False)
        else:
            # First a chance to clean up, so that an installer leaves no lock behind.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGTERM)
                self._reader.join(GRACE_SECONDS)
                os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(GRACE_SECONDS)
        self._reader.join(GRACE_SECONDS)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while data := os.read(pipe.fileno(), 64 * 1024):
                self.output.add(data)
        self.output.add(b"")
