"""The entries below a folder that tools may touch."""

import os
import re
import stat
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from .guard import Guard, is_link
from .scope import is_settings_folder

MOST_ENTRIES = 10_000
LIST_SECONDS = 3
LITTER = {".ipynb_checkpoints", "__pycache__", ".DS_Store"}
DEPENDENCIES = {"node_modules", "site-packages", "renv"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def walk(guard: Guard, start: Path) -> Iterator[Path]:
    """Shallow entries first. Linked, hidden and installed folders are named but not entered."""
    folders = deque([start])
    while folders:
        folder = folders.popleft()
        try:
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=_natural_order)
        except OSError:
            if folder == start:
                raise
            continue
        for entry in entries:
            with suppress(OSError):
                if entry.name not in LITTER and guard.shows(entry):
                    yield Path(entry.path)
                    if _is_worth_entering(entry):
                        folders.append(Path(entry.path))


def list_folder(guard: Guard, folder: Path) -> dict[str, object]:
    deadline = time.monotonic() + LIST_SECONDS
    depth = len(folder.parts)
    entries: list[dict[str, object]] = []
    for path in walk(guard, folder):
        if len(entries) == MOST_ENTRIES or (entries and time.monotonic() > deadline):
            return {"entries": entries, "complete": False}
        try:
            status = path.stat()
        except OSError:
            continue
        size = None if stat.S_ISDIR(status.st_mode) else status.st_size
        entries.append({"path": "/".join(path.parts[depth:]), "size": size})
    return {"entries": entries, "complete": True}


def _natural_order(entry: os.DirEntry[str]) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), entry.name.lower())


def _is_worth_entering(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name in DEPENDENCIES or is_link(entry):
        return False
    if not entry.is_dir() or is_settings_folder(Path(entry.path)):
        return False
    marks = (Path(entry.path, mark) for mark in ENVIRONMENT_MARKS)
    return not any(map(os.path.exists, marks))
