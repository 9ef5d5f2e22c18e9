"""Replaces a user's file whole or not at all, and keeps who may read it."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def replace_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".sidecell-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                _copy_access(path, draft)
            file.write(content)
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
