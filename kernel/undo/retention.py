"""Keeps what the recorded steps hold within bounds, by moving it to the disk or giving it up."""

from __future__ import annotations

from typing import Any

from ..kinds import plain_table
from ..namespace import user_bindings
from .contents import Content, TextContent, is_array
from .disk import DISK
from .handles import Handle, key_of
from .memory import allowance
from .pieces import root_of
from .reach import MOST_ITEMS, buffers_of, contents_of, reach_of
from .record import Change, Edit
from .saving import WORTH_SPILLING_BYTES, try_spill
from .stored import owner_counts
from .values import TEXTS

RESTING_BYTES = 32 << 20
"""What may stay in memory between steps, of all that the user's variables do not hold anyway."""
_TRIFLE_BYTES = 1024


def tidy(changes: list[Change], cap: int) -> None:
    """`changes` are oldest first. The newest stay in memory, and the oldest are given up first."""
    if not changes:
        return
    budget = _Budget(cap)
    for change in reversed(changes):
        if not budget.admit(change):
            change.evict()
    capacity = DISK.capacity(cap) if DISK.used else 0
    for change in changes:
        if DISK.used > capacity and _is_on_disk(change):
            change.evict()
    DISK.shrink()


def _is_on_disk(change: Change) -> bool:
    return bool(change.before and change.before.content) or any(
        edit.target.content or any(content.is_spilled for content in edit.before)
        for edit in change.edits
    )


class _Budget:
    def __init__(self, cap: int) -> None:
        self._cap = cap
        self._held = allowance(cap)
        """What undo may keep alive, including what is in use now but which the user may delete."""
        self._extra = min(self._held, RESTING_BYTES)
        self._bound = set(map(key_of, user_bindings().values()))
        self._in_use: set[int] | None = None
        """The memory that the user's data hold anyway, once that matters."""
        self._counted: dict[int, int] = {}
        self._seen: set[int] = set()
        self._waiting: list[Handle] = []

    def admit(self, change: Change) -> bool:
        """Whether there is room for what the change holds, in memory or on the disk."""
        fits = True
        self._waiting = [change.before] if change.before else []
        for edit in change.edits:
            if id(edit) not in self._seen:
                self._seen.add(id(edit))
                fits &= self._admit_edit(edit)
        for one in self._waiting:
            if id(one) not in self._seen:
                self._seen.add(id(one))
                was_kept = one.keeps
                fits &= self._admit_handle(one)
                references = one.content.references if one.content else []
                if was_kept:
                    # They have just lost an owner.
                    self._seen.difference_update(map(id, references))
                self._waiting += references
        return fits

    def _admit_edit(self, edit: Edit) -> bool:
        if edit.buffers is None:
            edit.buffers = {id(edit): edit.behind, **_held_by(edit.before)}
        fits = self._take_extra(edit.buffers)
        if not fits and self._spill(edit.before, edit.buffers):
            edit.buffers = _held_by(edit.before)
        self._waiting += [edit.target, *(one for it in edit.before for one in it.references)]
        return fits or self._take(edit.buffers)

    def _admit_handle(self, one: Handle) -> bool:
        if not one.keeps:
            return True
        is_free = one.is_only_owner()
        if not is_free and _is_data(one.peek()):
            # The user has it too. If memory is short, their `del` must free it at once.
            if not self._take(_buffers(one.peek())):
                one.release()
            return True
        if one.key in self._bound:
            one.buffers = None
            return True
        if one.buffers is None:
            one.buffers = buffers_of(one.peek(), reach_of(one.peek(), MOST_ITEMS))
        if self._take_extra(one.buffers) or (is_free and self._move_out(one)):
            return True
        return self._take(one.buffers)

    def _move_out(self, one: Handle) -> bool:
        content = _rebuildable(one.peek())
        if content is None:
            return False
        buffers = one.buffers or {}
        # The object goes first, so that its items are seen to have no other owner.
        one.release(content)
        if self._spill([content], buffers):
            return True
        one.get()
        return False

    def _spill(self, contents: list[Content], buffers: dict[int, int]) -> bool:
        size = sum(buffers.values())
        return WORTH_SPILLING_BYTES < size <= DISK.capacity(self._cap) and all(
            map(try_spill, contents)
        )

    def _take_extra(self, buffers: dict[int, int]) -> bool:
        """Like `_take`, but within the smaller room for what may rest in memory."""
        new = self._new(buffers)
        extra = self._unshared(new)
        # Looking at every frame is slow, and most sessions have room without it.
        if extra > self._extra and self._in_use is None:
            data = filter(_is_data, user_bindings().values())
            self._in_use = {at for value in data for at in _buffers(value)}
            self._extra += sum(self._counted.values()) - self._unshared(self._counted)
            extra = self._unshared(new)
        return self._count(new, extra, fits=extra <= max(0, self._extra))

    def _take(self, buffers: dict[int, int]) -> bool:
        """Counts this memory as held, if there is room for it."""
        new = self._new(buffers)
        return self._count(new, self._unshared(new), fits=True)

    def _count(self, new: dict[int, int], extra: int, fits: bool) -> bool:
        held = sum(new.values())
        if held > self._held or not fits:
            return held < _TRIFLE_BYTES
        self._extra, self._held = self._extra - extra, self._held - held
        self._counted.update(new)
        return True

    def _new(self, buffers: dict[int, int]) -> dict[int, int]:
        return {at: size for at, size in buffers.items() if at not in self._counted}

    def _unshared(self, buffers: dict[int, int]) -> int:
        shared = buffers.keys() & (self._in_use or ())
        return sum(buffers.values()) - sum(buffers[at] for at in shared)


def _is_data(value: Any) -> bool:
    return is_array(value) or plain_table(value) is not None


def _buffers(data: Any) -> dict[int, int]:
    return _held_by(contents_of(data))


def _held_by(contents: list[Content]) -> dict[int, int]:
    return {at: size for content in contents for at, size in content.buffers().items()}


def _rebuildable(value: Any) -> Content | None:
    """A content from which an equal object can be built, if nothing would miss the original."""
    if type(value) in TEXTS:
        return TextContent(value)
    is_view = is_array(value) and value.base is not None
    if is_view and owner_counts([root_of(value)])[0] > 1:
        return None
    contents = contents_of(value)
    return contents[0] if len(contents) == 1 and contents[0].can_rebuild() else None
