"""What a run did that its outputs do not show, in words for the model."""

from __future__ import annotations

import os
import sys
from typing import Any

from ..kinds import is_polars, plain_table
from ..namespace import user_namespace
from ..secrecy import secret_test
from .names import words_in

_STATUS = "_exit_code"
_MOST_COLUMNS = 4
_MOST_ROWS = 60


class Remarks:
    def __init__(self, info: Any) -> None:
        self.info = info
        self._checks_status = _STATUS in info.raw_cell
        # IPython keeps the status of the last `!command`. An earlier failure must not pass for new.
        is_failure = user_namespace().get(_STATUS) and not self._checks_status
        self._earlier = user_namespace().pop(_STATUS) if is_failure else None

    def after(self, value: Any) -> list[str]:
        """Call once the code has run, with the value that it shows."""
        remarks = (self._status(), _hidden_columns(value, self.info.raw_cell))
        return [remark for remark in remarks if remark]

    def _status(self) -> str | None:
        status = user_namespace().get(_STATUS)
        if status is None and self._earlier:
            user_namespace()[_STATUS] = self._earlier
        if type(status) is not int or not status or self._checks_status:
            return None
        return f"[Its last shell command failed, with exit status {status}.]"


def _hidden_columns(value: Any, source: str) -> str | None:
    """Of the columns behind a wide frame's `...`, those that the code names or that are sorted."""
    frame = plain_table(value)
    if frame is None or len(frame.shape) != 2:
        return None
    names, width = list(frame.columns), frame.shape[1]
    most = _most_columns(frame)
    if most <= 0 or width <= most:
        return None
    is_secret, words = secret_test(), words_in(source)
    behind = range(most // 2, width - most // 2)
    hidden = [at for at in behind if type(names[at]) is str and not is_secret(names[at])]
    named = [
        at
        for at in hidden
        if names[at] in words or any(f"{q}{names[at]}{q}" in source for q in "'\"")
    ]
    chosen = (named or _sorted_among(frame, hidden))[:_MOST_COLUMNS]
    if not chosen:
        return None
    columns = frame[:, chosen] if is_polars(frame) else frame.iloc[:, chosen]
    return f"[Among the columns that the frame leaves out:]\n{columns!r}"


def _most_columns(frame: Any) -> int:
    if is_polars(frame):
        return int(os.environ.get("POLARS_FMT_MAX_COLS", 8))
    return int(sys.modules["pandas"].get_option("display.max_columns") or 0)


def _sorted_among(frame: Any, positions: list[int]) -> list[int]:
    """Among thousands of columns some are in order by chance, and looking would take long."""
    if len(frame) < 4 or len(positions) > 200:
        return []
    top = frame.head(_MOST_ROWS)
    columns = (top[:, at] if is_polars(top) else top.iloc[:, at] for at in positions)
    return [at for at, column in zip(positions, columns) if _is_sorted(column.to_list())]


def _is_sorted(values: list[Any]) -> bool:
    numbers = [value for value in values if type(value) in (int, float) and value == value]
    ordered = sorted(numbers)
    return len(set(numbers)) > 2 and numbers in (ordered, ordered[::-1])
