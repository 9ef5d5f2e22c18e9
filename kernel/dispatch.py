"""Calls a helper by name, and writes its result as JSON."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import json
from typing import Any

from .errors import HelperError
from .namespace import shell
from .replies import portable


def dispatch(helper: str, args: dict[str, Any]) -> str:
    # IPython offers `get_ipython` only while a cell runs. A library that a helper is the first to
    # import, such as pandas, would otherwise set itself up for a terminal.
    with getattr(shell(), "builtin_trap", contextlib.nullcontext()):
        # No cell can go stale in Verify's clean kernel, and observing would slow each one down.
        if not helper.startswith("verify."):
            importlib.import_module(".observe", __package__).start()
        reply = _call(_find(helper), args)
    return json.dumps(portable(reply), separators=(",", ":"))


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
