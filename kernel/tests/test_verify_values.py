import pytest
from kernel.verify.values import summarize

SETUP = "import numpy as np, pandas as pd, polars as pl\nn = np.arange(1000)\n"


@pytest.fixture
def parts(namespace):
    def parts(code):
        exec(f"{SETUP}x = {code}", namespace)
        return summarize([])["values"]["x"]["parts"]

    return parts


@pytest.mark.parametrize(
    "make",
    [
        "{}",
        "{} / 7",
        "np.where({} == 500, np.nan, 1.0)",
        "{}.astype(str)",
        "{}.astype(object)",
        "pd.Series({}).astype(str).astype('category')",
        "pd.Series([[it] for it in {}])",
        "pd.DataFrame(dict(a=n), index={})",
        "pd.DataFrame(dict(a=pd.to_datetime({}), b=n)).set_index(['a', 'b'])",
        "pd.DataFrame(dict(a=pd.array({}, dtype='Float64')))",
        "pd.DataFrame({}.reshape(1, -1))",
        "pl.DataFrame(dict(a={}))",
        "pl.Series({}).cast(str).cast(pl.Categorical)",
        "pl.Series({} / 7)",
        "dict(rate=1, sheet=pd.DataFrame({}))",
        "[None, {}]",
    ],
)
def test_two_swapped_items_in_the_middle_show_and_an_equal_value_does_not(parts, make):
    swapped = "np.r_[n[:500], 501, 500, n[502:]]"
    assert parts(make.format("n")) == parts(make.format("n.copy()")) != parts(make.format(swapped))


def test_a_value_past_the_limit_is_not_read(parts):
    assert parts("np.broadcast_to(0, (10**6, 10**6))") is None


def test_strings_are_left_out(namespace):
    namespace.update(password="secret", rate=0.2)
    assert list(summarize([])["values"]) == ["rate"]


def test_a_count_from_an_earlier_session_does_not_mean_that_a_cell_has_run(python_kernel):
    first, edited = (python_kernel.execute(it)["execution_count"] for it in ("a = 1", "b = 1"))
    cells = [["a = 1", None], ["b = 2", edited], ["c = 1", first], ["d = 1", edited + 9]]
    ran = python_kernel.call("verify.values.summarize", cells=cells)["ran"]
    assert ran == [True, True, False, False]
