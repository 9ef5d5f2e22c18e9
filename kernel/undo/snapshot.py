"""The variables before a step.

All bindings are kept at the start. The contents of a value are saved just before the first
statement that can reach it runs, or at the start if that costs next to nothing.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from typing import Any

from ..kinds import is_list_or_dict, is_module, own_attributes
from ..namespace import user_bindings
from ..secrecy import secret_test
from ..summaries import summary
from . import reach as reaching
from .contents import base_of, is_array
from .handles import ABSENT, GONE, Handle, handle, is_pandas, key_of, let_go_of
from .names import Names
from .outline import Outline, outline_of
from .places import last_part, module_bindings, value_at
from .reach import Reach, buffers_of, contents_of, fingerprint, reach_of
from .saving import Saver
from .values import is_local

# For all the variables that the code does not seem to use.
_SPARE_ITEMS = 20_000
# Code that has one of these can reach any variable.
_ALL_NAMES = {"globals", "locals", "vars", "user_ns", "__main__"}


@dataclass
class Variable:
    """One name before a step."""

    value: Handle
    keys: set[int] = field(default_factory=set)
    """The mutable objects that it leads to."""
    limit: str | None = None
    """Why the step may change it beyond recall: "too-large" or "opaque"."""
    fragile: bool = False
    is_mentioned: bool = False
    is_used: bool = False
    outline: Outline | None = None
    summary: str | None = None
    digest: int | None = None
    """Its fingerprint, if that had to be taken before the step."""


class Snapshot:
    def __init__(self, cap: int) -> None:
        self.variables: dict[str, Variable] = {}
        self.saver = Saver(cap)
        self.names = Names()
        self.local_modules: set[str] = set()
        self.reached: list[tuple[str, Any]] = []
        """Values that the code uses, by variable. They may be paths or databases."""
        self._modules: set[str] = set()
        self._items, self._spare_items = reaching.MOST_ITEMS, _SPARE_ITEMS
        self._is_secret = secret_test()
        self._add(user_bindings())

    def watch(self, names: Names) -> None:
        """Saves what code with these names could change. Call just before it runs."""
        self.names.add(names)
        for name in names.used:
            self._note(name, value_at(name))
        # A function that is reached brings more names, and a module more variables.
        while self._add_modules() | self._save_reached():
            pass

    def protect(self, name: str, will_write: bool) -> None:
        """Saves a variable that is about to be replaced or, with `will_write`, changed in place."""
        if name not in self.variables:
            self._add({name: value_at(name)})
        variable = self.variables[name]
        value = variable.value.peek()
        if not variable.is_mentioned:
            variable.outline, variable.summary = (
                outline_of(value),
                summary(value, self._is_secret(name)),
            )
        variable.is_mentioned, variable.is_used = True, will_write
        reach = reach_of(value, max(self._items, _SPARE_ITEMS))
        self._items -= reach.items if reach.complete else 0
        variable.keys |= reach.objects.keys()
        limit = self._save(variable, value, reach)
        if will_write:
            variable.limit = limit
            self.names.add(reach.names)
            for other in reach.others:
                self._note(name, other)

    def protect_object(self, name: str, value: Any) -> None:
        """Saves one object that undo is about to write to, as a part of a variable."""
        key = key_of(value)
        self.variables[name].keys.add(key)
        if key not in self.saver.saved:
            self.saver.save(Reach({key: (value, contents_of(value))}))

    def knows(self, value: object) -> bool:
        """Whether the object was there before the step."""
        key = key_of(value)
        kept = (one.value for one in self.variables.values() if one.value.key == key)
        found = [self.saver.saved[key][0]] if key in self.saver.saved else kept
        return any(one.peek() is value for one in found)

    def _save(self, variable: Variable, value: Any, reach: Reach) -> str | None:
        """Gives the reason why not all of it could be saved."""
        if reach.fragile:
            variable.fragile = True
            variable.value.release()
            return "opaque"
        if not self.saver.fits(value, reach, variable.is_used):
            if not (reach.complete and self._move_to_disk(variable, value, reach)):
                self.saver.drop(reach.objects)
                variable.value.release()
                return "too-large"
        elif variable.is_used and reach.complete:
            self.saver.save(reach)
        return "too-large" if not reach.complete else "opaque" if reach.opaque else None

    def _move_to_disk(self, variable: Variable, value: Any, reach: Reach) -> bool:
        sharing = [one for one in self.variables.values() if not one.keys.isdisjoint(reach.objects)]
        # What is on the disk cannot be walked, so these are fingerprinted now.
        for one in (variable, *sharing):
            if one.digest is None and one.value.peek() is not GONE:
                one.digest = fingerprint(one.value.peek(), self.saver.looks())
        buffers = buffers_of(value, reach)
        is_nested = any(
            one.value is not variable.value and key_of(value) in one.keys for one in sharing
        )
        is_moved = self.saver.move_to_disk(value, reach, is_nested)
        variable.value.buffers = buffers
        return is_moved

    def _add(self, bindings: dict[str, Any]) -> None:
        # Small ones first, so that one huge variable does not use up the budget of many.
        for name in sorted(
            bindings.keys() - self.variables.keys(),
            key=lambda name: (_length(bindings[name]), name),
        ):
            reach = reach_of(bindings[name], max(self._spare_items, 50))
            self._spare_items -= reach.items if reach.complete else min(reach.items, 1000)
            variable = self.variables[name] = Variable(handle(bindings[name]), set(reach.objects))
            if reach.fragile:
                variable.fragile = True
                variable.value.release()
            elif reach.complete:
                self.saver.save_if_cheap(reach)

    def _note(self, name: str, value: Any) -> None:
        self.reached.append((name, value))
        if is_module(value):
            self._modules.add(str(own_attributes(value).get("__name__")))

    def _add_modules(self) -> bool:
        """All of a user's module is watched, and of a library what the code sets or names."""
        count = len(self.variables)
        for module in (self._modules | self.names.imports) & sys.modules.keys() - {"__main__"}:
            if is_local(module) and module not in self.local_modules:
                self.local_modules.add(module)
                self._add(module_bindings(module))
            elif module in self._modules - self.local_modules:
                self._add(self._library_bindings(module))
        return len(self.variables) > count

    def _library_bindings(self, module: str) -> dict[str, Any]:
        if "reload" in self.names.used | self.names.attributes:
            return module_bindings(module)
        members = own_attributes(sys.modules[module])
        names = set(self.names.set_attributes)
        if module not in ("sys", "warnings"):
            names.update(
                name for name in self.names.attributes if is_list_or_dict(members.get(name))
            )
        return {f"{module}.{name}": members.get(name, ABSENT) for name in names}

    def _save_reached(self) -> bool:
        names = self.names
        reaches_all = not _ALL_NAMES.isdisjoint(names.used | names.attributes | names.imports)
        progress = False
        for name, variable in list(self.variables.items()):
            if variable.is_used:
                continue
            is_named = self._is_named(name)
            will_write = is_named or (reaches_all and "." not in name)
            is_replaced = last_part(name) in names.bound or "reset" in names.texts
            if not (will_write or (is_replaced and not variable.is_mentioned)):
                continue
            # Once the step has replaced a value, its name no longer leads to it.
            if not variable.value.holds(value_at(name)):
                continue
            progress = True
            self._protect_bound(name, will_write, is_named)
        return progress

    def _protect_bound(self, name: str, will_write: bool, is_named: bool) -> None:
        variable, value = self.variables[name], value_at(name)
        variable.value.keep(value)
        self.protect(name, will_write)
        if not is_named and variable.limit == "opaque":
            variable.limit = None
        if "resize" in self.names.attributes and is_array(value) and is_named:
            self._move_to_disk(variable, value, reach_of(value, _SPARE_ITEMS))
            let_go_of(value)

    def _is_named(self, name: str) -> bool:
        names, last = self.names, last_part(name)
        if last in names.used or ("." in name and last in names.attributes):
            return True
        return last in names.measured and not _is_plain_data(self.variables[name].value.peek())


def _is_plain_data(value: Any) -> bool:
    """Reading the size of such a value runs no code that could change anything."""
    return is_array(value) or is_pandas(value) or type(value) is base_of(value)


def _length(value: Any) -> int:
    base = base_of(value)
    if base:
        return int(base.__len__(value))
    return int(value.size) if is_array(value) else 0
