import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from kernel.analysis import export_cell
from kernel.errors import HelperError
from kernel.tests.analysis_cells import run, without

ROWS = {"name": ['東京, "x"', "1+1"], "value": [0.123456789012345, 2.0]}
READERS = {
    ("a.csv", "csv"): pd.read_csv,
    ("a.tsv", "csv"): pd.read_table,
    ("a.xlsx", "excel"): pd.read_excel,
    ("a.parquet", "parquet"): pd.read_parquet,
    ("a.json", "json"): lambda path: pd.DataFrame(json.loads(path.read_text("utf-8"))),
    ("a.jsonl", "json"): lambda path: pd.read_json(path, lines=True, precise_float=True),
}


@pytest.fixture
def export(namespace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def export(data, name, format):
        namespace["df"] = data
        return run(namespace, export_cell("df", str(tmp_path / name), str(tmp_path), format))

    return export


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize(("name", "format"), READERS)
def test_the_file_reads_back_the_same(export, frame, name, format):
    assert export(frame(ROWS), name, format).text == f"Wrote 2 rows to {name}\n"
    assert READERS[name, format](Path(name)).to_dict("list") == ROWS


@pytest.mark.parametrize(("name", "format"), READERS)
def test_a_meaningful_index_is_kept(export, name, format):
    export(pd.DataFrame(ROWS).groupby(["name", "value"]).size().rename("n"), name, format)
    assert {"name", "value", "n"} <= set(READERS[name, format](Path(name)).reset_index())


def test_says_when_row_numbers_are_dropped(export):
    assert "not written" in export(pd.DataFrame(ROWS, index=[7, 9]), "a.csv", "csv").notes
    assert list(pd.read_csv("a.csv")) == ["name", "value"]


FORMULAS = ["=cmd|' /C calc'!A0", "@SUM(1)", "+1+1", "-1+1", " =1", "\t=1", "\r=1"]
HARMLESS = ["-5", "-1.5e3", "-", "a=b", "one\rtwo", "one\r\ntwo", "'quoted"]


def rows_of(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t" if name.endswith("tsv") else ","))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).astype({"=text": "category"}),
        lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
        lambda columns: pd.DataFrame(columns).set_index("=text"),
        pl.DataFrame,
        lambda columns: pl.DataFrame(columns).cast({"=text": pl.Categorical}),
    ],
)
def test_text_stays_text_and_numbers_stay_numbers(export, frame, name):
    texts = [*FORMULAS, *HARMLESS, None]
    result = export(frame({"=text": texts, "n": [-5] * len(texts)}), name, "csv")
    expected = [*(f"'{text}" for text in FORMULAS), *HARMLESS, ""]
    assert rows_of(name) == [["'=text", "n"], *([text, "-5"] for text in expected)]
    assert '7 values in "=text" and the column names "=text"' in result.notes


def test_escapes_mixed_columns_and_every_level_of_labels(export):
    columns = pd.MultiIndex.from_tuples([("", "=x")], names=["=a", "=b"])
    index = pd.MultiIndex.from_tuples([("=i", 1), ("j", -2)], names=["@k", "l"])
    export(pd.DataFrame([["=1"], [-5]], index, columns), "out/a.csv", "csv")
    assert rows_of("out/a.csv") == [["'@k", "l", "'=x"], ["'=i", "1", "'=1"], ["j", "-2", "-5"]]


def test_a_plain_table_gets_a_plain_cell(namespace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace["df"] = pd.DataFrame({"name": ["a"], "n": [-5]})
    cell = export_cell("df", str(tmp_path / "a.csv"), str(tmp_path), "csv")
    assert (cell["source"].splitlines()[0], cell["notes"]) == (
        'df.to_csv("a.csv", index=False)',
        [],
    )


def test_a_workbook_keeps_text_as_text(export):
    data = pd.DataFrame(
        {
            "=A2": ["=1+1", "#N/A"],
            "id": [10**17 + 1, 2],
            "at": pd.to_datetime(["2024-01-01 10:00"] * 2).tz_localize("Asia/Tokyo"),
        },
        index=["=B2", "b"],
    )
    export(data, "a.xlsx", "excel")
    cells = [cell for row in openpyxl.load_workbook("a.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells[:8]] == [
        *["index", "=A2", "id", "at"],
        *["=B2", "=1+1", "100000000000000001", "2024-01-01 10:00:00+09:00"],
    ]


@pytest.mark.parametrize(("name", "format"), [("a.csv", "csv"), ("a.xlsx", "excel")])
def test_lists_are_written_whole(export, name, format):
    rows = {"id": [1, 2], "x": [[n / 7 for n in range(1200)], None], "r": [{"in": [["é"]]}, None]}
    data = pl.DataFrame(rows)
    export(data if format == "excel" else data.to_pandas(), name, format)
    first, second = READERS[name, format](Path(name)).to_dict("records")
    assert [json.loads(first[key]) for key in "xr"] == [rows[key][0] for key in "xr"]
    assert pd.isna(second["x"])


@pytest.mark.parametrize(("name", "format"), READERS)
def test_arrays_periods_bands_and_repeated_names(export, name, format):
    export(np.eye(2), name, format)
    assert READERS[name, format](Path(name)).to_numpy().tolist() == [[1, 0], [0, 1]]
    months = pd.period_range("2024-01", periods=2, freq="M")
    export(pd.DataFrame(np.eye(2), months, ["a", "a"]), name, format)
    assert list(READERS[name, format](Path(name)))[-2:] == ["a", "a.1"]
    export(pd.DataFrame({"band": pd.cut([1], [0, 5])}), name, format)
    assert READERS[name, format](Path(name))["band"].tolist() == ["(0, 5]"]


def test_writes_the_approved_file_wherever_the_kernel_works(export, tmp_path, monkeypatch):
    export(np.eye(2), "~/it's.csv", "csv")
    monkeypatch.chdir("~")
    export(np.eye(2), "b.csv", "csv")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.csv")}
    assert written == {"~/it's.csv", "b.csv"}


@pytest.mark.parametrize(
    ("data", "format", "reason"),
    [
        (pd.DataFrame({"a": ["bell\a"]}), "excel", "control characters"),
        (np.zeros(1_048_576), "excel", "A sheet holds 1,048,575 rows"),
        (pd.DataFrame({"a": [1, "x"]}), "parquet", 'cannot store column "a"'),
        (pl.DataFrame({"a": [[1]]}), "csv", 'cannot store column "a"'),
        ({"a": 1}, "json", "df is a dict"),
        (pl.LazyFrame(ROWS), "csv", "collect a LazyFrame"),
    ],
)
def test_refuses_before_the_old_file_is_emptied(export, data, format, reason):
    Path("old").write_text("mine")
    with pytest.raises(HelperError, match=reason):
        export(data, "old", format)
    assert Path("old").read_text() == "mine"


@pytest.mark.parametrize(("package", "format"), [("openpyxl", "excel"), ("pyarrow", "parquet")])
def test_names_a_missing_package(export, monkeypatch, package, format):
    without(monkeypatch, package)
    with pytest.raises(HelperError, match=f"%pip install {package}"):
        export(np.eye(2), "a", format)
