"""Decodes a file's sample. The companion names the encoding of what is not plain UTF-8."""

from __future__ import annotations

import codecs
import re
from dataclasses import dataclass
from typing import Any

from ..errors import HelperError
from .notes import Notes
from .source import Sample

SHOWN_WORDS = 5
TELLING_BYTES = 64 << 10

# No encoding of one or two bytes uses a byte below "0" within a character.
_WITHIN_CHARACTERS = bytes(range(ord("0"), 256))


@dataclass
class Text:
    """A decoded sample, and the pandas options that decode the file alike."""

    head: str
    windows: list[str]
    options: dict[str, Any]

    def encode(self, text: str) -> bytes:
        return text.encode(self.options.get("encoding", "utf-8"), "replace")


def bytes_to_name(sample: Sample, given: str | None) -> bytes | None:
    """What the companion needs to name the encoding. None if it is given, or is plain UTF-8."""
    if given:
        return None
    if re.search(rb"\0[^\0]", sample.head):
        return sample.head[:TELLING_BYTES]
    content = _whole_characters(sample)
    try:
        return content[:3] if content.decode().startswith("\ufeff") else None
    except UnicodeDecodeError as error:
        # The first lines may declare an encoding, and those around the first fault show it.
        start = max(content.rfind(b"\n", 0, error.start), 0)
        head = content[: min(start, 500)].rpartition(b"\n")[0]
        lines = [line for line in content[start:].splitlines() if not line.isascii()]
        telling = b"\n".join([*[head] * bool(head), *dict.fromkeys(lines)])
        return (
            telling
            if len(telling) <= TELLING_BYTES
            else telling[:TELLING_BYTES].rstrip(_WITHIN_CHARACTERS)
        )


def decode(sample: Sample, given: str | None, detected: str | None, notes: Notes) -> Text:
    if not (given or detected) and bytes_to_name(sample, None):
        raise HelperError("This is a binary file, in no format that read_dataframe knows.")
    name = codecs.lookup(given or detected or "utf-8").name
    content = sample.head if name.startswith(("utf-16", "utf-32")) else _whole_characters(sample)
    options: dict[str, Any] = {} if name == "utf-8" else {"encoding": name}
    try:
        codecs.getincrementaldecoder(name)().decode(content, final=sample.whole)
    except UnicodeError:
        options["encoding_errors"] = "replace"
        notes.doubts.append(f"Some bytes are not valid {name}, and are read as “\ufffd”.")
    head = sample.head.decode(name, "replace")
    if not given and not name.startswith("utf"):
        notes.doubts.append(_guess_note(name, content.decode(name, "replace")))
    # The start of the file has the byte-order mark, and a window's first line is dropped anyway.
    windows = [(sample.head[:4] + window).decode(name, "replace") for window in sample.windows]
    return Text(head.removeprefix("\ufeff"), windows, options)


def _whole_characters(sample: Sample) -> bytes:
    """The sample without the characters that its cuts may have split."""
    if sample.whole:
        return sample.head
    parts = [sample.head, *(window.lstrip(_WITHIN_CHARACTERS) for window in sample.windows)]
    return b"\n".join(part.rstrip(_WITHIN_CHARACTERS) for part in parts)


def _guess_note(name: str, text: str) -> str:
    """Shows words that a wrong code page would garble, since the first rows may have none."""
    words = dict.fromkeys(word[:20] for word in re.split(r'[ -"\t\r\n,;|]', text))
    shown = ", ".join([word for word in words if not word.isascii()][:SHOWN_WORDS])
    return f"The encoding {name} is a guess. If these look wrong, set the option encoding: {shown}"
