"""Folders of files, and code for Polars."""

import base64
import datetime
import json
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from jupyterlab_sidecell.text import encoding_of
from kernel import tables
from kernel.errors import HelperError
from kernel.tables import folders
from kernel.tests.test_tables_formats import COLUMNS, CONTENTS, workbook, zipped


@pytest.fixture(autouse=True)
def beside_the_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kernel.tables.groups.SECONDS", 600)


def write(files):
    for name, content in files.items():
        path = Path("data", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)


def preview(files, unexamined=(), **args):
    write(files)
    names = [name for name in files if name not in unexamined]
    place = (str(Path("data").absolute()), "data", names, list(unexamined))
    shown = folders.preview(*place, **args)
    if samples := shown.get("undecoded"):
        detected = {name: encoding_of(base64.b64decode(it)) for name, it in samples.items()}
        return folders.preview(*place, **args, detected=detected)
    return shown


def load(shown):
    scope = {}
    exec(shown["code"], scope)
    return scope["df"]


def months(count):
    return {f"sales_{at:02}.csv": f"town,n\nOslo,{at}\n" for at in range(1, count + 1)}


def test_groups_files_by_their_columns():
    files = {**months(3), "staff.csv": "name,age\nAl,30\n", "empty.csv": ""}
    shown = preview(files)
    sales, staff = shown["groups"]

    assert sales["title"].startswith("Group 1, 3 files")
    assert '"sales_*.csv"' in sales["code"]
    assert load(sales)["n"].tolist() == [1, 2, 3]
    assert load(sales)["file"][2] == "data/sales_03.csv"
    assert load(staff).to_dict("list") == {"name": ["Al"], "age": [30]}
    assert shown["notes"] == ["'empty.csv': The file is empty."]


@pytest.mark.parametrize("polars", [False, True])
def test_what_one_file_proves_holds_for_all(polars):
    [group] = preview(
        {
            "a.csv": "day;zip;sum\n01/02/2024;12345;1,234\n",
            "b.csv": "day;zip;sum\n25/02/2024;01234;2,5\n26/02/2024;99999;-\n",
        },
        polars=polars,
    )["groups"]
    frame = load(group)

    assert isinstance(frame, pl.DataFrame) == polars
    assert [day.month for day in frame["day"]] == [2, 2, 2]
    assert list(frame["zip"]) == ["12345", "01234", "99999"]
    assert list(frame["sum"])[:2] == [1.234, 2.5]
    assert group["doubts"] == []


def test_joins_files_that_were_saved_in_different_ways():
    odd = {
        "sales_07.csv": "Juli\n\nn;town\n7;Besançon\n".encode("cp1252"),
        "sales_08.xlsx": workbook(August=[["town", "n"], ["Lima", 8]]),
        "sales_09.xlsx": workbook(September=[["town", "n"], ["Lima", 9]]),
    }
    [group] = preview({**months(6), **odd})["groups"]
    frame = load(group)

    assert frame["n"].tolist() == list(range(1, 10))
    assert frame["town"][6] == "Besançon"
    assert "In sales_07.csv:" in group["quotes"]
    assert group["code"].count("for _path") == 3


def test_reads_subfolders_and_the_files_that_are_added():
    [group] = preview({f"year={y}/part.csv": f"n\n{y}\n" for y in (2023, 2024)})["groups"]
    write({"year=2025/part.csv": "n\n2025\n"})

    assert load(group)["n"].tolist() == [2023, 2024, 2025]


def test_neither_loads_nor_names_a_file_that_it_was_not_given():
    write({"sales_0secret.csv": "town,n\nHidden,99\n"})
    shown = preview(months(5))

    assert "secret" not in json.dumps(shown)
    assert load(shown["groups"][0])["n"].tolist() == [1, 2, 3, 4, 5]


def test_says_which_files_it_only_presumes_to_be_alike():
    [group] = preview(months(5), unexamined=["sales_02.csv", "sales_04.csv"])["groups"]

    assert len(load(group)) == 5
    assert "2 more files" in group["doubts"][0]
    assert group["table"].startswith("A large table")


def test_loading_needs_one_group():
    files = {**months(2), "staff.csv": "name,age\nAl,30\n"}

    with pytest.raises(HelperError, match=r"2 layouts.*2: 'staff\.csv'"):
        preview(files, variable="df")
    [staff] = preview(files, variable="df", options={"group": 2})["groups"]
    assert list(load(staff)) == ["name", "age"]


def in_polars(content, name="t.csv", **more):
    write({name: content})
    shown = tables.preview(str(Path("data", name).absolute()), f"data/{name}", polars=True, **more)
    assert shown["table"].startswith("Polars DataFrame")
    return load(shown), shown["code"]


@pytest.mark.parametrize("format", CONTENTS)
@pytest.mark.parametrize("pack", [bytes, zipped])
def test_every_format_gives_a_polars_frame(format, pack):
    frame, code = in_polars(pack(CONTENTS[format]))

    assert frame.to_dict(as_series=False) == COLUMNS
    if pack is bytes and format in ("csv", "json", "lines", "parquet", "feather"):
        assert "pandas" not in code


@pytest.mark.parametrize(
    "text",
    [
        "day,sum\n2024-01-31,1234.5\n2024-02-01,NA\n",
        "Report\n\nday;sum\n31.01.2024;1.234,5\n01.02.2024;-\n\nQuelle: Amt; 2024; x\n",
        'day,sum\nUnit,USD\n1/31/2024,"$1,234.50"\n2/1/2024,\n',
        "day\tsum\n2024-01-31\t1234.5 p\n2024-02-01\t: \n",
        "Price,sum\nTicker,ACME\nday,\n2024-01-31,1234.5\n2024-02-01,\n",
    ],
)
def test_untidy_text_needs_no_pandas(text):
    frame, code = in_polars(text)

    assert "pandas" not in code
    assert frame.rows() == [(datetime.date(2024, 1, 31), 1234.5), (datetime.date(2024, 2, 1), None)]


def test_stays_with_pandas_where_polars_would_read_something_else():
    frame, code = in_polars("iso,n\nNA,1\nDE,NA\nFR,3\n")

    assert frame.to_dict(as_series=False) == {"iso": ["NA", "DE", "FR"], "n": [1, None, 3]}
    assert code.endswith("df = pl.from_pandas(df)")


def test_says_so_if_polars_cannot_hold_the_table():
    write({"t.xlsx": workbook(S=[["a", "b"], [1, 1], ["some", 2], [3, 3]])})
    shown = tables.preview(str(Path("data/t.xlsx").absolute()), "data/t.xlsx", polars=True)

    assert isinstance(load(shown), pd.DataFrame)
    assert "The code is for pandas" in shown["doubts"][-1]
