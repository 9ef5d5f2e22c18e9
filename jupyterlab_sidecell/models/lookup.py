"""Reads values from JSON whose shape differs from server to server."""

from typing import Any


def at(value: Any, *path: str | int) -> object:
    """What lies at a path, or None."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def entry_for(model: str, entries: object, field: str) -> dict[str, Any]:
    """A listing's entry for a model, or an empty one."""
    names = (model, f"{model}:latest", f"models/{model}")
    listed = entries if isinstance(entries, list) else []
    return next((entry for entry in listed if at(entry, field) in names), {})


def holds(listed: object, name: str) -> bool | None:
    return name in listed if isinstance(listed, list) else None


def first_count(*values: object) -> int | None:
    return next((value for value in values if isinstance(value, int) and value > 1), None)


def first_flag(*values: object) -> bool | None:
    return next((value for value in values if isinstance(value, bool)), None)
