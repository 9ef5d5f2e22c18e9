"""References to the user's objects that do not change what the user's code does."""

from __future__ import annotations

import weakref
from typing import Any

from ..kinds import is_from, is_list_or_dict, own_attributes


class Marker:
    """Stands where there is no value."""


ABSENT = Marker()
"""The name is not bound."""
GONE = Marker()
"""The object has been freed."""

_ARRAY_HANDLES: weakref.WeakSet[Handle] = weakref.WeakSet()


def is_pandas(value: object) -> bool:
    return (
        not is_list_or_dict(value)
        and is_from(value, "pandas", "DataFrame", "Series")
        and "_flags" in own_attributes(value)
    )


def key_of(value: object) -> int:
    """Identifies an object while it lives, and a pandas object while a handle keeps it."""
    return id(own_attributes(value) if is_pandas(value) else value)


def handle(value: Any, keep: bool) -> Handle:
    return (PandasHandle if is_pandas(value) else Handle)(value, keep)


def let_go_of(array: object) -> None:
    """NumPy refuses to resize an array to which anything else refers, even weakly."""
    for one in list(_ARRAY_HANDLES):
        if one.get() is array:
            one.forget()


class Handle:
    """Refers to an object, and with `keep` keeps it alive."""

    def __init__(self, value: Any, keep: bool) -> None:
        self.key = id(value)
        self._class = id(type(value))
        self._kept = value if keep else GONE
        self._weak = None if is_list_or_dict(value) else _weakly(value)
        if self._weak and is_from(value, "numpy", "ndarray"):
            _ARRAY_HANDLES.add(self)

    def get(self) -> Any:
        if self._weak is None:
            return self._kept
        value = self._weak()
        return GONE if value is None else value

    def holds(self, value: Any) -> bool:
        own = self.get()
        if own is GONE and self._weak is None:
            return id(value) == self.key and id(type(value)) == self._class
        return own is value or _equal_scalars(own, value)

    def keep_only_if_needed(self) -> None:
        """Stops keeping an object that can be recognised without being kept."""
        if self._weak is not None:
            self.release()

    def release(self) -> None:
        self._kept = GONE

    def forget(self) -> None:
        self._kept, self._weak = GONE, None


class PandasHandle(Handle):
    """Keeps a frame's attributes instead of the frame, and builds it anew if it has been freed.

    After `df = df[mask]`, pandas 2 warns of any write to `df` for as long as the old frame lives.
    A frame's flags live as long as its attributes and refer to it weakly, so they identify it.
    """

    def __init__(self, value: Any, keep: bool) -> None:
        attributes = own_attributes(value)
        self.key = id(attributes)
        self._type = type(value)
        self._kept = attributes if keep else GONE
        self._flags = weakref.ref(attributes["_flags"])

    def get(self) -> Any:
        flags = self._flags()
        if flags is None:
            return GONE
        frame = flags._obj()
        if frame is None and self._kept is not GONE:
            frame = object.__new__(self._type)
            object.__setattr__(frame, "__dict__", self._kept)
            flags._obj = weakref.ref(frame)
        return GONE if frame is None else frame

    def holds(self, value: Any) -> bool:
        return is_pandas(value) and key_of(value) == self.key and self._flags() is not None

    def keep_only_if_needed(self) -> None:
        self.release()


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
