"""Runs the cells that the analysis tools write, as a notebook would."""

import contextlib
import io
import warnings
from types import SimpleNamespace
from unittest import mock

import matplotlib
import matplotlib.pyplot as plt

matplotlib.use("agg")

ODD_NAMES = ['it\'s "odd"\n{x} \\', "$a^$ and $data", 2024]


def run(namespace, cell):
    """Runs a cell, and checks that it warns of nothing and rebinds none of the user's names."""
    before = dict(namespace)
    printed, figures = io.StringIO(), []

    def show():
        figures.append(plt.gcf())
        figures[-1].canvas.draw()
        plt.close()

    with warnings.catch_warnings(), contextlib.redirect_stdout(printed):
        warnings.simplefilter("error")
        with mock.patch.object(plt, "show", show):
            exec(cell["source"], namespace)
    notes = " ".join(cell["notes"])
    rebound = [name for name in before if namespace[name] is not before[name]]
    assert [name for name in rebound if f"{name} is replaced" not in notes] == []
    axes = figures[0].axes[0] if figures else None
    return SimpleNamespace(text=printed.getvalue(), axes=axes, notes=notes)


def without(monkeypatch, package):
    """Makes the helpers believe that a package is not installed."""
    from importlib.util import find_spec

    monkeypatch.setattr(
        "importlib.util.find_spec",
        lambda name, *rest: None if name == package else find_spec(name, *rest),
    )
