"""Replaces a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .storage import private_opener


def replace_file(path: Path, content: bytes) -> None:
    """For a user's file: whoever could read it still can."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _draft_of(path, private=False) as draft:
        if path.exists():
            _copy_access(path, Path(draft.name))
        draft.write(content)


def replace_privately(path: Path, content: bytes) -> None:
    """For a file that only the user may read."""
    with _draft_of(path, private=True) as draft:
        draft.write(content)


@contextmanager
def _draft_of(path: Path, *, private: bool) -> Iterator[BinaryIO]:
    draft = path.with_name(f".sidecell-{secrets.token_hex(6)}.tmp")
    try:
        with open(draft, "xb", opener=private_opener if private else None) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(source: Path, draft: Path) -> None:
    """As far as the user and the file system allow: some mounts have no owners or modes."""
    if hasattr(os, "chown"):
        status = source.stat()
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(draft, owner, status.st_gid)
    with suppress(OSError):
        # Unlike `copymode`, this takes access lists along. But the time must be new.
        shutil.copystat(source, draft)
        draft.touch()
