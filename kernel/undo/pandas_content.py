"""What a pandas frame or series holds at one moment.

This works on the block manager, which is private, because the public `copy` runs a subclass's
constructor and deep-copies `attrs`, and nothing public restores a frame in place.
"""

from __future__ import annotations

import sys
import weakref
from collections import Counter
from collections.abc import Callable
from typing import Any

from ..kinds import is_from, own_attributes
from ..text import value_text
from .contents import Content, is_array, mutable_cells, store_data
from .pieces import Piece, all_same, is_mapped, pieces_of, root_of
from .stored import Stored, owner_counts
from .values import digest_of

_BESIDE_THE_DATA = ("_attrs", "_name")
_REBUILT = ("_mgr", "_flags", "_item_cache", "_cacher", "_is_copy")


def copies_on_write() -> bool:
    pandas = sys.modules["pandas"]
    return not pandas.__version__.startswith(("1.", "2.")) or (
        getattr(pandas.options.mode, "copy_on_write", False) is True
    )


def table_over(manager: Any) -> Any:
    pandas = sys.modules["pandas"]
    table = object.__new__(pandas.Series if manager.ndim == 1 else pandas.DataFrame)
    pandas.core.generic.NDFrame.__init__(table, manager)
    if manager.ndim == 1:
        table.name = None
    return table


class PandasContent(Content):
    """Saving is free where pandas itself copies whatever is then written to.

    That would cut a block off from an array or a memory map that it was built on, so such a block
    is really copied, and later written back to the same memory.
    """

    def __init__(self, table: Any) -> None:
        attributes = own_attributes(table)
        super().__init__(attributes["_mgr"])
        blocks = self._data.blocks
        self._class = type(table)
        self._attributes = {name: one for name, one in attributes.items() if name not in _REBUILT}
        self._links = {at: _link(blocks[at]) for at in _linked_blocks(blocks)}
        self._is_live = True
        self._layout = type(self._data), [(type(one), one.mgr_locs, one.ndim) for one in blocks]
        self.copy_bytes = sum(blocks[at].values.nbytes for at in self._links)
        self._pieces()  # This raises if a column is of an unknown kind.

    @property
    def manager(self) -> Any:
        """None once it is on the disk."""
        return self._data

    def children(self) -> list[Any]:
        arrays = (block.values for block in self._data.blocks if is_array(block.values))
        return [
            self._attributes["_attrs"],
            *(cell for one in arrays for cell in mutable_cells(one)),
        ]

    def save(self) -> None:
        if self._is_live:
            self._data = self._copy(self._data, lambda at: at in self._links)
            self._is_live, self.copy_bytes = False, 0

    def detach(self) -> None:
        """Really copies a saved frame, which also catches writes that pandas does not see."""
        self._data = self._copy(self._data, lambda _: True)

    def put_back(self, target: Any) -> None:
        attributes = own_attributes(target)
        beside = {
            name: self._attributes[name] for name in _BESIDE_THE_DATA if name in self._attributes
        }
        attributes.update(beside, _mgr=self._new_manager(write_back=True))
        attributes.get("_item_cache", {}).clear()

    def can_rebuild(self) -> bool:
        return True

    def rebuild(self) -> Any:
        table = object.__new__(self._class)
        sys.modules["pandas"].core.generic.NDFrame.__init__(
            table, self._new_manager(write_back=False)
        )
        own_attributes(table).update(self._attributes)
        return table

    def _new_manager(self, write_back: bool) -> Any:
        if self.is_spilled:
            manager = self._manager_over(*self._stored.load())
        else:
            manager = self._copy(self._data, lambda at: at in self._links)
        for at, link in self._links.items():
            block, original = manager.blocks[at], link()
            if original is None or original.shape != block.values.shape:
                continue
            if write_back and not all_same(
                list(pieces_of(original)), list(pieces_of(block.values))
            ):
                original[:] = block.values
            block.values = original
        return manager

    def _copy(self, manager: Any, is_deep: Callable[[int], bool]) -> Any:
        """Block by block, without merging any, and with axes whose names are its own."""
        blocks = [block.copy(deep=is_deep(at)) for at, block in enumerate(manager.blocks)]
        return type(manager).from_blocks(blocks, [axis.view() for axis in manager.axes])

    def _manager_over(self, values: list[Any], axes: list[Any]) -> Any:
        cls, layout = self._layout
        blocks = [
            kind(one, placement=place, ndim=ndim)
            for one, (kind, place, ndim) in zip(values, layout)
        ]
        return cls.from_blocks(blocks, axes)

    def _blocks(self) -> list[Any]:
        return [block.values for block in self._data.blocks]

    def _places(self) -> list[int]:
        """Pandas gives a block a new placement whenever its columns move."""
        return [id(block.mgr_locs) for block in self._data.blocks]

    def _columns(self) -> list[Any]:
        manager = self._data
        if manager.ndim == 1:
            return [manager.blocks[0].values]
        return [manager.iget_values(at) for at in range(len(manager.items))]

    def _pieces(self) -> list[Piece]:
        """All of its memory, in few pieces."""
        return list(pieces_of(self._blocks() + self._data.axes))

    def _labels(self, columns: list[Any]) -> int:
        names = [value_text(name, 200) for axis in self._data.axes for name in axis.names]
        dtypes = {id(one.dtype): one.dtype for one in columns}
        digests = {key: _dtype_digest(dtype) for key, dtype in dtypes.items()}
        name = value_text(self._attributes.get("_name"), 200)
        return digest_of([name, *names, *(digests[id(one.dtype)] for one in columns)])

    def _digest(self) -> int:
        """Column by column, since pandas may merge blocks whenever a frame is read."""
        columns = self._columns()
        pieces = pieces_of(self._data.axes + columns)
        return hash((self._labels(columns), *(piece.digest() for piece in pieces)))

    def _same(self, look: Any) -> bool:
        if self._places() == look._places():
            ones, others = self._blocks(), look._blocks()
        else:
            ones, others = self._columns(), look._columns()
        return (
            self._attributes["_attrs"] is look._attributes["_attrs"]
            and self._labels(ones) == look._labels(others)
            and all_same(
                list(pieces_of(self._data.axes + ones)), list(pieces_of(look._data.axes + others))
            )
        )

    def _buffers(self) -> dict[int, int]:
        return dict(piece.buffer() for piece in self._pieces())

    def _store(self) -> Stored:
        return store_data((self._blocks(), list(self._data.axes)), self.children())


