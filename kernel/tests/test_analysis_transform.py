from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel.analysis import transform_cell
from kernel.errors import HelperError
from kernel.tests.analysis_cells import ODD_NAMES, run

SALES = {
    "id": [1, 2, 3, 4],
    "region": ["N", "S", None, "N"],
    "unit price": [2.0, None, 5.0, 11.0],
    "qty": [3, 1, 1, 2],
    "day": [date(2024, month, 1) for month in (1, 2, 3, 4)],
}


@pytest.fixture(params=["pandas", "polars"])
def sales(request):
    if request.param == "polars":
        return pl.DataFrame(SALES)
    return pd.DataFrame({**SALES, "day": pd.to_datetime(SALES["day"])})


@pytest.fixture
def transform(namespace):
    def transform(data, *steps):
        namespace["df"] = data
        namespace.pop("out", None)
        run(namespace, transform_cell("df", list(steps), "out"), 10)
        return namespace["out"]

    return transform


def column(table, name):
    return [None if pd.isna(value) else value for value in table[name].to_list()]


PANDAS = pd.DataFrame({**SALES, "day": pd.to_datetime(SALES["day"])})
POLARS = pl.DataFrame(SALES)


@pytest.mark.parametrize(
    ("data", "expression", "ids"),
    [
        (PANDAS, "`unit price` * qty > 5 and region == 'N'", [1, 4]),
        (PANDAS, "region in ['S', 'a & `b`', \"it's\"] or 3 < id <= 1e3", [2, 4]),
        (PANDAS, "region not in ['N'] and day >= '2024-03-01'", [3]),
        (PANDAS, "region.notna() and abs(id - 3) < 2", [2, 4]),
        (PANDAS, "region.str.contains('N', na=False)", [1, 4]),
        (PANDAS, 'np.log(df["qty"]) > 0  # several', [1, 4]),
        (POLARS, 'pl.col("unit price") * pl.col("qty") > 5', [1, 4]),
    ],
)
def test_filters(transform, data, expression, ids):
    assert column(transform(data, {"filter": expression}), "id") == ids


@pytest.mark.parametrize(
    ("data", "expression", "values"),
    [
        (PANDAS, "`unit price` * (qty - 1)", [4, None, 0, 11]),
        (PANDAS, "qty.div(3).round(1)", [1, 0.3, 0.3, 0.7]),
        (PANDAS, 'df["region"] + "!"', ["N!", "S!", None, "N!"]),
        (PANDAS, "'text'", ["text"] * 4),
        (PANDAS, 7, [7] * 4),
        (POLARS, 'pl.col("qty") / 2', [1.5, 0.5, 0.5, 1]),
        (POLARS, 7, [7] * 4),
    ],
)
def test_derives(transform, data, expression, values):
    assert column(transform(data, {"derive": {"new one": expression}}), "new one") == values


def test_the_variable_stands_for_what_earlier_steps_left(transform):
    out = transform(PANDAS, {"derive": {"twice": "qty * 2"}}, {"filter": "df.twice > 4"})
    assert column(out, "id") == [1]


def test_many_steps_fit_ten_lines(transform):
    out = transform(
        PANDAS,
        {"filter": "region in ['N', 'S'] and day >= '2024-01-01'"},
        {"fill": {"qty": 0, "unit price": "median"}},
        {"drop_missing": ["day"]},
        {"derive": {"total": "`unit price` * qty"}},
        {"group": ["region"], "aggregate": {"total": ["sum", "max"]}},
        {"sort": ["-total_sum"]},
        {"select": ["region", "total_sum", "rows"]},
    )
    assert out.to_numpy().tolist() == [["N", 28, 2], ["S", 6.5, 1]]


@pytest.mark.parametrize(
    ("name", "filler", "values"),
    [
        ("unit price", 0, [2, 0, 5, 11]),
        ("unit price", "mean", [2, 6, 5, 11]),
        ("unit price", "median", [2, 5, 5, 11]),
        ("region", "ffill", ["N", "S", "S", "N"]),
        ("region", "mode", ["N", "S", "N", "N"]),
        ("region", "qty", ["N", "S", "qty", "N"]),
    ],
)
def test_fills(transform, sales, name, filler, values):
    assert column(transform(sales, {"fill": {name: filler}}), name) == values


