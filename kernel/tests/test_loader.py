"""The loader, in a real ipykernel."""

import itertools

import pytest

PROBE = """
import warnings
import numpy
from .errors import HelperError

def echo(value): return value
def refuse(): raise HelperError("Give a column.")
def crash(): return {}["gone"]
def interrupted(): raise KeyboardInterrupt
def warn(): warnings.warn("careful")
def add_filter(): warnings.filterwarnings("ignore", "from a library")
def import_pandas(): import pandas
def odd():
    return [float("nan"), -float("inf"), 2**53, 2**53 - 1, "a\\ud800b", numpy.int64(3),
            numpy.float32("nan"), numpy.array([True]), {1: (2,)}]
"""
VERSIONS = itertools.count()


@pytest.fixture
def kernel(python_kernel):
    """Has yet to install this version of the package."""
    python_kernel.version = f"v{next(VERSIONS)}"
    python_kernel.requests = 0
    python_kernel.sources |= {
        "probe.py": PROBE,
        "nested/__init__.py": "from .inner import depth",
        "nested/inner.py": "from ..errors import HelperError\ndef depth(): return 2",
        "broken.py": "this is not Python",
    }
    return python_kernel


def test_installs_once_and_then_takes_one_round_trip(kernel):
    assert kernel.call("probe.echo", value=1) == 1
    assert kernel.requests == 2
    kernel.run("%reset -f")
    assert kernel.call("nested.depth") == 2
    assert kernel.call("nested.inner.depth") == 2
    assert kernel.requests == 4


def test_a_new_version_is_used_at_once(kernel):
    kernel.call("probe.echo", value=1)
    process = kernel.call("variables.summarize")["process"]
    kernel.version += "b"
    kernel.sources["probe.py"] = "def echo(value): return 'new'"
    assert kernel.call("probe.echo", value=1) == "new"
    assert kernel.call("variables.summarize")["process"] == process


def test_installs_again_after_a_restart_and_names_a_new_process(kernel):
    before = kernel.call("variables.summarize")["process"]
    kernel.manager.restart_kernel(now=True)
    kernel.client.wait_for_ready(60)
    assert kernel.call("variables.summarize")["process"] != before


def test_arguments_arrive_as_data(kernel):
    value = {"'''\"\\": ["'); x = 1 #", "\n%reset\n!ls", "{x} $x 売上 😀 \0", None, True, 1.5]}
    assert kernel.call("probe.echo", value=value) == value


def test_values_that_json_lacks_are_made_portable(kernel):
    expected = [None, None, str(2**53), 2**53 - 1, "a\ufffdb", 3, None, [True], {"1": [2]}]
    assert kernel.call("probe.odd") == expected


def test_refusals_and_failures_are_told_apart(kernel):
    assert kernel.ask("probe.refuse") == {"status": "refused", "message": "Give a column."}
    failure = {"status": "failed", "message": "KeyError: 'gone' (probe.py, line 8)"}
    assert kernel.ask("probe.crash") == failure
    assert kernel.ask("probe.interrupted")["status"] == "failed"
    assert kernel.ask("broken.anything")["message"].startswith("NameError")


@pytest.mark.parametrize(
    "helper", ["probe.nope", "nope.echo", "probe", "probe.echo.x", "", "dispatch._find"]
)
def test_an_unknown_helper_is_reported(kernel, helper):
    assert kernel.ask(helper) == {"status": "unknown"}


def test_leaves_no_trace(kernel):
    kernel.run("import sys, warnings, numpy\n6 * 7")
    assert kernel.execute("1 / 0")["status"] == "error"
    state = "sorted(globals()), In, Out, _, sys.last_value, warnings.filters, "
    state += "get_ipython().execution_count"

    def look():
        return kernel.execute("", silent=True, user_expressions={"state": f"repr(({state}))"})

    before = look()
    assert "ZeroDivisionError" in before["user_expressions"]["state"]["data"]["text/plain"]
    for helper in ("probe.warn", "probe.crash", "probe.refuse", "variables.summarize"):
        kernel.ask(helper)
        assert {message["msg_type"] for message in kernel.published} == {"status"}
    assert look() == before


def test_keeps_the_warning_filters_that_a_library_adds(kernel):
    kernel.call("probe.add_filter")
    assert kernel.run("import warnings; warnings.warn('from a library')") == ""
    assert "mine" in kernel.run("warnings.warn('mine')")


def test_a_library_that_a_helper_imports_first_knows_that_it_is_in_a_notebook(kernel):
    assert kernel.run("import sys; print('pandas' in sys.modules)") == "False\n"
    kernel.call("probe.import_pandas")
    assert kernel.run("import pandas; print(pandas.options.display.max_columns)") == "20\n"


def test_works_whatever_the_user_has_shadowed_or_configured(kernel):
    kernel.run(
        "import warnings; warnings.simplefilter('error')\n"
        "exec = eval = list = dict = type = len = str = json = sys = scope = get_ipython = 1"
    )
    assert kernel.call("probe.warn") is None
    assert kernel.call("variables.summarize")["summaries"]["exec"] == "int 1"
    kernel.run("warnings.resetwarnings(); from IPython import get_ipython")


def test_lists_none_of_ipythons_own_names(kernel):
    kernel.run("import os\nfrom math import *\nrate = 0.5\nrate")
    kernel.run("del e, pi, tau, inf, nan")
    assert kernel.call("variables.summarize")["summaries"] == {"rate": "float 0.5"}


def test_what_was_typed_into_getpass_is_never_shown(kernel):
    kernel.execute(
        "from getpass import getpass\nword = getpass()\ndigits = int(word)\nboth = [word, digits]",
        allow_stdin=True,
        stdin_hook=lambda _: kernel.client.input("731942"),
    )
    kernel.run("copy = word")
    summaries = kernel.call("variables.summarize")["summaries"]
    assert summaries == {"word": "str", "digits": "int", "both": "list of 2 items", "copy": "str"}
    assert "731942" not in str(kernel.call("variables.describe", names=list(summaries)))


def test_tells_whether_the_kernel_sees_the_notebook_and_works_beside_it(kernel, tmp_path):
    def place(notebook):
        facts = kernel.call("system.describe", notebook=str(notebook))
        return facts.get("remote"), facts.get("notebookFolder")

    notebook = tmp_path / "a.ipynb"
    assert place(notebook) == (True, None)
    notebook.touch()
    assert place(notebook) == (None, str(tmp_path))
    before = kernel.call("system.describe")["workingFolder"]
    kernel.run(f"import os; os.chdir({str(tmp_path)!r})")
    beside = place(notebook)
    kernel.run(f"os.chdir({before!r})")
    assert beside == (None, None)


def test_describes_the_system_without_importing_packages(kernel):
    facts = kernel.call("system.describe")
    printed = kernel.run("import os, sys; print(os.getcwd(), 'scipy' in sys.modules)")
    assert printed == f"{facts['workingFolder']} False\n"
    assert facts["languageVersion"].startswith("3.")
    assert {"pandas", "scipy"} <= facts["packages"].keys()
