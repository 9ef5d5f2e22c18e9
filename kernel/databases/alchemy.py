"""The catalog of an SQLAlchemy engine, read on another of its pool's connections."""

from __future__ import annotations

import sys
import time
from typing import Any

from ..patience import within
from .catalog import ForeignKey, Table

_SYSTEM_SCHEMAS = ("information_schema", "pg_catalog", "mysql", "performance_schema", "sys")
#: For these, a schema is another database, of which a server may have hundreds.
_ONE_SCHEMA = ("mysql", "mariadb", "oracle")
_MOST_SCHEMAS = 30
_BATCH = 20


class AlchemyCatalog:
    caveat = ""

    def __init__(self, engine: Any) -> None:
        self.make = str(engine.dialect.name)
        self._engine = engine

    def spell(self, name: str) -> str:
        return str(self._engine.dialect.identifier_preparer.quote(name))

    def tables(self, seconds: float) -> list[Table]:
        tables: list[Table] = []
        try:
            within(seconds, lambda: self._list(tables))
        except TimeoutError:
            if not tables:
                raise
            self.caveat = "There was no time to list every schema."
        return list(tables)

    def read_columns(self, tables: list[Table], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        within(seconds, lambda: self._read_batches(tables, deadline))

    def _list(self, tables: list[Table]) -> None:
        with self._engine.connect() as connection:
            inspector = sys.modules["sqlalchemy"].inspect(connection)
            known = (inspector.default_schema_name, *_SYSTEM_SCHEMAS)
            schemas = [] if self.make in _ONE_SCHEMA else inspector.get_schema_names()
            others = [name for name in schemas if name not in known and name.lower() not in known]
            if len(others) > _MOST_SCHEMAS:
                self.caveat = f"Only {_MOST_SCHEMAS} of {len(others)} other schemas are listed."
            for schema in [None, *others[:_MOST_SCHEMAS]]:
                prefix = (schema,) if schema else ()
                views = inspector.get_view_names(schema)
                if self.make == "postgresql":
                    views = [*views, *inspector.get_materialized_view_names(schema)]
                tables += [Table((*prefix, it)) for it in sorted(inspector.get_table_names(schema))]
                tables += [Table((*prefix, it), is_view=True) for it in sorted(views)]

    def _read_batches(self, tables: list[Table], deadline: float) -> None:
        with self._engine.connect() as connection:
            inspector = sys.modules["sqlalchemy"].inspect(connection)
            for prefix in dict.fromkeys(table.path[:-1] for table in tables):
                own = [table for table in tables if table.path[:-1] == prefix]
                for at in range(0, len(own), _BATCH):
                    if time.monotonic() < deadline:
                        self._read(inspector, next(iter(prefix), None), own[at : at + _BATCH])

    def _read(self, inspector: Any, schema: str | None, tables: list[Table]) -> None:
        any_kind = sys.modules["sqlalchemy.engine"].ObjectKind.ANY
        wanted = {"filter_names": [table.path[-1] for table in tables], "kind": any_kind}
        columns = inspector.get_multi_columns(schema, **wanted)
        primary = inspector.get_multi_pk_constraint(schema, **wanted)
        foreign = inspector.get_multi_foreign_keys(schema, **wanted)
        for table in tables:
            key = (schema, table.path[-1])
            table.primary = primary.get(key, {}).get("constrained_columns") or ()
            table.foreign = list(map(self._foreign_key, foreign.get(key, ())))
            table.columns = {it["name"]: self._type(it["type"]) for it in columns.get(key, ())}

    def _foreign_key(self, key: dict[str, Any]) -> ForeignKey:
        path = filter(None, (key["referred_schema"], key["referred_table"]))
        other = ".".join(map(self.spell, path))
        return ForeignKey(key["constrained_columns"], other, key["referred_columns"])

    def _type(self, kind: Any) -> str:
        if values := getattr(kind, "enums", None):
            return f"ENUM({', '.join(map(repr, values))})"
        try:
            return str(kind.compile(self._engine.dialect))
        except sys.modules["sqlalchemy.exc"].CompileError:  # A type that SQLAlchemy does not know.
            return ""
