"""Which names the kernel has, imports included."""

from __future__ import annotations

from .namespace import user_bindings


def names() -> list[str]:
    return list(user_bindings())
