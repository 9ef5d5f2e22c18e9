"""Which of the user's own modules the kernel runs in an older version than their files hold."""

from __future__ import annotations

import contextlib
import importlib
import sys
import traceback
from pathlib import Path
from typing import Any

from ..errors import HelperError
from ..namespace import user_bindings, user_namespace
from .own_module import OwnModule, home_of, own_file

_own: dict[str, OwnModule] = {}
_foreign: set[str] = set()
# For each name that was imported from a module that has since changed: where from, and its id.
_origins: dict[str, tuple[OwnModule, str, int]] = {}


def scan() -> None:
    """Looks for new modules, edited files and reloads."""
    for name in _own.keys() - sys.modules.keys():
        del _own[name]
    unseen = sys.modules.keys() - _foreign - _own.keys()
    # A module joins `sys.modules` for good after those that it imports.
    for name in list(sys.modules) if unseen else ():
        if name in unseen and (file := own_file(name)):
            _own[name] = OwnModule(name, file)
    _foreign.update(unseen - _own.keys())
    for own in _own.values():
        own.look()
    for own in _to_reload():
        _origins.update(own.origins_in(user_bindings()))


def report(count: int) -> dict[str, Any] | None:
    """`count` is that of the first cell to run with whatever has just been reloaded."""
    scan()
    for own in _own.values():
        own.date(count)
    names = [
        {"name": name, "file": own.label, "since": None if is_old else own.since}
        for own in _own.values()
        if own.is_outdated or own.since
        for name, is_old in _names_using(own)
    ]
    outdated = [own.label for own in _own.values() if own.is_outdated]
    return {"outdated": outdated, "names": names} if _own else None


def reload(keep: list[str]) -> None:
    scan()
    importlib.invalidate_caches()
    # An edit may have made a module import from one that comes later.
    failed = [own for own in _to_reload() if _failure_of(own)]
    for own in failed:
        if failure := _failure_of(own):
            raise HelperError(failure)
    for name in [name for name in _origins if name not in keep and _is_old(name)]:
        own, attribute, _ = _origins[name]
        user_namespace()[name] = own.members[attribute]
    _origins.clear()


def _failure_of(own: OwnModule) -> str | None:
    try:
        own.reload()
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == own.file]
        place = f", line {lines[-1]}" if lines else ""
        return f"{own.label}{place} could not be reloaded: {type(error).__name__}: {error}"
    return None


def _to_reload() -> list[OwnModule]:
    return _with_importers([own for own in _own.values() if own.is_outdated])


def _with_importers(changed: list[OwnModule]) -> list[OwnModule]:
    """These, and the modules that hold anything of theirs, in the order in which they loaded."""
    found = list(changed)
    order = list(_own.values())
    # The loop also visits the modules that it adds.
    for own in found:
        place = order.index(own)
        for at, other in enumerate(order):
            if other not in found and other.uses(own, constants=at > place):
                found.append(other)
    return [own for own in order if own in found]


def _names_using(changed: OwnModule) -> list[tuple[str, bool]]:
    """The user's names that lead to a module, and whether each still leads to old code."""
    bindings = user_bindings()
    modules = _with_importers([changed])
    homes = {own.name for own in modules}
    names = {name for name, value in bindings.items() if home_of(value) in homes}
    names.update(*(own.origins_in(bindings) for own in modules))
    names.update(name for name, (own, _, _) in _origins.items() if own in modules and _is_old(name))
    return [(name, changed.is_outdated or _is_old(name)) for name in sorted(names)]


def _is_old(name: str) -> bool:
    """Whether a name still has what it imported, while the module has something else."""
    with contextlib.suppress(KeyError):
        own, attribute, identity = _origins[name]
        value = user_namespace()[name]
        # Autoreload changes the old functions and classes themselves.
        is_patched = own.is_autoreloaded and home_of(value) == own.name
        return id(value) == identity and own.members[attribute] is not value and not is_patched
    return False
