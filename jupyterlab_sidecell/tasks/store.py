"""Task logs on disk. The store keeps lines whole and in order, and never interprets them."""

import hashlib
import json
import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..replacing import replace_privately
from ..storage import private_folder, private_opener
from .roots import folder_name, record_roots, recorded_roots

LOG = "log.jsonl"
SUMMARY = "summary.json"


class ConflictError(Exception):
    """The log's length is not what the writer expected."""


class TaskStore:
    """The tasks of the notebooks below a server root, whichever root they were begun in."""

    def __init__(self, root_dir: str) -> None:
        self._root = Path(root_dir).resolve()
        self._name = folder_name(self._root)
        self._lock = threading.Lock()
        # Each log's size in bytes and in lines, so that appending need not read it.
        self._lengths: dict[str, tuple[int, int]] = {}

    def summaries(self, near: str = "") -> list[dict[str, object]]:
        """`near` is the path of a notebook whose tasks must be among them, however old they are."""
        record_roots((self._root / near).resolve())
        folders = recorded_roots() | {private_folder("tasks") / self._name: self._root}
        return [
            {"id": log.parent.name, **summary}
            for folder, root in folders.items()
            for log in folder.glob(f"*/{LOG}")
            if (summary := self._seen_from_here(_summary_of(log), root))
        ]

    def roots(self, task: str) -> dict[str, str] | None:
        """The task's root and the server's, if they differ."""
        root = recorded_roots().get(self._folder(task).parent, self._root)
        if root == self._root:
            return None
        return {"task": root.as_posix(), "server": self._root.as_posix()}

    def read(self, task: str) -> list[str]:
        """The complete lines. A line that a crash cut off has no line end, and is left out."""
        lines = self._content(task).split(b"\n")[:-1]
        return [line.decode(errors="replace") for line in lines]

    def append(self, task: str, position: int, lines: list[str], summary: object) -> None:
        content = _encoded(lines)
        with self._lock:
            log = self._made_folder(task) / LOG
            with open(log, "ab", buffering=0, opener=private_opener) as file:
                size, count = self._length(task, log.stat().st_size)
                if count != position:
                    content = self._rest_of(task, position, lines)
                _write_after(file.fileno(), size, content)
            size += len(content)
            self._lengths[task] = (size, position + len(lines))
            _keep_summary(log, size, summary)

    def remove(self, task: str) -> None:
        with self._lock:
            self._lengths.pop(task, None)
            if self._folder(task).exists():
                shutil.rmtree(self._folder(task))

    def put_blob(self, task: str, text: str) -> str:
        content = text.encode(errors="surrogatepass")
        name = hashlib.sha256(content).hexdigest()
        with self._lock:
            folder = self._made_folder(task, "blobs")
        # Outside the lock, so that an append does not wait for the disk twice.
        replace_privately(folder / name, content)
        return name

    def get_blob(self, task: str, name: str) -> str:
        return (self._folder(task) / "blobs" / name).read_bytes().decode(errors="surrogatepass")

    def _rest_of(self, task: str, position: int, lines: list[str]) -> bytes:
        """Skips lines that are already stored, which a page resends after a lost answer."""
        repeated = self.read(task)[position:]
        if not repeated or repeated != lines[: len(repeated)]:
            raise ConflictError
        return _encoded(lines[len(repeated) :])

    def _seen_from_here(self, listed: dict[str, Any], root: Path) -> dict[str, Any] | None:
        """With the notebook's path from this root. None if it is out of this server's reach."""
        if root == self._root:
            return listed
        summary = listed["summary"] or listed.get("outdated")
        if not isinstance(summary, dict) or not isinstance(summary.get("notebook"), str):
            return listed if root.is_relative_to(self._root) else None
        notebook = Path(os.path.normpath(root / summary["notebook"]))
        if not notebook.is_relative_to(self._root):
            return None
        summary["notebook"] = notebook.relative_to(self._root).as_posix()
        return listed

    def _folder(self, task: str) -> Path:
        tasks = private_folder("tasks")
        own = tasks / self._name / task
        others = (folder / task for folder in recorded_roots()) if not own.exists() else ()
        return next(filter(Path.exists, others), own)

    def _made_folder(self, task: str, *below: str) -> Path:
        folder = self._folder(task)
        is_new = not folder.exists()
        made = private_folder("tasks", folder.parent.name, task, *below)
        if is_new:
            record_roots(self._root)
        return made

    def _content(self, task: str) -> bytes:
        try:
            return (self._folder(task) / LOG).read_bytes()
        except FileNotFoundError:
            return b""

    def _length(self, task: str, size_on_disk: int) -> tuple[int, int]:
        known = self._lengths.get(task)
        if known and known[0] == size_on_disk:
            return known
        content = self._content(task)
        return content.rfind(b"\n") + 1, content.count(b"\n")


def _encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _write_after(descriptor: int, size: int, content: bytes) -> None:
    """Adds all of `content` after the first `size` bytes, or none of it."""
    if os.fstat(descriptor).st_size != size:
        os.ftruncate(descriptor, size)
    try:
        while content:
            content = content[os.write(descriptor, content) :]
        os.fsync(descriptor)
    except OSError:
        os.ftruncate(descriptor, size)
        raise


def _keep_summary(log: Path, size: int, summary: object) -> None:
    """A summary can be rebuilt from its log, so a failure to store it is ignored."""
    with suppress(OSError):
        # It is written over in place, since ext4 flushes a file that was emptied and filled again.
        descriptor = private_opener(str(log.with_name(SUMMARY)), os.O_WRONLY | os.O_CREAT)
        with os.fdopen(descriptor, "w") as file:
            file.write(json.dumps({"size": size, "summary": summary}))
            file.truncate()


def _summary_of(log: Path) -> dict[str, object]:
    """An outdated summary still tells the page what a damaged line of the log has lost."""
    try:
        stored = json.loads(log.with_name(SUMMARY).read_bytes())
        if stored["size"] == log.stat().st_size:
            return {"summary": stored["summary"]}
        return {"summary": None, "outdated": stored["summary"]}
    except (OSError, ValueError, LookupError, TypeError):
        return {"summary": None}
