import ast
import itertools
import os
import sys
import types

import pytest
from jupyter_client.kernelspec import find_kernel_specs
from kernel import undo
from kernel.tests.live import PythonKernel, RKernel
from kernel.undo.audit import AUDIT
from kernel.undo.history import History


@pytest.fixture
def namespace(monkeypatch):
    """Stands in for the user's namespace: helpers see what a test puts into this dict."""
    main = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)
    monkeypatch.setattr("kernel.namespace.shell", lambda: None)
    return vars(main)


@pytest.fixture(scope="module")
def python_process(tmp_path_factory):
    kernel = PythonKernel(tmp_path_factory.mktemp("python"))
    yield kernel
    kernel.close()


@pytest.fixture
def python_kernel(python_process):
    """A real ipykernel without variables."""
    python_process.run("%reset -f")
    return python_process


@pytest.fixture(scope="module", params=["C.UTF-8", "C"])
def r_process(request, tmp_path_factory):
    if "ir" not in find_kernel_specs() and not os.environ.get("CI"):
        pytest.skip("IRkernel is not installed")
    kernel = RKernel("ir", tmp_path_factory.mktemp("r"), LC_ALL=request.param)
    yield kernel
    kernel.close()


@pytest.fixture
def r_kernel(r_process):
    """A real IRkernel without variables."""
    r_process.run("base::rm(list = base::ls(all.names = TRUE))")
    return r_process


class Session:
    """Runs code in the stand-in namespace, as the agent's steps or as the user."""

    def __init__(self, namespace):
        self.namespace = namespace
        self.memory = 1 << 30
        self.steps = []
        self._ids = itertools.count()

    def user(self, code):
        self._run(code)
        undo._history.tidy()

    def _run(self, code):
        """Statement by statement, as IPython does."""
        for statement in ast.parse(code).body:
            exec(compile(ast.Module([statement], []), "<cell>", "exec"), self.namespace)

    def agent(self, code):
        self.steps.append(f"step {next(self._ids)}")
        undo.begin(self.steps[-1], [code], self.memory)
        self._run(code)
        return undo.end(self.steps[-1])

    def plan(self):
        return undo.plan(self.steps)

    def undo(self, overwrite=()):
        """Undoes all steps since the last undo. Called twice, it redoes them."""
        undone, self.steps = self.steps, [f"undo {next(self._ids)}"]
        return undo.undo(undone, self.steps[0], list(overwrite), self.memory)

    def __getitem__(self, expression):
        return eval(expression, self.namespace)


@pytest.fixture
def session(request, namespace, monkeypatch, tmp_path):
    """A parameter applies another way of saving to values of any size: "large" that for large
    values, with a move to the disk after each step, and "short" that for when memory is short."""
    way = getattr(request, "param", "small")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(undo, "_history", History(undo._end_ahead))
    monkeypatch.setattr("kernel.undo.history.shell", lambda: None)
    monkeypatch.setattr("kernel.undo.report.SECONDS", 600)
    if way != "small":
        monkeypatch.setattr("kernel.undo.saving.SMALL_BYTES", -1)
        monkeypatch.setattr("kernel.undo.retention.RESTING_BYTES", -1)
        monkeypatch.setattr("kernel.undo.retention._TRIFLE_BYTES", 0)
        monkeypatch.setattr("kernel.undo.retention.WORTH_SPILLING_BYTES", 0)
    if way == "short":
        monkeypatch.setattr("kernel.undo.saving.allowance", lambda _: 0)
        monkeypatch.setattr("kernel.undo.saving.WORTH_SPILLING_BYTES", 0)
    exec("import collections, numpy as np, pandas as pd, polars as pl", namespace)
    yield Session(namespace)
    AUDIT.stop()
