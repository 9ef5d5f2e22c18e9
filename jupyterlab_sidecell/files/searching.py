"""A search by regular expression through files and notebooks' cells, within a time limit."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..handler import RequestError
from .guard import Guard
from .reading import WHOLE_FILE_LIMIT, is_notebook, read_lines, read_text, split_lines
from .walking import walk

SEARCH_SECONDS = 10.0
MOST_MATCHES = 200
SHOWN_CHARACTERS = 200
BATCH_CHARACTERS = 256 * 1024
PRIVATE_TAG = "sidecell-private"

Place = dict[str, object]


class _Matcher:
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._requests, self._answers = process.stdin, process.stdout
        self._deadline = time.monotonic() + SEARCH_SECONDS

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTime

    def send(self, value: object) -> None:
        try:
            self._requests.write(json.dumps(value).encode() + b"\n")
            self._requests.flush()
        except OSError as error:
            raise _OutOfTime from error

    def find(self, lines: Iterable[str]) -> Iterator[Place]:
        first = 1
        for batch in _batches(lines):
            self.send(batch)
            answer = self._answers.readline()
            if not answer.endswith(b"\n"):
                raise _OutOfTime
            for index, column in json.loads(answer):
                yield {"line": first + index, "text": _around(batch[index], column)}
            first += len(batch)


class _OutOfTime(Exception):
    pass


def search(guard: Guard, start: Path, pattern: str, unsaved: dict[str, str]) -> dict[str, object]:
    """`unsaved` has the text of open documents, by path from the root."""
    _check(pattern)
    live = {Path(os.path.realpath(guard.root / path)): text for path, text in unsaved.items()}
    matches: list[Place] = []
    unread: list[str] = []
    result: dict[str, object] = {"matches": matches, "unread": unread}
    try:
        with _matching(pattern) as matcher:
            for path in _files(guard, start, matcher):
                name = "/".join(path.relative_to(start).parts)
                try:
                    for match in _search_file(matcher, path, live.get(path)):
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


def _check(pattern: str) -> None:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise RequestError(
            400,
            f"The pattern is not a Python regular expression: {error}. "
            "Put a backslash before a character that is meant literally.",
        ) from error


@contextmanager
def _matching(pattern: str) -> Iterator[_Matcher]:
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("matcher.py"))]
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    try:
        matcher = _Matcher(process)
        matcher.send([pattern, SEARCH_SECONDS])
        yield matcher
    finally:
        process.kill()
        with suppress(OSError):
            process.communicate()


def _files(guard: Guard, start: Path, matcher: _Matcher) -> Iterator[Path]:
    """Large files come last, so that one of them cannot use up the time of all the others."""
    large = []
    for path in walk(guard, start) if start.is_dir() else [start]:
        matcher.check_time()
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
        yield from matcher.find(read_lines(path) if unsaved is None else split_lines(unsaved))
        return
    text = read_text(path).text if unsaved is None else unsaved
    for position, (cell_id, source) in enumerate(_cells(path, text), 1):
        for match in matcher.find(split_lines(source)):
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


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for line in lines:
        batch.append(line)
        size += len(line) + 1
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _around(line: str, column: int) -> str:
    start = max(0, min(column - SHOWN_CHARACTERS // 4, len(line) - SHOWN_CHARACTERS))
    end = start + SHOWN_CHARACTERS
    return "…" * (start > 0) + line[start:end].strip() + "…" * (end < len(line))
