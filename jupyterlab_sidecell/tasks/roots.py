"""The server roots that have tasks. A task names its notebook and files by paths from its root."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from ..replacing import replace_privately
from ..storage import private_folder

RECORD = "root.json"
VERSION = 1


def folder_name(root: Path) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def recorded_roots() -> dict[Path, Path]:
    """The root of each folder of tasks that tells it."""
    roots = {}
    for record in private_folder("tasks").glob(f"*/{RECORD}"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            roots[record.parent] = Path(json.loads(record.read_bytes())["root"])
    return roots


def record_roots(folder: Path) -> None:
    """Has the tasks of a folder, and of each above it, tell their root.

    This is also the migration from version 0.1.0, whose folders have only a hash of their root
    for a name. That cannot be reversed, but a notebook's server was started in a folder above it.
    """
    tasks = private_folder("tasks")
    for root in (folder, *folder.parents):
        record = tasks / folder_name(root) / RECORD
        if record.parent.is_dir() and not record.exists():
            # With a full disk, the tasks can still be read from their own root.
            with suppress(OSError):
                replace_privately(
                    record, json.dumps({"version": VERSION, "root": str(root)}).encode()
                )
