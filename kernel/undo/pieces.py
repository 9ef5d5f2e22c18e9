"""The buffers behind arrays and pandas columns, compared bit by bit and never with `==`."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterator
from typing import Any

from ..kinds import is_from

_CHUNK_BYTES = 1 << 20
OBJECT_BYTES = 56
"""A guess at the size of the object behind one pointer."""
# Where pandas' extension arrays and indexes keep their data.
_STORES = (
    ("_range",),
    ("_codes", "_levels"),
    ("_ndarray",),
    ("_pa_array",),
    ("_data", "_mask"),
    ("_data",),
    ("_left", "_right"),
    ("_sparse_values", "_sparse_index"),
    ("indices",),
    ("blocs", "blengths"),
)


class UnknownStorageError(Exception):
    """An extension array that keeps its data in a way of its own."""


class Piece:
    """One NumPy array."""

    def __init__(self, array: Any, layout: object = None) -> None:
        self.array = array
        self.form = (array.shape, array.dtype.str, layout)
        self._digest: int | None = None

    def same(self, other: Piece) -> bool:
        return self.form == other.form and (self.shares(other) or self.digest() == other.digest())

    def shares(self, other: Piece) -> bool:
        """Whether both are the very same memory."""
        if self.array is None or other.array is None or self.form != other.form:
            return False
        return self.array is other.array or _place(self.array) == _place(other.array)

    def digest(self) -> int:
        if self._digest is None:
            self._digest = _checksum(self.array, 0)
        return self._digest

    def seal(self) -> None:
        """Lets go of the data, and keeps what is needed to recognise it."""
        self.digest()
        self.array = None

    def buffer(self) -> tuple[int, int]:
        """The address and size of the allocation that this piece keeps alive."""
        root = self.array
        while is_from(root.base, "numpy", "ndarray"):
            root = root.base
        objects = root.size * OBJECT_BYTES if root.dtype.hasobject else 0
        return _place(root)[0], root.nbytes + objects


def pieces_of(values: Any) -> Iterator[Piece]:
    """The pieces of a NumPy array, an extension array or an index."""
    numpy = sys.modules["numpy"]
    if is_from(values, "numpy", "ndarray"):
        yield Piece(values)
    elif type(values) is range:
        yield Piece(numpy.array([values.start, values.stop, values.step]))
    elif isinstance(values, (list, tuple)):
        for part in values:
            yield from pieces_of(part)
    elif is_from(values, "pyarrow", "ChunkedArray"):
        for chunk in values.chunks:
            for buffer in filter(None, chunk.buffers()):
                yield Piece(numpy.frombuffer(buffer, "uint8"), (chunk.offset, len(chunk)))
    else:
        yield from pieces_of(_stored(values))


def all_same(ones: list[Piece], others: list[Piece]) -> bool:
    return len(ones) == len(others) and all(map(Piece.same, ones, others))


def _stored(values: Any) -> list[Any]:
    if type(values).__module__ != "__main__":
        for names in _STORES:
            if all(hasattr(values, name) for name in names):
                return [getattr(values, name) for name in names]
    raise UnknownStorageError


def _place(array: Any) -> tuple[int, tuple[int, ...]]:
    return array.__array_interface__["data"][0], array.strides


def _checksum(array: Any, running: int) -> int:
    """In chunks, so that a strided array is never copied whole. Objects count by their address."""
    if array.nbytes <= _CHUNK_BYTES or array.ndim == 0:
        return zlib.crc32(array.tobytes(), running)
    step = _CHUNK_BYTES * len(array) // array.nbytes
    for start in range(0, len(array), step or 1):
        running = _checksum(array[start : start + step] if step else array[start, ...], running)
    return running
