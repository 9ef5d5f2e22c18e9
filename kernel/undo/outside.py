"""What a step does outside the kernel, which undo cannot take back and therefore names."""

from __future__ import annotations

import os
import pathlib
import threading
from typing import Any

from ..kinds import is_a, package_of
from .audit import Listener, calling_packages
from .databases import DatabaseWatch
from .files import FileWatch
from .names import Names

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_FILE_EVENTS = (
    *("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate", "os.chmod"),
    *("os.link", "os.symlink", "shutil.rmtree", "sqlite3.connect"),
)
_PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.forkpty")
# These start programs only to learn about the machine, to find fonts, or to compute in parallel.
_HARMLESS_CALLERS = {"joblib", "threadpoolctl", "platform", "ctypes", "uuid", "matplotlib"}
_READING_REQUESTS = (b"GET ", b"HEAD ", b"OPTIONS ", b"CONNECT ")
_WRITING_REQUESTS = (b"POST ", b"PUT ", b"PATCH ", b"DELETE ")
_MOST_NAMES = 50


class Outside:
    def __init__(self) -> None:
        self._files = FileWatch()
        self._databases = DatabaseWatch()
        self._texts: set[str] = set()
        self._programs: list[str] = []
        self._hosts: list[str] = []
        # For each thread, the host that it last connected to, until that proves to be a download.
        self._connected: dict[int, str] = {}
        self._looked_up: dict[int, str] = {}

    def listeners(self) -> dict[str, Listener]:
        return {
            **dict.fromkeys(("open", *_FILE_EVENTS), self._on_file),
            **dict.fromkeys(_PROGRAM_EVENTS, self._on_program),
            **dict.fromkeys(("socket.getaddrinfo", "socket.connect"), self._on_socket),
            "http.client.send": self._on_request,
        }

    def watch_code(self, names: Names) -> None:
        self._files.watch_texts(names.texts - self._texts)
        self._texts |= names.texts

    def watch_value(self, name: str, value: Any, bindings: dict[str, Any]) -> None:
        """Call for each value that the code is about to use."""
        if type(value) is str or (is_a(value, pathlib.PurePath) and package_of(value) == "pathlib"):
            self._files.watch_texts([str(value)])
        else:
            self._databases.watch(name, value, bindings)

    def effects(self) -> dict[str, list[str]]:
        found = {
            "files": self._files.written(),
            "database": self._databases.written(self._texts),
            "network": [*self._hosts, *self._connected.values()],
            "shell": self._programs,
        }
        return {
            reason: [name for name in dict.fromkeys(names) if name][:_MOST_NAMES]
            for reason, names in found.items()
            if names
        }

    def _on_file(self, event: str, args: tuple[Any, ...]) -> None:
        if event != "open" or args[2] & _WRITE_FLAGS:
            for path in args[: 1 if event == "open" else 2]:
                if isinstance(path, (str, bytes, pathlib.PurePath)):
                    self._files.watch(os.fsdecode(path))

    def _on_program(self, event: str, args: tuple[Any, ...]) -> None:
        """Only the program is named, since its arguments may hold a password."""
        if calling_packages().isdisjoint(_HARMLESS_CALLERS):
            is_named = event in ("subprocess.Popen", "os.posix_spawn") and args[0]
            self._programs.append(pathlib.PurePath(os.fsdecode(args[0])).name if is_named else "")

    def _on_socket(self, event: str, args: tuple[Any, ...]) -> None:
        thread = threading.get_ident()
        if event == "socket.getaddrinfo":
            self._looked_up[thread] = os.fsdecode(args[0] or "")
        elif type(args[1]) is tuple:
            host = self._looked_up.get(thread) or str(args[1][0])
            if self._connected.setdefault(thread, host) != host:
                self._hosts.append(self._connected[thread])
                self._connected[thread] = host

    def _on_request(self, _: str, args: tuple[Any, ...]) -> None:
        connection, data = args
        if type(data) is bytes and data.startswith(_READING_REQUESTS + _WRITING_REQUESTS):
            if self._connected.get(threading.get_ident()) == connection.host:
                del self._connected[threading.get_ident()]
            if data.startswith(_WRITING_REQUESTS):
                self._hosts.append(connection.host)
