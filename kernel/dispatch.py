"""Calls a helper by name, and writes its result as JSON that a browser reads unchanged."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import json
import math
import re
from typing import Any

from . import observe
from .errors import HelperError
from .kinds import is_from
from .namespace import shell

_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGEST_EXACT_INTEGER = 2**53 - 1


def dispatch(helper: str, args: dict[str, Any]) -> str:
    # IPython offers `get_ipython` only while a cell runs. A library that a helper is the first to
    # import, such as pandas, would otherwise set itself up for a terminal.
    with getattr(shell(), "builtin_trap", contextlib.nullcontext()):
        observe.start()
        reply = _call(_find(helper), args)
    return json.dumps(_portable(reply), separators=(",", ":"))


def _call(function: Any, args: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"status": "ok", "value": function(**args)} if function else {"status": "unknown"}
    except HelperError as error:
        return {"status": "refused", "message": str(error)}


def _find(helper: str) -> Any:
    *path, function = helper.split(".")
    if not all(part.isidentifier() and part[0] != "_" for part in (*path, function)):
        return None
    module = str(__package__)
    for part in path:
        is_package = hasattr(importlib.import_module(module), "__path__")
        module += f".{part}"
        if not is_package or importlib.util.find_spec(module) is None:
            return None
    found = getattr(importlib.import_module(module), function, None)
    return found if callable(found) else None


def _portable(value: Any) -> Any:
    """Turns NaN and infinities into null, and integers that JavaScript would round into text."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_EXACT_INTEGER else str(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {_portable(str(key)): _portable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_portable(item) for item in value]
    if is_from(value, "numpy", "floating"):
        return _portable(float(value))
    if is_from(value, "numpy", "integer", "bool_", "ndarray"):
        return _portable(value.tolist())
    return _portable(str(value))
