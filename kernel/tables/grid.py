"""A table of text or a sheet that has been found, and whose columns' types are still open."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .columns import settle_columns, strip_padding
from .missing import Column
from .notes import Notes
from .recipe import Reading, Recipe


@dataclass
class Grid:
    recipe: Recipe
    #: The distinct cells of each column.
    cells: dict[object, Any]
    #: Reads the file, or its sample, with a recipe that has the types.
    read: Callable[[Recipe], Reading]


def settle(grids: Sequence[Grid], given: dict[str, Any], notes: Notes) -> list[Reading]:
    """Decides the types once for files with the same columns, so that they agree in all of them."""
    cells = {
        name: dict.fromkeys(cell for grid in grids for cell in grid.cells[name])
        for name in grids[0].cells
    }
    settled: dict[str, Recipe] = {}
    readings = []
    for grid in grids:
        layout = grid.recipe.code("", "df")
        if layout not in settled:
            recipe = settled[layout] = copy.deepcopy(grid.recipe)
            columns = [Column(name, cells[name]) for name in grid.cells]
            settle_columns(recipe, columns, given, notes)
            strip_padding(recipe, columns, notes)
        readings.append(grid.read(settled[layout]))
    return readings
