"""Values that have been moved to the disk."""

from __future__ import annotations

import gc
import io
import pickle
import sys
import weakref
from collections.abc import Callable
from typing import Any

from ..kinds import is_from, loaded_class, package_of
from .disk import DISK, PAGE_BYTES, PageReader, PageWriter
from .handles import Handle, handle
from .pieces import chunks_of, is_transposed
from .values import ATOMS

PLAIN_CONTAINERS = frozenset((list, tuple, dict, set, frozenset))
_SMALL_ARRAY_BYTES = 1 << 15


class StoredArray:
    """Goes to and from the disk in chunks, so that no second copy is ever in memory."""

    def __init__(self, array: Any) -> None:
        self._dtype, self._shape, self._transposed = array.dtype, array.shape, is_transposed(array)
        self._chunks = [DISK.write(chunk.tobytes()) for chunk in chunks_of(self._upright(array))]

    def load(self) -> Any:
        order = "F" if self._transposed else "C"
        array = sys.modules["numpy"].empty(self._shape, self._dtype, order)
        self.read_into(array)
        return array

    def read_into(self, array: Any) -> None:
        for chunk, pages in zip(chunks_of(self._upright(array)), self._chunks):
            chunk[...] = _array_over(
                b"".join(page.read() for page in pages), chunk.dtype, chunk.shape
            )

    def _upright(self, array: Any) -> Any:
        return array.T if self._transposed else array


class Stored:
    """A pickle of what `is_copied` allows. Other objects keep their identity through handles."""

    def __init__(self, value: Any, is_copied: Callable[[Any], bool]) -> None:
        raw = PageWriter()
        with io.BufferedWriter(raw, PAGE_BYTES) as file:
            pickler = _Pickler(file, is_copied)
            pickler.dump(value)
        self._pages = raw.pages
        self._outside = pickler.outside
        self.references = [one for one in pickler.outside if type(one) is not StoredArray]

    def load(self) -> Any:
        unpickler = _Unpickler(io.BufferedReader(PageReader(self._pages), PAGE_BYTES))
        unpickler.outside = self._outside
        return unpickler.load()


def owned_by(items: list[Any]) -> set[int]:
    """The ids of the plain containers and arrays that nothing but this list leads to."""
    owned, waiting = {id(items)}, [items]
    array = loaded_class("numpy", "ndarray")
    while waiting:
        inner = gc.get_referents(waiting.pop())
        for count, item in zip(owner_counts(inner), inner):
            if count > 1 or weakref.getweakrefcount(item):
                continue
            if type(item) in PLAIN_CONTAINERS:
                waiting.append(item)
                owned.add(id(item))
            elif type(item) is array and item.base is None and not item.dtype.hasobject:
                owned.add(id(item))
    return owned


def owner_counts(items: list[Any]) -> list[int]:
    """How many references there are to each item, beside the one from this list."""
    return [count - _NO_OWNER for count in map(sys.getrefcount, items)]


_NO_OWNER = next(map(sys.getrefcount, [[]]))


class _Pickler(pickle.Pickler):
    def __init__(self, file: Any, is_copied: Callable[[Any], bool]) -> None:
        super().__init__(file, protocol=5)
        self.outside: list[Any] = []
        self._is_copied = is_copied

    def persistent_id(self, value: Any) -> int | None:
        cls = type(value)
        if cls in ATOMS or cls is tuple or cls is pickle.PickleBuffer:
            return None
        if cls is not StoredArray and self._is_copied(value):
            return None
        self.outside.append(value if cls is StoredArray else handle(value))
        return len(self.outside) - 1

    def reducer_override(self, value: Any) -> Any:
        if type(value) is loaded_class("numpy", "ndarray") and not value.dtype.hasobject:
            if value.nbytes > _SMALL_ARRAY_BYTES:
                return StoredArray.load, (StoredArray(value),)
            return _array_from, (value.tobytes(), value.dtype, value.shape)
        # pandas would join the chunks, which copies the column and changes its digest.
        if package_of(value) == "pandas" and is_from(
            getattr(value, "_pa_array", None), "pyarrow", "ChunkedArray"
        ):
            return _instance, (type(value), tuple(vars(value).items()))
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    outside: list[Any]

    def persistent_load(self, index: int) -> Any:
        found = self.outside[index]
        if not isinstance(found, Handle):
            return found
        if found.is_lost():
            raise LookupError("A part of the value has been freed.")
        return found.get()


def _array_over(data: bytes, dtype: Any, shape: tuple[int, ...]) -> Any:
    return sys.modules["numpy"].ndarray(shape, dtype, data)


def _array_from(data: bytes, dtype: Any, shape: tuple[int, ...]) -> Any:
    return _array_over(data, dtype, shape).copy()


def _instance(cls: type, attributes: tuple[tuple[str, Any], ...]) -> Any:
    instance: Any = object.__new__(cls)
    vars(instance).update(attributes)
    return instance
