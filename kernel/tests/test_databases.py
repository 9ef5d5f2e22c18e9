"""Connections, database files, and data that is not computed yet."""

import contextlib
import sqlite3
import subprocess
import sys
import threading

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import sqlalchemy as sa
import xarray as xr
from kernel import tables, variables
from kernel.errors import HelperError
from kernel.tests.tables_support import read_file
from sqlalchemy.orm import Session

SHOP = [
    "create table shops (id INTEGER primary key, town VARCHAR)",
    """create table sales (shop INTEGER references shops (id), day DATE, "net sum" DOUBLE,
        primary key (shop, day))""",
    "create view busy as select shop from sales",
    "insert into shops values (1, 'Oslo'), (2, 'Lima')",
]


def filled(connection, statements=SHOP):
    for statement in statements:
        connection.execute(statement)
    connection.commit()
    return connection


def engine_of(address, **options):
    engine = sa.create_engine(address, **options)
    with engine.connect() as connection:
        filled(connection, map(sa.text, SHOP))
    return engine


def detail(name):
    return variables.describe([name])[0]["text"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A busy machine must not decide a test.
    monkeypatch.setattr("kernel.databases.GLANCE_SECONDS", 60)
    for module in ("databases", "lazy", "tables.database_files"):
        monkeypatch.setattr(f"kernel.{module}.SECONDS", 60)


CONNECTIONS = {
    "sqlite3": lambda: filled(sqlite3.connect(":memory:")),
    "duckdb": lambda: filled(duckdb.connect()),
    "engine": lambda: engine_of("sqlite:///shop.db"),
    "engine in memory": lambda: engine_of("sqlite://"),
    "static engine": lambda: engine_of("sqlite://", poolclass=sa.StaticPool),
    "connection": lambda: engine_of("sqlite:///shop.db").connect(),
    "session": lambda: Session(engine_of("sqlite:///shop.db")),
}


@pytest.mark.parametrize("kind", CONNECTIONS)
def test_gives_tables_columns_types_and_keys(namespace, kind):
    namespace["con"] = CONNECTIONS[kind]()
    text = detail("con")

    assert "2 tables and 1 view" in text
    assert "id INTEGER primary key, town VARCHAR" in text
    assert 'shop INTEGER → shops(id), day DATE, "net sum" DOUBLE; (shop, day) primary key' in text
    assert "busy (view): shop INTEGER" in text
    assert "Oslo" not in text


@pytest.mark.parametrize("kind", ["sqlite3", "duckdb"])
def test_the_summary_names_the_tables(namespace, kind):
    namespace["con"] = CONNECTIONS[kind]()
    line = variables.summarize()["summaries"]["con"]

    assert "Connection (" in line
    assert set(line.split("1 view: ")[1].split(", ")) == {"shops", "sales", "busy"}


def test_runs_no_view(namespace):
    calls = []
    namespace["con"] = con = sqlite3.connect(":memory:")
    con.create_function("spy", 0, lambda: calls.append(1))
    con.row_factory = lambda *_: calls.append(2)
    con.execute("create view v as select spy() as x")

    assert "v (view): x" in detail("con")
    assert calls == []


@pytest.mark.parametrize("kind", ["engine", "engine in memory", "static engine"])
def test_leaves_an_open_transaction_as_it_is(namespace, kind):
    namespace["engine"] = CONNECTIONS[kind]()
    namespace["con"] = con = namespace["engine"].connect()
    count = sa.text("select count(*) from shops")
    con.execute(sa.text("insert into shops values (3, 'Pune')"))

    assert all("shops" in detail(name) for name in ("engine", "con"))
    assert con.scalar(count) == 3
    con.rollback()
    assert con.scalar(count) == 2


def test_leaves_a_result_that_has_not_been_fetched(namespace):
    namespace["con"] = con = CONNECTIONS["duckdb"]()
    con.execute("select town from shops order by id")
    variables.summarize()
    detail("con")

    assert con.fetchall() == [("Oslo",), ("Lima",)]


def test_names_many_tables_and_describes_those_asked_for(namespace):
    statements = [f"create table t{at} (c{at} TEXT)" for at in range(500)]
    namespace["con"] = filled(sqlite3.connect(":memory:"), statements)

    assert all(part in detail("con") for part in ("500 tables", "t499", 'option "table"'))
    assert tables.describe("con", options={"table": "T49?"})["details"].count("TEXT") == 10
    with pytest.raises(HelperError, match=r"No table matches 'x'.*t0, t1"):
        tables.describe("con", options={"table": "x"})


def test_gives_up_on_a_database_that_does_not_answer(namespace, monkeypatch):
    monkeypatch.setattr("kernel.databases.SECONDS", 0.01)
    released = threading.Event()
    namespace["engine"] = sa.create_engine("sqlite:///a.db", creator=released.wait)

    assert "no answer within" in detail("engine")
    released.set()


def test_an_error_names_the_cause_but_no_password(namespace):
    def refuse():
        raise OSError("refused: db://me:hunter2@host password=hunter2")

    closed = sqlite3.connect(":memory:")
    closed.close()
    namespace.update(engine=sa.create_engine("sqlite:///a.db", creator=refuse), closed=closed)

    assert "refused" in detail("engine")
    assert "hunter2" not in detail("engine")
    assert "closed database" in detail("closed")
    assert variables.summarize()["summaries"]["closed"] == "Connection (sqlite3)"


@pytest.mark.parametrize("name", ["a shop #1?.db", "export"])
@pytest.mark.parametrize("library", [sqlite3, duckdb])
def test_previews_a_file_and_loads_a_table(tmp_path, namespace, library, name):
    path = tmp_path / name.replace("?", "?" * (library is sqlite3))
    filled(library.connect(str(path))).close()
    before = path.read_bytes()
    shown = tables.preview(str(path), path.name)
    exec(shown["code"], namespace)

    assert "id INTEGER primary key" in shown["details"]
    assert not shown["isFrame"]
    assert namespace["con"].execute("select count(*) from shops").fetchall() == [(2,)]
    assert read_file(path, table="shops").columns == {"id": [1, 2], "town": ["Oslo", "Lima"]}
    assert tables.preview(str(path), path.name, options={"table": "busy"})["rows"] == ""
    namespace["con"].close()
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.parametrize("library", [sqlite3, duckdb])
def test_previews_a_file_that_is_open_and_leaves_its_lock(tmp_path, library):
    path = tmp_path / "shop.db"
    write = f"import {library.__name__} as db; db.connect('shop.db').execute('drop view busy')"
    with contextlib.closing(filled(library.connect(str(path)))) as con:
        con.execute("begin")
        con.execute("insert into shops values (3, 'Pune')")

        assert len(read_file(path, table="shops").frame) == 2
        impatient = write.replace("'shop.db'", "'shop.db', 0") if library is sqlite3 else write
        other = subprocess.run([sys.executable, "-c", impatient], capture_output=True, text=True)
        assert "lock" in other.stderr


def test_describes_queries_without_running_them(namespace):
    namespace.update(
        relation=duckdb.connect().sql("select error('ran')::int as n"),
        lazy=pl.LazyFrame({"n": ["x"]}).cast(pl.Int64),
    )

    assert variables.summarize()["summaries"]["relation"] == "DuckDB relation: n (INTEGER)"
    assert detail("relation").endswith("Columns: n (INTEGER)")
    assert detail("lazy").endswith("Columns: n (Int64)")


def test_says_that_a_relation_has_lost_its_connection(namespace):
    with duckdb.connect() as con:
        namespace["relation"] = con.sql("select 1")

    # DuckDB 1 still knows the columns.
    assert ("INTEGER" if duckdb.__version__.startswith("1.") else "closed") in detail("relation")


def test_calls_no_function_of_a_lazy_frame(namespace):
    namespace["calls"] = []
    exec("def spy(n): calls.append(n)", namespace)
    namespace["lazy"] = pl.LazyFrame({"n": [1]}).select(pl.col("n").map_elements(namespace["spy"]))

    assert "depend on a Python function" in detail("lazy")
    assert namespace["calls"] == []


def test_describes_xarray_without_loading_it(namespace):
    days = pd.date_range("2024-01-01", periods=3)
    heat = (("time", "lat"), np.zeros((3, 2)), {"units": "K"})
    xr.Dataset({"heat": heat}, {"time": days, "lat": [10.0, 20.0]}).to_netcdf(
        "a.nc", engine="scipy"
    )
    with xr.open_dataset("a.nc") as data:
        namespace.update(data=data, heat=data["heat"])
        lines = variables.summarize()["summaries"]

        assert lines["data"] == "xarray Dataset (time: 3, lat: 2): heat"
        assert lines["heat"] == "xarray DataArray (time: 3, lat: 2) float64"
        for name in lines:
            assert "lat (lat): float64, 10.0 to 20.0" in detail(name)
            assert "heat (time, lat): float64, K" in detail(name)
        assert not data["heat"].variable._in_memory
