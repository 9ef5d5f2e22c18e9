"""A process that speaks JSON-RPC in lines: an MCP server, or an outside agent."""

import asyncio
import json
import queue
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

from .. import processes
from ..handler import RequestError
from ..translation import gettext
from .channel import LARGEST_MESSAGE, Frame, Send, too_large

LOG_LINES = 200
LOG_WIDTH = 1000
LONGEST_LOG_LINE = 64 * 1024
TICK_SECONDS = 0.1
# Reading no faster than this, in lines or KB, leaves a flood blocked on its pipe.
LINES_A_TICK = 500
MOST_STRAY_LINES = 2000


class Program(Protocol):
    folder: Path

    def command(self) -> list[str]: ...

    def environment(self) -> dict[str, str]: ...

    def redact(self, text: str) -> str: ...


class StdioChannel:
    def __init__(self, launch: Program, send: Send) -> None:
        self._launch = launch
        self._send = send
        self._loop = asyncio.get_running_loop()
        self._input: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._log: deque[str] = deque(maxlen=LOG_LINES)
        self._fault = ""

    def receive(self, frame: Frame) -> None:
        self._input.put(json.dumps(frame["message"]).encode() + b"\n")

    async def run(self) -> str:
        try:
            process, readers = await asyncio.to_thread(self._start)
            while process.poll() is None and not self._fault:
                await self._send_log()
                await asyncio.sleep(TICK_SECONDS)
        finally:
            # This closes the input, which ends the process.
            self._input.put(b"")
        for reader in [] if self._fault else readers:
            await asyncio.to_thread(reader.join, 1)
        await self._send_log()
        return self._fault or gettext("The process ended with code %1.", process.returncode)

    def _start(self) -> tuple[subprocess.Popen[bytes], list[threading.Thread]]:
        launch = self._launch
        try:
            environment = launch.environment()
            process = processes.start(launch.command(), launch.folder, environment, piped=True)
        except (OSError, ValueError) as error:
            raise RequestError(
                400, gettext("The command could not be started: %1", error)
            ) from error
        _in_thread(self._write, process)
        return process, [_in_thread(read, process) for read in (self._read, self._read_errors)]

    def _write(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        with suppress(OSError), process.stdin as pipe:
            while data := self._input.get():
                pipe.write(data)
                pipe.flush()
        process.wait()

    def _read(self, process: subprocess.Popen[bytes]) -> None:
        strays = 0
        for line in _lines(process.stdout, LARGEST_MESSAGE + 1):
            if len(line) > LARGEST_MESSAGE:
                self._fault = too_large()
            elif line.lstrip().startswith(b"{") and b'"jsonrpc"' in line:
                strays = 0
                self._forward(line)
            else:
                strays += 1
                self._note(line)
                if strays > MOST_STRAY_LINES:
                    self._fault = gettext("The process keeps printing text that is not JSON-RPC.")

    def _read_errors(self, process: subprocess.Popen[bytes]) -> None:
        for line in _lines(process.stderr, LONGEST_LOG_LINE):
            self._note(line)

    def _forward(self, line: bytes) -> None:
        text = self._launch.redact(line.decode(errors="replace"))

        async def send() -> None:
            await self._send({"type": "message", "text": text})

        # Both mean that Jupyter is stopping.
        with suppress(CancelledError, RuntimeError):
            asyncio.run_coroutine_threadsafe(send(), self._loop).result()

    def _note(self, line: bytes) -> None:
        text = line[:LONGEST_LOG_LINE].decode(errors="replace")
        self._log.append(self._launch.redact(text)[:LOG_WIDTH].rstrip())

    async def _send_log(self) -> None:
        if lines := [self._log.popleft() for _ in range(len(self._log))]:
            await self._send({"type": "log", "lines": lines})


def _in_thread(
    work: Callable[[subprocess.Popen[bytes]], None], process: subprocess.Popen[bytes]
) -> threading.Thread:
    thread = threading.Thread(target=work, args=[process], daemon=True)
    thread.start()
    return thread


def _lines(pipe: IO[bytes] | None, limit: int) -> Iterator[bytes]:
    """The start of each line, up to `limit` bytes."""
    assert pipe
    work, at_start = 0, True
    with pipe:
        while piece := pipe.readline(limit):
            if at_start:
                yield piece
            at_start = piece.endswith(b"\n")
            work += 1 + len(piece) // 1024
            if work >= LINES_A_TICK:
                time.sleep(TICK_SECONDS)
                work = 0
