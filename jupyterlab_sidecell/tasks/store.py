"""Task logs on disk. The store keeps lines whole and in order, and never interprets them."""

import hashlib
import json
import os
import shutil
import threading
from pathlib import Path

from ..replacing import replace_privately
from ..storage import private_folder, private_opener

LOG = "log.jsonl"
SUMMARY = "summary.json"


class ConflictError(Exception):
    """The log's length is not what the writer expected."""


class TaskStore:
    """The tasks of one server root. Tasks name their notebooks by paths relative to that root."""

    def __init__(self, root_dir: str) -> None:
        root = os.fsencode(Path(root_dir).resolve())
        self._name = hashlib.sha256(root).hexdigest()[:16]
        self._lock = threading.Lock()
        # Each log's size in bytes and in lines, so that appending need not read it.
        self._lengths: dict[str, tuple[int, int]] = {}

    def summaries(self) -> list[dict[str, object]]:
        logs = private_folder("tasks", self._name).glob(f"*/{LOG}")
        return [{"id": log.parent.name, **_summary_of(log)} for log in logs]

    def read(self, task: str) -> list[str]:
        """The complete lines. A line that a crash cut off has no line end, and is left out."""
        lines = self._content(task).split(b"\n")[:-1]
        return [line.decode(errors="replace") for line in lines]

    def append(self, task: str, position: int, lines: list[str], summary: object) -> None:
        content = _encoded(lines)
        with self._lock:
            log = private_folder("tasks", self._name, task) / LOG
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
            replace_privately(private_folder("tasks", self._name, task, "blobs") / name, content)
        return name

    def get_blob(self, task: str, name: str) -> str:
        return (self._folder(task) / "blobs" / name).read_bytes().decode(errors="surrogatepass")

    def _rest_of(self, task: str, position: int, lines: list[str]) -> bytes:
        """Skips lines that are already stored, which a page resends after a lost answer."""
        repeated = self.read(task)[position:]
        if not repeated or repeated != lines[: len(repeated)]:
            raise ConflictError
        return _encoded(lines[len(repeated) :])

    def _folder(self, task: str) -> Path:
        return private_folder("tasks", self._name) / task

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
    try:
        with open(log.with_name(SUMMARY), "w", opener=private_opener) as file:
            json.dump({"size": size, "summary": summary}, file)
    except OSError:
        pass


def _summary_of(log: Path) -> dict[str, object]:
    """An outdated summary still tells the page what a damaged line of the log has lost."""
    try:
        stored = json.loads(log.with_name(SUMMARY).read_bytes())
        if stored["size"] == log.stat().st_size:
            return {"summary": stored["summary"]}
        return {"summary": None, "outdated": stored["summary"]}
    except (OSError, ValueError, LookupError, TypeError):
        return {"summary": None}
