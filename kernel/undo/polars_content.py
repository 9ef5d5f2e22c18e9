"""What a Polars frame or series holds at one moment."""

from __future__ import annotations

import sys
from typing import Any

from ..kinds import own_attributes, plain_table
from .contents import Content, store_data
from .pieces import UnknownStorageError
from .stored import Stored

_SLICE_BYTES = 16 << 20


class PolarsContent(Content):
    """A clone, which shares the data until either side is written to."""

    def __init__(self, value: Any) -> None:
        table = plain_table(value)
        dtypes = table.dtypes if len(table.shape) == 2 else [table.dtype]
        if any(dtype == sys.modules["polars"].Object for dtype in dtypes):
            raise UnknownStorageError
        super().__init__(table.clone())
        self._address, self._is_plain = id(value), table is value

    @property
    def table(self) -> Any:
        """None once it is on the disk."""
        return self._data

    def put_back(self, target: Any) -> None:
        own_attributes(target).update(own_attributes(self.rebuild()))

    def can_rebuild(self) -> bool:
        return self._is_plain

    def rebuild(self) -> Any:
        if not self.is_spilled:
            return self._data.clone()
        return sys.modules["polars"].concat([part.load() for part in self._stored], rechunk=False)

    def _digest(self) -> int:
        frame = _as_frame(self._data)
        rows = (part.hash_rows().implode().hash().item() for part in frame.iter_slices(1 << 20))
        return hash((str(frame.schema), *(rows if frame.width else ())))

    def _same(self, look: Any) -> bool:
        one, two = _as_frame(self._data), _as_frame(look._data)
        return bool(one.schema == two.schema and one.equals(two))

    def _buffers(self) -> dict[int, int]:
        return {self._address: self._data.estimated_size()}

    def _store(self) -> list[Stored]:
        """In slices, since Polars serialises a table in memory."""
        rows = len(self._data)
        step = max(1, rows * _SLICE_BYTES // (self._data.estimated_size() + 1))
        slices = (self._data.slice(at, step) for at in range(0, max(rows, 1), step))
        return [store_data(part, []) for part in slices]


def _as_frame(table: Any) -> Any:
    return table.to_frame() if len(table.shape) == 1 else table
