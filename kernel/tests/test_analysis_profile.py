import os
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel.analysis import profile as profile_of
from kernel.errors import HelperError
from kernel.tests.analysis_cells import ODD_NAMES, without

UNTIDY = {
    "size": [1, 2, 3, 4, 100, 2, None, 1],
    "twice": [2, 4, 6, 8, 200, 4, 7, 2],
    "price": ["$1,200", "3", "4.5", "6", "unknown", "7", "8", "$1,200"],
    "zip": ["01234", "02134", "00501", "01234", "02134", "00501", "01234", "01234"],
    "seen": ["31/01/2024"] * 8,
    "city": ["Oslo", "oslo ", "Rome", "Rome", "Rome", None, "Rome", "Oslo"],
    "day": [date(2024, 1, day) for day in (1, 2, 3, 4, 5, 6, 20, 1)],
}


@pytest.fixture
def profile(namespace):
    def profile(data):
        namespace["df"] = data
        return profile_of("df")

    return profile


def line(text, start, section=""):
    rest = text[text.index(section) :].splitlines()
    return " ".join(next(line for line in rest if line.startswith(start)).split())


@pytest.mark.parametrize("library", ["pandas", "polars", "polars without pyarrow"])
def test_finds_what_is_untidy(profile, monkeypatch, library):
    if "without" in library:
        without(monkeypatch, "pyarrow")
    text = profile(pd.DataFrame(UNTIDY) if library == "pandas" else pl.DataFrame(UNTIDY))
    assert text.startswith("8 rows, 7 columns\nDuplicate rows: 1\n")
    assert "Constant columns: 'seen'" in text
    assert line(text, "size").endswith("1 12.5 5")
    assert line(text, "size", "Numbers").endswith("1 1.5 2 3.5 100 2.64114 1")
    assert "+1.000  size ~ twice" in text
    assert "longest gap 14 days" in text
    assert text.count("looks like numbers") == 1
    assert "looks like numbers; other values: ['unknown']" in text
    assert "looks like dates" in text
    assert "Differ only in case or spaces: ['Oslo', 'oslo ']" in text


@pytest.mark.parametrize("day", ["2024-01-31 10:00", "31.1.24", "19-Jan-18", "March 3, 2024"])
def test_spots_dates_held_as_text(profile, day):
    assert "looks like dates" in profile(pd.Series([day]))


def test_shows_the_types_of_polars(profile):
    assert line(profile(pl.DataFrame(UNTIDY)), "size").startswith("size Int64")


@pytest.mark.parametrize(
    ("data", "start"),
    [
        (np.arange(5), "5 rows, 1 column"),
        (np.eye(3), "3 rows, 3 columns"),
        (np.ma.masked_less([1.0, 2, 3], 2), "3 rows, 1 column"),
        (np.array([(1, "a")], dtype=[("n", "i4"), ("s", "U1")]), "1 row, 2 columns"),
        (pd.Series(pd.to_datetime(["2024-01-01"])), "1 row, 1 column"),
        (pl.Series([1, None]), "2 rows, 1 column"),
        (pd.Series([1, 2], pd.date_range("2024", periods=2, tz="UTC")), "2 rows, 2 columns"),
        (pd.DataFrame(np.eye(4), columns=[*ODD_NAMES, 2024]), "4 rows, 4 columns"),
        (pd.DataFrame(UNTIDY).groupby("city").agg({"size": ["min", "max"]}), "3 rows, 3 columns"),
        (pd.DataFrame(UNTIDY).convert_dtypes(dtype_backend="pyarrow"), "8 rows, 7 columns"),
    ],
)
def test_takes_tables_of_every_kind(profile, data, start):
    assert profile(data).startswith(start)


def test_takes_values_of_every_kind(profile):
    columns = {
        "lists": [[1], {"a": 2}, None],
        "mixed": [1, "a", 2.5],
        "empty": [None] * 3,
        "gaps": [np.nan] * 3,
        "decimal": [Decimal("1.5"), None, Decimal(2)],
        "ratio": [1, np.inf, 2],
        "flag": [True, None, False],
        "nullable": pd.array([1, None, 3], "Int64"),
        "wait": pd.to_timedelta([1, 2, None], "s"),
        "band": pd.cut([1, 2, 3], 2),
        "month": pd.period_range("2024-01", periods=3, freq="M"),
    }
    data = pd.DataFrame(columns)
    text = profile(data)
    assert "Empty columns: 'empty', 'gaps'" in text
    assert line(text, "decimal", "Numbers").startswith("decimal 1.75")
    assert "infinite" in text
    assert "Mixed types: ['float', 'int', 'str']" in text
    pd.testing.assert_frame_equal(data, pd.DataFrame(columns))


@pytest.mark.parametrize("library", [pd, pl])
@pytest.mark.parametrize(
    "pair", [(["a"], ["b"]), ({"n": 1}, {"n": 2}), ([0] * 20 + [1], [0] * 20 + [2])]
)
def test_tells_lists_and_records_apart_by_their_contents(profile, library, pair):
    text = profile(library.DataFrame({"held": [*pair, pair[0].copy()]}))
    assert "Duplicate rows: 1" in text
    assert "Constant columns: none" in text


def test_shows_the_lists_of_polars(profile):
    assert "films: '[a, b]' 2" in profile(pl.DataFrame({"films": [["a", "b"]] * 2}))


def test_a_wide_table_gets_a_bounded_report(profile):
    assert len(profile(np.random.default_rng(0).normal(size=(20, 1000))).splitlines()) < 200


def test_runs_none_of_the_users_code(profile):
    class Loud:
        def __str__(self):
            raise AssertionError

        __repr__ = __str__

    assert "<Loud>" in profile(pd.DataFrame({"a": [Loud(), Loud()]}))


def test_takes_names_and_never_expressions(namespace):
    namespace["df"] = data = pd.DataFrame(UNTIDY)
    with pytest.raises(HelperError, match="not a variable name"):
        profile_of("df.drop(0, inplace=True)")
    assert len(data) == 8


@pytest.mark.skipif("SIDECELL_CORPUS" not in os.environ, reason="SIDECELL_CORPUS is not set")
def test_profiles_real_tables(profile):
    paths = list(Path(os.environ["SIDECELL_CORPUS"], "dabench", "tables").glob("*.csv"))
    assert paths
    for path in paths:
        data = pd.read_csv(path)
        assert profile(data).startswith(f"{len(data):,} rows")
