"""Paths, refusals, large files, and frames that are already in the kernel."""

import gzip
import json
import pickle
import sys
from pathlib import Path

import pandas as pd
import pytest
from kernel.errors import HelperError
from kernel.tables import describe, preview
from kernel.tests.tables_support import read, read_file
from kernel.tests.test_tables_formats import saved, workbook, zipped


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "t.csv"
    path.write_text("a,b\n1,2\n")
    return path


def test_a_clean_file_gets_a_plain_call_and_nothing_changes(table, namespace):
    before = dict(namespace)
    shown = preview(str(table), "t.csv")

    assert shown["code"] == 'import pandas as pd\n\ndf = pd.read_csv("t.csv")'
    assert (shown["doubts"], namespace) == ([], before)


def test_the_code_opens_the_same_file_from_another_working_folder(table, monkeypatch):
    (table.parent / "other").mkdir()
    monkeypatch.chdir("other")
    Path("t.csv").write_text("wrong\n0\n")

    assert read_file(table).columns == {"a": [1], "b": [2]}


def test_says_when_the_kernel_cannot_see_the_file(table):
    with pytest.raises(HelperError, match="another machine"):
        preview(str(table.parent / "server" / "t.csv"), "t.csv")


def test_says_whether_a_variable_would_be_replaced(table, namespace):
    namespace["old"] = 1

    assert preview(str(table), "t.csv", variable="old")["replaces"]
    assert not preview(str(table), "t.csv", variable="new")["replaces"]


@pytest.mark.parametrize("name", ["a.b", "class", "pd", "x = 1; y"])
def test_refuses_a_variable_that_the_code_could_not_bind(table, name):
    with pytest.raises(HelperError, match="plain name"):
        preview(str(table), "t.csv", variable=name)


