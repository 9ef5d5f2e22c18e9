"""Works out what undoing some steps would do, and does it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import reach as reaching
from .handles import ABSENT, GONE, Handle, key_of
from .memory import headroom
from .places import assign, value_at
from .reach import contents_of, fingerprint_of, reach_of
from .record import Change, Edit
from .settings import is_setting


@dataclass
class Trace:
    """One name, followed back through the steps on paper. Nothing is loaded from the disk."""

    name: str
    digest: int | None
    key: int
    reached: set[int]
    """The objects that it leads to now."""
    value: Handle | None = None
    """What it goes back to. None if it stays bound as it is."""
    edits: list[Edit] = field(default_factory=list)
    conflict: str | None = None
    loss: str | None = None
    summary: str | None = None

    def step_back(self, change: Change, overwrite: bool) -> None:
        if not change.is_known:
            if change.key_after == self.key or self.value:
                self.loss = change.limit
            return
        is_exact = (
            change.digest_after is not None
            and change.digest_after == self.digest
            and self._reaches(change)
        )
        if not (is_exact or overwrite or self._is_separate(change)):
            self.conflict = _cause(change, self)
            return
        if change.rebound:
            self.loss = None
        self.loss = change.limit or self.loss
        if change.before and not change.before.is_lost():
            self.value = change.before
        elif change.rebound:
            self.value, self.loss = None, self.loss or "released"
        self.edits += change.edits
        if any(edit.target.is_lost() for edit in change.edits) and not change.rebound:
            self.loss = self.loss or "released"
        self.digest = change.digest_before if is_exact or change.rebound or overwrite else None
        self.key = change.before.key if change.before else change.key_before

    def _reaches(self, change: Change) -> bool:
        """Not if the user has put an equal copy in the place of an object that the step changed."""
        is_newest = self.value is None and not self.edits
        if change.rebound or not is_newest or not change.before or change.before.key != self.key:
            return True
        return all(edit.target.key in self.reached for edit in change.edits)

    def _is_separate(self, change: Change) -> bool:
        """Whether all that has changed since is other than what the step changed."""
        if change.rebound:
            is_same_object = change.key_after == self.key
            # After a step that may have changed it unseen, a difference says nothing of the user.
            return is_same_object and (change.is_alias or self.loss is not None)
        if self.key != (change.before.key if change.before else change.key_after):
            return False
        return self.loss is not None or (
            bool(change.edits) and all(map(self._is_untouched, change.edits))
        )

    def _is_untouched(self, edit: Edit) -> bool:
        if edit.after is None or edit.target.key not in self.reached:
            return False
        later = [one.before for one in self.edits if one.target is edit.target]
        contents = later[-1] if later else contents_of(edit.target.peek())
        return [content.mark() for content in contents] == edit.after


def _cause(change: Change, trace: Trace) -> str:
    if trace.key == key_of(ABSENT):
        return "deleted"
    if trace.key != change.key_after:
        return "rebound"
    return "unchecked" if change.digest_after is None or trace.digest is None else "changed"


def trace(name: str, changes: list[Change], overwrite: bool) -> Trace:
    """`changes` are those of the name, oldest first."""
    value = value_at(name)
    reach = reach_of(value, reaching.MOST_ITEMS)
    is_compared = any(change.is_known for change in changes)
    digest = fingerprint_of(value, reach) if is_compared else None
    found = Trace(name, digest, key_of(value), set(reach.objects), summary=changes[0].summary)
    if (
        digest is not None
        and digest == changes[0].digest_before
        and not any(one.limit for one in changes)
    ):
        # It is as it was, though perhaps as a copy.
        before = changes[0].before
        if before is None or before.is_lost() or before.holds(value) or is_setting(name):
            return found
        overwrite = True
    for change in reversed(changes):
        if not found.conflict:
            found.step_back(change, overwrite)
    return found


class Plan:
    def __init__(self, changes: list[Change], overwrite: set[str]) -> None:
        by_name: dict[str, list[Change]] = {}
        for change in changes:
            by_name.setdefault(change.name, []).append(change)
        self.traces = [trace(name, by_name[name], name in overwrite) for name in sorted(by_name)]
        self._order = {id(edit): at for at, change in enumerate(changes) for edit in change.edits}
        self._give_up_what_cannot_be_loaded()

    def affected(self) -> list[Trace]:
        return [one for one in self.traces if one.value or one.edits]

    def apply(self, protect: Callable[[str, Any], None]) -> None:
        """`protect` gets each object before it is written to. A failure becomes a loss."""
        for one in self.affected():
            if one.value and not _attempt(_assign, one.name, one.value):
                one.loss = "failed"
        waiting = self._oldest_edits()
        # Each write may bring back more objects. One that nothing leads to stays on the disk.
        while ready := [
            key for key, (_, edit) in waiting.items() if edit.target.peek() is not GONE
        ]:
            for name, edit in map(waiting.pop, ready):
                protect(name, edit.target.peek())
                if not _attempt(_put_back, edit):
                    self._fail(edit)

    def _oldest_edits(self) -> dict[int, tuple[str, Edit]]:
        """One for each object, as an edit holds its whole state. Views overlap, so order counts."""
        edits = [(one.name, edit) for one in self.traces for edit in one.edits]
        oldest: dict[int, tuple[str, Edit]] = {}
        for name, edit in sorted(edits, key=lambda pair: self._order[id(pair[1])]):
            oldest.setdefault(id(edit.target), (name, edit))
        return dict(reversed(oldest.items()))

    def _fail(self, edit: Edit) -> None:
        for one in self.traces:
            if any(other is edit for other in one.edits):
                one.loss = one.loss or "failed"

    def _give_up_what_cannot_be_loaded(self) -> None:
        room = headroom()
        for one in self.affected():
            if one.value and one.value.peek() is GONE:
                size = sum((one.value.buffers or {}).values())
                if size > room:
                    one.value, one.edits, one.loss = None, [], "too-large"
                else:
                    room -= size


def _assign(name: str, value: Handle) -> bool:
    assign(name, value.get())
    return True


def _put_back(edit: Edit) -> bool:
    """Whether the object then holds what was saved."""
    target = edit.target.peek()
    for content in edit.before:
        if content.restorable:
            content.put_back(target)
    return [one.digest() for one in edit.before] == [one.digest() for one in contents_of(target)]


def _attempt(write: Callable[..., bool], *args: Any) -> bool:
    try:
        return write(*args)
    except Exception:
        return False
