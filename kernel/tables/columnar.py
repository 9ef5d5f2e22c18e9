"""Reads Parquet and Feather, which state their own types."""

from __future__ import annotations

import io
from typing import Any

from ..errors import HelperError
from .options import pick
from .packages import require
from .recipe import Reading, Recipe
from .source import Source

WHOLE_CELLS = 2_000_000
SAMPLED_CELLS = 200_000


def read_columnar(source: Source, format: str, given: dict[str, Any]) -> Reading:
    arrow = require("pyarrow")
    if tuple(map(int, arrow.__version__.split(".")[:3])) < (14, 0, 1):
        raise HelperError(
            "pyarrow before 14.0.1 can run a pickle hidden in a file. "
            "Offer to update it with `%pip install -U pyarrow` in a cell."
        )
    recipe = Recipe(f"pd.read_{format}", pick(given, ["columns"]))
    content = source.unpacked()
    source.give_to_binary_reader(recipe)
    start = _start_of_parquet if format == "parquet" else _start_of_feather
    sampled = None if source.sample.head.startswith(b"FEA1") else start(content)
    if sampled:
        sample, rows = sampled[0].getvalue(), sampled[1]
        frame = recipe.run(io.BytesIO(sample))
        return Reading(recipe, frame, f"{rows:,} rows", content=source.content(sample))
    if not isinstance(content, str):
        content.seek(0)
    return Reading(recipe, recipe.run(content), content=source.content(None))


def _start_of_parquet(content: object) -> tuple[io.BytesIO, int] | None:
    """The first rows as a separate file, and the total row count. None for a small file."""
    parquet = require("pyarrow.parquet")
    with parquet.ParquetFile(content, buffer_size=1 << 20, pre_buffer=False) as file:
        rows, width = file.metadata.num_rows, file.metadata.num_columns
        if rows * width <= WHOLE_CELLS:
            return None
        batch = next(file.iter_batches(SAMPLED_CELLS // width + 5))
    sample = io.BytesIO()
    parquet.write_table(require("pyarrow").Table.from_batches([batch]), sample)
    return sample, rows


def _start_of_feather(content: Any) -> tuple[io.BytesIO, int] | None:
    arrow = require("pyarrow")
    is_path = isinstance(content, str)
    with arrow.memory_map(content) if is_path else arrow.BufferReader(content.getvalue()) as file:
        rows = require("pyarrow.dataset").IpcFileFormat().make_fragment(file).count_rows()
        reader = arrow.ipc.open_file(file)
        width = len(reader.schema)
        if rows * width <= WHOLE_CELLS:
            return None
        sample = io.BytesIO()
        with arrow.ipc.new_file(sample, reader.schema) as writer:
            writer.write_batch(reader.get_batch(0).slice(0, SAMPLED_CELLS // width + 5))
    return sample, rows
