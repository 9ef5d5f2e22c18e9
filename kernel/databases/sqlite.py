"""The catalog of an SQLite connection."""

from __future__ import annotations

import contextlib
import itertools
import sqlite3
import time
from collections.abc import Iterator
from typing import Any

from ..text import count
from .catalog import ForeignKey, Table, quote, quote_if_needed

COUNTED_ROWS = 1_000_000
_WAIT_FOR_LOCK_MS = 100


class SqliteCatalog:
    """It works in the caller's thread, since a connection belongs to one."""

    make = "SQLite"
    caveat = ""
    spell = staticmethod(quote_if_needed)

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._virtual: set[tuple[str, ...]] = set()

    def tables(self, seconds: float) -> list[Table]:
        tables = []
        with self._impatient():
            for _, schema, _ in self._rows("pragma database_list"):
                prefix = () if schema == "main" else (schema,)
                query = f"select name, type, rootpage from {quote(schema)}.sqlite_master"
                for name, kind, page in self._rows(f"{query} where type in ('table', 'view')"):
                    if not name.startswith("sqlite_"):
                        tables.append(Table((*prefix, name), kind == "view"))
                    if not page:
                        self._virtual.add((*prefix, name))
        return tables

    def read_columns(self, tables: list[Table], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        with self._impatient():
            # Counts come last, as they take longest and matter least.
            for read, table in itertools.product((self._read_table, self._count), tables):
                if time.monotonic() > deadline:
                    return
                # A view may be broken, and a virtual table may lack its module.
                with contextlib.suppress(sqlite3.OperationalError):
                    read(table)

    def _read_table(self, table: Table) -> None:
        schema, name = map(quote, ("main", *table.path)[-2:])
        table.columns = {}
        columns = self._rows(f"pragma {schema}.table_xinfo({name})")
        table.columns = {column: kind for _, column, kind, *_, hidden in columns if hidden != 1}
        table.primary = [row[1] for row in sorted(columns, key=lambda row: row[5]) if row[5]]
        keys = self._rows(f"pragma {schema}.foreign_key_list({name})")
        for _, group in itertools.groupby(keys, key=lambda row: row[0]):
            _, _, others, own, targets, *_ = zip(*group)
            table.foreign.append(
                ForeignKey(own, self.spell(others[0]), list(filter(None, targets)))
            )

    def _count(self, table: Table) -> None:
        if table.path not in self._virtual:
            name = ".".join(map(quote, ("main", *table.path)[-2:]))
            [[rows]] = self._rows(
                f"select count(*) from (select 1 from {name} limit {COUNTED_ROWS})"
            )
            table.size = "at least " * (rows == COUNTED_ROWS) + count(rows, "row")

    def _rows(self, query: str) -> list[list[Any]]:
        # A cursor that is made like this has none of the user's row factories.
        with contextlib.closing(sqlite3.Cursor(self._connection)) as cursor:
            rows = cursor.execute(query).fetchall()
        return [[cell.decode() if type(cell) is bytes else cell for cell in row] for row in rows]

    @contextlib.contextmanager
    def _impatient(self) -> Iterator[None]:
        [[usual]] = self._rows("pragma busy_timeout")
        self._rows(f"pragma busy_timeout = {_WAIT_FOR_LOCK_MS}")
        try:
            yield
        finally:
            self._rows(f"pragma busy_timeout = {usual:d}")
