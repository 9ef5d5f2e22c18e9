"""One module of the user's: the text that the kernel loaded, against what its file holds now."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import os
import struct
import sys
import types
from pathlib import Path
from typing import Any

from ..kinds import class_module, is_a, is_imported, is_module, own_attributes
from ..namespace import shell
from ..undo.values import is_local


def own_file(name: object) -> Path | None:
    """The source of the module with this name, unless it is a library."""
    if type(name) is not str or name == "__main__" or not is_local(name):
        return None
    members = own_attributes(sys.modules.get(name))
    file = Path(members["__file__"])
    return file if file.suffix == ".py" and members.get("__spec__") else None


def home_of(value: Any) -> object:
    """The name of a module, or of the one that defines a function or class."""
    if is_module(value):
        return own_attributes(value).get("__name__")
    if is_a(value, type):
        return class_module(value)
    if type(value) is types.FunctionType:
        return value.__module__
    # A decorator such as `functools.cache` copies it to an object.
    home = own_attributes(value).get("__module__")
    return home if type(home) is str else None


class OwnModule:
    def __init__(self, name: str, file: Path) -> None:
        self.name, self.file = name, file
        self.since = 0
        """The count of the first cell that ran with its present code, if it had other code."""
        self._is_undated = False
        self._spec = self.members.get("__spec__")
        self._stamp: tuple[float, int] | None = None
        self._on_disk = b""
        self._read()
        self._loaded = b"" if self._was_edited_unseen() else self._on_disk

    @property
    def members(self) -> dict[str, Any]:
        return own_attributes(sys.modules.get(self.name))

    @property
    def label(self) -> str:
        with contextlib.suppress(OSError, ValueError):
            return self.file.relative_to(Path.cwd()).as_posix()
        return self.file.name

    @property
    def is_outdated(self) -> bool:
        return self._loaded != self._on_disk

    @property
    def is_autoreloaded(self) -> bool:
        """By the records of IPython's extension, which may patch a module and not import it."""
        magics = shell().magics_manager.registry.get("AutoreloadMagics")
        reloader = getattr(magics, "_reloader", None)
        if not (reloader and self._stamp) or str(self.file) in reloader.failed:
            return False
        is_recorded = reloader.modules_mtimes.get(self.name) == self._stamp[0]
        return bool(is_recorded and reloader.enabled)

    def look(self) -> None:
        self._read()
        spec = self.members.get("__spec__")
        if self.is_outdated and (spec is not self._spec or self.is_autoreloaded):
            self._loaded, self._is_undated = self._on_disk, True
        self._spec = spec

    def date(self, count: int) -> None:
        if self._is_undated:
            self.since, self._is_undated = count, False

    def reload(self) -> None:
        # Python would take it for current after an edit of equal length within the same second.
        with contextlib.suppress(OSError, KeyError, TypeError):
            Path(self.members["__cached__"]).unlink()
        try:
            importlib.reload(sys.modules[self.name])
            self.look()
        finally:
            self._spec = self.members.get("__spec__")

    def uses(self, other: OwnModule, constants: bool) -> bool:
        """A constant does not tell which of two modules has it from the other."""
        members = self.members
        return any(home_of(value) == other.name for value in list(members.values())) or bool(
            constants and other.origins_in(members)
        )

    def origins_in(self, namespace: dict[str, Any]) -> dict[str, tuple[OwnModule, str, int]]:
        """The names that hold one of its members, each with that member's name and id."""
        members = {
            name: value
            for name, value in list(self.members.items())
            if not name.startswith("__") and (home_of(value) == self.name or not _is_library(value))
        }
        defined = {id(value): name for name, value in members.items() if home_of(value)}
        return {
            name: (self, attribute, id(value))
            for name, value in list(namespace.items())
            if (attribute := defined.get(id(value), name)) in members
            and members[attribute] is value
        }

    def _read(self) -> None:
        # A file that is gone has nothing newer to load.
        with contextlib.suppress(OSError):
            status = self.file.stat()
            if self._stamp != (status.st_mtime, status.st_size):
                self._on_disk = hashlib.sha256(self.file.read_bytes()).digest()
                self._stamp = (status.st_mtime, status.st_size)

    def _was_edited_unseen(self) -> bool:
        """Importing leaves the time and size of the source in the header of a compiled file."""
        with contextlib.suppress(OSError, KeyError, TypeError, struct.error):
            cached = Path(self.members["__cached__"])
            flags, time, size = struct.unpack_from("<4xIII", cached.read_bytes())
            is_kept_current = not sys.dont_write_bytecode and os.access(cached.parent, os.W_OK)
            if is_kept_current and not flags and self._stamp:
                return (time, size) != (int(self._stamp[0]), self._stamp[1])
        return False


def _is_library(value: object) -> bool:
    return is_imported(value) and not own_file(home_of(value))
