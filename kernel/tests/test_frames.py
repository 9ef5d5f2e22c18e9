import decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel import frames
from kernel.errors import HelperError


def describe_frame(frame, rows=None):
    return frames.describe_frame(frame, rows).text()


def test_gives_shape_types_gaps_and_first_rows():
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2024-01-31", None, "2024-03-01"]),
            "note": pd.Series(["a, b", "NA", None], dtype=object),
            "price": [0.1 + 0.2, 2.0, 3.5],
        }
    ).astype({"day": "datetime64[s]"})
    assert describe_frame(frame, rows=2).splitlines() == [
        "DataFrame, 3 rows × 3 columns",
        "Columns: day (datetime64[s], 1 missing), note (object, 1 missing), price (float64)",
        "First rows:",
        "day,note,price",
        '2024-01-31,"a, b",0.3',
        "<NA>,NA,2.0",
    ]


def test_describes_polars_alike():
    assert describe_frame(pl.DataFrame({"n": [1, None], "s": ["x", "y"]})).splitlines() == [
        "Polars DataFrame, 2 rows × 2 columns",
        "Columns: n (Int64, 1 missing), s (String)",
        "All rows:",
        "n,s",
        "1,x",
        "<NA>,y",
    ]


def test_shows_an_index_that_holds_labels():
    frame = pd.DataFrame({"a": [1], "b": ["x"], "n": [5]}).set_index(["a", "b"])
    text = describe_frame(frame)
    assert "Index: a, b" in text
    assert text.endswith('(index),n\n"(1, x)",5')


def test_quotes_names_whose_spelling_would_not_show():
    text = describe_frame(pd.DataFrame([[1, 2, 3, 4]], columns=["price ", "2020", 2020, ""]))
    assert "'price ' (int64), '2020' (int64), 2020 (int64), '' (int64)" in text
    wrapped = describe_frame(pd.DataFrame([[1, 2]], columns=["net\nsales", "tax\npaid "]))
    assert r"'net\nsales' (int64), 'tax\npaid ' (int64)" in wrapped


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(),
        pd.DataFrame(index=range(3)),
        pd.DataFrame(columns=["a"]),
        pd.DataFrame(np.zeros((3, 20_000))),
        pd.DataFrame([["x\n" * 10**5] * 100] * 9, columns=["long " * 1000] * 100),
        pd.DataFrame([[1, 2]], columns=pd.MultiIndex.from_tuples([("a", "b"), ("a", None)])),
        pd.DataFrame({"a": [[1] * 10**5, {"k": 1}, b"\xff", np.zeros(3), decimal.Decimal(1)]}),
        pd.DataFrame({"a": pd.arrays.SparseArray([1, None]), "b": pd.cut([1, 2], 2)}),
        pd.DataFrame({"a": pd.array([1, None]), "b": pd.period_range("2020", periods=2)}),
        pd.Series([1.5], index=pd.to_datetime(["2020-01-01"], utc=True)),
        pl.DataFrame(),
        pl.DataFrame(np.zeros((3, 2_000))),
        pl.DataFrame({"a": [[1, 2]], "b": [{"k": 1}]}),
        pl.Series([1]),
    ],
    ids=lambda frame: f"{type(frame).__name__}{frame.shape}",
)
def test_stays_short_for_odd_frames(frame):
    text = describe_frame(frame)
    assert f"{len(frame)} row" in text.splitlines()[0]
    assert len(text) < 11_000
    assert len(text.splitlines()) < 13


def test_says_when_missing_counts_are_estimates(monkeypatch):
    monkeypatch.setattr(frames, "COUNTED_CELLS", 1_000)
    text = describe_frame(pd.DataFrame({"a": [1.0] * 5_500 + [None] * 5_500}))
    assert "about 5,500 missing" in text
    assert "sample" in text


def test_refuses_what_is_not_a_frame():
    with pytest.raises(HelperError, match="This is a list"):
        describe_frame([1])


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_shows_a_small_table_whole(make):
    assert describe_frame(make({"n": range(25)})).endswith(
        "All rows:\nn\n" + "\n".join(map(str, range(25)))
    )
    assert describe_frame(make({"n": range(99)})).endswith("First rows:\nn\n0\n1\n2\n3\n4")


@pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, lambda it: pd.DataFrame(it, dtype="category")]
)
def test_lists_the_values_of_text_columns_that_have_few(make):
    answers = ["yes"] * 996 + ["no", "No", None, "NO "]
    frame = make({"id": list(map(str, range(1000))), "n": [1] * 1000, "a": answers, "b": answers})

    assert frames.describe_frame(frame).details.splitlines() == [
        "Distinct values:",
        "  a, b: 'NO ', 'No', 'no', 'yes'",
    ]


def test_long_names_and_values_stay_apart():
    stem = (
        "Thinking of the last twelve months how satisfied were you with these parts of our work? "
    )
    parts = ["[Price]", "[Speed]", "[Speed of delivery to addresses outside of the country by air]"]
    names = [stem + part + end for part in parts for end in (" online", " in a shop")]
    table, _, rows = frames.describe_frame(pd.DataFrame(dict.fromkeys(names, names)))

    assert table.count(stem) == 1
    assert len(set(table.split(" (")[:-1])) == 6
    assert len(set(rows.splitlines()[1:])) == 6
    assert "…[Price] online," in rows


def test_gives_a_series_of_columns_as_a_range():
    frame = pd.DataFrame(
        {"land": ["a", "b"]} | {str(year): [1.5, None] for year in range(1960, 2025)}
    )

    assert "'1960', '1961' … '2024' (65 columns, each float64, 1 missing)" in describe_frame(frame)
