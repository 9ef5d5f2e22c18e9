"""A throwaway copy of the notebook's folder, for systems on which the companion has no overlay."""

from __future__ import annotations

import contextlib
import os
import re
import shutil
import tempfile
from collections import deque
from pathlib import Path

MOST_BYTES = 500_000_000
MOST_ENTRIES = 5000


class Mirror:
    """A tree that looks like the whole disk, so that `../data/sales.csv` can still be read.

    Each entry is a link to the original until it is made the mirror's own.
    """

    def __init__(self, root: Path) -> None:
        self.root = root

    def enter_unless_in(self, overlaid: list[Path], locked: list[str]) -> None:
        """Moves the process into a copy of its folder, and copies the files that others lock."""
        folder = Path.cwd()
        if is_within(folder, overlaid) and _can_write(folder):
            return
        # Windows may refuse to make links. The guard then stops writes to the real folder.
        with contextlib.suppress(OSError):
            self.root.symlink_to(folder.anchor, target_is_directory=True)
            for path in (folder, *map(Path, locked)):
                self.own(self._twin(path))
            self._fill(self._twin(folder))
            os.chdir(self._twin(folder))

    def own(self, path: Path) -> None:
        """Replaces each link on the way to a path in the mirror, so that a write stays in it."""
        for step in (*reversed(path.parents), path):
            if step.is_relative_to(self.root) and self._is_borrowed(step):
                _replace_link(step)

    def _twin(self, path: Path) -> Path:
        return self.root.joinpath(*path.parts[1:])

    def _is_borrowed(self, path: Path) -> bool:
        """Whether this is one of the mirror's links, and not one that a cell has made."""
        return path.is_symlink() and self._twin(path.readlink()) == path

    def _fill(self, folder: Path) -> None:
        """Native libraries write unannounced, so as much as the limits allow is copied at once."""
        waiting, size = deque(folder.iterdir()), 0
        for _ in range(MOST_ENTRIES):
            if not waiting:
                return
            path = waiting.popleft()
            with contextlib.suppress(OSError):
                more = path.stat().st_size
                if size + more <= MOST_BYTES and self._is_borrowed(path):
                    size += more
                    _replace_link(path)
                    # Hidden folders hold environments and version control, not results.
                    if path.is_dir() and not path.name.startswith("."):
                        waiting.extend(path.iterdir())


def _replace_link(link: Path) -> None:
    original = link.readlink()
    if original.is_dir():
        children = list(original.iterdir())
        link.unlink()
        link.mkdir()
        for child in children:
            with contextlib.suppress(OSError):
                (link / child.name).symlink_to(child, target_is_directory=child.is_dir())
    elif original.is_file():
        Path(shutil.copy2(original, f"{link}.sidecell-copy")).replace(link)


def _can_write(folder: Path) -> bool:
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


def is_within(path: Path, folders: list[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def overlaid_folders() -> list[Path]:
    """The folders over which the companion has mounted a layer that takes all writes."""
    try:
        mounts = Path("/proc/self/mounts").read_bytes()
    except OSError:
        return []
    return [
        Path(os.fsdecode(re.sub(rb"\\(\d{3})", lambda code: bytes([int(code[1], 8)]), point)))
        for point in re.findall(rb"(?m)^sidecell-verify (\S+) overlay ", mounts)
    ]
