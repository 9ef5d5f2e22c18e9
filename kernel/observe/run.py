"""One run of a cell: the variables that it can reach, before and after."""

from __future__ import annotations

import sys
from typing import Any

from ..kinds import is_imported, is_list_or_dict
from ..namespace import user_bindings
from ..undo.settings import read
from .fingerprint import WHOLE, Fingerprint, identity
from .names import names_behind, tables_in, words_in

_LONGEST_HOLDER = 1000


class Run:
    """Holds none of the user's objects, so that the cell frees what it would free unobserved."""

    def __init__(self, info: Any) -> None:
        bindings = user_bindings()
        self.info = info
        self._ids = {name: id(value) for name, value in bindings.items()}
        self._random = _global_random_states()
        self._tables = tables_in(info.raw_cell, bindings)
        self._leads: dict[str, set[str]] = {}
        self._before: dict[str, Fingerprint] = {}
        self._look_at(words_in(info.raw_cell) & bindings.keys(), bindings)
        # A change also shows through another name for the same object, and in what holds it.
        reached = set().union(*(one.objects for one in self._before.values()))
        for name in bindings.keys() - self._before.keys():
            if not reached.isdisjoint(_identities(bindings[name])):
                self._before[name] = Fingerprint(bindings[name])

    def observation(self) -> dict[str, Any]:
        """Call once the cell has run, whether or not it failed."""
        bindings = user_bindings()
        writes = (self._write(name, bindings) for name in sorted({*self._ids, *bindings}))
        now = _global_random_states()
        return {
            "reads": sorted(self._tables),
            "leads": [[name, sorted(more)] for name, more in self._leads.items() if more],
            "draws": any(now.get(module) != state for module, state in self._random.items()),
            "writes": [write for write in writes if write],
        }

    def _look_at(self, names: set[str], bindings: dict[str, Any]) -> None:
        while names:
            name = names.pop()
            self._before[name] = seen = Fingerprint(bindings[name])
            self._leads[name] = names_behind(bindings[name], seen.names, bindings) - {name}
            names |= self._leads[name] - self._before.keys()

    def _write(self, name: str, bindings: dict[str, Any]) -> dict[str, Any] | None:
        in_place = name in bindings and self._ids.get(name) == id(bindings[name])
        if in_place and name not in self._before:
            return None
        if name in bindings and is_imported(bindings[name]):
            return None
        added, altered = [], [WHOLE]
        if name in self._before and name in bindings:
            earlier = self._before[name]
            before, after = earlier.parts, Fingerprint(bindings[name], earlier).parts
            added = [part for part in after if part not in before]
            altered = [part for part in before if before[part] != after.get(part)]
            if in_place and not (added or altered):
                return None
        return {"name": name, "inPlace": in_place, "added": added, "altered": altered}


def _identities(value: Any) -> list[int]:
    if is_list_or_dict(value) and len(value) <= _LONGEST_HOLDER:
        return [id(value), *map(id, value.values() if type(value) is dict else value)]
    return [identity(value)]


def _global_random_states() -> dict[str, object]:
    """Of the generators that have been imported."""
    groups = {"random": "random.state", "numpy.random": "np.random.state"}
    return {module: read(name) for module, name in groups.items() if module in sys.modules}
