"""Sees which files a step writes, whichever library writes them."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path

_MOST_ENTRIES = 3000
_MOST_PATHS_IN_TEXT = 50
_QUOTED = re.compile(r"""['"]([^'"\n]+)""")
_SKIPPED_FOLDERS = ("__pycache__", "node_modules", "site-packages")
# JupyterLab saves notebooks while code runs, and SQLite writes to these files when it only reads.
_SKIPPED_ENDINGS = (".ipynb", "-shm", "-wal")

Stamp = tuple[int, ...]
_FOLDER: Stamp = ()


class FileWatch:
    """Compares files before and after: all that Python is seen to open for writing, and, because
    libraries written in C are not seen, those in the working folder and at paths that the code has.
    """

    def __init__(self) -> None:
        self._root = Path.cwd()
        self._files: dict[Path, Stamp | None] = {}
        self._listings: dict[tuple[Path, str], dict[str, Stamp]] = {}
        self._texts: set[str] = set()
        self._room = _MOST_ENTRIES
        folders = [self._root]
        for folder in folders:
            listing = self._list(folder, "")
            folders += [folder / name for name, stamp in listing.items() if stamp == _FOLDER]

    def watch(self, path: str) -> None:
        """Call before the file is written."""
        file = Path(os.path.abspath(path))  # noqa: PTH100 (resolving links would rename the file)
        if file not in self._files and not _is_cache(file):
            self._files[file] = _stamp(file)

    def watch_texts(self, texts: Iterable[str]) -> None:
        """Each text may be a path or its beginning, or may quote one, as SQL does."""
        for text in texts:
            for part in (text, *_QUOTED.findall(text[:10_000])):
                is_path = len(part) < 500 and part.startswith(
                    ("..", "~", os.sep, f"{self._root.drive}{os.sep}")
                )
                if (
                    is_path
                    and part.strip(os.sep)
                    and part not in self._texts
                    and len(self._texts) < _MOST_PATHS_IN_TEXT
                ):
                    self._texts.add(part)
                    self._watch_prefix(part)

    def written(self) -> list[str]:
        changed = {file for file, before in self._files.items() if _stamp(file) != before}
        for (folder, prefix), before in self._listings.items():
            after = _listing(folder, prefix, 10 * _MOST_ENTRIES) or {}
            names = (name for name in {**before, **after} if before.get(name) != after.get(name))
            changed.update(folder / name for name in names)
        parents = {parent for file in changed for parent in file.parents}
        return sorted(map(self._shown, changed - parents))

    def _watch_prefix(self, text: str) -> None:
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            path = Path(os.path.abspath(Path(text).expanduser()))  # noqa: PTH100
            if _is_cache(path):
                return
            self.watch(str(path))
            self._room = max(self._room, _MOST_ENTRIES // 10)
            self._list(*((path, "") if path.is_dir() else (path.parent, path.name)))

    def _list(self, folder: Path, prefix: str) -> dict[str, Stamp]:
        """A folder with more entries than there is room for is left out."""
        listing = (
            None
            if (folder, prefix) in self._listings or self._room <= 0
            else _listing(folder, prefix, self._room)
        )
        if listing is None:
            return {}
        self._listings[folder, prefix] = listing
        self._room -= len(listing) + 1
        return listing

    def _shown(self, file: Path) -> str:
        is_near = (
            file.is_relative_to(self._root.parent) and self._root.parent != self._root.parent.parent
        )
        return (
            os.path.relpath(file, self._root)
            if is_near or file.is_relative_to(self._root)
            else str(file)
        )


def _listing(folder: Path, prefix: str, most: int) -> dict[str, Stamp] | None:
    try:
        with os.scandir(folder) as found:
            entries = list(itertools.islice(found, most + 1))
    except OSError:
        return None
    if len(entries) > most:
        return None
    stamps = ((one.name, _stamp(one)) for one in entries if _is_listed(one.name, prefix))
    return {name: stamp for name, stamp in stamps if stamp is not None}


def _is_listed(name: str, prefix: str) -> bool:
    is_skipped = name.startswith(".") or name in _SKIPPED_FOLDERS or name.endswith(_SKIPPED_ENDINGS)
    return name.startswith(prefix) and not is_skipped


def _stamp(file: Path | os.DirEntry[str]) -> Stamp | None:
    try:
        facts = file.stat()
    except (OSError, ValueError):
        return None
    if stat.S_ISDIR(facts.st_mode):
        return _FOLDER
    return (
        (facts.st_mtime_ns, facts.st_size, facts.st_ino, facts.st_mode)
        if stat.S_ISREG(facts.st_mode)
        else None
    )


def _is_cache(file: Path) -> bool:
    return file.parts[1:2] in (("dev",), ("proc",), ("sys",)) or not {
        ".cache",
        "__pycache__",
    }.isdisjoint(file.parts)
