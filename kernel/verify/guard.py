"""An audit hook that stops Python code before it acts outside the clean kernel."""

from __future__ import annotations

import contextlib
import os
import sys
import sysconfig
import threading
import types
from pathlib import Path
from typing import Any

from .mirror import Mirror, is_within

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_DEVICES = [Path("/dev"), Path("/proc")]

# For each of Python's audit events that changes a file: where its paths are among its arguments.
_CHANGES = {
    "open": (0,),
    "os.chflags": (0,),
    "os.chmod": (0,),
    "os.chown": (0,),
    "os.link": (0, 1),
    "os.mkdir": (0,),
    "os.remove": (0,),
    "os.removexattr": (0,),
    "os.rename": (0, 1),
    "os.rmdir": (0,),
    "os.setxattr": (0,),
    "os.symlink": (1,),
    "os.truncate": (0,),
    "os.utime": (0,),
    "shutil.rmtree": (0,),
}
# These act on a link itself, and not on what it leads to.
_ON_LINKS = ("os.remove", "os.rename", "os.symlink")
_CONNECTIONS = ("socket.connect", "socket.sendto", "socket.sendmsg")
_PROGRAMS = ("subprocess.Popen", "os.system", "os.forkpty", "os.exec", "os.posix_spawn", "os.spawn")
# IPython runs the user's shell commands through these.
_SHELL_PACKAGES = ("IPython", "ipykernel", "pexpect", "ptyprocess")


class Stopped(Exception):
    """Not an `OSError`, to which libraries respond by trying again."""


class Guard:
    def __init__(self, mirror: Mirror, writable: list[Path], allowed: list[dict[str, str]]) -> None:
        self._stopped: dict[str, str] | None = None
        self.writable = writable + [
            _nearest_folder(Path(it["target"])) for it in allowed if it["kind"] == "write"
        ]
        self._mirror = mirror
        self._allowed = {it["kind"] for it in allowed} - {"write"}
        self._installed = Path(sysconfig.get_path("purelib")).resolve()
        self._thread = threading.local()

    def take_stopped(self) -> dict[str, str] | None:
        """The first effect that was stopped since the last call."""
        stopped, self._stopped = self._stopped, None
        return stopped

    def audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event in _CHANGES:
            if not _only_reads(event, args) and not hasattr(self._thread, "copying"):
                for index in _CHANGES[event]:
                    self._check_write(event, args[index])
        elif event == "sqlite3.connect":
            self._own(args[0])
        elif event == "socket.getaddrinfo":
            self._thread.host = args[0]
        elif event in _CONNECTIONS and args[1]:
            self._check_connection(args[1])
        elif event in _PROGRAMS and not _is_a_librarys_own(sys._getframe(1)):
            self._stop("program", _command(event, args))

    def _check_write(self, event: str, file: Any) -> None:
        if isinstance(file, int):
            return
        path = Path(os.fsdecode(file))
        if event == "os.mkdir" and os.path.lexists(path):
            return
        if event in ("os.remove", "os.rmdir") and not os.path.lexists(path):
            return
        self._own(path.parent if event == "os.remove" else path)
        real = path.parent.resolve() / path.name if event in _ON_LINKS else path.resolve()
        if is_within(real, self.writable + _DEVICES):
            return
        if "__pycache__" in real.parts or real.is_relative_to(self._installed):
            # A library's own cache, which it does without wherever it is installed read-only.
            raise PermissionError(13, "Permission denied", file)
        self._stop("write", str(real))

    def _own(self, file: Any) -> None:
        self._thread.copying = True
        # SQLite is also given other things than paths.
        with contextlib.suppress(OSError, TypeError, ValueError):
            self._mirror.own(Path(os.path.normpath(Path.cwd() / os.fsdecode(file))))
        del self._thread.copying

    def _check_connection(self, address: Any) -> None:
        if isinstance(address, tuple):
            host = vars(self._thread).pop("host", None) or address[0]
            self._stop("connect", f"{host}:{address[1]}")
        elif not Path(os.fsdecode(address)).is_relative_to(self._mirror.root.parent):
            self._stop("connect", os.fsdecode(address))

    def _stop(self, kind: str, target: str) -> None:
        if kind not in self._allowed:
            self._stopped = self._stopped or {"kind": kind, "target": target}
            raise Stopped(f"Permission denied while verifying: {target}")


def _only_reads(event: str, args: tuple[Any, ...]) -> bool:
    return event == "open" and not args[2] & _WRITING


def _nearest_folder(path: Path) -> Path:
    """To agree to one file is to agree to its folder, where libraries keep drafts and journals."""
    return next((folder for folder in path.parents if folder.is_dir()), path)


def _is_a_librarys_own(frame: types.FrameType | None) -> bool:
    """Libraries start workers, or programs that count cores or list fonts. Landlock binds them."""
    standard = str(Path(os.__file__).parent)
    while frame:
        file = frame.f_code.co_filename
        if "site-packages" in file or "dist-packages" in file:
            return frame.f_globals.get("__name__", "").partition(".")[0] not in _SHELL_PACKAGES
        if not file.startswith((standard, "<frozen")):
            return False
        frame = frame.f_back
    return False


def _command(event: str, args: tuple[Any, ...]) -> str:
    words = args[1] if event == "subprocess.Popen" else args[:1] if event == "os.system" else []
    if not isinstance(words, (list, tuple)):
        return os.fsdecode(words)
    return " ".join(map(os.fsdecode, words))
