"""Works out what undoing some steps would do, and does it."""

from __future__ import annotations

from typing import Any

from ..namespace import user_namespace
from .contents import AttributeMark, Content
from .handles import ABSENT, GONE, Handle, key_of
from .record import Change
from .snapshot import look_at


class Plan:
    """Walks back through the changes on paper, newest first. Nothing is touched until `apply`."""

    def __init__(self, changes: list[Change], bindings: dict[str, Any], overwrite: set[str]):
        self.changes = changes
        self.present = bindings
        self.values: dict[str, Any] = {}
        """What each name goes back to: GONE where that is not known."""
        self.conflicts: dict[str, str] = {}
        self.losses: dict[str, str] = {}
        self._contents: dict[int, tuple[Any, Content]] = {}
        self._writes: list[tuple[str, Any, Content]] = []
        self._looks: dict[int, tuple[Any, Content]] = {}
        # Frames that were built anew must live until the plan is done.
        self._revived = [change.before.get() for change in changes]
        for change in reversed(changes):
            if change.name in self.conflicts:
                continue
            cause = None if change.name in overwrite else self._conflict(change)
            if cause:
                self.conflicts[change.name] = cause
            else:
                self._step_back(change)

    def affected(self) -> list[str]:
        """The names whose value or contents `apply` will change."""
        edited = {name for name, _, _ in self._writes}
        return [
            name
            for name, value in sorted(self.values.items(), key=lambda pair: pair[0])
            if value is not GONE
            and (
                value is not self.present.get(name, ABSENT)
                or (name in edited and value is not ABSENT)
            )
        ]

    def edits_in_place(self) -> bool:
        return bool(self._writes)

    def apply(self) -> None:
        """A write that fails, or does not give what was saved, becomes a loss."""
        self._looks.clear()
        # Two names for one object share its writes.
        writes = {id(content): (target, content) for _, target, content in self._writes}
        failed = {key for key, write in writes.items() if not _put_back(*write)}
        for name, _, content in self._writes:
            if id(content) in failed:
                self.losses[name] = "failed"
        namespace = user_namespace()
        for name, value in self.values.items():
            if value is ABSENT:
                namespace.pop(name, None)
            elif value is not GONE:
                namespace[name] = value

    def _value(self, name: str) -> Any:
        return self.values.get(name, self.present.get(name, ABSENT))

    def _conflict(self, change: Change) -> str | None:
        """What the user has done since the step that undoing it would lose."""
        value = self._value(change.name)
        if value is GONE or not (change.rebound or change.edits):
            return None
        is_back = change.before.holds(value)
        if not (is_back or change.after.holds(value)):
            return "deleted" if value is ABSENT else "rebound"
        if change.name in self.losses:
            # A later step may have changed it unrecorded, so a difference says nothing of the user.
            return None
        if not all(self._is(edit.target, edit.after, edit.before) for edit in change.edits):
            return "changed"
        if is_back and not change.edits:
            return None
        if change.made is None:
            return "unchecked"
        return None if all(self._is(one, mark) for one, mark in change.made) else "changed"

    def _is(self, target: Handle, *contents: Content) -> bool:
        """Whether the object, with the later steps undone, holds one of these contents."""
        value = target.get()
        if value is GONE:
            return True
        if isinstance(contents[0], AttributeMark):
            return contents[0].same(AttributeMark(value))
        return any(content.same(self._content(value)) for content in contents)

    def _content(self, value: Any) -> Content:
        key = key_of(value)
        if key not in self._contents and key not in self._looks:
            self._looks[key] = value, look_at(value)
        return (self._contents.get(key) or self._looks[key])[1]

    def _step_back(self, change: Change) -> None:
        name, limit = change.name, change.limit
        if change.rebound:
            self.losses.pop(name, None)
        elif not change.edits and not change.after.holds(self._value(name)):
            return
        if change.rebound or change.edits:
            self.values[name] = change.before.get()
            if self.values[name] is GONE:
                limit = limit or "evicted"
        for edit in change.edits:
            target = edit.target.get()
            if target is GONE:
                limit = limit or "released"
                continue
            planned = self._contents.get(key_of(target))
            if planned or not edit.before.same(self._content(target)):
                self._contents[key_of(target)] = target, edit.before
                self._writes.append((name, target, edit.before))
        if limit:
            self.losses[name] = limit


def _put_back(target: Any, content: Content) -> bool:
    try:
        content.put_back(target)
        return content.same(look_at(target))
    except Exception:
        return False
