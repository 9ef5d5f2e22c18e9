"""Saves contents for one step, in memory while there is room and otherwise on the disk."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .contents import ArrayContent, Content, TextContent, base_of
from .disk import DISK
from .handles import Handle, handle, key_of
from .memory import allowance
from .pandas_content import PandasContent
from .reach import Reach, buffers_of
from .values import TEXTS

SMALL_BYTES = 32 << 20
"""A smaller frame that the code uses is really copied, and a larger array goes to the disk."""
WORTH_SPILLING_BYTES = 8 << 10
_SPARE_BYTES = 8 << 20


class Saver:
    def __init__(self, cap: int) -> None:
        self.saved: dict[int, tuple[Handle, list[Content]]] = {}
        self._released: list[Handle] = []
        self._cap = cap
        self._room = allowance(cap)
        self._spare = min(self._room, _SPARE_BYTES)
        self._counted: set[int] = set()

    def looks(self) -> dict[int, list[Content]]:
        return {key: contents for key, (_, contents) in self.saved.items()}

    def save_if_cheap(self, reach: Reach) -> None:
        """For a value that the code does not seem to use. Frames mostly cost nothing."""
        new = [contents for key, (_, contents) in reach.objects.items() if key not in self.saved]
        cost = sum(content.copy_bytes for contents in new for content in contents)
        if cost <= self._spare:
            self._spare -= cost
            self._save(reach.objects.items())

    def fits(self, value: Any, reach: Reach, will_write: bool) -> bool:
        """Whether memory can hold the value beside what the step makes of it. Takes the room."""
        buffers = buffers_of(value, reach)
        size = sum(size for address, size in buffers.items() if address not in self._counted)
        # A memory map takes no memory, but its copy does.
        size = max(size, reach.copy_bytes if will_write else 0)
        if size > self._room:
            return False
        self._room -= size
        self._counted.update(buffers)
        return True

    def save(self, reach: Reach) -> None:
        for key in reach.objects.keys() - self.saved.keys():
            for content in reach.objects[key][1]:
                if isinstance(content, ArrayContent) and content.copy_bytes > SMALL_BYTES:
                    self._spill_all([content])
        self._save(reach.objects.items())
        for key in reach.objects:
            for content in self.saved[key][1]:
                if isinstance(content, PandasContent) and 0 < _size(content) <= SMALL_BYTES:
                    content.detach()

    def move_to_disk(self, value: Any, reach: Reach, is_nested: bool) -> bool:
        """Saves a value that is too large for memory, and lets the step free it.

        A list or dict that is let go of is found again only under a name, so not if `is_nested`.
        """
        if type(value) in TEXTS:
            return self._release(handle(value), [TextContent(value)])
        looks = self.looks()
        objects = {key: (one, looks.get(key, own)) for key, (one, own) in reach.objects.items()}
        heavy = {
            key: (one, contents)
            for key, (one, contents) in objects.items()
            if one is value or sum(map(_size, contents)) > WORTH_SPILLING_BYTES
        }
        if not self._spill_all([content for _, contents in heavy.values() for content in contents]):
            return False
        self._save(objects.items())
        for key, (one, contents) in heavy.items():
            if not base_of(one) or (one is value and not is_nested):
                self._release(self.saved[key][0], contents)
        return True

    def take_back(self, bindings: dict[str, Any]) -> None:
        """Holds on again to what was let go of and is still there."""
        released = {one.key: one for one in self._released}
        for value in [*bindings.values(), *(one.peek() for one in self._released)]:
            found = released.get(key_of(value))
            if found and found.holds(value):
                found.keep(value)

    def drop(self, keys: Iterable[int]) -> None:
        """A saved frame would make pandas copy the real one when it is written to."""
        for key in keys:
            self.saved.pop(key, None)

    def _release(self, target: Handle, contents: list[Content]) -> bool:
        if len(contents) != 1 or not contents[0].can_rebuild() or not self._spill_all(contents):
            return False
        target.release(contents[0])
        self._released.append(target)
        return True

    def _spill_all(self, contents: list[Content]) -> bool:
        size = sum(map(_size, contents))
        return not size or (size <= DISK.capacity(self._cap) and all(map(try_spill, contents)))

    def _save(self, objects: Iterable[tuple[int, tuple[Any, list[Content]]]]) -> None:
        for key, (value, contents) in objects:
            if key not in self.saved:
                for content in contents:
                    if not content.is_spilled:
                        content.save()
                self.saved[key] = handle(value), contents


def try_spill(content: Content) -> bool:
    try:
        content.spill()
    except Exception:  # The disk is full, or a library cannot pickle one of its objects.
        return False
    return True


def _size(content: Content) -> int:
    return max(sum(content.buffers().values()), content.copy_bytes)
