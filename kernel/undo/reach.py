"""Finds the mutable objects that a value leads to, within a budget."""

from __future__ import annotations

import enum
import pathlib
import re
import sys
import types
import weakref
from dataclasses import dataclass, field
from typing import Any

from ..kinds import (
    class_attribute,
    is_a,
    is_from,
    is_imported,
    is_list_or_dict,
    loaded_class,
    own_attributes,
    package_of,
    plain_table,
    type_name,
)
from ..text import scalar_text
from .contents import base_of, can_copy, items_of
from .handles import Marker, is_pandas, key_of
from .pandas_content import block_pieces, manager_of
from .pieces import OBJECT_BYTES, Piece, UnknownStorageError

_ATOMS = frozenset(map(id, (int, float, str, bool, bytes, complex, type(None))))
_IMMUTABLE = (
    *(str, bytes, int, float, range, slice, type, re.Pattern, pathlib.PurePath, enum.Enum),
    *(types.FunctionType, types.MethodType, Marker),
)
_IMMUTABLE_FROM = {
    "numpy": ("generic", "dtype"),
    "pandas": ("Index", "DateOffset", "CategoricalDtype"),
    "polars": ("LazyFrame", "Expr", "DataType"),
    "pyarrow": ("Table", "Array", "ChunkedArray", "Schema"),
}
# Freeing their objects frees a graphics card's memory, which no cap here can measure.
_DEVICE_PACKAGES = ("torch", "tensorflow", "keras", "jax", "jaxlib", "cupy", "cudf")
_ITEMS_PER_OBJECT = 10
_ATTRIBUTES_SEARCHED = 200


@dataclass
class Reach:
    mutable: dict[int, Any] = field(default_factory=dict)
    """The objects whose contents can be saved, by key."""
    buffers: dict[int, int] = field(default_factory=dict)
    """The sizes of the allocations that the value keeps alive, by address."""
    items: int = 0
    complete: bool = True
    opaque: bool = False
    """It leads to an object whose state cannot be saved."""
    fragile: bool = False
    """Something happens when it is freed, as when a file closes, so it must not be kept alive."""

    @property
    def size(self) -> int:
        return sum(self.buffers.values())


def reach_of(root: Any, most_items: int) -> Reach:
    reach = Reach()
    seen: set[int] = set()
    waiting = [] if id(type(root)) in _ATOMS else [root]
    while waiting and reach.complete:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        reach.items += _ITEMS_PER_OBJECT
        try:
            inner = _visit(value, reach, most_items)
        except (UnknownStorageError, AttributeError, KeyError):
            reach.opaque, inner = True, []
        reach.items += len(inner)
        reach.complete &= reach.items <= most_items
        if reach.complete and not _ATOMS.issuperset(map(id, map(type, inner))):
            waiting += [item for item in inner if id(type(item)) not in _ATOMS]
    is_text = type(root) is str or type(root) is bytes
    reach.buffers[id(root)] = len(root) if is_text else reach.items * OBJECT_BYTES
    return reach


def is_array(value: object) -> bool:
    """Not a subclass: a memory map is a file, and a masked array has more state."""
    return type(value) is loaded_class("numpy", "ndarray")


def buffers_of(value: Any) -> dict[int, int]:
    """The memory of an array or a table."""
    if is_array(value):
        return dict([Piece(value).buffer()])
    if is_pandas(value):
        return dict(piece.buffer() for piece in block_pieces(manager_of(value)))
    table = plain_table(value)
    return {} if table is None else {id(own_attributes(value)): table.estimated_size()}


def _visit(value: Any, reach: Reach, most_items: int) -> list[Any]:
    """Notes one object, and returns those that it holds."""
    is_builtin = is_list_or_dict(value)
    if not is_builtin and _is_fragile(value):
        reach.fragile = reach.opaque = True
        return []
    base = base_of(value) or _frozen_base(value)
    if base:
        length = base.__len__(value)
        if base is not bytearray and reach.items + length > most_items:
            reach.items += length
            reach.complete = False
            return []
        if base is tuple or base is frozenset:
            return list(base.__iter__(value))
        if not is_builtin:
            reach.opaque |= bool(own_attributes(value)) or not can_copy(value, base)
            reach.buffers[id(value)] = length
        reach.mutable[id(value)] = value
        return [] if base is bytearray else items_of(value, base)
    if is_array(value) or plain_table(value) is not None:
        return _visit_data(value, reach)
    if not _is_immutable(value):
        reach.opaque = True
        _search_attributes(value, reach)
    return []


def _frozen_base(value: object) -> Any:
    return next((base for base in (tuple, frozenset) if is_a(value, base)), None)


def _visit_data(value: Any, reach: Reach) -> list[Any]:
    reach.buffers.update(buffers_of(value))
    if is_pandas(value):
        reach.mutable[key_of(value)] = value
        reach.items += (
            _ITEMS_PER_OBJECT * len(manager_of(value).items) if manager_of(value).ndim == 2 else 0
        )
        blocks = [block.values for block in manager_of(value).blocks]
        cells = [cell for values in blocks if is_array(values) for cell in _mutable_cells(values)]
        return [own_attributes(value)["_attrs"], *cells]
    if is_array(value):
        dtype = value.dtype
        is_plain = dtype.kind == "O" or not (dtype.hasobject or dtype.kind == "T")
        if is_plain and not value.flags.writeable:
            return []
    else:
        table = plain_table(value)
        dtypes = table.dtypes if len(table.shape) == 2 else [table.dtype]
        is_plain = not any(dtype == sys.modules["polars"].Object for dtype in dtypes)
    if not is_plain:
        raise UnknownStorageError
    reach.mutable[id(value)] = value
    return _mutable_cells(value) if is_array(value) else []


def _mutable_cells(array: Any) -> list[Any]:
    """The cells of an object array, if a sample of them shows any that can change."""
    if array.dtype.kind != "O":
        return []
    sample = array.flat[:: (array.size // 1000) | 1]
    examples = {id(type(cell)): cell for cell in sample}.values()
    return [] if all(map(_is_immutable, examples)) else array.ravel("K").tolist()


def _is_immutable(value: object) -> bool:
    return (
        id(type(value)) in _ATOMS
        or is_a(value, *_IMMUTABLE)
        or is_imported(value)
        or type_name(value) == "_lru_cache_wrapper"
        or any(is_from(value, module, *names) for module, names in _IMMUTABLE_FROM.items())
        or scalar_text(value) is not None
    )


def _is_fragile(value: object) -> bool:
    if class_attribute(value, "__del__") is not None or package_of(value) in _DEVICE_PACKAGES:
        return True
    return any(is_a(ref.__callback__, weakref.finalize) for ref in _references_to(value))


def _references_to(value: object) -> list[Any]:
    return [ref for ref in weakref.getweakrefs(value) if type(ref) is weakref.ref]


def _search_attributes(value: object, reach: Reach) -> None:
    """Looks a little way into an opaque object, for what keeping it alive would hold."""
    found = [value]
    for one in found:
        if _is_fragile(one):
            reach.fragile = True
            return
        reach.buffers.update(buffers_of(one))
        inner: Any
        if is_list_or_dict(one):
            inner = one.values() if type(one) is dict else one
        else:
            inner = () if _is_immutable(one) or is_pandas(one) else own_attributes(one).values()
        room = _ATTRIBUTES_SEARCHED - len(found)
        found += [item for item, _ in zip(inner, range(room)) if id(type(item)) not in _ATOMS]
    reach.items += len(found)
