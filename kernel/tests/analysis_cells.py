"""Runs the cells that the analysis tools write, as a notebook would."""

import ast
import contextlib
import io
import warnings
from types import SimpleNamespace
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt

matplotlib.use("agg")

ODD_NAMES = ['it\'s "odd"\n{x} \\', "$a^$ and $data", 2024]


def run(namespace, cell, most_lines=25):
    """Runs a cell, and checks that it is short, warns of nothing and rebinds no user's name."""
    assert len(cell["source"].splitlines()) <= most_lines, cell["source"]
    statements = ast.parse(cell["source"]).body
    last = ast.unparse(statements.pop()) if isinstance(statements[-1], ast.Expr) else "None"
    before = dict(namespace)
    printed, figures = io.StringIO(), []

    def show():
        figures.append(plt.gcf())
        figures[-1].canvas.draw()
        plt.close()

    with warnings.catch_warnings(), contextlib.redirect_stdout(printed):
        warnings.simplefilter("error")
        # pandas 2 itself uses parts of matplotlib that are deprecated.
        warnings.filterwarnings(
            "ignore", category=matplotlib.MatplotlibDeprecationWarning, module="pandas"
        )
        with mock.patch.object(plt, "show", show):
            exec(compile(ast.Module(statements, []), "cell", "exec"), namespace)
            shown = eval(last, namespace)
    notes = " ".join(cell["notes"])
    rebound = [name for name in before if namespace[name] is not before[name]]
    assert [name for name in rebound if f"{name} is replaced" not in notes] == []
    axes = figures[0].axes[0] if figures else None
    return SimpleNamespace(text=printed.getvalue(), shown=shown, axes=axes, notes=notes)


def without(monkeypatch, package):
    """Makes the helpers believe that a package is not installed."""
    from importlib.util import find_spec

    monkeypatch.setattr(
        "importlib.util.find_spec",
        lambda name, *rest: None if name == package else find_spec(name, *rest),
    )
