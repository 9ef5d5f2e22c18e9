"""What a mutable object holds at one moment: containers, arrays and Polars tables."""

from __future__ import annotations

import collections
import operator
import weakref
from typing import Any

from ..kinds import is_a, is_list_or_dict, own_attributes, plain_table
from .pieces import Piece

_MUTABLE_CONTAINERS = (collections.OrderedDict, dict, list, set, collections.deque, bytearray)


class Content:
    """Made from a live object, it is a look that holds until any other code runs.

    `save` turns it into a copy that can be put back, `seal` into a mark that can only be compared.
    """

    def same(self, other: Any) -> bool:
        raise NotImplementedError

    def save(self) -> None:
        """A content that copies as it looks has nothing left to do."""

    def settle(self) -> None:
        """Called on a saved content once the step is known to have changed its object."""

    def seal(self) -> None:
        """A content that cannot be compared without its data keeps it."""

    def put_back(self, target: Any) -> None:
        raise NotImplementedError

    def buffers(self) -> dict[int, int]:
        """The sizes of the allocations that this keeps alive, by address."""
        return {}


class Unreadable(Content):
    """A frame that has been given a column of an unknown kind."""

    def same(self, other: Content) -> bool:
        return False


def base_of(container: object) -> Any:
    """The built-in class whose methods reach a container's items past any override."""
    if is_list_or_dict(container):
        return type(container)
    return next((base for base in _MUTABLE_CONTAINERS if is_a(container, base)), None)


def items_of(container: Any, base: Any) -> list[Any]:
    """For a mapping, its keys and then its values."""
    if base is bytearray:
        return [bytes(bytearray.__getitem__(container, slice(None)))]
    if base is collections.OrderedDict and _has_plain_keys(container):
        return [*base.keys(container), *base.values(container)]
    if issubclass(base, dict):
        return [*dict.keys(container), *dict.values(container)]
    return list(base.__iter__(container))


def _has_plain_keys(mapping: Any) -> bool:
    """An ordered dict hashes its keys again when it is read."""
    return all(type(key) is str or type(key) is int for key in dict.keys(mapping))


def can_copy(container: Any, base: Any) -> bool:
    return base is not collections.OrderedDict or _has_plain_keys(container)


class ContainerContent(Content):
    """The items themselves. Those that are mutable have contents of their own."""

    def __init__(self, container: Any) -> None:
        self.base = base_of(container)
        self.items = items_of(container, self.base)
        self.table: Any = None
        self._live = container

    def same(self, other: ContainerContent) -> bool:
        if len(self.items) != len(other.items):
            return False
        if self.base is bytearray:
            return self.items == other.items
        if self.base is set:
            return set(map(id, self.items)) == set(map(id, other.items))
        return all(map(operator.is_, self.items, other.items))

    def save(self) -> None:
        # These copies carry the keys' hashes along, so no `__hash__` of the user's runs.
        if self.base is set:
            self.table = set(self._live)
        elif type(self._live) is dict:
            self.table = self._live.copy()
        self._live = None

    def seal(self) -> None:
        self._live = None

    def put_back(self, target: Any) -> None:
        self.base.clear(target)
        if self.table is not None:
            self.base.update(target, self.table)
        elif issubclass(self.base, dict):
            half = len(self.items) // 2
            for key, value in zip(self.items[:half], self.items[half:]):
                self.base.__setitem__(target, key, value)
        else:
            self.base.extend(target, self.items[0] if self.base is bytearray else self.items)

    def buffers(self) -> dict[int, int]:
        size = len(self.items[0]) if self.base is bytearray else 24 * len(self.items)
        return {id(self): size + 200}


class ArrayContent(Content):
    def __init__(self, array: Any) -> None:
        self.piece = Piece(array)

    def same(self, other: ArrayContent) -> bool:
        return self.piece.same(other.piece)

    def save(self) -> None:
        self.piece = Piece(self.piece.array.copy("K"))

    def seal(self) -> None:
        self.piece.seal()

    def put_back(self, target: Any) -> None:
        saved = self.piece.array
        if target.dtype != saved.dtype:
            target.dtype = saved.dtype
        if target.shape != saved.shape:
            target.shape = saved.shape
        target[...] = saved

    def buffers(self) -> dict[int, int]:
        return {} if self.piece.array is None else dict([self.piece.buffer()])


class PolarsContent(Content):
    """A clone, which shares the data until either side is written to."""

    def __init__(self, table: Any) -> None:
        self._held = [plain_table(table).clone()]
        self._source = weakref.ref(table)

    @property
    def table(self) -> Any:
        return self._held[0] if self._held else None

    def same(self, other: PolarsContent) -> bool:
        if self.table is None or other.table is None:
            return False
        one, two = (t.to_frame() if len(t.shape) == 1 else t for t in (self.table, other.table))
        return bool(one.schema == two.schema and one.equals(two))

    def seal(self) -> None:
        held = self._held
        self._source = weakref.ref(self._source(), lambda _: held.clear())

    def put_back(self, target: Any) -> None:
        own_attributes(target).update(own_attributes(self.table.clone()))

    def buffers(self) -> dict[int, int]:
        is_free = self.table is None or self._source.__callback__ is not None
        return {} if is_free else {id(self): self.table.estimated_size()}


class AttributeMark(Content):
    """Notices that an opaque object's attributes have been set, without holding any of them."""

    def __init__(self, value: object) -> None:
        self.marks = [
            (id(name), hash(item) if type(item) is int or type(item) is float else id(item))
            for name, item in own_attributes(value).items()
        ]

    def same(self, other: AttributeMark) -> bool:
        return self.marks == other.marks
