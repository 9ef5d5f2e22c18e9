import pytest

WIDE = "{f'c{at}': [at, at + 2, at + 1, at + 3] for at in range(30)} | {'c15': [9, 6, 8, 7]}"


@pytest.fixture
def remarks(python_kernel):
    def remarks(code, **options):
        payload = python_kernel.execute(code, **options)["payload"]
        return "\n".join(text for one in payload for text in one.get("texts", []))

    python_kernel.call("bindings.names")
    return remarks


def test_tells_the_status_of_a_failed_command_once_for_each_failure(remarks, python_kernel):
    assert "status 37" in remarks("!exit 37")
    assert remarks("x = 1") == ""
    assert python_kernel.run("print(_exit_code)") == "37\n"
    assert "status 37" in remarks("!exit 37", store_history=False)
    assert "status 37" in remarks("%%capture\n!exit 37")
    assert remarks("!exit 0") == ""


@pytest.mark.parametrize(("library", "sort"), [("pandas", "sort_values"), ("polars", "sort")])
def test_shows_the_column_that_a_wide_frame_is_sorted_by(remarks, library, sort):
    remarks(f"import {library}; df = {library}.DataFrame({WIDE})")
    assert remarks("df") == ""
    assert "c15" in remarks(f"top = df.{sort}('c15'); top")
    assert "c15" in remarks("top.head()")
    assert "c14" not in remarks("top.head()")
    assert remarks("top[['c1', 'c15']]") == ""


def test_leaves_a_hidden_column_of_secrets_hidden(remarks):
    rename = ".rename(columns={'c15': 'password'})"
    assert remarks(f"import pandas; pandas.DataFrame({WIDE}){rename}") == ""
