"""What a pandas frame or series holds at one moment.

This works on the block manager, which is private, because the public `copy` runs a subclass's
constructor and deep-copies `attrs`, and nothing public restores a frame in place.
"""

from __future__ import annotations

import sys
import weakref
from typing import Any

from ..kinds import is_from, own_attributes
from ..text import value_text
from .contents import Content
from .pieces import Piece, all_same, pieces_of

_BESIDE_THE_DATA = ("_attrs", "_name")


def copies_on_write() -> bool:
    pandas = sys.modules["pandas"]
    return not pandas.__version__.startswith(("1.", "2.")) or (
        getattr(pandas.options.mode, "copy_on_write", False) is True
    )


def manager_of(table: object) -> Any:
    return own_attributes(table)["_mgr"]


def column_values(manager: Any) -> list[Any]:
    if manager.ndim == 1:
        return [manager.blocks[0].values]
    return [manager.iget_values(at) for at in range(len(manager.items))]


def block_pieces(manager: Any) -> list[Piece]:
    """All of its memory, in few pieces."""
    return list(pieces_of([block.values for block in manager.blocks] + manager.axes))


def table_over(manager: Any) -> Any:
    pandas = sys.modules["pandas"]
    table = object.__new__(pandas.Series if manager.ndim == 1 else pandas.DataFrame)
    pandas.core.generic.NDFrame.__init__(table, manager)
    if manager.ndim == 1:
        table.name = None
    return table


class PandasContent(Content):
    """With `share`, saving is free: pandas itself copies whatever is then written to."""

    def __init__(self, table: Any, share: bool) -> None:
        attributes = own_attributes(table)
        self._share = share
        self._beside = {name: attributes[name] for name in _BESIDE_THE_DATA if name in attributes}
        self._flags = weakref.ref(attributes["_flags"])
        self._layout: Any = None
        self._written: list[int] = []
        self._read(attributes["_mgr"])

    def _read(self, manager: Any) -> None:
        columns = column_values(manager)
        self._dtypes = [values.dtype for values in columns]
        self._names = [[value_text(name, 200) for name in axis.names] for axis in manager.axes]
        self._held = [manager, list(pieces_of(manager.axes + columns))]

    @property
    def manager(self) -> Any:
        return self._held[0] if self._held else None

    def same(self, other: Content) -> bool:
        return (
            isinstance(other, PandasContent)
            and bool(self._held and other._held)
            and self._names == other._names
            and all(self._beside[name] is other._beside.get(name) for name in self._beside)
            and len(self._dtypes) == len(other._dtypes)
            and all(map(_same_dtype, self._dtypes, other._dtypes))
            and all_same(self._held[1], other._held[1])
        )

    def save(self) -> None:
        if not copies_on_write():
            self._layout = _copy(self.manager, deep=False)
        self._read(_copy(self.manager, deep=not self._share))

    def settle(self) -> None:
        if self._layout is not None:
            self._written = self._differing_blocks()

    def seal(self) -> None:
        if self._share:
            self.save()
            held = self._held
            self._flags = weakref.ref(self._flags(), lambda _: held.clear())
        else:
            self._held[0] = None
            for piece in self._held[1]:
                piece.seal()

    def put_back(self, target: Any) -> None:
        # Without copy-on-write, other frames may be views of the buffers that the step wrote to.
        for at in self._written:
            self._layout.blocks[at].values[:] = self.manager.blocks[at].values
        if self._layout is not None and not self._differing_blocks():
            manager = _copy(self._layout, deep=False)
        else:
            manager = _copy(self.manager, deep=not self._share)
        attributes = own_attributes(target)
        attributes.update(self._beside, _mgr=manager)
        attributes.get("_item_cache", {}).clear()

    def buffers(self) -> dict[int, int]:
        managers = (manager for manager in (self.manager, self._layout) if manager is not None)
        return dict(piece.buffer() for manager in managers for piece in block_pieces(manager))

    def _differing_blocks(self) -> list[int]:
        return [
            at
            for at, (original, saved) in enumerate(zip(self._layout.blocks, self.manager.blocks))
            if not all_same(list(pieces_of(original.values)), list(pieces_of(saved.values)))
        ]


def _copy(manager: Any, deep: bool) -> Any:
    """Block by block, without merging any, and with axes whose names are its own."""
    copy = manager.apply("copy", deep=deep)
    copy.axes = [axis.view() for axis in manager.axes]
    return copy


def _same_dtype(one: Any, other: Any) -> bool:
    if one is other:
        return True
    if is_from(one, "pandas", "CategoricalDtype") and type(one) is type(other):
        # Their own `==` ignores the order of the categories, which gives the codes their meaning.
        return one.ordered == other.ordered and bool(one.categories.equals(other.categories))
    return type(one) is type(other) and bool(one == other)
