"""What one mutable object holds at one moment: containers, texts and arrays."""

from __future__ import annotations

import collections
import itertools
import operator
import sys
from typing import Any

from ..kinds import (
    class_module,
    is_a,
    is_list_or_dict,
    loaded_class,
    package_of,
)
from .handles import Handle, key_of
from .pieces import Piece, UnknownStorageError, is_mapped
from .stored import PLAIN_CONTAINERS, Stored, StoredArray, owned_by
from .values import compound, digest_of, is_immutable, is_local, size_of

_MUTABLE = (collections.OrderedDict, dict, list, set, collections.deque, bytearray)
_FROZEN = (tuple, frozenset)
_DATA_PACKAGES = ("numpy", "pandas", "pyarrow", "polars")
_SCALAR_PACKAGES = ("builtins", "datetime", "decimal", "numpy", "pandas")
_SERIALS = itertools.count(-10, -1)


class Content:
    """Made from a live object, it is a look that holds until any other code runs.

    `save` turns it into a copy in memory, and `spill` into one on the disk. Either can be put back.
    It is shallow: the mutable objects in it are its `children`, which have contents of their own.
    """

    restorable = True
    copy_bytes = 0
    """What `save` would allocate."""

    def __init__(self, data: Any) -> None:
        self._data = data
        self._stored: Any = None
        self._mark = (0, 0)
        self.serial = next(_SERIALS)
        """Stands in for the address of memory that has none."""

    @property
    def is_spilled(self) -> bool:
        return self._stored is not None

    @property
    def references(self) -> list[Handle]:
        """The objects that a spilled content still refers to."""
        return getattr(self._stored, "references", [])

    def children(self) -> list[Any]:
        return []

    def digest(self) -> int:
        return self._mark[0] if self.is_spilled else self._digest()

    def mark(self) -> tuple[int, int]:
        """Stands for the values and for the identities of the children, and holds neither."""
        if self.is_spilled:
            return self._mark
        return self._digest(), hash(tuple(map(key_of, self.children())))

    def same(self, look: Content) -> bool:
        if type(look) is not type(self):
            return False
        return self._mark == look.mark() if self.is_spilled else self._same(look)

    def buffers(self) -> dict[int, int]:
        """The sizes of the allocations that this keeps alive, by address."""
        return {} if self.is_spilled else self._buffers()

    def save(self) -> None:
        """A content that copies as it looks has nothing left to do."""

    def spill(self) -> None:
        if not self.is_spilled:
            self._mark = self.mark()
            self._stored, self._data, self.copy_bytes = self._store(), None, 0

    def put_back(self, target: Any) -> None:
        raise NotImplementedError

    def can_rebuild(self) -> bool:
        return False

    def rebuild(self) -> Any:
        """A new object with this content, for one that has been freed."""
        raise NotImplementedError

    def _load(self) -> Any:
        return self._stored.load() if self.is_spilled else self._data

    def _digest(self) -> int:
        raise NotImplementedError

    def _same(self, look: Any) -> bool:
        return bool(self.mark() == look.mark())

    def _buffers(self) -> dict[int, int]:
        raise NotImplementedError

    def _store(self) -> Any:
        raise NotImplementedError


def store_data(data: Any, children: list[Any]) -> Stored:
    """Copies the data libraries' own objects to the disk, and refers to the children."""
    referred = set(map(id, children))
    return Stored(data, lambda one: id(one) not in referred and _is_plain_data(one))


def _is_plain_data(value: Any) -> bool:
    is_data = package_of(value) in _DATA_PACKAGES and not callable(value)
    return is_data or type(value) in PLAIN_CONTAINERS or _is_plain_scalar(value)


class ItemsContent(Content):
    """A content whose data is a list of the very objects that its owner holds."""

    def children(self) -> list[Any]:
        return compound(self._data)

    def _digest(self) -> int:
        return digest_of(self._data)

    def _same(self, look: Any) -> bool:
        return len(self._data) == len(look._data) and all(map(operator.is_, self._data, look._data))

    def _buffers(self) -> dict[int, int]:
        return {self.serial: 100 + size_of(self._data)}

    def _store(self) -> Stored:
        owned = owned_by(self._data)
        return Stored(self._data, lambda one: id(one) in owned or _is_plain_scalar(one))


def _is_plain_scalar(value: Any) -> bool:
    return is_immutable(type(value)) and package_of(value) in _SCALAR_PACKAGES


def base_of(container: object) -> Any:
    """The built-in class whose methods reach a container's items past any override."""
    if is_list_or_dict(container):
        return type(container)
    return next((base for base in (*_MUTABLE, *_FROZEN) if is_a(container, base)), None)


