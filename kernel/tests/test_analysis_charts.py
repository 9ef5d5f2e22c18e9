import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel.analysis import chart_cell
from kernel.errors import HelperError
from kernel.tests.analysis_cells import ODD_NAMES, run, without

SALES = {
    "day": ["2024-03-01", "2024-01-01", "2024-02-01", "2024-01-01"],
    "month": ["Jan", "Feb", "Mar", "Apr"],
    "region": ["N", "N", "S", "S"],
    "sales": [30, 10, 20, 50],
    "cost": [3.5, 1.5, None, 2.5],
}
EVERY_CHART = [
    ("line", {"x": "day", "y": "sales", "color": "region"}),
    ("bar", {"x": "month", "y": "sales", "color": "region"}),
    ("scatter", {"x": "cost", "y": "sales", "color": "region"}),
    ("histogram", {"x": "sales", "color": "region"}),
    ("box", {"x": "region", "y": "sales"}),
    ("heatmap", {"x": "month", "y": "region", "color": "sales"}),
]


@pytest.fixture
def chart(namespace):
    def chart(data, chart_type, **options):
        namespace["df"] = pd.DataFrame(data) if isinstance(data, dict) else data
        return run(namespace, chart_cell("df", chart_type, options), 10)

    return chart


def texts(labels):
    return [label.get_text() for label in labels]


def collide(labels):
    boxes = [label.get_window_extent() for label in labels]
    return any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize(("chart_type", "options"), EVERY_CHART)
def test_labels_its_axes_for_polars_without_pyarrow(chart, monkeypatch, chart_type, options):
    without(monkeypatch, "pyarrow")
    result = chart(pl.DataFrame(SALES), chart_type, **options)
    assert result.axes.get_xlabel() == options["x"]
    assert result.axes.get_ylabel() == options.get("y", "rows")
    assert "sales" in result.axes.get_title().lower()
    assert "50" in (result.notes if result.shown is None else result.shown.to_string())


@pytest.mark.parametrize(("chart_type", "options"), EVERY_CHART)
def test_draws_odd_names_as_they_are(namespace, chart, chart_type, options):
    namespace.update(dict.fromkeys(["fig", "ax", "plt", "table", "data", "list"], "mine"))
    names = dict(zip(["sales", "region", "cost"], ODD_NAMES))
    data = pd.DataFrame({**SALES, "region": ["$5^$", "$5^$", "S", "S"]}).rename(columns=names)
    options = {option: str(names.get(name, name)) for option, name in options.items()}
    axes = chart(data, chart_type, **options).axes
    assert axes.get_xlabel() == options["x"]
    if axes.get_legend():
        assert texts(axes.get_legend().texts) == ["$5^$", "S"]


def test_a_line_sorts_times_and_says_how_it_aggregates(chart):
    result = chart(SALES, "line", x="day", y="sales")
    assert result.axes.lines[0].get_ydata().tolist() == [30, 20, 30]
    assert result.axes.get_ylabel() == "mean of sales"
    assert "drawn as their mean" in result.notes
    summed = chart(SALES, "line", x="day", y="sales", aggregate="sum")
    assert summed.axes.lines[0].get_ydata().tolist() == [60, 20, 30]


@pytest.mark.parametrize("chart_type", ["line", "bar", "box"])
def test_weekdays_are_in_their_order(chart, chart_type):
    data = {"day": ["Wed", "Mon", "Fri", "Wed"], "n": [1, 2, 3, 4]}
    axes = chart(data, chart_type, x="day", y="n").axes
    assert list(filter(None, texts(axes.get_xticklabels()))) == ["Mon", "Wed", "Fri"]


def test_bars_of_dates_stand_above_their_labels(chart):
    data = {"day": pd.date_range("2024-01-01", periods=3), "n": [1, 2, 3]}
    axes = chart(data, "bar", x="day", y="n").axes
    assert [bar.get_center()[0] for bar in axes.patches] == pytest.approx(axes.get_xticks())


@pytest.mark.parametrize("chart_type", ["line", "bar"])
def test_a_series_is_drawn_along_its_index(chart, chart_type):
    series = pd.Series([1, 2], pd.period_range("2024-01", periods=2, freq="M", name="month"))
    assert chart(series, chart_type).axes.get_xlabel() == "month"


