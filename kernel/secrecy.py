"""Decides which variables' values are hidden from the model. Strings always are."""

from __future__ import annotations

import re
from collections.abc import Callable

from .namespace import user_namespace

_SECRET_NAME = re.compile(
    r"passw|passphrase|passcode|secret|credential|api_?key"
    r"|(?:^|_)(?:pass|pwd?|pin|otp|token|key|auth)\d*(?:_|$)"
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def secret_test() -> Callable[[str], bool]:
    """Tests whether a name sounds like a secret, or occurs in a cell that calls `getpass`."""
    history = user_namespace().get("_ih")
    typed = {
        word
        for cell in (history if type(history) is list else [])
        if type(cell) is str and "getpass(" in cell
        for word in re.findall(r"\w+", cell)
    }
    return lambda name: (
        name in typed or bool(_SECRET_NAME.search(_WORD_START.sub("_", name).lower()))
    )
