"""The variables before a step."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any

from ..kinds import plain_table
from ..secrecy import secret_test
from ..summaries import summary
from .contents import ArrayContent, ContainerContent, Content, PolarsContent, Unreadable, base_of
from .handles import Handle, handle, is_pandas, key_of
from .outline import Outline, outline_of
from .pandas_content import PandasContent, block_pieces, copies_on_write, manager_of
from .pieces import UnknownStorageError
from .reach import Reach, buffers_of, is_array, reach_of
from .reading import Reading

MOST_ITEMS = 2_000_000
"""For the variables that the code mentions. An object counts as ten items."""
# For all others together: only an alias that the code hides could change them.
_SPARE_ITEMS = 20_000
_SPARE_BYTES = 8 << 20
SMALL_BYTES = 32 << 20
"""A smaller frame that the code uses is really copied, which also catches writes past pandas."""


@dataclass
class Variable:
    """One name before a step."""

    value: Handle
    keys: list[int]
    """The saved objects that it leads to."""
    buffers: dict[int, int]
    limit: str | None
    """Why the step may change it beyond recall: "too-large" or "opaque"."""
    fragile: bool
    outline: Outline | None
    summary: str | None
    """Like the outline, only taken if the code mentions the name."""


class Sharing:
    """Decides where pandas' copy-on-write can stand in for a copy."""

    def __init__(self, bindings: dict[str, Any]) -> None:
        self._arrays = [one for one in bindings.values() if is_array(one) and one.flags.writeable]

    def allows(self, value: Any, is_used: bool) -> bool:
        if not (is_pandas(value) and copies_on_write()):
            return False
        if is_used and sum(buffers_of(value).values()) <= SMALL_BYTES:
            return False
        # A shared frame would stop writing through to an array that it was built on.
        overlap = sys.modules["numpy"].may_share_memory
        pieces = block_pieces(manager_of(value)) if self._arrays else []
        return not any(overlap(piece.array, array) for piece in pieces for array in self._arrays)


def look_at(value: Any, share: bool = False) -> Content:
    if base_of(value):
        return ContainerContent(value)
    if is_array(value):
        return ArrayContent(value)
    try:
        return PandasContent(value, share) if is_pandas(value) else PolarsContent(value)
    except UnknownStorageError:
        return Unreadable()


class Snapshot:
    """Every binding, and the contents of as many mutable objects as the budgets allow."""

    def __init__(self, bindings: dict[str, Any], reading: Reading, memory: int) -> None:
        self.reading = reading
        self.memory = memory
        self.variables: dict[str, Variable] = {}
        self.saved: dict[int, tuple[Handle, Content]] = {}
        self._items = {True: MOST_ITEMS, False: _SPARE_ITEMS}
        self._bytes = {True: memory, False: min(memory, _SPARE_BYTES)}
        self._is_secret = secret_test()
        sharing = Sharing(bindings)
        # Small ones first, so that one huge variable does not use up the budget of many.
        for name in sorted(bindings, key=lambda name: _length(bindings[name])):
            self.variables[name] = self._take(name, bindings[name], sharing)
        self._bound = {one.value.key: one.value for one in self.variables.values()}

    def _take(self, name: str, value: Any, sharing: Sharing) -> Variable:
        is_used, is_mentioned = name in self.reading.used, name in self.reading.mentioned
        reach = reach_of(value, max(self._items[is_mentioned], 30))
        if reach.complete and reach.mutable:
            self._items[is_mentioned] -= reach.items
        fits = reach.size <= self.memory
        saved = fits and reach.complete and not reach.fragile
        saved = saved and self._save(reach, is_used, sharing)
        limit = "opaque" if reach.opaque else None if saved or not reach.mutable else "too-large"
        return Variable(
            value=handle(value, keep=fits and not reach.fragile),
            keys=list(reach.mutable) if saved else [],
            buffers=reach.buffers,
            limit=(limit if reach.complete else "too-large") if is_used else None,
            fragile=reach.fragile,
            outline=outline_of(value) if is_mentioned else None,
            summary=summary(value, self._is_secret(name)) if is_mentioned else None,
        )

    def _save(self, reach: Reach, is_used: bool, sharing: Sharing) -> bool:
        new = {key: value for key, value in reach.mutable.items() if key not in self.saved}
        data = {key: value for key, value in new.items() if not base_of(value)}
        shared = {key for key, value in data.items() if sharing.allows(value, is_used)}
        # A shared frame costs nothing until it is written to, which takes code that uses it.
        cost = sum(_copy_size(value) for key, value in data.items() if is_used or key not in shared)
        if cost > self._bytes[is_used]:
            return False
        self._bytes[is_used] -= cost
        try:
            for key, value in new.items():
                content = look_at(value, key in shared)
                content.save()
                self.saved[key] = handle(value, keep=True), content
        except MemoryError:
            return False
        return True

    def content_before(self, name: str) -> Content | None:
        variable = self.variables[name]
        return self.saved[variable.value.key][1] if variable.value.key in variable.keys else None

    def knows(self, value: object) -> bool:
        """Whether the object was there before the step."""
        key = key_of(value)
        return key in self.saved or (key in self._bound and self._bound[key].holds(value))


def _copy_size(value: Any) -> int:
    if is_array(value):
        return int(value.nbytes)
    if is_pandas(value):
        return sum(piece.array.nbytes for piece in block_pieces(manager_of(value)))
    return int(plain_table(value).estimated_size())


def _length(value: Any) -> int:
    base = base_of(value)
    if base:
        return int(base.__len__(value))
    if is_pandas(value):
        return int(manager_of(value).shape[0] * manager_of(value).shape[-1])
    return int(value.size) if is_array(value) else 0
