"""Tells which parts of a value have changed, at a cost that does not grow with its size.

The walk and the digests are undo's. Undo must see every byte, where this samples large data.
"""

from __future__ import annotations

import itertools
import types
import zlib
from typing import Any

from ..kinds import (
    class_attribute,
    class_module,
    is_a,
    is_from,
    is_polars,
    own_attributes,
    plain_table,
)
from ..undo.contents import base_of
from ..undo.names import Names
from ..undo.outline import column_at
from ..undo.pieces import Piece, UnknownStorageError, pieces_of, root_of
from ..undo.polars_content import PolarsContent
from ..undo.reach import reach_of
from ..undo.values import compound, digest_of, is_local

WHOLE = 0
"""The part of a value that is not one of its columns, keys or attributes."""

# What is read of one variable. Its parts share these.
_MOST_BYTES = 8 << 20
_MOST_ITEMS = 10_000
_MOST_PARTS = 200
_BYTES_PER_OBJECT = 128
_STRETCHES = 32


class Fingerprint:
    def __init__(self, value: Any, earlier: Fingerprint | None = None) -> None:
        """To be compared with an `earlier` one, it has to sample in the same way."""
        self._shares: int = earlier._shares if earlier else 0
        self.objects = {id(value), identity(value)} if compound([value]) else set()
        """The identities of the mutable objects in the value."""
        self.names = Names()
        """What the user's functions in it can reach."""
        self.parts = self._parts(value)
        """A digest of each part, by a number that stands for its name."""

    def _parts(self, value: Any) -> dict[int, int]:
        if (table := plain_table(value)) is not None:
            return _table_parts(table, _MOST_BYTES // self._share_among(_width(table)))
        members = _members(value)
        shares = self._share_among(len(compound(list(members.values()))))
        return {part: self._digest(member, shares) for part, member in members.items()}

    def _share_among(self, parts: int) -> int:
        # A few more parts do not change how the others are sampled.
        if not self._shares or parts > 2 * self._shares + 10:
            self._shares = max(parts, 1)
        return self._shares

    def _digest(self, value: Any, shares: int) -> int:
        if not compound([value]):
            return digest_of([value])
        sample = _sample_of(value, _MOST_ITEMS // shares)
        reach = reach_of(sample, 2 * _MOST_ITEMS // shares)
        self.names.add(reach.names)
        self.objects.update(identity(one) for one, _ in reach.objects.values() if one is not sample)
        self.objects.add(identity(value))
        # Where a walk ends early, as in a figure, depends on when garbage was last collected.
        found = list(reach.objects.values())[: None if reach.complete else 1]
        data = [one for one, _ in found if _is_data(one)]
        rest = [contents for one, contents in found if not _is_data(one)]
        budget = _MOST_BYTES // shares // max(len(data), 1)
        digests = [content.digest() for contents in rest for content in contents]
        return hash((digest_of([value]), *digests, *(_data_digest(one, budget) for one in data)))


def identity(value: object) -> int:
    """Views of one array have the same."""
    return id(root_of(value) if is_from(value, "numpy", "ndarray") else value)


def _members(value: Any) -> dict[int, Any]:
    if type(value) is dict and len(value) <= _MOST_PARTS and not compound(list(value)):
        return {_number(key): item for key, item in value.items()}
    attributes = {} if base_of(value) or _is_data(value) else own_attributes(value)
    if not attributes or is_a(value, types.FunctionType, types.ModuleType):
        return {WHOLE: value}
    is_own = is_local(class_module(type(value)))
    state = (item for item in attributes.items() if is_own or _is_state(value, *item))
    members = {_number(name): item for name, item in itertools.islice(state, _MOST_PARTS)}
    # A generator's state is in no attribute.
    return {**members, WHOLE: value if is_generator(value) else type(value)}


def is_generator(value: object) -> bool:
    from_numpy = is_from(value, "numpy.random", "Generator", "RandomState")
    return from_numpy or is_from(value, "random", "Random")


def _is_state(owner: object, name: str, value: Any) -> bool:
    """Whether an attribute of a library's object is more than what it keeps for its own working.

    Merely reading such an object fills its caches, and moves its counters and pools.
    """
    if "cache" in name or class_attribute(class_attribute(owner, name), "__get__") is not None:
        return False
    return (
        not name.startswith("_") or name == "__wrapped__" or bool(base_of(value) or _is_data(value))
    )


def _sample_of(value: Any, most: int) -> Any:
    """A list that stands for a long container. Anything else stands for itself."""
    base = base_of(value)
    if not base or (length := base.__len__(value)) <= most // 100:
        return value
    if base in (list, tuple, bytearray):
        items = list(base.__getitem__(value, slice(0, None, length // most + 1)))
    elif issubclass(base, dict):
        items = list(itertools.chain(*itertools.islice(dict.items(value), most // 2)))
    else:
        items = list(itertools.islice(base.__iter__(value), most))
    return [length, digest_of(items), *_evenly(compound(items), most // 50 + 1)]


def _evenly(items: Any, most: int) -> Any:
    return items[:: len(items) // most + 1]


def _number(name: object) -> int:
    return zlib.crc32(repr(name).encode())


def _is_data(value: Any) -> bool:
    return is_from(value, "numpy", "ndarray") or plain_table(value) is not None


def _data_digest(value: Any, budget: int) -> int:
    if (table := plain_table(value)) is not None:
        return hash(tuple(_table_parts(table, budget // _width(table)).items()))
    return _array_digest(value.__array__(), budget)


def _width(table: Any) -> int:
    return 1 if len(table.shape) == 1 else max(1, min(int(table.shape[1]), _MOST_PARTS))


def _table_parts(table: Any, share: int) -> dict[int, int]:
    """`share` is the most bytes that are read of one column."""
    names = [""] if len(table.shape) == 1 else table.columns
    positions = _evenly(range(len(names)), _MOST_PARTS)
    parts = {WHOLE: len(table) if is_polars(table) else _column_digest(table.index, share)}
    for position in positions:
        column, part = column_at(table, position), _number(names[position])
        digest = _column_digest(column if is_polars(table) else column.array, share)
        # Columns may share a name.
        parts[part] = hash((parts.get(part, 0), digest))
    return parts


def _column_digest(values: Any, budget: int) -> int:
    try:
        if is_polars(values):
            step = int(values.estimated_size()) // max(budget, 1) + 1
            return PolarsContent(values.gather_every(step)).digest()
        pieces = _evenly(list(pieces_of(values)), _STRETCHES)
    except UnknownStorageError:
        return len(values)
    digests = (_array_digest(piece.array, budget // len(pieces)) for piece in pieces)
    return hash((values.dtype.name, *digests))


def _array_digest(array: Any, budget: int) -> int:
    """A large array is read in stretches, so that a mapped file is not paged in whole."""
    item_bytes = _BYTES_PER_OBJECT if array.dtype.hasobject else array.itemsize
    length = budget // max(item_bytes, 1) // _STRETCHES + 1
    if array.size <= length * _STRETCHES:
        return Piece(array).digest()
    starts = (at * (array.size - length) // (_STRETCHES - 1) for at in range(_STRETCHES))
    flat = array.ravel("K") if array.flags.forc else array.flat
    return hash((array.shape, *(Piece(flat[at : at + length]).digest() for at in starts)))
