"""A search by regular expression through files and notebooks' cells, within a time limit."""

import json
import math
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import regex

from ..handler import RequestError
from .guard import Guard
from .private_copies import PRIVATE_TAG, copy_reason
from .reading import WHOLE_FILE_LIMIT, Block, is_notebook, read_blocks, read_text
from .scope import Scope
from .walking import walk

SEARCH_SECONDS = 10.0
MOST_MATCHES = 200
SHOWN_CHARACTERS = 200
MOST_REPEATS = 100_000
# Without these a pattern cannot see past a line's end, so many lines can be ruled out at once:
# lookarounds, flags, verbs, negated and named sets, control characters, and most escaped letters.
MAY_SEE_LINE_ENDS = regex.compile(r"\(\?(?!:|i\))|\(\*|\[[:^]|[\0-\n]|\\[^\WbdSw]")

Place = dict[str, object]


class _Matcher:
    """Matches lines until the search's time is up, also in the middle of a line."""

    def __init__(self, pattern: str) -> None:
        self._pattern = _compile(pattern)
        self._can_skip = not MAY_SEE_LINE_ENDS.search(pattern)
        self._deadline = time.monotonic() + SEARCH_SECONDS

    def seconds_left(self) -> float:
        seconds = self._deadline - time.monotonic()
        if seconds <= 0:
            raise _OutOfTime
        return seconds

    def find(self, blocks: Iterable[Block]) -> Iterator[Place]:
        for block in blocks:
            if self._can_skip and not self._search(block.text):
                continue
            for number, line in block.lines():
                if match := self._search(line):
                    yield {"line": number, "text": _around(line, match.start())}

    def _search(self, text: str) -> "regex.Match[str] | None":
        try:
            # `concurrent` lets the server's other threads run meanwhile.
            return self._pattern.search(text, timeout=self.seconds_left(), concurrent=True)
        except TimeoutError as error:
            raise _OutOfTime from error


class _OutOfTime(Exception):
    """Unlike `TimeoutError`, it is not taken for a file that cannot be read."""


def search(
    guard: Guard, scope: Scope, start: Path, pattern: str, unsaved: dict[str, str]
) -> dict[str, object]:
    """`unsaved` has the text of open documents, by path from the root."""
    matcher = _Matcher(pattern)
    live = {Path(os.path.realpath(guard.root / path)): text for path, text in unsaved.items()}
    matches: list[Place] = []
    unread: list[str] = []
    withheld: list[str] = []
    result: dict[str, object] = {"matches": matches, "unread": unread, "withheld": withheld}
    try:
        for path in _files(guard, start, matcher):
            name = "/".join(path.relative_to(start).parts)
            real = Path(os.path.realpath(path))
            if path != start and (not scope.covers(real) or copy_reason(real)):
                withheld.append(name)
                continue
            try:
                for match in _search_file(matcher, real, live.get(real)):
                    if len(matches) == MOST_MATCHES:
                        return {**result, "cut": "matches"}
                    matches.append({"path": name, **match})
            except (RequestError, OSError) as error:
                if path == start:
                    raise
                # That binary files are skipped goes without saying.
                if isinstance(error, OSError) or is_notebook(path):
                    unread.append(name)
    except _OutOfTime:
        return {**result, "cut": "time"}
    return result


def _compile(pattern: str) -> "regex.Pattern[str]":
    # `regex` writes counted repeats out in memory, which no time limit covers.
    counts = regex.findall(r"(?<!\\)\{\s*(\d{1,20})", pattern)
    if math.prod(max(1, int(count)) for count in counts) > MOST_REPEATS:
        raise RequestError(400, "The pattern's counts in {…} are too large. Use + or * instead.")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, OverflowError, RecursionError) as error:
        raise RequestError(
            400,
            f"The pattern is not a Python regular expression: {error}. "
            "Put a backslash before a character that is meant literally.",
        ) from error


def _files(guard: Guard, start: Path, matcher: _Matcher) -> Iterator[Path]:
    """Large files come last, so that one of them cannot use up the time of all the others."""
    large = []
    for path in walk(guard, start) if start.is_dir() else [start]:
        matcher.seconds_left()
        with suppress(OSError):
            if not path.is_file():
                continue
            if path.stat().st_size > WHOLE_FILE_LIMIT and not is_notebook(path):
                large.append(path)
                continue
        yield path
    yield from large


def _search_file(matcher: _Matcher, path: Path, unsaved: str | None) -> Iterator[Place]:
    if not is_notebook(path):
        yield from matcher.find(read_blocks(path) if unsaved is None else [Block(unsaved)])
        return
    text = read_text(path).text if unsaved is None else unsaved
    for position, (cell_id, source) in enumerate(_cells(path, text), 1):
        for match in matcher.find([Block(source)]):
            yield {"cell": {"position": position, "id": cell_id}, **match}


def _cells(path: Path, text: str) -> list[tuple[str, str]]:
    try:
        cells = json.loads(text)["cells"]
        return [(str(cell.get("id", "")), _source(cell)) for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise RequestError(400, f"{path.name} is not a valid notebook.") from error


def _source(cell: dict[str, Any]) -> str:
    """A private cell is searched as if it were empty."""
    tags = cell.get("metadata", {}).get("tags") or []
    return "" if PRIVATE_TAG in tags else "".join(cell["source"])


def _around(line: str, column: int) -> str:
    start = max(0, min(column - SHOWN_CHARACTERS // 4, len(line) - SHOWN_CHARACTERS))
    end = start + SHOWN_CHARACTERS
    return "…" * (start > 0) + line[start:end].strip() + "…" * (end < len(line))
