"""The user's variables."""

from __future__ import annotations

import difflib
import functools
import sys
import unicodedata
from typing import Any

from .errors import HelperError
from .kinds import is_imported


def shell() -> Any:
    """IPython's shell, or None in a Python kernel that has none."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def request_metadata() -> dict[str, Any]:
    """Of the request that is being executed. Only ipykernel tells."""
    get_parent: Any = getattr(shell(), "get_parent", dict)
    metadata: dict[str, Any] = get_parent().get("metadata", {})
    return metadata


def user_namespace() -> dict[str, Any]:
    ipython = shell()
    return ipython.user_ns if ipython else vars(sys.modules["__main__"])


def user_bindings() -> dict[str, Any]:
    """Every name that the user's code has bound, without those of Python and IPython."""
    hidden = getattr(shell(), "user_ns_hidden", {})
    return {
        name: value
        for name, value in list(user_namespace().items())
        if type(name) is str
        and not _is_reserved(name)
        and not (name in hidden and hidden[name] is value)
    }


def user_variables() -> dict[str, Any]:
    """The bindings worth listing: nothing imported, and no names that start with an underscore."""
    return {
        name: value
        for name, value in user_bindings().items()
        if not name.startswith("_") and not is_imported(value)
    }


def lookup(name: str) -> Any:
    """The value of a variable. Expressions are refused, because they would run code."""
    if not name.isidentifier():
        raise HelperError(
            f"{name[:80]!r} is not a variable name. Give a plain name, not an expression."
        )
    bindings = user_bindings()
    # Python normalises identifiers: code that says `µ` (micro) binds `μ` (mu).
    for spelling in (name, unicodedata.normalize("NFKC", name)):
        if spelling in bindings:
            return bindings[spelling]
    raise HelperError(f"The kernel has no variable named {name}. {_suggest(name)}")


@functools.lru_cache(maxsize=1 << 16)
def _is_reserved(name: str) -> bool:
    """Dunder names, and IPython's history: `_`, `__`, `_7`, `_i`, `_ii`, `_i7`."""
    if not name.startswith("_"):
        return False
    rest = name.lstrip("_")
    return name.endswith("__") or rest in ("", "i", "ii", "iii") or rest.lstrip("i").isdigit()


def _suggest(name: str) -> str:
    names = {known.lower(): known for known in user_variables()}
    if not names:
        return "It has no variables at all: run the cells that define it first."
    nearest = difflib.get_close_matches(name.lower(), names, n=3, cutoff=0.5)
    if nearest:
        return f"Nearest names: {', '.join(names[known] for known in nearest)}."
    return f"Latest names: {', '.join(list(names.values())[-8:])}."