@pytest.mark.parametrize("chart_type", ["bar", "box"])
def test_many_categories_stay_legible(chart, chart_type):
    data = {"name": [f"a long name {n}" for n in range(100)], "n": range(0, 10**7, 10**5)}
    result = chart(data, chart_type, x="name", y="n")
    labels = result.axes.get_yticklabels() if chart_type == "bar" else result.axes.get_xticklabels()
    assert (len(set(texts(labels))), collide(labels)) == (30, False)
    assert "30 of 100" in result.axes.get_title()


def test_an_axis_names_an_aggregate_only_where_that_says_something(chart):
    data = {"major": ["a", "a", "b"], "Median": [1, 2, 3], "id": ["x", "y", "z"]}
    for x, how, label in [
        ("major", "median", "Median"),
        ("id", "sum", "Median"),
        ("major", "sum", "sum of Median"),
    ]:
        assert chart(data, "bar", x=x, y="Median", aggregate=how).axes.get_ylabel() == label


def test_a_line_keeps_text_in_the_order_of_its_rows(chart):
    assert chart(
        {"step": list("cab"), "n": [1, 2, 3]}, "line", x="step"
    ).shown.index.tolist() == list("cab")


@pytest.mark.parametrize(("chart_type", "options"), EVERY_CHART)
def test_the_most_awkward_data_still_fits_ten_lines(chart, monkeypatch, chart_type, options):
    without(monkeypatch, "pyarrow")
    data = pl.DataFrame(
        {**SALES, "region": ["$1-$2", "$1-$2", "S", "S"], "sales": [1.0, np.inf, 2, 3]}
    )
    assert chart(data, chart_type, **options).axes.get_xlabel() == options["x"]


def test_a_scatter_of_many_points_shows_their_density(chart):
    result = chart(np.random.default_rng(0).normal(size=(50_000, 2)), "scatter", x="0", y=1)
    assert result.axes.collections[0].get_array().sum() == 50_000


def test_a_histogram_gives_each_integer_a_bar(chart):
    bars = chart(np.array([1, 2, 2, 4]), "histogram").axes.patches
    assert [bar.get_height() for bar in bars] == [1, 2, 0, 1]


def test_a_log_histogram_counts_its_extremes(chart):
    result = chart(np.array([0, 0.3, 5, 70, 800]), "histogram", log_x=True)
    assert sum(bar.get_height() for bar in result.axes.patches) == 4
    assert "positive df only" in result.axes.get_title()


def test_a_heatmap_shows_correlations_or_a_matrix(chart):
    assert texts(chart(SALES, "heatmap").axes.texts) == ["1.00", "0.50", "0.50", "1.00"]
    assert chart(np.eye(3), "heatmap").axes.images[0].get_array().tolist() == np.eye(3).tolist()


def test_counts_the_rows_left_out(chart):
    assert "missing values: 1" in chart(SALES, "scatter", x="cost", y="sales").notes


def test_finds_a_font_for_a_script_that_the_default_one_lacks(chart):
    # Of the fonts that come with matplotlib, only STIX has this. A missing glyph fails the run.
    assert chart({"name": ["\U0001d400"]}, "bar", x="name").axes


@pytest.mark.parametrize(
    ("chart_type", "options", "reason"),
    [
        ("line", {"x": "day", "y": "Sale"}, 'Nearest: "sales"'),
        ("line", {"hue": "region"}, "Its options: x y color"),
        ("bar", {}, "one column in the option x"),
        ("bar", {"x": "region", "y": "sales", "aggregate": "eval"}, "No aggregate"),
        ("scatter", {"x": "region", "y": "sales"}, "must hold numbers"),
    ],
)
def test_refuses_a_bad_option(chart, chart_type, options, reason):
    with pytest.raises(HelperError, match=reason):
        chart(SALES, chart_type, **options)


def test_names_a_missing_package(chart, monkeypatch):
    without(monkeypatch, "matplotlib")
    with pytest.raises(HelperError, match="%pip install matplotlib"):
        chart(SALES, "line")
