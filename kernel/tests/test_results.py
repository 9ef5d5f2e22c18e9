import pytest
from kernel.errors import HelperError
from kernel.results import keep_output


@pytest.mark.parametrize(
    ("code", "name", "stored"),
    [
        ("1 + 1", "result_1", "result_1 = 1 + 1\nresult_1"),
        ("(a\n .b())  # c\n", "result_1", "result_1 = (a\n .b())  # c\nresult_1"),
        ("é = 'ü'; é * 2", "result_1", "é = 'ü'; result_1 = é * 2\nresult_1"),
        ("%time f()\ng();", "result_1", "%time f()\nresult_1 = g();"),
        ("result_1 + 1", "result_2", "result_2 = result_1 + 1\nresult_2"),
        ("\n!ls \\\n -l\n(a\n% b)", "result_1", "\n!ls \\\n -l\nresult_1 = (a\n% b)\nresult_1"),
        ("total = 3", "total", "total = 3"),
        ("x = 1\nx", "x", "x = 1\nx"),
    ],
)
def test_the_last_value_gets_a_name(python_kernel, code, name, stored):
    assert python_kernel.call("results.name_last_value", code=code) == {
        "name": name,
        "code": stored,
    }


@pytest.mark.parametrize("code", ["import os", "", "%%bash\nls", "def (", "!ls"])
def test_code_without_a_last_value_is_refused(python_kernel, code):
    assert "expression" in python_kernel.ask("results.name_last_value", code=code)["message"]


def test_a_shown_value_is_kept_under_a_free_name(namespace):
    namespace.update(_oh={4: "shown"}, result_1="taken")
    assert keep_output(4) == "result_2"
    assert (namespace["result_1"], namespace["result_2"]) == ("taken", "shown")
    with pytest.raises(HelperError, match="no value"):
        keep_output(5)
