import random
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


@pytest.fixture(params=["pandas", "pandas with date objects", "polars"])
def sales(request):
    if request.param == "polars":
        return pl.DataFrame(SALES)
    if "objects" in request.param:
        return pd.DataFrame(SALES)
    return pd.DataFrame({**SALES, "day": pd.to_datetime(SALES["day"])})


@pytest.fixture
def transform(namespace):
    def transform(data, *steps):
        namespace["df"] = data
        namespace.pop("out", None)
        run(namespace, transform_cell("df", list(steps), "out"))
        return namespace["out"]

    return transform


def column(table, name):
    return [None if pd.isna(value) else value for value in table[name].to_list()]


@pytest.mark.parametrize(
    ("formula", "ids"),
    [
        ("qty > 1", [1, 4]),
        ("`unit price` * qty > 5 and region == 'N'", [1, 4]),
        ("qty == 1 & id > 2 | id == 1", [1, 3]),
        ("1 < id <= 3", [2, 3]),
        ("region in ['S', 'a & `b`']", [2]),
        ("`unit price` in [2, 5.5, 11] and id in [1.0, 2]", [1]),
        ("region != 'N'", [2, 3]),
        ("region not in ['N']", [2, 3]),
        ("not region is None", [1, 2, 4]),
        ("day >= '2024-03-01'", [3, 4]),
        ("day in ['2024-02-01', '2024-04-01']", [2, 4]),
        ("abs(id - 3) < 1 or -qty < -2", [1, 3]),
    ],
)
def test_filters(transform, sales, formula, ids):
    assert column(transform(sales, {"filter": formula}), "id") == ids


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("`unit price` * (qty - 1)", [4, None, 0, 11]),
        ("round(sqrt(qty), 1)", [1.7, 1, 1, 1.4]),
        ("(qty > 1) + (id > 1)", [1, 1, 1, 2]),
        ("(-2) ** 2 - (qty - id)", [2, 5, 6, 6]),
        ("region + '!'", ["N!", "S!", None, "N!"]),
        ("'pl.col'", ["pl.col"] * 4),
        (7, [7] * 4),
    ],
)
def test_derives(transform, sales, formula, values):
    assert column(transform(sales, {"derive": {"new one": formula}}), "new one") == values


def random_number(rng, depth):
    if depth == 0:
        return rng.choice(["id", "qty", "2", "-3", "0.5"])
    left, right = random_number(rng, depth - 1), random_number(rng, rng.randrange(depth))
    form = rng.choice(["{} + {}", "{} - {}", "{} * {}", "({}) * ({})", "{} - ({})", "-({}) + {}"])
    return form.format(left, right)


def random_condition(rng, depth):
    if depth == 0:
        return f"id {rng.choice(['<', '>=', '==', '!='])} {random_number(rng, 2)}"
    form = rng.choice(["{} and {}", "{} or {}", "not {} and {}", "not ({} or {})", "({}) and ({})"])
    return form.format(random_condition(rng, depth - 1), random_condition(rng, depth - 1))


def test_random_formulas_mean_what_they_do_in_python(transform, sales):
    rng = random.Random(0)
    rows = [{"id": id, "qty": qty} for id, qty in zip(SALES["id"], SALES["qty"])]
    for _ in range(30):
        for formula in (random_number(rng, 3), random_condition(rng, 2)):
            derived = column(transform(sales, {"derive": {"x": formula}}), "x")
            assert derived == [eval(formula, row) for row in rows], formula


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
    out = transform(sales, group, {"derive": {"each": "qty_sum / rows"}})
    assert {name: column(out, name) for name in out.columns} == {
        "region": ["N", "S", None],
        "qty_sum": [5, 1, 1],
        "qty_nunique": [2, 1, 1],
        "rows": [2, 1, 1],
        "each": [2.5, 1, 1],
    }


def test_makes_a_new_variable_and_reports_the_rows(namespace, sales):
    namespace.update(df=sales, df_transformed="mine")
    text = run(namespace, transform_cell("df", [{"filter": "qty > 1"}])).text
    assert text == "Rows before: 4\nRows after, in df_transformed_2: 2\n"
    assert len(sales) == 4


def test_says_when_it_replaces_a_variable(namespace, sales):
    namespace["df"] = sales
    result = run(namespace, transform_cell("df", [{"filter": "qty > 1"}], "df"))
    assert "Rows before: 4\nRows after, in df: 2" in result.text
    assert result.notes == "The earlier value of df is replaced."


def test_leaves_taken_module_names_alone(namespace, transform, sales):
    namespace.update(np=1, pl=2, d=3)
    assert column(transform(sales, {"derive": {"r": "sqrt(id * id)"}}), "r") == [1, 2, 3, 4]


def test_odd_columns_an_index_and_categories(transform):
    data = pd.DataFrame([["x", 1, None], [None, 2, 4.0]], columns=ODD_NAMES)
    data = data.astype({ODD_NAMES[0]: "category"}).rename_axis("row")
    out = transform(
        data,
        {"fill": {ODD_NAMES[0]: "new", "2024": 0}},
        {"derive": {"class": f"`{ODD_NAMES[1]}` + `2024` + row"}},
    )
    assert list(out.columns) == ["row", *ODD_NAMES, "class"]
    assert out.iloc[:, 1:].to_numpy().tolist() == [["x", 1, 0, 1], ["new", 2, 4, 7]]


def test_an_array_becomes_a_frame(transform):
    assert transform(np.eye(2), {"filter": "`0` > 0"}).to_numpy().tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ({"filter": "qtty > 1"}, 'Step 2: .* Nearest: "qty"'),
        ({"filter": "id > 1"}, "No column"),
        ({"filter": "qty"}, "not a condition"),
        ({"filter": "region > 1"}, "of type text, but 1 is number"),
        ({"filter": "day > '1/2/2024'"}, "Write the date"),
        ({"filter": "qty.values.dump('x')"}, "Cannot read the formula"),
        ({"derive": {"a": "open('x')"}}, "No function"),
        ({"derive": {"a": "region * 2"}}, "Cannot compute text"),
        ({"fill": {"region": "mean"}}, "needs numbers"),
        ({"fill": {"qty": "none"}}, "of type number"),
        ({"group": "region", "aggregate": {"qty": "avg"}}, "No aggregate"),
        ({"op": "filter"}, "Each step is one of"),
    ],
)
def test_refuses_a_bad_step(transform, sales, step, reason):
    with pytest.raises(HelperError, match=reason):
        transform(sales, {"select": ["region", "qty", "day"]}, step)


@pytest.mark.parametrize("variable", ["a b", "x; exit()", "class", "len", "pd"])
def test_refuses_a_bad_name_for_the_result(namespace, variable):
    namespace["df"] = np.eye(2)
    with pytest.raises(HelperError, match="cannot name the result"):
        transform_cell("df", [{"select": [0]}], variable)
