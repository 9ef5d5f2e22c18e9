"""A file's bytes: unpacked, and sampled if there are many."""

from __future__ import annotations

import importlib
import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import HelperError
from .notes import Notes
from .packages import require
from .recipe import Code, Recipe
from .wording import quoted

WHOLE_BYTES = 4 << 20
HEAD_BYTES = 512 << 10
WINDOW_BYTES = 32 << 10
WINDOWS = 16
UNPACKED_BYTES = 256 << 20

_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9](1AY&SY|\x17rE8P)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "zip": rb"PK(\x03\x04|\x05\x06)",
}
_MODULES = {"gzip": "gzip", "bz2": "bz2", "xz": "lzma", "zstd": "zstandard"}
_SUFFIXES = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd", ".zip": "zip"}
_TAR_SUFFIXES = (".tar", ".tar.gz", ".tar.bz2", ".tar.xz")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TABLE_NAME = re.compile(
    r"\.(csv|tsv|xls[xmb]?|ods|parquet|feather|jsonl?|ndjson|sas7bdat|xpt|dta)$", re.I
)


@dataclass
class Sample:
    head: bytes
    #: Evenly spaced samples after the head. The last one reaches the end of the file.
    windows: list[bytes]
    #: The whole size when unpacked, estimated for a compressed file that was not read to its end.
    size: int

    @property
    def whole(self) -> bool:
        return len(self.head) == self.size


class Source:
    def __init__(self, path: Path, member: str | None, notes: Notes) -> None:
        self.path = path
        self.compression = _compression(path)
        self.archive: str | None = None
        self.members: dict[str, int] = {}
        self.member: str | None = None
        self._list_members()
        if self.compression or self.archive:
            notes.found.append(f"Packed as {self.archive or self.compression}.")
        if self.archive:
            self.member = _choose_member(self.members, member, notes)
        self.sample = self._sample()

    def unpacked(self) -> str | IO[bytes]:
        """All of the content, for a format that cannot be read from its start alone."""
        if not (self.compression or self.archive):
            return str(self.path)
        with self._open() as (stream, _):
            content = _read(stream, UNPACKED_BYTES + 1)
        if len(content) > UNPACKED_BYTES:
            raise HelperError("This file unpacks to more than 256 MB. Unpack it first.")
        return io.BytesIO(content)

    def give_to_unpacking_reader(self, recipe: Recipe) -> None:
        """Lets pandas unpack the file if it can. It trusts the suffix and takes one member."""
        name = self.path.name.lower()
        claimed = "tar" if name.endswith(_TAR_SUFFIXES) else _SUFFIXES.get(Path(name).suffix)
        if self.archive == "tar" or len(self.members) > 1:
            self.give_as_file(recipe)
        elif claimed != self.compression:
            recipe.options["compression"] = self.compression

    def give_to_binary_reader(self, recipe: Recipe) -> None:
        if self.compression or self.archive:
            self.give_as_file(recipe)

    def give_as_file(self, recipe: Recipe) -> None:
        if self.archive == "zip":
            opener = "zipfile.ZipFile({path}) as _zip, _zip.open({})"
        elif self.archive == "tar":
            opener = "tarfile.open({path}) as _tar, _tar.extractfile({})"
        elif self.compression == "zstd":
            # Its stream can neither seek nor be read by the line.
            opener = "zstandard.open({path}) as _zst, io.BytesIO(_zst.read())"
        elif self.compression:
            opener = _MODULES[self.compression] + ".open({path})"
        else:
            # Not the built-in, since `open` is a common name for a price.
            opener = 'pathlib.Path({path}).open("rb")'
        recipe.opener = Code(opener, self.member)

    def content(self, sample: bytes | None) -> str | bytes | None:
        """What stands for the file if another library is to read it. `sample` is None for all."""
        if self.compression or self.archive:
            return None
        return str(self.path) if sample is None else sample

    def _list_members(self) -> None:
        if self.compression == "zip":
            with zipfile.ZipFile(self.path) as archive:
                members = {info.filename: info.file_size for info in archive.infolist()}
            if _WORKBOOK_PARTS & members.keys():
                self.compression = None
            else:
                self.archive, self.members = "zip", members
            return
        with self._open() as (stream, _):
            is_tar = _read(stream, 265)[257:] in (b"ustar\x0000", b"ustar  \x00")
        if is_tar:
            with tarfile.open(self.path) as tar:
                self.members = {info.name: info.size for info in tar if info.isfile()}
            self.archive = "tar"

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The unpacked stream, and the file beneath it."""
        with ExitStack() as stack:
            file = stack.enter_context(self.path.open("rb"))
            stream: Any = file
            if self.archive == "zip":
                stream = stack.enter_context(zipfile.ZipFile(file)).open(str(self.member))
            elif self.archive == "tar":
                tar = stack.enter_context(tarfile.open(fileobj=file))
                stream = tar.extractfile(str(self.member))
            elif self.compression == "zstd":
                stream = require("zstandard").open(file)
            elif self.compression:
                stream = importlib.import_module(_MODULES[self.compression]).open(file)
            yield stack.enter_context(stream), file

    def _sample(self) -> Sample:
        size = self.path.stat().st_size
        with self._open() as (stream, file):
            if stream is file and size > WHOLE_BYTES:
                return Sample(file.read(HEAD_BYTES), _windows(file, size), size)
            head = _read(stream, WHOLE_BYTES + 1)
            if len(head) <= WHOLE_BYTES:
                return Sample(head, [], len(head))
            estimated = self.members[self.member] if self.member else len(head) * size / file.tell()
            return Sample(head[: 2 * HEAD_BYTES], [], int(estimated))


def _compression(path: Path) -> str | None:
    with path.open("rb") as file:
        start = file.read(10)
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, start)), None)


def _read(stream: IO[bytes], limit: int) -> bytes:
    """Reads up to `limit` bytes, even from a stream such as zstd's that returns short reads."""
    content = bytearray()
    while len(content) < limit and (part := stream.read(limit - len(content))):
        content += part
    return bytes(content)


def _windows(file: IO[bytes], size: int) -> list[bytes]:
    windows = []
    for number in range(1, WINDOWS + 1):
        offset = HEAD_BYTES + (size - HEAD_BYTES) * number // WINDOWS - WINDOW_BYTES
        file.seek(offset - offset % 4)  # Keeps UTF-16 and UTF-32 in step.
        windows.append(file.read(WINDOW_BYTES + 4 * (number == WINDOWS)))
    return windows


def _choose_member(members: dict[str, int], wanted: str | None, notes: Notes) -> str:
    names = [name for name in members if not re.search(r"(^|/)(__MACOSX/|\.[^./])|/$", name)]
    if not names:
        raise HelperError("This archive holds no files.")
    if wanted and wanted not in names:
        raise HelperError(f"The archive has no member {wanted!r}. It holds {quoted(names, 400)}.")
    chosen = wanted or max(names, key=lambda name: (bool(_TABLE_NAME.search(name)), members[name]))
    if others := [name for name in names if name != chosen]:
        notes.doubts.append(
            f"Read {chosen!r} from the archive. Others (option member): {quoted(others, 400)}."
        )
    return chosen
