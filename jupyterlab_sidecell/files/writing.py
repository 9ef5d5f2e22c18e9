"""Writes that are whole or absent, and that keep a file's form."""

import os
import re
import threading
from collections import Counter
from pathlib import Path

from ..handler import MB, RequestError
from ..replacing import replace_file
from ..text import Text
from .reading import WHOLE_FILE_LIMIT, is_notebook, read_text, with_unix_line_ends

# Two tasks must not both pass the check before either has written.
_writing = threading.Lock()


def write(path: Path, before: str | None, after: str | None) -> dict[str, object]:
    """Makes a file that holds `before` hold `after`, where None stands for no file."""
    if is_notebook(path):
        raise RequestError(400, f"{path.name} is a notebook. Change it with the cell tools.")
    with _writing:
        found = read_text(path) if os.path.lexists(path) else None
        now = None if found is None else with_unix_line_ends(found.text)
        if now != (before and with_unix_line_ends(before)):
            return {"done": False, "now": now}
        if found and not os.access(path, os.W_OK):
            raise RequestError(403, f"{path.name} is read-only.")
        if after is None:
            path.unlink(missing_ok=True)
        else:
            replace_file(path, _encode(path, found, after))
    return {"done": True}


def _encode(path: Path, found: Text | None, text: str) -> bytes:
    form = found or Text("")
    try:
        content = form.encode(_with_line_ends_of(found.text, text) if found else text)
    except UnicodeEncodeError as error:
        raise RequestError(
            400,
            f"{path.name} is encoded as {form.encoding}, which cannot hold "
            f"{error.object[error.start]!r}. Nothing was written. Use another character.",
        ) from error
    if len(content) > WHOLE_FILE_LIMIT:
        raise RequestError(400, f"The text is over {WHOLE_FILE_LIMIT // MB} MB. Write it by code.")
    return content


def _with_line_ends_of(old: str, new: str) -> str:
    """Where ends are mixed, lines around the edit keep theirs and new ones get the commonest."""
    new = with_unix_line_ends(new)
    if "\r" not in old:
        return new
    pieces = re.split(r"(\r\n|\r|\n)", old)
    old_lines, old_ends, lines = pieces[::2], pieces[1::2], new.split("\n")
    ends = [Counter(old_ends).most_common(1)[0][0]] * (len(lines) - 1)
    shared = min(len(ends), len(old_ends))
    for index in range(1, shared + 1):
        if lines[-index] != old_lines[-index]:
            break
        ends[-index] = old_ends[-index]
    for index in range(shared):
        if lines[index] != old_lines[index]:
            break
        ends[index] = old_ends[index]
    for index in range(1, len(ends)):
        # A CR, an empty line and an LF would read back as one CRLF.
        if ends[index - 1] + lines[index] + ends[index] == "\r\n":
            ends[index] = "\r\n"
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))
