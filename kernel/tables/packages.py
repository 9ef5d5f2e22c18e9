"""Imports optional packages, with a helpful error if the kernel lacks one."""

from __future__ import annotations

import importlib
from typing import Any

from ..errors import HelperError


def require(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_package(module.partition(".")[0]) from error


def missing_package(name: str) -> HelperError:
    return HelperError(
        f"Reading this file needs the package {name}, which the kernel lacks. "
        f"Offer to install it with `%pip install {name}` in a cell, then try again."
    )
