import pandas as pd
import polars as pl
import pytest
from kernel.columns import describe, names
from kernel.errors import HelperError


@pytest.mark.parametrize("library", [pd, pl])
def test_columns_are_spelled_exactly_and_described_alone(namespace, library):
    frame = library.DataFrame({"other": [1.5, 2.5], "Net, 売上 ": [731.0, None]})
    namespace.update(df=frame, passwords=frame, n=3)
    listed = names(["df", "n", "gone"])
    assert {name: [it["name"] for it in own] for name, own in listed.items()} == {
        "df": ["other", "Net, 売上 "]
    }
    text = describe("df", "Net, 売上 ")
    assert "731" in text
    assert "1 missing" in text
    assert "other" not in text
    assert "731" not in describe("passwords", "Net, 売上 ")
    with pytest.raises(HelperError, match="no column named 'gone'"):
        describe("df", "gone")


def test_r_columns(r_kernel):
    r_kernel.run('df <- data.frame(n = 1:2, s = c("a", NA)); x <- 1')
    assert r_kernel.call("columns.names", tables=["df", "x"]) == {
        "df": [{"name": "n", "type": "integer"}, {"name": "s", "type": "character"}]
    }
    assert "s (character, 1 missing)" in r_kernel.call("columns.describe", name="df", column="s")
