"""Reads and sets whatever undo has a name for: `df`, `helpers.CONFIG`, or a setting."""

from __future__ import annotations

import sys
from typing import Any

from ..kinds import own_attributes
from ..namespace import user_namespace
from . import settings
from .handles import ABSENT


def value_at(name: str) -> Any:
    if settings.is_setting(name):
        return settings.read(name)
    return _namespace(name).get(last_part(name), ABSENT)


def assign(name: str, value: Any) -> None:
    if settings.is_setting(name):
        settings.write(name, value)
    elif value is ABSENT:
        _namespace(name).pop(last_part(name), None)
    else:
        _namespace(name)[last_part(name)] = value


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def module_bindings(module: str) -> dict[str, Any]:
    members = list(own_attributes(sys.modules.get(module)).items())
    return {f"{module}.{name}": value for name, value in members if not name.startswith("__")}


def _namespace(name: str) -> dict[str, Any]:
    module = name.rpartition(".")[0]
    return own_attributes(sys.modules.get(module)) if module else user_namespace()