def test_drops_sorts_and_selects(transform, sales):
    assert column(transform(sales, {"drop_missing": []}), "id") == [1, 4]
    out = transform(sales, {"drop_missing": ["region"]}, {"sort": "-unit price"}, {"select": "id"})
    assert (list(out.columns), column(out, "id")) == (["id"], [4, 1, 2])
    assert type(out) is type(sales)


def test_groups_keep_missing_keys_and_feed_later_steps(transform, sales):
    group = {"group": ["region"], "aggregate": {"qty": ["sum", "nunique"]}}
    each = "qty_sum / rows" if type(sales) is pd.DataFrame else 'pl.col("qty_sum") / pl.col("rows")'
    out = transform(sales, group, {"derive": {"each": each}})
    assert {name: column(out, name) for name in out.columns} == {
        "region": ["N", "S", None],
        "qty_sum": [5, 1, 1],
        "qty_nunique": [2, 1, 1],
        "rows": [2, 1, 1],
        "each": [2.5, 1, 1],
    }


def test_makes_a_new_variable_and_reports_the_rows(namespace, sales):
    namespace.update(df=sales, df_transformed="mine")
    text = run(namespace, transform_cell("df", [{"drop_missing": []}])).text
    assert text == "Rows before: 4\nRows after, in df_transformed_2: 2\n"
    assert len(sales) == 4


def test_says_when_it_replaces_a_variable(namespace, sales):
    namespace["df"] = sales
    result = run(namespace, transform_cell("df", [{"drop_missing": []}], "df"))
    assert "Rows before: 4\nRows after, in df: 2" in result.text
    assert result.notes == "The earlier value of df is replaced."


def test_leaves_taken_module_names_alone(namespace, transform, sales):
    namespace.update(np=1, pl=2, d=3)
    root = "np.sqrt(df.id**2)" if type(sales) is pd.DataFrame else 'pl.col("id").abs()'
    assert column(transform(sales, {"derive": {"r": root}}), "r") == [1, 2, 3, 4]


def test_odd_columns_an_index_and_categories(transform):
    data = pd.DataFrame([["x", 1, None], [None, 2, 4.0]], columns=ODD_NAMES)
    data = data.astype({ODD_NAMES[0]: "category"}).rename_axis("row")
    out = transform(
        data,
        {"fill": {ODD_NAMES[0]: "new", "2024": 0}},
        {"derive": {"class": f"`{ODD_NAMES[1]}` + row"}},
        {"derive": {"class": 'df["class"] + df[2024]'}},
    )
    assert list(out.columns) == ["row", *ODD_NAMES, "class"]
    assert out.iloc[:, 1:].to_numpy().tolist() == [["x", 1, 0, 1], ["new", 2, 4, 7]]


def test_an_array_becomes_a_frame(transform):
    assert transform(np.eye(2), {"filter": "df[0] > 0"}).to_numpy().tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"filter": "qtty > 1"}, 'Step 2: .* Nearest: "qty"'),
        ({"filter": "id > 1"}, "No column"),
        ({"filter": "region == None"}, "Use a.isna"),
        ({"derive": {"a": "round(qty)"}}, "a.round"),
        ({"derive": {"a": "np.where(qty > 1, 1, 0)"}}, "With np, write Python"),
        ({"fill": {"qty": "none"}}, "holds numbers"),
        ({"group": "region", "aggregate": {"qty": "avg"}}, "No aggregate"),
    ],
)
def test_refuses_a_bad_step(transform, step, reason):
    with pytest.raises(HelperError, match=reason):
        transform(PANDAS, {"select": ["region", "qty", "day"]}, step)


def test_a_polars_frame_takes_polars_expressions(transform):
    with pytest.raises(HelperError, match=r"write a Polars expression, such as pl\.col"):
        transform(POLARS, {"filter": "qty > 1"})


@pytest.mark.parametrize("variable", ["a b", "x; exit()", "class", "len", "pd"])
def test_refuses_a_bad_name_for_the_result(namespace, variable):
    namespace["df"] = np.eye(2)
    with pytest.raises(HelperError, match="cannot name the result"):
        transform_cell("df", [{"select": [0]}], variable)
