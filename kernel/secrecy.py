"""Decides which variables' values are hidden from the model. Strings always are."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable
from typing import Any

from .namespace import user_namespace
from .secret_name import SECRET_NAME

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_ADDRESS = re.compile(r"[\w+]+://(?:[^\s/:@]*:(\S+)@)?")
# Short values, short numbers and default passwords also turn up in ordinary text.
_ORDINARY = re.compile(r".{0,5}|[\d.]{1,7}|[a-z]{1,8}|[A-Z][a-z]{0,7}")


def secret_test() -> Callable[[str], bool]:
    """Tests whether a name sounds like a secret, or occurs in a cell that calls `getpass`."""
    history = user_namespace().get("_ih")
    typed = {
        word
        for cell in (history if type(history) is list else [])
        if type(cell) is str and "getpass(" in cell
        for word in re.findall(r"\w+", cell)
    }
    return lambda name: name in typed or _is_secret_name(name)


def environment_secrets() -> list[dict[str, Any]]:
    """Enough for the page to recognise each secret of the environment, which it is not given."""
    secrets = (_secret_in(name, value) for name, value in os.environ.items())
    return [
        {"start": secret[:2], "length": len(secret), "checksum": _checksum(secret)}
        for secret in secrets
        if not _ORDINARY.fullmatch(secret)
    ]


@functools.lru_cache(maxsize=4096)
def _is_secret_name(name: str) -> bool:
    return bool(re.match(SECRET_NAME, _WORD_BREAK.sub("_", name).lower()))


def _secret_in(name: str, value: str) -> str:
    address = _ADDRESS.match(value)
    if address:
        return address[1] or ""
    return value if _is_secret_name(name) and not os.path.exists(value) else ""  # noqa: PTH110


def _checksum(text: str) -> int:
    """As in the page's known-secrets.ts. It stays within the integers that a double holds."""
    total = 0
    for character in text:
        total = (total * 257 + ord(character)) % (2**44 - 17)
    return total