def _items_of(container: Any, base: Any) -> list[Any]:
    """For a mapping, its keys and then its values."""
    if base is bytearray:
        return [bytes(memoryview(container))]
    if base is collections.OrderedDict:
        # An ordered dict hashes its keys again when it is read, which could run code of the user's.
        if any(is_local(class_module(cls)) for cls in set(map(type, dict.keys(container)))):
            raise UnknownStorageError
        return [*base.keys(container), *base.values(container)]
    if base is dict:
        return [*dict.keys(container), *dict.values(container)]
    return list(base.__iter__(container))


class ContainerContent(ItemsContent):
    def __init__(self, container: Any) -> None:
        self._base, self._class = base_of(container), type(container)
        super().__init__(_items_of(container, self._base))
        # These copies carry the keys' hashes along, so no `__hash__` of the user's runs.
        self._table: Any = None
        if self._base is set:
            self._table = set(container)
        elif self._class is dict and compound(self._data[: len(container)]):
            self._table = container.copy()

    def spill(self) -> None:
        self._table = None
        super().spill()

    def put_back(self, target: Any) -> None:
        items = self._load()
        self._base.clear(target)
        if self._table is not None:
            self._base.update(target, self._table)
        elif issubclass(self._base, dict):
            half = len(items) // 2
            for key, value in zip(items[:half], items[half:]):
                self._base.__setitem__(target, key, value)
        elif self._base is set:
            set.update(target, items)
        else:
            self._base.extend(target, items[0] if self._base is bytearray else items)

    def can_rebuild(self) -> bool:
        return self._class in PLAIN_CONTAINERS or self._class is bytearray

    def rebuild(self) -> Any:
        if self._class in _FROZEN:
            return self._class(self._load())
        container = self._class()
        self.put_back(container)
        return container

    def _digest(self) -> int:
        if self._base in (set, frozenset):
            # The order of a set's items changes when it is filled again.
            children = set(map(id, self.children()))
            simple = frozenset(item for item in self._data if id(item) not in children)
            return hash((simple, len(children)))
        return super()._digest()

    def _same(self, look: Any) -> bool:
        if self._base is set:
            return set(map(id, self._data)) == set(map(id, look._data))
        return bool(self._data == look._data) if self._base is bytearray else super()._same(look)


class TextContent(ItemsContent):
    """A string cannot change, but a long one has to be moved to the disk."""

    def __init__(self, text: str | bytes) -> None:
        super().__init__([text])

    def can_rebuild(self) -> bool:
        return True

    def rebuild(self) -> Any:
        return self._load()[0]


def is_array(value: object) -> bool:
    """Not a subclass, which may have more state."""
    return type(value) is loaded_class("numpy", "ndarray")


def mutable_cells(array: Any) -> list[Any]:
    """The cells of an object array, if a sample of them shows any that can change."""
    if array.dtype.kind != "O" or not compound(array.flat[:: (array.size // 1000) | 1].tolist()):
        return []
    return compound(array.ravel("K").tolist())


class ArrayContent(Content):
    def __init__(self, array: Any) -> None:
        if array.dtype.kind != "O" and (array.dtype.hasobject or array.dtype.kind == "T"):
            raise UnknownStorageError
        super().__init__(_as_plain(array))
        self._is_plain = is_array(array) and not is_mapped(array)
        self._form = array.dtype, array.shape
        # A read-only array changes only through another one, which is watched in its own right.
        self._is_writeable = array.flags.writeable
        self.copy_bytes = array.nbytes if self._is_writeable else 0

    def children(self) -> list[Any]:
        return mutable_cells(self._data)

    def same(self, look: Content) -> bool:
        return not self._is_writeable or super().same(look)

    def save(self) -> None:
        if self.copy_bytes:
            self._data, self.copy_bytes = self._data.copy("K"), 0

    def put_back(self, target: Any) -> None:
        dtype, shape = self._form
        if target.dtype != dtype:
            target.dtype = dtype
        if target.shape != shape:
            target.shape = shape
        if isinstance(self._stored, StoredArray):
            self._stored.read_into(_as_plain(target))
        else:
            _as_plain(target)[...] = self._load()

    def can_rebuild(self) -> bool:
        return self._is_plain

    def rebuild(self) -> Any:
        array = self._load()
        if not self._is_writeable:
            array.flags.writeable = False
        return array

    def _digest(self) -> int:
        return Piece(self._data).digest()

    def _same(self, look: Any) -> bool:
        return Piece(self._data).same(Piece(look._data))

    def _buffers(self) -> dict[int, int]:
        return dict([Piece(self._data).buffer()])

    def _store(self) -> Any:
        has_objects = self._data.dtype.hasobject
        return store_data(self._data, self.children()) if has_objects else StoredArray(self._data)


def _as_plain(array: Any) -> Any:
    ndarray = sys.modules["numpy"].ndarray
    return array if is_array(array) else ndarray.view(array, ndarray)
