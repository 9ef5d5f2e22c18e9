"""The catalog of a DuckDB connection."""

from __future__ import annotations

from typing import Any

from ..patience import within
from ..text import count
from .catalog import ForeignKey, Table, quote_if_needed

_PATH = "database_name, schema_name"
_TABLES = f"""
    select {_PATH}, table_name, false, estimated_size, current_database()
    from duckdb_tables() where not internal
    union all
    select {_PATH}, view_name, true, null, current_database()
    from duckdb_views() where not internal
    order by 1, 2, 3
"""
_COLUMNS = f"""
    select {_PATH}, table_name, column_name, data_type from duckdb_columns()
    where list_contains(?, table_name) order by column_index
"""
_KEYS = f"""
    select {_PATH}, table_name, constraint_type, constraint_column_names,
        referenced_table, referenced_column_names
    from duckdb_constraints() where list_contains(?, table_name)
"""
_REMOTE = "select 1 from duckdb_databases() where type <> 'duckdb' or contains(path, '://')"


class DuckCatalog:
    make = "DuckDB"
    caveat = "Temporary tables, registered frames and uncommitted tables cannot be listed."
    spell = staticmethod(quote_if_needed)

    def __init__(self, connection: Any) -> None:
        self._connection = connection
        self._tables: dict[tuple[str, ...], Table] = {}

    def is_local(self, seconds: float) -> bool:
        return not self._rows(seconds, _REMOTE)

    def tables(self, seconds: float) -> list[Table]:
        for database, schema, name, is_view, size, own in self._rows(seconds, _TABLES):
            path = (*[database] * (database != own), *[schema] * (schema != "main"), name)
            about = "" if size is None else f"about {count(size, 'row')}"
            self._tables[database, schema, name] = Table(path, is_view, about)
        return list(self._tables.values())

    def read_columns(self, tables: list[Table], seconds: float) -> None:
        names = [table.path[-1] for table in tables]
        for *path, column, kind in self._rows(seconds / 2, _COLUMNS, names):
            if table := self._tables.get(tuple(path)):
                table.columns = {**(table.columns or {}), column: kind}
        for *path, kind, columns, other, targets in self._rows(seconds / 2, _KEYS, names):
            table = self._tables.get(tuple(path))
            if table and kind == "PRIMARY KEY":
                table.primary = columns
            elif table and kind == "FOREIGN KEY":
                table.foreign.append(ForeignKey(columns, self.spell(other), targets))

    def _rows(self, seconds: float, query: str, *parameters: object) -> list[Any]:
        def fetch() -> list[Any]:
            # On the connection itself, a query would discard a result that has not been fetched.
            with self._connection.cursor() as cursor:
                return list(cursor.execute(query, parameters).fetchall())

        return within(seconds, fetch)
