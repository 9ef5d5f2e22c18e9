"""Describes any value that holds or leads to tables."""

from __future__ import annotations

from .databases import describe_connection
from .frames import Description, describe_frame
from .kinds import plain_table
from .lazy import describe_lazy


def describe_data(
    value: object, rows: int | None = None, table: str | None = None
) -> Description | None:
    """None for other values. `table` chooses among those of a database."""
    if plain_table(value) is not None:
        return describe_frame(value, rows)
    return describe_lazy(value) or describe_connection(value, table)
