"""What one step changed: all that is kept of its snapshot."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ..kinds import is_a, is_imported, own_attributes, type_name
from .contents import AttributeMark, Content, Unreadable, base_of
from .handles import ABSENT, GONE, Handle, handle, key_of
from .pieces import UnknownStorageError
from .reach import reach_of
from .snapshot import MOST_ITEMS, Sharing, Snapshot, Variable, look_at

_TRIFLE_BYTES = 4096


@dataclass
class Edit:
    """An object that the step changed in place."""

    target: Handle
    before: Content
    after: Content


@dataclass
class Change:
    """What a step did to one name, and to the objects that the name led to."""

    name: str
    before: Handle
    after: Handle
    rebound: bool
    edits: list[Edit]
    limit: str | None
    """Why it cannot wholly come back: "too-large", "opaque", "released" or "evicted"."""
    summary: str | None = None
    """The value before the step, in a line. None if the name was not bound."""
    made: list[tuple[Handle, Content]] | None = field(default_factory=list)
    """Marks of the objects that the step brought in. None if there were too many to mark."""
    holdings: list[tuple[int, dict[int, int]]] = field(default_factory=list)
    """Memory that this keeps alive, unless the object with that key is in use anyway."""

    def buffers(self, live_keys: set[int]) -> dict[int, int]:
        held = {
            at: n for key, part in self.holdings if key not in live_keys for at, n in part.items()
        }
        for edit in self.edits:
            held.update(edit.after.buffers() | edit.before.buffers())
        for _, mark in self.made or []:
            held.update(mark.buffers())
        return held

    def evict(self, in_use: set[int]) -> None:
        """Frees memory, and keeps what is needed to say what cannot come back."""
        if self.edits:
            self.limit = "evicted"
        self.before.release()
        self.after.release()
        self.edits, self.holdings = [], []
        marks = (mark.buffers() for _, mark in self.made or [])
        if sum(n for held in marks for at, n in held.items() if at not in in_use) > _TRIFLE_BYTES:
            self.made = None


def changes_since(snapshot: Snapshot, bindings: dict[str, Any]) -> list[Change]:
    sharing = Sharing(bindings)
    edits = dict(_edits(snapshot, sharing))
    changes = []
    for name in {**snapshot.variables, **bindings}:
        variable, value = snapshot.variables.get(name), bindings.get(name, ABSENT)
        # Imports stay, since the user's later cells may count on them.
        if variable is None and is_imported(value):
            continue
        change = _change(name, variable, value, edits)
        if change is None:
            continue
        if change.rebound or change.edits:
            _mark_new_objects(change, value, snapshot, sharing)
        changes.append(change)
    return changes


def _edits(snapshot: Snapshot, sharing: Sharing) -> Iterator[tuple[int, Edit]]:
    for key, (target, before) in snapshot.saved.items():
        value = target.get()
        if value is GONE or before.same(look_at(value)):
            continue
        before.settle()
        yield key, Edit(target, before, _mark(value, sharing))


def _mark(value: Any, sharing: Sharing) -> Content:
    try:
        content = look_at(value, sharing.allows(value, is_used=True))
    except UnknownStorageError:
        content = Unreadable()
    content.seal()
    return content


def _change(
    name: str, variable: Variable | None, value: Any, edits: dict[int, Edit]
) -> Change | None:
    if variable is None:
        return Change(name, handle(ABSENT, keep=True), handle(value, keep=True), True, [], None)
    own = [edits[key] for key in variable.keys if key in edits]
    rebound = not variable.value.holds(value)
    limit = variable.limit
    if variable.value.get() is GONE and (rebound or variable.keys):
        limit = "released" if variable.fragile or variable.keys else "too-large"
    if not (rebound or own or limit):
        return None
    change = Change(name, variable.value, handle(value, keep=rebound), rebound, own, limit)
    change.summary = variable.summary or type_name(variable.value.get())
    if rebound or own:
        change.holdings.append((variable.value.key, variable.buffers))
    else:
        change.before.release()
    return change


def _mark_new_objects(change: Change, value: Any, snapshot: Snapshot, sharing: Sharing) -> None:
    """So that undo can tell whether the user has since worked on what the step made."""
    reach = reach_of(value, MOST_ITEMS)
    change.after.keep_only_if_needed()
    if reach.fragile:
        change.after.release()
        return
    if change.rebound and snapshot.knows(value):
        return
    if not reach.complete or (reach.mutable and reach.size > snapshot.memory):
        change.after.release()
        change.made = None
        return
    change.made = [
        (handle(one, keep=bool(base_of(one))), _mark(one, sharing))
        for key, one in reach.mutable.items()
        if key not in snapshot.saved
    ]
    if not reach.mutable and reach.opaque and own_attributes(value):
        change.made.append((handle(value, keep=False), AttributeMark(value)))
    if base_of(value) or is_a(value, tuple, str, bytes):
        change.holdings.append((key_of(value), reach.buffers))
