"""What a database says about its own tables, whatever its make."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..text import listing, shorten

_LINE_CHARACTERS = 3000


class ForeignKey(NamedTuple):
    columns: Sequence[str]
    table: str
    #: Empty if they are that table's primary key, and the database does not name them.
    targets: Sequence[str]


@dataclass
class Table:
    #: The parts of its name that a query needs, such as a schema's name and its own.
    path: tuple[str, ...]
    is_view: bool = False
    size: str = ""
    #: The types by name. None until they have been read.
    columns: dict[str, str] | None = None
    primary: Sequence[str] = ()
    foreign: list[ForeignKey] = field(default_factory=list)


class Catalog(Protocol):
    """Reads the catalog only. It runs no view, and leaves the user's transaction as it is."""

    #: Such as "SQLite".
    make: str
    #: What this catalog cannot see.
    caveat: str

    def tables(self, seconds: float) -> list[Table]: ...

    def read_columns(self, tables: list[Table], seconds: float) -> None:
        """Fills in the tables one by one, so that some are done if the time runs out."""

    def spell(self, name: str) -> str:
        """A name as a query must write it."""


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_if_needed(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d]\w*", name) else quote(name)


def name_of(table: Table, catalog: Catalog) -> str:
    return shorten(".".join(map(catalog.spell, table.path)), 150)


def line_of(table: Table, catalog: Catalog) -> str:
    """Such as "orders (5 rows): id INTEGER primary key, shop INTEGER → shops(id)"."""

    def spelled(names: Sequence[str]) -> str:
        return f"({', '.join(map(catalog.spell, names))})" if names else ""

    keys = [(table.primary, "primary key")] * bool(table.primary)
    keys += [(key.columns, f"→ {key.table}{spelled(key.targets)}") for key in table.foreign]
    columns = []
    for name, kind in (table.columns or {}).items():
        own = [text for names, text in keys if list(names) == [name]]
        columns.append(" ".join(filter(None, [catalog.spell(name), shorten(kind, 120), *own])))
    parts = [listing(columns, len(columns), _LINE_CHARACTERS) or "its columns could not be read"]
    parts += [f"{spelled(names)} {text}" for names, text in keys if len(names) > 1]
    about = "view" if table.is_view else table.size
    line = f"{name_of(table, catalog)}{f' ({about})' * bool(about)}: {'; '.join(parts)}"
    return shorten(line, 2 * _LINE_CHARACTERS)
