import itertools

import pytest
from kernel.tests.live import PythonKernel

HELPERS = """import functools
LIMIT = {0}
def load(): return LIMIT
@functools.cache
def cached(): return {0}
class Model:
    def size(self): return {0}
"""
_numbers = itertools.count()


class Project:
    """A folder of modules, with names that no other test has imported."""

    def __init__(self, kernel, folder):
        self.kernel, self.folder, self.tag = kernel, folder, f"m{next(_numbers)}_"
        kernel.run(f"__import__('sys').path.append({str(folder)!r})")

    def write(self, name, text):
        (self.folder / f"{self.tag}{name}.py").write_text(text.replace("my_", self.tag))

    def run(self, code):
        return self.kernel.run(code.replace("my_", self.tag)).strip()

    def state(self):
        """The outdated modules, and for each affected name whether it has the present code."""
        payload = self.kernel.execute("pass")["payload"]
        found = next(one["modules"] for one in payload if one["source"] == "sidecell") or {}
        files = [it[len(self.tag) :] for it in found.get("outdated", []) if self.tag in it]
        names = [it for it in found.get("names", []) if self.tag in it["file"]]
        return files, {it["name"].replace(self.tag, ""): bool(it["since"]) for it in names}

    def reload(self, *keep):
        return self.kernel.ask("observe.reload_modules", keep=keep)


@pytest.fixture
def project(python_kernel, tmp_path):
    python_kernel.call("bindings.names")
    project = Project(python_kernel, tmp_path)
    project.write("helpers", HELPERS.format(172))
    yield project
    python_kernel.run(
        "import sys\n"
        f"for name in [it for it in sys.modules if {project.tag!r} in it]: del sys.modules[name]"
    )


def test_an_edit_outdates_the_names_that_lead_to_a_module_until_it_is_taken_back(project):
    project.run("import json, my_helpers; from my_helpers import load as get, LIMIT; other = 172")
    assert project.state() == ([], {})
    project.write("helpers", HELPERS.format(1400))
    assert project.state() == (["helpers.py"], {"helpers": False, "get": False, "LIMIT": False})
    project.write("helpers", HELPERS.format(172))
    assert project.state() == ([], {})


def test_reloading_renews_every_kind_of_import_also_through_another_module(project):
    project.write("report", "from my_helpers import LIMIT\ndef total(): return LIMIT")
    project.run("from my_helpers import *; from my_report import total; cached()")
    project.write("helpers", HELPERS.format(1400))
    assert project.reload()["status"] == "ok"
    shown = project.run("print(LIMIT, load(), cached(), Model().size(), total())")
    assert shown == "1400 1400 1400 1400 1400"
    files, names = project.state()
    assert (files, set(names.values()), "total" in names) == ([], {True}, True)


def test_reloading_leaves_a_variable_that_only_happens_to_be_the_same(project):
    project.run("import my_helpers; LIMIT = 172")
    project.write("helpers", HELPERS.format(1400))
    project.reload("LIMIT")
    assert project.run("print(LIMIT, my_helpers.LIMIT)") == "172 1400"


def test_a_module_that_fails_to_reload_stays_outdated(project):
    project.run("from my_helpers import load")
    project.write("helpers", "x = 1\n1 / 0")
    assert "line 2 could not be reloaded: ZeroDivisionError" in project.reload()["message"]
    assert project.state() == (["helpers.py"], {"load": False})


def test_the_users_own_reload_leaves_imported_names_old_until_they_are_imported_again(project):
    project.run("import importlib, my_helpers; from my_helpers import load")
    project.write("helpers", HELPERS.format(1400))
    project.run("importlib.reload(my_helpers)")
    assert project.state() == ([], {"helpers": True, "load": False})
    project.run("from my_helpers import load")
    assert project.state() == ([], {"helpers": True, "load": True})


def test_sees_an_edit_from_before_it_observed_and_follows_autoreload(tmp_path):
    kernel = PythonKernel(tmp_path, PYTHONDONTWRITEBYTECODE="")
    try:
        project = Project(kernel, tmp_path)
        project.write("helpers", HELPERS.format(172))
        project.run("from my_helpers import load")
        project.write("helpers", HELPERS.format(1400))
        kernel.call("bindings.names")
        assert project.state() == (["helpers.py"], {"load": False})
        project.reload()
        project.run("%load_ext autoreload\n%autoreload 2")
        project.write("helpers", HELPERS.format(1400).replace("return LIMIT", "return 9"))
        assert project.run("print(load())") == "9"
        assert project.state() == ([], {"load": True})
    finally:
        kernel.close()
