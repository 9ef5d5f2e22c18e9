"""Finds the catalog behind one of the user's values."""

from __future__ import annotations

from typing import Any

from ..errors import HelperError
from ..kinds import is_from, own_attributes
from .alchemy import AlchemyCatalog
from .catalog import Catalog
from .duck import DuckCatalog


def catalog_of(value: Any) -> Catalog | None:
    """None for a value that is no connection. Nothing is asked of the database yet."""
    if is_from(value, "sqlalchemy.orm", "Session"):
        return catalog_of(own_attributes(value).get("bind"))
    if is_from(value, "sqlalchemy.engine", "Connection"):
        return _native(_held_by(value)) or _of_engine(value.engine)
    if is_from(value, "sqlalchemy.engine", "Engine"):
        return _of_engine(value)
    return _native(value)


def _native(value: Any) -> Catalog | None:
    if is_from(value, "sqlite3", "Connection"):
        from .sqlite import SqliteCatalog  # Python can be built without sqlite3.

        return SqliteCatalog(value)
    return DuckCatalog(value) if is_from(value, "duckdb", "DuckDBPyConnection") else None


def _held_by(connection: Any) -> object:
    is_open = not (connection.closed or connection.invalidated)
    return connection.connection.dbapi_connection if is_open else None


def _of_engine(engine: Any) -> Catalog:
    pool = engine.pool
    if not is_from(pool, "sqlalchemy.pool", "StaticPool", "SingletonThreadPool"):
        return AlchemyCatalog(engine)
    # These pools lend everyone the same connection, and giving it back would roll back the user's.
    state = own_attributes(pool)
    current = getattr(state.get("_conn"), "current", None)
    record = current() if current else state.get("connection")
    if record is None:
        raise HelperError("This engine has not connected yet.")
    if catalog := _native(record.dbapi_connection):
        return catalog
    raise HelperError("This engine has one connection for all, so inspect it in a cell.")
