"""The buffers behind arrays and pandas columns, compared bit by bit and never with `==`."""

from __future__ import annotations

import mmap
import sys
import zlib
from collections.abc import Iterator
from typing import Any

from ..kinds import is_a, is_from
from .disk import PAGE_BYTES
from .values import digest_of, size_of

_SAMPLED_CELLS = 20_000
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

    def __init__(self, array: Any, layout: tuple[int, ...] = ()) -> None:
        self.array = array
        self.form = (array.shape, array.dtype.str, layout)

    def same(self, other: Piece) -> bool:
        """Objects count by their address, which holds while both pieces are alive."""
        if self.form != other.form or self.shares(other):
            return self.form == other.form
        chunks = zip(chunks_of(self._upright(self.array)), chunks_of(self._upright(other.array)))
        return all(_bytes(one) == _bytes(two) for one, two in chunks)

    def shares(self, other: Piece) -> bool:
        """Whether both are the very same memory."""
        return self.form == other.form and _place(self.array) == _place(other.array)

    def digest(self) -> int:
        chunks = chunks_of(self._upright(self.array))
        if self.array.dtype.hasobject:
            return hash((self.form, *(digest_of(chunk.ravel().tolist()) for chunk in chunks)))
        return hash((self.form, *(zlib.crc32(_bytes(chunk)) for chunk in chunks)))

    def buffer(self) -> tuple[int, int]:
        """The address and size of the allocation that this piece keeps alive."""
        root = root_of(self.array)
        size = 0 if is_mapped(root) else root.nbytes
        if root.dtype.kind == "O" and root.size:
            sample = root.flat[:: (root.size // _SAMPLED_CELLS) | 1].tolist()
            size = size_of(sample) * root.size // len(sample)
        return _place(root)[0], size

    def _upright(self, array: Any) -> Any:
        return array.T if is_transposed(self.array) else array


def _bytes(array: Any) -> bytes:
    """Without the padding between a record's fields, which a copy does not keep."""
    fields = array.dtype.names
    return b"".join(_bytes(array[name]) for name in fields) if fields else array.tobytes()


def root_of(array: Any) -> Any:
    """The array that a view was taken from."""
    while is_a(array.base, sys.modules["numpy"].ndarray):
        array = array.base
    return array


def is_mapped(array: Any) -> bool:
    """Whether the array's memory is a file, or is shared with other processes."""
    base = root_of(array).base
    return type(base.obj if type(base) is memoryview else base) is mmap.mmap


def is_transposed(array: Any) -> bool:
    """Whether the array is read faster column by column."""
    return bool(array.ndim > 1 and min(array.shape) > 1 and array.strides[0] < array.strides[-1])


def chunks_of(array: Any) -> Iterator[Any]:
    """Small views that cover an array, so that a strided one is never copied whole."""
    if array.nbytes <= PAGE_BYTES or array.ndim == 0:
        yield array
        return
    step = PAGE_BYTES * len(array) // array.nbytes
    for start in range(0, len(array), step or 1):
        yield from chunks_of(array[start : start + step] if step else array[start, ...])


def pieces_of(values: Any) -> Iterator[Piece]:
    """The pieces of a NumPy array, an extension array or an index."""
    numpy = sys.modules["numpy"]
    if is_a(values, numpy.ndarray):
        yield Piece(values)
    elif type(values) is range:
        yield Piece(numpy.array([values.start, values.stop, values.step]))
    elif isinstance(values, (list, tuple)):
        for part in values:
            yield from pieces_of(part)
    elif is_from(values, "pyarrow", "ChunkedArray"):
        for chunk in values.chunks:
            # The first buffer marks the missing values, and may be dropped if there are none.
            for buffer in filter(None, chunk.buffers()[not chunk.null_count :]):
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