def _linked_blocks(blocks: Any) -> list[int]:
    """The positions of the blocks in which a write would also show outside their frame."""
    if not copies_on_write():
        return list(range(len(blocks)))
    views = Counter(id(root_of(array)) for array in map(_array_of, blocks) if array is not None)
    return [at for at, block in enumerate(blocks) if _is_linked(block, views)]


def _is_linked(block: Any, views: Counter[int]) -> bool:
    # With a reference from another frame, pandas copies before it writes in any case.
    if (
        _array_of(block) is None
        or block.refs.has_reference()
        or not _array_of(block).flags.writeable
    ):
        return False
    if is_mapped(_array_of(block)):
        return True
    # No variable here may hold these arrays, since it would count as an owner.
    owners = owner_counts([root_of(_array_of(block))])[0]
    if owners > views[id(root_of(_array_of(block)))]:
        return True
    return _array_of(block).base is not None and owner_counts([_array_of(block)])[0] > 1


def _array_of(block: Any) -> Any:
    """The NumPy array that a block writes to, if it has one."""
    values = block.values
    found = (values, getattr(values, "_ndarray", None), getattr(values, "_data", None))
    return next((one for one in found if is_from(one, "numpy", "ndarray")), None)


def _link(block: Any) -> Callable[[], Any]:
    """A memory map costs nothing to keep. Other memory matters only while something else has it."""
    values, array = block.values, _array_of(block)
    return (lambda: values) if array is not None and is_mapped(array) else weakref.ref(values)


def _dtype_digest(dtype: Any) -> int:
    if is_from(dtype, "pandas", "CategoricalDtype"):
        # The order of the categories gives the codes their meaning.
        return hash((dtype.ordered, *(piece.digest() for piece in pieces_of(dtype.categories))))
    is_simple = is_from(dtype, "numpy", "dtype") and dtype.names is None
    return hash(dtype.str if is_simple else str(dtype))
