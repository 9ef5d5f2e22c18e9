"""Describes the tables of a database from its catalog, within a time limit."""

from __future__ import annotations

import contextlib
import fnmatch
import re
from collections.abc import Iterator

from ..errors import HelperError
from ..frames import Description
from ..kinds import is_from
from ..text import count, listing, shorten
from .catalog import Catalog, Table, line_of, name_of
from .connections import catalog_of
from .duck import DuckCatalog

#: For the names of the tables, and again for their columns.
SECONDS = 4.0
GLANCE_SECONDS = 0.3
DETAILED_TABLES = 40
#: So few tables need no list of their names above their lines.
_FEW_TABLES = 6
_NAME_CHARACTERS = 9000
_HOW_TO_NARROW = 'read_dataframe takes the option "table": a name, or a pattern with *.'
_PASSWORD = re.compile(r"(?<=://)[^/\s]*@|(?i:(?:password|pwd)\s*=\s*\S+)")


def describe_connection(value: object, wanted: str | None = None) -> Description | None:
    """None for a value that is no connection."""
    catalog = catalog_of(value)
    return describe_tables(catalog, choose_tables(catalog, wanted), wanted) if catalog else None


def glance(value: object) -> str:
    """The tables of a connection within this process, if it tells them at once. Else ""."""
    is_sqlite = is_from(value, "sqlite3", "Connection")
    if not is_sqlite and not is_from(value, "duckdb", "DuckDBPyConnection"):
        return ""
    with contextlib.suppress(Exception):
        catalog = catalog_of(value)
        # Within a transaction, reading would take a lock that stays until the user ends it.
        if not catalog or (is_sqlite and getattr(value, "in_transaction", True)):
            return ""
        if isinstance(catalog, DuckCatalog) and not catalog.is_local(GLANCE_SECONDS):
            return ""
        if tables := catalog.tables(GLANCE_SECONDS):
            return f", {_counted(tables)}: {_names(tables, catalog, 240)}"
    return ""


def choose_tables(catalog: Catalog, wanted: str | None) -> list[Table]:
    with explained():
        tables = catalog.tables(SECONDS)
    if wanted is None:
        return tables
    pattern = wanted.replace('"', "")
    exact = [table for table in tables if ".".join(table.path) == pattern]
    chosen = exact or [table for table in tables if _matches(table, pattern.lower())]
    if not chosen:
        known = _names(tables, catalog, 1500) or "none"
        raise HelperError(f"No table matches {wanted[:80]!r}. The tables: {known}.")
    return chosen


def describe_tables(catalog: Catalog, tables: list[Table], wanted: str | None) -> Description:
    chosen = f" for {wanted[:80]!r}" if wanted else ""
    lines = [f"{catalog.make} database, {_counted(tables)}{chosen}. {catalog.caveat}".rstrip()]
    if len(tables) <= DETAILED_TABLES:
        with explained(), contextlib.suppress(TimeoutError):
            catalog.read_columns(tables, SECONDS)
    read = [table for table in tables if table.columns is not None]
    if len(read) < len(tables) <= DETAILED_TABLES:
        lines.append(f"The database was too slow to give the columns of {len(tables) - len(read)}.")
    if len(tables) > min(len(read), _FEW_TABLES):
        lines.append(f"For columns and keys, {_HOW_TO_NARROW}")
        lines.append(f"Names: {_names(tables, catalog, _NAME_CHARACTERS)}")
    details = [f"  {line_of(table, catalog)}" for table in read]
    return Description("\n".join(lines), "\n".join(["Columns:", *details]) if details else "")


@contextlib.contextmanager
def explained() -> Iterator[None]:
    """Each driver has its own errors for a database that is closed, locked or out of reach."""
    try:
        yield
    except HelperError:
        raise
    except Exception as error:
        cause = shorten(_PASSWORD.sub("…", str(error).strip().partition("\n")[0]), 300)
        raise HelperError(f"The database could not be read ({cause}).") from error


def _matches(table: Table, pattern: str) -> bool:
    names = (table.path[-1], ".".join(table.path))
    return any(fnmatch.fnmatchcase(name.lower(), pattern) for name in names)


def _counted(tables: list[Table]) -> str:
    views = sum(table.is_view for table in tables)
    kinds = {"table": len(tables) - views, "view": views}
    return (
        " and ".join(count(number, kind) for kind, number in kinds.items() if number) or "no tables"
    )


def _names(tables: list[Table], catalog: Catalog, limit: int) -> str:
    return listing([name_of(table, catalog) for table in tables[:limit]], len(tables), limit)
