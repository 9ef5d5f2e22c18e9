"""Text and images from files, without ever holding a huge one."""

import base64
import io
import re
import time
from collections.abc import Iterator
from contextlib import suppress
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


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def with_unix_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path) -> Text:
    _require_text(path)
    limit = NOTEBOOK_LIMIT if is_notebook(path) else WHOLE_FILE_LIMIT
    return _decode(path, _read_within(path, limit))


def read_lines(path: Path) -> Iterator[str]:
    """Each line without its end. One of over a megabyte is cut."""
    if path.stat().st_size <= WHOLE_FILE_LIMIT:
        yield from split_lines(with_unix_line_ends(read_text(path).text))
        return
    sample = _require_text(path)
    with path.open(encoding=sample.encoding, errors="replace") as file:
        file.read(len(BOM) * sample.bom)
        while line := file.readline(LONGEST_LINE):
            yield line.rstrip("\n")
            while line and not line.endswith("\n"):
                line = file.readline(LONGEST_LINE)


def split_lines(text: str) -> Iterator[str]:
    """Unlike `str.splitlines`, this counts lines as an editor does."""
    return (line.rstrip("\n") for line in io.StringIO(text))


def read_excerpt(path: Path, first: int) -> dict[str, object]:
    deadline = time.monotonic() + SEEK_SECONDS
    is_whole = path.stat().st_size <= WHOLE_FILE_LIMIT
    encoding = (read_text(path) if is_whole else _require_text(path)).encoding
    lines: list[str] = []
    size = 0
    for number, line in enumerate(read_lines(path), 1):
        if size >= EXCERPT_CHARACTERS:
            return {"lines": lines, "more": True, "encoding": encoding}
        if number >= first:
            lines.append(line)
            size += len(line) + 1
        elif time.monotonic() > deadline:
            raise RequestError(400, f"Line {first} is too far into {path.name}. Use code for it.")
    return {"lines": lines, "more": False, "encoding": encoding}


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


def _require_text(path: Path) -> Text:
    head = _head(path)
    return _decode(path, head, whole=len(head) < SAMPLE)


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