def test_describes_a_frame_by_name_and_runs_no_expression(namespace):
    namespace["df"] = pd.DataFrame({"a": [1, 2]})

    with pytest.raises(HelperError, match="not an expression"):
        describe("df.drop(0, inplace=True)")
    assert "2 rows × 1 column" in describe("df")["table"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_refuses_a_pickle_under_any_name(tmp_path, protocol, pack):
    content = pack(pickle.dumps(pd.DataFrame({"a": [1]}), protocol))

    with pytest.raises(HelperError, match="never opens a pickle"):
        read(tmp_path, content, format="csv")


@pytest.mark.parametrize(
    ("content", "options", "reason"),
    [
        (b"", {}, "is empty"),
        (b"\xef\xbb\xbf \n", {}, "is empty"),
        (b",,\n,,\n", {}, "no data"),
        (bytes(range(256)) * 9, {}, "binary file"),
        (b"\0" * 300 + "Report 1".encode("utf-16-le") * 9, {}, "binary file"),
        (b"SQLite format 3\0", {}, "database could not be read"),
        (b"<!DOCTYPE html><p>Not found", {}, "web page without a table"),
        (b'[{"a": 1},\n {"a": }]', {}, "line 2, column 8"),
        (b'{"a": 1}\n{"a": 2}\n{"a"', {}, "Line 3 is not valid JSON"),
        (b'// exported\n{"a": 1, "b": 2}\n{"a": 3, "b": 4}', {}, "not valid JSON"),
        (gzip.compress(b"a,b\n1,2\n")[:-12], {}, "damaged"),
        (b"a,b\n1,2\n", {"format": "pickle"}, "never opens a pickle"),
        (b"a,b\n1,2\n", {"converters": {"a": "eval"}}, "Unknown option 'converters'"),
        (b"a,b\n1,2\n", {"encoding": "zlib"}, "name of an encoding"),
        (b"a,b\n1,2\n", {"skiprows": "1"}, "must be a count"),
        (b"a,b\n1,2\n", {"skiprows": 9}, "Check the options"),
        (b"a,b\n1,2\n", {"sheet_name": "S"}, "does not take sheet_name"),
        (b"a,b\n1,2\n", {"dtype": {"c": "str"}}, "no column 'c'"),
    ],
)
def test_names_the_cause_when_it_cannot_read(tmp_path, content, options, reason):
    with pytest.raises(HelperError, match=reason):
        read(tmp_path, content, **options)


@pytest.mark.parametrize("package", ["openpyxl", "pandas"])
def test_names_a_missing_package(tmp_path, monkeypatch, package):
    content = workbook(S=[["a"], [1]])
    monkeypatch.setitem(sys.modules, package, None)

    with pytest.raises(HelperError, match=f"%pip install {package}"):
        read(tmp_path, content)


@pytest.fixture
def low_limits(monkeypatch):
    """Makes a few thousand rows a large file."""
    for name, size in {"WHOLE_BYTES": 40_000, "HEAD_BYTES": 4000, "WINDOW_BYTES": 1000}.items():
        monkeypatch.setattr(f"kernel.tables.source.{name}", size)
    monkeypatch.setattr("kernel.tables.workbook.READ_CELLS", 2000)
    monkeypatch.setattr("kernel.tables.columnar.WHOLE_CELLS", 1000)
    monkeypatch.setattr("kernel.tables.columnar.SAMPLED_CELLS", 100)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_sample_sees_the_middle_and_the_end(tmp_path, low_limits, encoding):
    codes = [f"{number % 2000 + 1000 * (number < 2000):04}" for number in range(4000)]
    rows = "".join(f'{code};"two\nlines; é";1,5\n' for code in codes)
    result = read(tmp_path, f"Title\ncode;text;x\n{rows}Total;;6000\n".encode(encoding))

    assert "about 4,000 rows, estimated from its start, middle and end" in result.table
    assert result.columns["code"] == codes
    assert result.frame["x"].sum() == 6000


LONG = pd.DataFrame({"n": range(1000, 6000), "word": "same"})


@pytest.mark.parametrize(
    ("write", "size"),
    [
        (lambda: gzip.compress(LONG.to_csv(index=False).encode()), "the end was not seen"),
        (lambda: LONG.to_json(orient="records", lines=True), "about 5,000 rows"),
        (lambda: json.dumps({"n": 1, "items": LONG.to_dict("records")}), "about 5,000 rows"),
        (lambda: LONG.to_json(), "rows"),
        (lambda: saved(LONG.to_parquet), "table: 5,000 rows"),
        (lambda: saved(LONG.to_feather), "table: 5,000 rows"),
        (lambda: workbook(S=[list(LONG), *LONG.to_numpy().tolist()]), "about 5,000 rows"),
    ],
)
def test_previews_a_sample_but_the_code_reads_everything(tmp_path, low_limits, write, size):
    result = read(tmp_path, write())

    assert result.table.startswith("A large table")
    assert size in result.table
    assert result.columns == LONG.to_dict("list")


@pytest.mark.parametrize(
    "content",
    [
        b'[{"a": "007", "b": {"c": 1}}]',
        gzip.compress(b'[{"a": "007", "b": {"c": 1}}]'),
        "a,é,,\n007,1,,\n".encode(),
        b"<table><tr><th>a<tr><td>007</table>",
    ],
)
def test_the_code_neither_needs_nor_overwrites_the_users_names(table, namespace, content):
    own = dict.fromkeys(["open", "range", "str", "json", "gzip", "pathlib", "pd"], 1.5)
    namespace.update(own)
    table.write_bytes(content)
    exec(preview(str(table), "t.csv")["code"], namespace)

    assert namespace["df"]["a"].tolist() == ["007"]
    assert {name: namespace[name] for name in own} == own


def test_gives_footnotes_whole(tmp_path):
    notes = [
        f"Note: {n} " + "figures may include people who moved " * 8 + "twice." for n in range(8)
    ]
    result = read(tmp_path, "a,b\nx,1\ny,2\n\n" + "\n".join(notes))

    assert all(note in result.found for note in notes)


def test_says_a_doubt_once_for_all_its_columns(tmp_path):
    result = read(tmp_path, "a,b,c\n1,-999,-999\n-999,2,3\n")

    assert result.doubts == "-999 in 'a', 'b', 'c' may mean missing (option na_values)."


def test_the_code_for_a_wide_table_stays_short(tmp_path):
    years = range(1980, 2024)
    rows = [
        ["geo", *years],
        ["AT", *(f"1.5{' p' * (y % 2)}" for y in years)],
        ["BE", *["2.5"] * 44],
    ]
    result = read(tmp_path, "\n".join("\t".join(map(str, row)) for row in rows))

    assert result.frame.iloc[0, 1:].tolist() == [1.5] * 44
    assert len(result.code) < 350
