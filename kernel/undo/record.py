"""What one step changed: all that is kept of its snapshot."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..kinds import is_imported, is_module, type_name
from ..namespace import user_bindings
from ..summaries import summary
from . import reach as reaching
from .contents import Content, ItemsContent
from .handles import ABSENT, GONE, Handle, handle, key_of
from .places import module_bindings, value_at
from .reach import Looks, contents_of, fingerprint, reach_of
from .snapshot import Snapshot, Variable


@dataclass
class Edit:
    """An object that the step changed in place."""

    target: Handle
    before: list[Content]
    after: list[tuple[int, int]] | None
    """The marks of what it then held. None if the step put new mutable objects into it."""
    behind: int = 0
    """Its share of the memory that the children of `before` keep alive."""
    buffers: dict[int, int] | None = None
    """The memory that it was last measured to keep alive."""


@dataclass
class Change:
    """What a step did to one name, and to the objects that the name led to.

    Of what the step left, only numbers are kept, so that the user can free it.
    """

    name: str
    before: Handle | None
    """None if the name cannot be set back, or need not be."""
    digest_before: int | None
    digest_after: int | None
    key_before: int
    key_after: int
    rebound: bool
    is_alias: bool = False
    """The name was bound to an object that was there already."""
    edits: list[Edit] = field(default_factory=list)
    limit: str | None = None
    """Why it cannot wholly come back: "too-large", "opaque", "released" or "evicted"."""
    summary: str | None = None
    """The value before the step, in a line. None if the name was not bound."""
    is_known: bool = True
    """False if the step only may have changed it."""

    def evict(self) -> None:
        """Frees what it holds, and keeps what is needed to say what cannot come back."""
        if self.is_known:
            self.before, self.edits, self.limit = None, [], "evicted"


def changes_since(snapshot: Snapshot) -> list[Change]:
    bindings = user_bindings()
    for module in snapshot.local_modules:
        bindings.update(module_bindings(module))
    bindings.update({name: value_at(name) for name in snapshot.variables if "." in name})
    snapshot.saver.take_back(bindings)
    edits, looks = _edits(snapshot), snapshot.saver.looks()
    changes = []
    for name in {**snapshot.variables, **bindings}:
        variable, value = snapshot.variables.get(name), bindings.get(name, ABSENT)
        if variable:
            change = _change(name, variable, value, edits, looks)
        else:
            # Imports stay, since the user's later cells may count on them.
            change = (
                None
                if is_imported(value) and _stays(name, value)
                else change_of(name, ABSENT, value)
            )
        if change:
            change.is_alias = change.rebound and snapshot.knows(value)
            changes.append(change)
    return changes


def _stays(name: str, value: Any) -> bool:
    return "." not in name or is_module(value)


def change_of(name: str, before: Any, after: Any) -> Change:
    text = None if before is ABSENT else summary(before)
    digests = fingerprint(before), fingerprint(after)
    return Change(name, handle(before), *digests, key_of(before), key_of(after), True, summary=text)


def _edits(snapshot: Snapshot) -> dict[int, Edit]:
    edits = {}
    for key, (target, before) in snapshot.saver.saved.items():
        value = target.peek()
        after = [] if value is GONE else contents_of(value)
        if value is GONE or (
            len(before) == len(after) and all(one.same(two) for one, two in zip(before, after))
        ):
            continue
        known = snapshot.saver.saved
        has_new = any(key_of(child) not in known for one in after for child in one.children())
        edits[key] = Edit(
            target, before, None if has_new or not after else [one.mark() for one in after]
        )
    return edits


def _change(
    name: str, variable: Variable, value: Any, edits: dict[int, Edit], looks: Looks
) -> Change | None:
    own = [edits[key] for key in sorted(variable.keys & edits.keys())]
    rebound = not variable.value.holds(value)
    if not (rebound or own or variable.limit):
        return None
    old = variable.value.peek() if rebound else value
    change = Change(name, None, None, None, variable.value.key, key_of(value), rebound, edits=own)
    change.limit, change.is_known = variable.limit, rebound or bool(own)
    change.summary = None if old is ABSENT else variable.summary or type_name(old)
    if not change.is_known:
        return change
    if not all(content.restorable for edit in own for content in edit.before):
        change.limit = "opaque"
    if rebound and variable.value.is_lost():
        change.limit = (
            "too-large" if variable.limit == "too-large" or not variable.fragile else "released"
        )
    change.before, change.digest_before = variable.value, variable.digest
    if change.digest_before is None and old is not GONE:
        reach = reach_of(old, reaching.MOST_ITEMS, looks)
        change.digest_before = reaching.fingerprint_of(old, reach)
        _share_out(own, sum(reach.buffers().values()) if own else 0)
    change.digest_after = fingerprint(value)
    return change


def _share_out(edits: list[Edit], size: int) -> None:
    """A saved container may be all that keeps a large item alive, now or later."""
    holders = [
        edit
        for edit in edits
        if any(
            isinstance(one, ItemsContent) and not one.is_spilled and one.children()
            for one in edit.before
        )
    ]
    for edit in holders:
        edit.behind = max(edit.behind, size // len(holders))
