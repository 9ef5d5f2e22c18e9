"""Reads what a GGUF file's header says about its model, without loading the model."""

import math
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path

STRING, ARRAY = 8, 9
LENGTH = struct.Struct("<Q")
BYTES_BY_TYPE = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}


@dataclass(frozen=True)
class Header:
    parameters: int | None = None
    calls_tools: bool | None = None
    """Whether the chat template can write the tool calls of earlier replies."""


def read_header(model: Path) -> Header:
    """An unreadable header says nothing. llama-server names the fault when it loads the file."""
    try:
        with model.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            return _parse(data)
    except (OSError, ValueError, KeyError, OverflowError, struct.error):
        return Header()


def _parse(data: mmap.mmap) -> Header:
    _mark, _version, tensors, fields = _numbers(data, "4sIQQ")
    texts = {_string(data): _value(data, *_numbers(data, "I")) for _ in range(fields)}
    parameters = sum(_tensor_size(data) for _ in range(tensors))
    templates = [text for key, text in texts.items() if key.startswith(b"tokenizer.chat_template")]
    return Header(
        # The first file of a split model lists only its own tensors.
        parameters=None if b"split.count" in texts else parameters,
        calls_tools=any(b"tool_calls" in template for template in templates),
    )


def _tensor_size(data: mmap.mmap) -> int:
    _string(data)
    [dimensions] = _numbers(data, "I")
    *shape, _type, _offset = _numbers(data, f"{dimensions}QIQ")
    return math.prod(shape)


def _value(data: mmap.mmap, kind: int) -> bytes:
    """Returns a string, and passes over any other value."""
    if kind == STRING:
        return _string(data)
    count = 1
    if kind == ARRAY:
        kind, count = _numbers(data, "IQ")
    if kind == STRING:
        # The vocabulary has several hundred thousand of them, so this loop is kept bare.
        position = data.tell()
        for _ in range(count):
            position += LENGTH.size + LENGTH.unpack_from(data, position)[0]
        data.seek(position)
    else:
        data.seek(count * BYTES_BY_TYPE[kind], 1)
    return b""


def _string(data: mmap.mmap) -> bytes:
    return data.read(*_numbers(data, "Q"))


def _numbers(data: mmap.mmap, layout: str) -> tuple[int, ...]:
    return struct.unpack(f"<{layout}", data.read(struct.calcsize(f"<{layout}")))
