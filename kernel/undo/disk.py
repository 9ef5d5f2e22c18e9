"""Keeps bytes in a temporary file that has no name, so it is private and goes with the kernel."""

from __future__ import annotations

import contextlib
import heapq
import io
import shutil
import tempfile
import weakref
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

PAGE_BYTES = 1 << 18
_DISK_PER_MEMORY = 8


class Page:
    """Up to `PAGE_BYTES` in the file. Its place is used again once nothing refers to it."""

    def __init__(self, disk: Disk, slot: int, size: int) -> None:
        self.disk, self.slot, self.size = disk, slot, size
        disk.used += size

    def read(self) -> bytes:
        file = self.disk.file
        file.seek(self.slot * PAGE_BYTES)
        return file.read(self.size)

    def __del__(self) -> None:
        self.disk.used -= self.size
        self.disk.free.append(self.slot)


class Disk:
    """Equal pages are stored once, so saving an unchanged array again writes nothing."""

    def __init__(self) -> None:
        self.used = 0
        self.free: list[int] = []
        self._slots = 0
        self._file: IO[bytes] | None = None
        self._folder: str | None = None
        self._pages: weakref.WeakValueDictionary[int, Page] = weakref.WeakValueDictionary()

    @property
    def file(self) -> IO[bytes]:
        if self._file is None:
            self._file = tempfile.TemporaryFile(prefix="sidecell-undo-", dir=self.folder)  # noqa: SIM115
        return self._file

    @property
    def folder(self) -> str:
        self._folder = self._folder or _folder_on_disk()
        return self._folder

    def capacity(self, cap: int) -> int:
        """How much may be stored in all, where `cap` is the user's limit on memory."""
        try:
            return min(
                cap * _DISK_PER_MEMORY, (shutil.disk_usage(self.folder).free + self.used) // 2
            )
        except OSError:
            return 0

    def write(self, data: Any) -> list[Page]:
        view = memoryview(data).cast("B")
        return [
            self._page(bytes(view[at : at + PAGE_BYTES])) for at in range(0, len(view), PAGE_BYTES)
        ]

    def shrink(self) -> None:
        """Gives the unused end of the file back."""
        slots = self._slots
        self.free.sort()
        while self.free and self.free[-1] == self._slots - 1:
            self._slots = self.free.pop()
        if self._slots < slots:
            self.file.truncate(self._slots * PAGE_BYTES)

    def _page(self, data: bytes) -> Page:
        checksum = zlib.crc32(data)
        page = self._pages.get(checksum)
        if page and page.read() == data:
            return page
        if not self.free:
            self.free.append(self._slots)
            self._slots += 1
        page = Page(self, heapq.heappop(self.free), len(data))
        self.file.seek(page.slot * PAGE_BYTES)
        self.file.write(data)
        self.file.flush()
        self._pages[checksum] = page
        return page


DISK = Disk()


class PageWriter(io.RawIOBase):
    def __init__(self) -> None:
        self.pages: list[Page] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.pages += DISK.write(data)
        return memoryview(data).nbytes


class PageReader(io.RawIOBase):
    def __init__(self, pages: Iterable[Page]) -> None:
        self._pages = iter(pages)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest and (page := next(self._pages, None)):
            self._rest = memoryview(page.read())
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size


def _folder_on_disk() -> str:
    """The usual temporary folder is often in memory, where a file would free nothing."""
    for folder in (tempfile.gettempdir(), "/var/tmp", Path("~").expanduser()):
        if not _is_in_memory(Path(folder).resolve()):
            with contextlib.suppress(OSError), tempfile.TemporaryFile(dir=folder):
                return str(folder)
    raise OSError("There is no writable folder on a disk.")


def _is_in_memory(folder: Path) -> bool:
    try:
        mounts = dict(line.split()[1:3] for line in Path("/proc/mounts").read_text().splitlines())
    except OSError:
        return False
    kind = next((mounts[str(one)] for one in (folder, *folder.parents) if str(one) in mounts), "")
    return kind in ("tmpfs", "ramfs")
