"""Checks of the model's arguments, whose errors say what would be right."""

from __future__ import annotations

import difflib
import importlib.util
import math
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from ..errors import HelperError
from .source import literal

_MOST_LISTED = 20


def installed(package: str) -> bool:
    return importlib.util.find_spec(package) is not None


def require(package: str, purpose: str) -> None:
    if not installed(package):
        raise HelperError(
            f"{purpose} needs {package}, which this kernel lacks. "
            f"Install it with execute_cell (%pip install {package}), then try again."
        )


def listed(values: Iterable[object]) -> str:
    items = list(values)
    more = f" and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(map(literal, items[:_MOST_LISTED])) + more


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


class Options:
    """A tool's options. Null counts as absent."""

    def __init__(
        self, given: dict[str, Any] | None, known: Collection[str], owner: str, example: str
    ) -> None:
        self._given = {name: value for name, value in (given or {}).items() if value is not None}
        self.usage = f"Options of {owner}: {', '.join(known)}. Example: {example}"
        unknown = [name for name in self._given if name not in known]
        if unknown:
            raise self.error(f"Unknown option {listed(unknown)}.")

    def __contains__(self, name: str) -> bool:
        return name in self._given

    def error(self, problem: str) -> HelperError:
        return HelperError(f"{problem} {self.usage}")

    def get(self, name: str, default: object = None) -> Any:
        return self._given.get(name, default)

    def needed(self, name: str) -> Any:
        if name not in self:
            raise self.error(f"The option {name} is missing.")
        return self._given[name]

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """One of the choices, by default the first."""
        value: str = self.get(name, choices[0])
        if value not in choices:
            raise self.error(f"{name} must be one of {listed(choices)}.")
        return value

    def flag(self, name: str) -> bool:
        value = self.get(name, False)
        if not isinstance(value, bool):
            raise self.error(f"{name} must be true or false.")
        return value

    def number(
        self, name: str, default: float, above: float = -math.inf, below: float = math.inf
    ) -> float:
        value: float = self.get(name, default)
        if type(value) not in (int, float) or not above < value < below:
            bounds = f" above {above} and below {below}" if math.isfinite(below) else ""
            raise self.error(f"{name} must be a number{bounds}.")
        return value
