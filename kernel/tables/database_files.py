"""Describes an SQLite or DuckDB file, or reads one of its tables."""

from __future__ import annotations

import contextlib
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from ..databases import SECONDS, choose_tables, describe_tables, explained
from ..databases.catalog import Table, quote
from ..databases.connections import catalog_of
from ..frames import Description
from ..patience import within
from .notes import Notes
from .packages import require
from .recipe import Code, Reading, Recipe

SAMPLED_ROWS = 2000

_SIGNATURES = {"sqlite": rb"SQLite format 3\x00", "duckdb": rb"(?s).{8}DUCK..\x00\x00"}
_SUFFIX = re.compile(r"\.(?:db3?|sqlite3?|duckdb|ddb|gpkg)", re.I)
_READ_START = "import sys; sys.stdout.buffer.write(open(sys.argv[1], 'rb').read(16))"
#: The first keeps a stranger's file from reaching others. The rest suit one that is open already.
_DUCKDB_SETTINGS: list[dict[str, Any]] = [
    {"read_only": True, "config": {"enable_external_access": False}},
    {"read_only": True},
    {},
]


def database_format(path: Path) -> str | None:
    if _SUFFIX.fullmatch(path.suffix):
        # Closing a file releases all of this process's locks on it, those of a connection too.
        command = [sys.executable, "-I", "-S", "-c", _READ_START, str(path)]
        start = subprocess.run(command, capture_output=True, check=False).stdout
    else:
        with path.open("rb") as file:
            start = file.read(16)
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, start)), None)


def read_database(path: Path, format: str, wanted: str | None, notes: Notes) -> Reading:
    with explained():
        connection, connect = _open_sqlite(path) if format == "sqlite" else _open_duckdb(path)
        with contextlib.closing(connection):
            catalog = catalog_of(connection)
            assert catalog
            catalog.caveat = ""
            tables = choose_tables(catalog, wanted)
            described = describe_tables(catalog, tables, wanted)
            if len(tables) == 1:
                return _read_table(connection, connect, tables[0], described, notes)
    notes.found.append("The code opens a connection, to query with SQL.")
    return Reading(connect, None, description=described)


def _open_sqlite(path: Path) -> tuple[Any, Recipe]:
    sqlite3 = require("sqlite3")
    # Even a reader would leave new files beside a database that has a write-ahead log when in use.
    is_at_rest = not any(Path(f"{path}-{end}").exists() for end in ("wal", "journal"))
    address = f"{path.absolute().as_uri()}?mode=ro{'&immutable=1' * is_at_rest}"
    return sqlite3.connect(address, uri=True), Recipe("sqlite3.connect")


def _open_duckdb(path: Path) -> tuple[Any, Recipe]:
    duckdb = require("duckdb")
    for settings in _DUCKDB_SETTINGS:
        try:
            connection = duckdb.connect(str(path), **settings)
            break
        except duckdb.ConnectionException:
            if not settings:
                raise
    options = {"read_only": True} if settings else {}
    return connection, Recipe("duckdb.connect", options)


def _read_table(
    connection: Any, connect: Recipe, table: Table, described: Description, notes: Notes
) -> Reading:
    query = f"select * from {'.'.join(map(quote, table.path))}"
    if connect.function == "sqlite3.connect":
        recipe = Recipe("pd.read_sql_query", argument=Code("{}, {source}", query))
        recipe.opener = Code("contextlib.closing(sqlite3.connect({path}))")
    else:
        recipe = Recipe("_file.execute", argument=Code("{}", query), suffix=".df()")
        recipe.opener = Code(
            "duckdb.connect({path}" + ", read_only=True" * bool(connect.options) + ")"
        )
    if table.is_view:
        return Reading(recipe, None, description=described)
    notes.quote("In the database:", [line.strip() for line in described.details.splitlines()[1:]])
    frame = _first_rows(connection, connect, f"{query} limit {SAMPLED_ROWS}")
    return Reading(
        recipe, frame, (table.size or "more rows") if len(frame) == SAMPLED_ROWS else None
    )


def _first_rows(connection: Any, connect: Recipe, query: str) -> Any:
    pandas = require("pandas")
    if connect.function == "sqlite3.connect":
        return pandas.read_sql_query(query, connection)
    return within(SECONDS, lambda: connection.cursor().execute(query).df())
