"""Writes a helper's result so that a browser reads it unchanged, and may send it unasked."""

from __future__ import annotations

import contextlib
import math
import re
import warnings
from collections.abc import Callable
from typing import Any

from .kinds import is_from
from .namespace import shell

_SURROGATE = re.compile("[\ud800-\udfff]")
_LARGEST_EXACT_INTEGER = 2**53 - 1
# The same filter as the loader's, which undo does not take for one of the user's settings.
_IGNORE_WARNINGS = ("ignore", None, Warning, re.compile("(?#sidecell)"), 0)


def send_ahead(helper: str, function: Callable[..., Any], args: dict[str, Any]) -> None:
    """Answers, in the running cell's own reply, the request that the page would make next."""
    filters: Any = warnings.filters
    filters.insert(0, _IGNORE_WARNINGS)
    # IPython would print an error under the user's cell. The page just asks after all.
    with contextlib.suppress(Exception, KeyboardInterrupt):
        answer = {"helper": helper, "args": args, "value": portable(function(**args))}
        shell().payload_manager.write_payload({"source": "sidecell-answer", **answer})
    if _IGNORE_WARNINGS in filters:
        filters.remove(_IGNORE_WARNINGS)


def portable(value: Any) -> Any:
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
        return {portable(str(key)): portable(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [portable(item) for item in value]
    if is_from(value, "numpy", "floating"):
        return portable(float(value))
    if is_from(value, "numpy", "integer", "bool_", "ndarray"):
        return portable(value.tolist())
    return portable(str(value))
