"""Facts about the kernel's machine and environment, which may not be the server's."""

from __future__ import annotations

import contextlib
import importlib.metadata
import os
import platform
from pathlib import Path
from typing import Any

from .undo.memory import headroom

_PACKAGES = (
    "pandas",
    "numpy",
    "polars",
    "pyarrow",
    "duckdb",
    "openpyxl",
    "scipy",
    "statsmodels",
    "scikit-learn",
    "torch",
    "matplotlib",
    "seaborn",
    "plotly",
    "altair",
)


def describe(notebook: str | None = None) -> dict[str, Any]:
    """`notebook` is the absolute path of the notebook's file on the server."""
    system = platform.system()
    facts: dict[str, Any] = {
        "languageVersion": platform.python_version(),
        "os": "macOS" if system == "Darwin" else system,
        "shell": os.environ.get("COMSPEC" if system == "Windows" else "SHELL"),
        "packages": _versions(),
        "freeMemory": headroom(),
    }
    # The working folder may have been deleted, and a container's user may have no home.
    for key, folder in (("workingFolder", Path.cwd), ("homeFolder", Path.home)):
        with contextlib.suppress(OSError, RuntimeError, KeyError):
            facts[key] = str(folder())
    if notebook:
        facts |= _place(Path(notebook))
    return {key: fact for key, fact in facts.items() if fact is not None}


def _place(notebook: Path) -> dict[str, Any]:
    """Looks for the notebook's file, since two machines often have folders of the same name."""
    with contextlib.suppress(OSError):
        if notebook.is_file():
            beside = notebook.parent.samefile(os.curdir)
            return {} if beside else {"notebookFolder": str(notebook.parent)}
    return {"remote": True}


def _versions() -> dict[str, str]:
    """Read from the packages' metadata, since importing them would take seconds."""
    versions = {}
    for package in _PACKAGES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError, KeyError):
            versions[package] = importlib.metadata.version(package)
    return {package: version for package, version in versions.items() if version}
