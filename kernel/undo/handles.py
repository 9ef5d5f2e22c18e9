"""References to the user's objects that can let go of them, and bring them back."""

from __future__ import annotations

import sys
import weakref
from typing import TYPE_CHECKING, Any

from ..kinds import is_from, is_list_or_dict, own_attributes

if TYPE_CHECKING:
    from .contents import Content


class Marker:
    """Stands where there is no value."""

    __slots__ = ()


ABSENT = Marker()
"""The name is not bound."""
GONE = Marker()
"""The object has been freed."""

_HANDLES: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()


def is_pandas(value: object) -> bool:
    return (
        not is_list_or_dict(value)
        and is_from(value, "pandas", "DataFrame", "Series")
        and "_flags" in own_attributes(value)
    )


def key_of(value: object) -> int:
    """Identifies an object while it lives, and a pandas object while a handle keeps it."""
    return id(own_attributes(value)["_flags"] if is_pandas(value) else value)


def handle(value: Any) -> Handle:
    """An object has one handle, so that all who refer to it get the same object back."""
    found = _HANDLES.get(key_of(value))
    if found is None or found.peek() is not value:
        found = PandasHandle() if is_pandas(value) else Handle()
    found.keep(value)
    return found


def let_go_of(array: object) -> None:
    """NumPy refuses to resize an array to which anything else refers, even weakly."""
    if found := _HANDLES.pop(id(array), None):
        found.forget()


class Handle:
    """Keeps an object alive, or refers to it weakly, perhaps with a content to rebuild it from."""

    def __init__(self) -> None:
        self.key = 0
        self.content: Content | None = None
        self.buffers: dict[int, int] | None = None
        """The memory that it was last measured to keep alive."""
        self._class: type = Marker
        self._kept: Any = GONE
        self._weak: weakref.ref[Any] | None = None

    @property
    def keeps(self) -> bool:
        return self._kept is not GONE

    def keep(self, value: Any) -> None:
        self.key, self._class, self._kept = key_of(value), type(value), value
        self.content = self.buffers = self._weak = None
        _HANDLES[self.key] = self

    def peek(self) -> Any:
        """The object if it is in memory."""
        value = self._weak() if self._weak else self._kept
        return GONE if value is None and self._weak else value

    def get(self) -> Any:
        value = self.peek()
        if value is GONE and self.content:
            value = self.content.rebuild()
            self.keep(value)
        return value

    def is_lost(self) -> bool:
        return self.peek() is GONE and self.content is None

    def holds(self, value: Any) -> bool:
        own = self.peek()
        if own is GONE and self._weak is None:
            # A list cannot be referred to weakly, so once released it is known only by its address.
            return id(value) == self.key and type(value) is self._class
        return own is value or _equal_scalars(own, value)

    def is_only_owner(self) -> bool:
        return self.keeps and self._reference_count() <= _ONE_OWNER

    def release(self, content: Content | None = None) -> None:
        """Stops keeping the object alive. If it is then freed, `content` can rebuild it."""
        if self.keeps:
            self._weak, self._kept = _weakly(self._kept), GONE
        self.content = content

    def forget(self) -> None:
        self.key, self._kept, self._weak = 0, GONE, None

    def _reference_count(self) -> int:
        return sys.getrefcount(self._kept)


class PandasHandle(Handle):
    """Keeps a frame's attributes instead of the frame, and builds it anew if it has been freed.

    After `df = df[mask]`, pandas 2 warns of any write to `df` for as long as the old frame lives.
    A frame's flags refer to it weakly, so they identify it.
    """

    def keep(self, value: Any) -> None:
        super().keep(value)
        self._kept = own_attributes(value)
        self._flags = self._kept["_flags"]

    def peek(self) -> Any:
        frame = self._flags._obj()
        if frame is None and self.keeps:
            frame = object.__new__(self._class)
            object.__setattr__(frame, "__dict__", self._kept)
            self._flags._obj = weakref.ref(frame)
        return GONE if frame is None else frame

    def holds(self, value: Any) -> bool:
        return key_of(value) == self.key

    def is_only_owner(self) -> bool:
        return self.keeps and self._flags._obj() is None

    def release(self, content: Content | None = None) -> None:
        self._kept, self.content = GONE, content


# How many references the interpreter counts for one owner differs between its versions.
_ONE_OWNER = handle([])._reference_count()


def _weakly(value: Any) -> weakref.ref[Any] | None:
    try:
        return weakref.ref(value)
    except TypeError:
        return None


def _equal_scalars(one: Any, other: Any) -> bool:
    cls = type(one)
    if cls is not type(other):
        return False
    if cls is float:
        return bool(one.hex() == other.hex())
    return (cls is int or cls is str or cls is bytes) and bool(one == other)
