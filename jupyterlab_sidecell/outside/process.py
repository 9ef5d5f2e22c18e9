"""A shell command and its output."""

import codecs
import os
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from .. import processes

KEPT_CHARACTERS = 32_000
ENDING_SECONDS = 6
LAST_OUTPUT_SECONDS = 2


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
        self._process = processes.start(command, folder, environment)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def exit_code(self) -> int | None:
        """None while the command runs."""
        return self._process.poll()

    def end(self) -> None:
        """Ends whatever still runs, and waits for the last of the output."""
        assert self._process.stdin
        self._process.stdin.close()
        # A program that runs as another user cannot be ended, and a daemon may hold the pipe open.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(ENDING_SECONDS)
        self._reader.join(LAST_OUTPUT_SECONDS)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            while data := os.read(pipe.fileno(), 64 * 1024):
                self.output.add(data)
        self.output.add(b"")
