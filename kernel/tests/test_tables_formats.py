"""Workbooks, JSON, columnar files and archives."""

import bz2
import datetime
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import zstandard
from kernel.errors import HelperError
from kernel.tables import preview
from kernel.tests.tables_support import read, read_file
from openpyxl.worksheet._reader import WorkSheetParser

COLUMNS = {"code": ["007", "010", "123"], "size": [0.3, 2.5, 4.1]}
FRAME = pd.DataFrame(COLUMNS)
RECORDS = FRAME.to_dict("records")
GRID = [list(COLUMNS), *FRAME.to_numpy().tolist()]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(content, others=()):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in {"data/table.csv": content, **dict(others)}.items():
            archive.writestr(name, data)
    return file.getvalue()


def tarred(content):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        member = tarfile.TarInfo("table")
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


CONTENTS = {
    "csv": FRAME.to_csv(index=False).encode(),
    "json": json.dumps(RECORDS).encode(),
    "lines": FRAME.to_json(orient="records", lines=True).encode(),
    "html": FRAME.to_html(index=False).encode(),
    "excel": workbook(Data=GRID),
    "parquet": saved(FRAME.to_parquet),
    "feather": saved(FRAME.to_feather),
    "stata": saved(lambda file: FRAME.to_stata(file, write_index=False)),
    "sas": Path(__file__).with_name("tables_sample.sas7bdat").read_bytes(),
}
PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress, zstandard.compress, zipped, tarred]


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("format", CONTENTS)
def test_goes_by_the_content_and_not_the_name(tmp_path, format, pack):
    for name in ("table.xls", "table.csv.gz"):
        assert read(tmp_path, pack(CONTENTS[format]), name).columns == COLUMNS


def test_names_the_other_members_of_an_archive(tmp_path):
    content = zipped(CONTENTS["csv"], {"README": "words " * 99, "b.csv": "a,b\n1,2\n"})
    result = read(tmp_path, content, "all.zip")

    assert result.columns == COLUMNS
    assert "'README', 'b.csv'" in result.doubts
    assert read(tmp_path, content, "all.zip", member="b.csv").columns == {"a": [1], "b": [2]}


def test_reads_an_old_excel_file():
    result = read_file(Path(__file__).with_name("tables_legacy.xls"))

    assert result.columns == COLUMNS
    assert "Parts in stock" in result.found


def test_finds_the_sheet_with_the_data(tmp_path):
    content = workbook(Cover=[["A report"], ["Made in May"]], Empty=[], Data=GRID, More=GRID[:3])
    result = read(tmp_path, content, "a.xlsx")

    assert result.columns == COLUMNS
    assert "'Cover', 'Empty', 'More'" in result.doubts
    assert len(read(tmp_path, content, "a.xlsx", sheet_name=3).frame) == 2
    with pytest.raises(HelperError, match=r"no sheet 'data'.*'Data'"):
        read(tmp_path, content, "a.xlsx", sheet_name="data")


def test_finds_a_table_anywhere_on_a_sheet(tmp_path):
    rows = [[], ["Parts"], [], GRID[0], [None, "mm"], GRID[1], [], *GRID[2:], ["Total", 6.9]]

    assert read(tmp_path, workbook(S=[[None, *row] for row in rows]), "a.xlsx").columns == COLUMNS


def test_parses_a_sheet_only_once(tmp_path, monkeypatch):
    path = tmp_path / "a.xlsx"
    path.write_bytes(workbook(S=[["n", "half"], *([n, n / 2] for n in range(500))]))
    parsed = []
    parse = WorkSheetParser.parse_row
    monkeypatch.setattr(
        WorkSheetParser, "parse_row", lambda *args: parsed.append(args) or parse(*args)
    )

    assert "500 rows" in str(preview(str(path), "a.xlsx"))
    assert 500 < len(parsed) < 510


def test_reads_cells_that_were_typed_as_text(tmp_path):
    day = datetime.datetime(2024, 1, 31)
    rows = [["n", "sum", "day"], [1, "1.234,50 €", day], ["2", 7, "2024-02-01"], ["-", "#N/A", day]]

    assert read(tmp_path, workbook(S=rows), "a.xlsx").columns == {
        "n": [1, 2, None],
        "sum": [1234.5, 7, None],
        "day": [day, datetime.datetime(2024, 2, 1), day],
    }


def test_keeps_the_zeros_that_a_cells_format_shows(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(S=[["town", "zip"], ["a", 501], ["b", 7]])))
    for cell in book.active["B"]:
        cell.number_format = "00000"

    assert read(tmp_path, saved(book.save), "a.xlsx").columns["zip"] == ["00501", "00007"]


def test_finds_the_names_in_html_without_header_cells(tmp_path):
    rows = "".join(f"<tr><td>{code}<td>{size}" for code, size in [*GRID, ["Total", 6.9]])
    page = f"<html><table><tr><td colspan=2>Größen{rows}</table>".encode("cp1252")
    result = read(tmp_path, page, "export.xls")

    assert result.columns == COLUMNS
    assert "Größen" in result.found


@pytest.mark.parametrize(
    "text",
    [
        *(FRAME.to_json(orient=orient) for orient in ("columns", "index", "split")),
        FRAME.to_json(orient="table", index=False),
        json.dumps(COLUMNS),
        json.dumps(GRID),
        json.dumps({"headers": GRID[0], "rows": GRID[1:]}),
        "\r".join(map(json.dumps, RECORDS)),
        json.dumps([None, *RECORDS], indent=2),
        json.dumps({"status": "ok", "result": {"tags": ["a"], "items": RECORDS}}),
        json.dumps([{"page": 1}, RECORDS]),
        json.dumps([{**record, "size": str(record["size"])} for record in RECORDS]),
        "\r\n\r\n".join(map(json.dumps, RECORDS)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_json_in_any_shape(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding), "a.json").columns == COLUMNS


def test_flattens_nested_json_and_reads_its_dates(tmp_path):
    record = {"date": 20240131, "at": "2024-01-31", "place": {"city": "Oslo"}, "tags": ["a"]}

    assert read(tmp_path, json.dumps([record]), "a.json").columns == {
        "date": [20240131],
        "at": [pd.Timestamp("2024-01-31")],
        "tags": [["a"]],
        "place.city": ["Oslo"],
    }


def test_points_to_the_other_tables_in_json(tmp_path):
    text = json.dumps({"shops": [{"a": 1}], "parts": RECORDS})

    assert "['shops']" in read(tmp_path, text, "a.json").doubts
    assert read(tmp_path, text, "a.json", record_path="shops").columns == {"a": [1]}


@pytest.mark.parametrize(
    "write",
    [
        pyreadstat.write_sav,
        pyreadstat.write_dta,
        lambda *args, **options: pyreadstat.write_xport(*args, **options, file_format_version=5),
    ],
)
def test_gives_the_labels_of_a_statistics_package(tmp_path, write):
    write(FRAME, str(tmp_path / "survey"), column_labels={"size": "How large is it?"})
    result = read_file(tmp_path / "survey")

    assert result.columns == {**COLUMNS, "size": pytest.approx(COLUMNS["size"])}
    assert "size: How large is it?" in result.found


def test_reads_stata_codes_where_labels_repeat(tmp_path):
    labels = {"a": {1: "yes", 2: "other", 3: "other"}}
    frame = pd.DataFrame({"a": [1, 2, 3]})
    frame.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels)

    assert read_file(tmp_path / "a.dta").columns == {"a": [1, 2, 3]}
