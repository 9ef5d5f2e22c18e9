"""Text and images from files, without ever holding a huge one."""

import base64
import io
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..handler import MB, RequestError
from ..text import BOM, NotTextError, Text, decode

WHOLE_FILE_LIMIT = 2 * MB
NOTEBOOK_LIMIT = 64 * MB
IMAGE_LIMIT = 20 * MB
SAMPLE = 64 * 1024
LONGEST_LINE = MB
EXCERPT_CHARACTERS = 128 * 1024
SEEK_SECONDS = 10

IMAGE_SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/svg+xml": rb"(\xef\xbb\xbf)?\s*(<[?!].*)?<svg[\s>]",
}
TABLE_SUFFIX = re.compile(
    r"\.(xls[xmb]?|ods|parquet|pq|feather|arrow|[ct]sv|jsonl?|sas7bdat|xpt|dta|z?sav"
    r"|db3?|sqlite3?|duckdb|ddb)\b",
    re.I,
)


@dataclass(frozen=True)
class Block:
    """Consecutive lines, of which the first has the number `first`."""

    text: str
    first: int = 1

    @cached_property
    def last(self) -> int:
        return self.first + self.text.count("\n", 0, -1)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Without their ends. Unlike `str.splitlines`, this counts as an editor does."""
        return enumerate((line.rstrip("\n") for line in io.StringIO(self.text)), self.first)


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> Text:
    start, is_whole = _start_of(path)
    limit = NOTEBOOK_LIMIT if is_notebook(path) else WHOLE_FILE_LIMIT
    return start if is_whole else _decode(path, _read_within(path, limit))


def read_blocks(path: Path) -> Iterator[Block]:
    """All of a file's lines, many at a time. One of over a megabyte is cut."""
    if path.stat().st_size <= WHOLE_FILE_LIMIT:
        yield Block(with_unix_line_ends(read_text(path).text))
        return
    start, _ = _start_of(path)
    with path.open(encoding=start.encoding, errors="replace") as file:
        file.read(len(BOM) * start.bom)
        first = 1
        while text := file.read(SAMPLE):
            unfinished = len(text) - text.rfind("\n") - 1
            rest = file.readline(LONGEST_LINE - unfinished)
            block = Block(text + rest, first)
            yield block
            first = block.last + 1
            while rest and not rest.endswith("\n"):
                rest = file.readline(LONGEST_LINE)


def read_excerpt(path: Path, first: int) -> dict[str, object]:
    is_whole = path.stat().st_size <= WHOLE_FILE_LIMIT
    encoding = (read_text(path) if is_whole else _start_of(path)[0]).encoding
    lines: list[str] = []
    size = 0
    for line in _lines_from(path, first):
        if size >= EXCERPT_CHARACTERS:
            return {"lines": lines, "more": True, "encoding": encoding}
        lines.append(line)
        size += len(line) + 1
    return {"lines": lines, "more": False, "encoding": encoding}


def _lines_from(path: Path, first: int) -> Iterator[str]:
    deadline = time.monotonic() + SEEK_SECONDS
    for block in read_blocks(path):
        if block.last >= first:
            yield from (line for number, line in block.lines() if number >= first)
        elif time.monotonic() > deadline:
            raise RequestError(400, f"Line {first} is too far into {path.name}. Use code for it.")


def read_image(path: Path) -> dict[str, object]:
    mime_type = _image_type(_head(path))
    if not mime_type:
        raise RequestError(400, f"{path.name} is not a PNG, JPEG, GIF, WebP, BMP or SVG image.")
    content = _read_within(path, IMAGE_LIMIT)
    return {"mimeType": mime_type, "base64": base64.b64encode(content).decode()}


def _head(path: Path) -> bytes:
    # Opening a pipe or a device could block for ever.
    if path.exists() and not path.is_file():
        raise RequestError(400, f"{path.name} is not a regular file.")
    with path.open("rb") as file:
        return file.read(SAMPLE)


def _read_within(path: Path, limit: int) -> bytes:
    if path.stat().st_size > limit:
        raise RequestError(400, f"{path.name} is over this tool's {limit // MB} MB. Use code.")
    return path.read_bytes()


def _start_of(path: Path) -> tuple[Text, bool]:
    """With whether that is all of the file. It refuses a binary one before more is read."""
    head = _head(path)
    is_whole = len(head) < SAMPLE
    return _decode(path, head, is_whole), is_whole


def _decode(path: Path, content: bytes, whole: bool = True) -> Text:
    with suppress(NotTextError):
        return decode(content, whole)
    if _image_type(content[:SAMPLE]):
        advice = "It is an image: use display_image."
    elif TABLE_SUFFIX.search(path.name):
        advice = "Use read_dataframe for a table or a database."
    else:
        advice = "Open it with code."
    raise RequestError(400, f"{path.name} is a binary file, not text. {advice}")


def _image_type(head: bytes) -> str | None:
    types = (name for name, mark in IMAGE_SIGNATURES.items() if re.match(mark, head, re.DOTALL))
    return next(types, None)
