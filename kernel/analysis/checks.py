"""Checks of the model's arguments, whose errors say what would be right."""

from __future__ import annotations

import difflib
import importlib.util
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import HelperError
from ..text import listing
from .source import literal


def installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def require(package: str, purpose: str) -> None:
    if not installed(package):
        raise HelperError(
            f"{purpose} needs {package}, which this kernel lacks. "
            f"Install it with execute_cell (%pip install {package}), then try again."
        )


def listed(values: Iterable[object]) -> str:
    items = [literal(value) for value in values]
    return listing(items, len(items), 400)


def find(wanted: object, known: Sequence[Any], noun: str) -> Any:
    """The item that the model means, which may write 2024 as "2024". Otherwise, the nearest."""
    exact = [item for item in known if item == wanted]
    for item in exact or [item for item in known if str(item) == str(wanted)]:
        return item
    folded = {str(item).strip().casefold(): item for item in known}
    nearest = difflib.get_close_matches(str(wanted).strip().casefold(), folded, cutoff=0.5)
    hint = f"Nearest: {listed(folded[name] for name in nearest)}" if nearest else None
    raise HelperError(f"No {noun} {literal(wanted)}. {hint or f'There are: {listed(known)}'}.")


def as_list(value: object) -> list[Any]:
    return [] if value is None else value if isinstance(value, list) else [value]


def check_options(options: dict[str, Any], known: str, owner: str) -> None:
    """The tool's schema has checked their types, but not which of them this call can use."""
    if unknown := [name for name in options if name not in known.split()]:
        raise HelperError(f"{owner} has no option {listed(unknown)}. Its options: {known}.")
