"""Sees which DuckDB and SQLite databases a step writes to. Undo only names them."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable
from typing import Any

from ..kinds import is_from, own_attributes, package_of

_MOST_HASHED_CELLS = 20_000_000
_CATALOG = """
    select database_name, schema_name, table_name, sql, estimated_size * column_count
    from duckdb_tables()
    union all
    select database_name, schema_name, view_name, sql, null from duckdb_views() where not internal
    order by 5, 3
"""
_WRITES = ("INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "ALTER", "MERGE_INTO")


def is_database(value: object) -> bool:
    return package_of(value) in ("duckdb", "_duckdb") or is_from(
        value, "sqlite3", "Connection", "Cursor"
    )


class DatabaseWatch:
    def __init__(self) -> None:
        self._watched: dict[int, tuple[str, Any, dict[str, Any]]] = {}

    def watch(self, name: str, value: Any, bindings: dict[str, Any]) -> None:
        """Notes the state of the databases that the code may reach through this value."""
        if is_from(value, "sqlite3", "Connection", "Cursor"):
            self._add(name, getattr(value, "connection", value))
        elif _is_duckdb_connection(value):
            self._add(name, value)
        elif _is_from_duckdb(value):
            # A relation does not tell which connection it belongs to.
            for other, connection in bindings.items():
                if _is_duckdb_connection(connection):
                    self._add(other, connection)
            default = sys.modules["duckdb"].default_connection
            self._add("duckdb", default() if callable(default) else default)

    def written(self, texts: Iterable[str]) -> list[str]:
        """`texts` are the code's strings."""
        names = []
        for name, connection, before in self._watched.values():
            after = _state(connection) or before
            changed = (
                table for table in {**before, **after} if before.get(table) != after.get(table)
            )
            names += [f"{name}: {table}" if table else name for table in changed]
        # A second connection sees neither temporary tables nor an open transaction.
        return (
            names
            or [
                name
                for name, connection, _ in self._watched.values()
                if _has_write(connection, texts)
            ][:1]
        )

    def _add(self, name: str, connection: Any) -> None:
        if id(connection) not in self._watched:
            self._watched[id(connection)] = name, connection, _state(connection)


def _is_duckdb_connection(value: object) -> bool:
    return is_from(value, "duckdb", "DuckDBPyConnection")


def _is_from_duckdb(value: Any) -> bool:
    duckdb = sys.modules.get("duckdb")
    members = own_attributes(duckdb).values()
    return duckdb is not None and (
        value is duckdb
        or is_database(value)
        or any(value is one for one in members if callable(one))
    )


def _state(connection: Any) -> dict[str, Any]:
    """A mark for each table, and one for the whole. Empty if the connection is closed."""
    with contextlib.suppress(Exception):
        if _is_duckdb_connection(connection):
            # On the connection itself, a query would discard a result that has not been fetched.
            with connection.cursor() as cursor:
                return {"": None, **_duckdb_tables(cursor)}
        execute = sys.modules["sqlite3"].Connection.execute
        versions = (execute(connection, f"pragma {one}.schema_version") for one in ("main", "temp"))
        return {"": (connection.total_changes, *(_first(cursor) for cursor in versions))}
    return {}


def _first(cursor: Any) -> Any:
    cursor.row_factory = None
    return cursor.fetchall()[0][0]


def _duckdb_tables(cursor: Any) -> dict[str, Any]:
    tables: dict[str, Any] = {}
    for *path, definition, cells in cursor.execute(_CATALOG).fetchall():
        mark = None
        if cells is not None and cells <= _MOST_HASHED_CELLS:
            table = ".".join('"' + part.replace('"', '""') + '"' for part in path)
            mark = cursor.execute(f"select sum(hash(_row)) from {table} _row").fetchall()
        tables.setdefault(path[-1], []).append((definition, cells, mark))
    return tables


def _has_write(connection: Any, texts: Iterable[str]) -> bool:
    for text in texts if _is_duckdb_connection(connection) else ():
        with contextlib.suppress(Exception), connection.cursor() as cursor:
            if any(one.type.name in _WRITES for one in cursor.extract_statements(text)):
                return True
    return False
