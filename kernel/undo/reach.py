"""Finds the mutable objects that a value leads to, and tells whether a value has changed."""

from __future__ import annotations

import functools
import sys
import types
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..kinds import (
    class_attribute,
    class_module,
    is_a,
    is_from,
    is_list_or_dict,
    own_attributes,
    package_of,
    plain_table,
)
from .contents import ArrayContent, ContainerContent, Content, base_of
from .databases import is_database
from .handles import Marker, is_pandas, key_of
from .names import Names, names_in
from .objects import (
    AttributeContent,
    ClassContent,
    InstanceContent,
    NativeContent,
    SlotContent,
    has_native_state,
    slots_of,
)
from .pandas_content import PandasContent
from .pieces import UnknownStorageError, is_mapped
from .polars_content import PolarsContent
from .values import ATOMS, compound, digest_of, is_immutable, is_inert, is_local, size_of

MOST_ITEMS = 2_000_000
"""How much of the variables that a step uses is watched. An object counts as ten items."""
_ITEMS_PER_OBJECT = 10
# How much further an opaque object is searched for what keeping it alive would hold.
_ITEMS_PAST_OPAQUE = 2000
_MOST_DIGESTED_BYTES = 16 << 30
# Freeing their objects frees a graphics card's memory, which no cap here can measure.
_DEVICE_PACKAGES = ("torch", "tensorflow", "keras", "jax", "jaxlib", "cupy", "cudf")
_CELL_SLOTS = [vars(types.CellType)["cell_contents"]]

Looks = Mapping[int, list[Content]]
"""The contents of some objects, by their keys."""


@dataclass
class Reach:
    objects: dict[int, tuple[Any, list[Content]]] = field(default_factory=dict)
    """The objects whose contents can be saved, by key."""
    others: list[Any] = field(default_factory=list)
    """Modules, connections and opaque objects, which count by their identity."""
    names: Names = field(default_factory=Names)
    """What the user's functions among them can reach in turn."""
    items: int = 0
    complete: bool = True
    opaque: bool = False
    """It leads to an object whose state cannot be saved."""
    fragile: bool = False
    """Something happens when it is freed, as when a file closes, so it must not be kept alive."""

    @property
    def contents(self) -> list[Content]:
        return [content for _, contents in self.objects.values() for content in contents]

    @property
    def copy_bytes(self) -> int:
        return sum(content.copy_bytes for content in self.contents)

    def buffers(self) -> dict[int, int]:
        """The sizes of the allocations that the value keeps alive, by address."""
        return {at: size for content in self.contents for at, size in content.buffers().items()}


def reach_of(root: Any, most_items: int, earlier: Looks | None = None) -> Reach:
    """`earlier` has saved contents, which stand in for what their objects hold now."""
    return _Walk(most_items, earlier or {}).of(root)


def fingerprint(value: Any, earlier: Looks | None = None) -> int | None:
    """Equal values give equal numbers, within one process. None if it is too large to tell."""
    return fingerprint_of(value, reach_of(value, MOST_ITEMS, earlier))


def fingerprint_of(value: Any, reach: Reach) -> int | None:
    if not reach.complete or reach.copy_bytes > _MOST_DIGESTED_BYTES:
        return None
    digests = [content.digest() for content in reach.contents]
    return hash((digest_of([value]), *digests, *map(id, reach.others)))


def contents_of(value: Any) -> list[Content]:
    """Those of the one object, without what it leads to. Empty if it has none that can be read."""
    try:
        return _kind_of(value).look(value)
    except (UnknownStorageError, AttributeError, KeyError):
        return []


def buffers_of(value: Any, reach: Reach) -> dict[int, int]:
    """Of a container with too many items to visit, only its own simple values are counted."""
    if type(value) in ATOMS:
        return {id(value): size_of([value])}
    own = [] if reach.objects else contents_of(value)
    return {
        at: size for content in (*own, *reach.contents) for at, size in content.buffers().items()
    }


class _Kind(NamedTuple):
    """What holds for all objects of one class."""

    look: Callable[[Any], list[Content]]
    is_local: bool = True
    """A library's object is saved whole or not at all, since its parts depend on each other."""


class _Walk:
    def __init__(self, most_items: int, earlier: Looks) -> None:
        self._most_items, self._earlier = most_items, earlier
        self._kinds: dict[type, _Kind] = {}
        # Many models refer to the global random generators, which are watched as settings.
        self._seen = {id(one): one for one in _global_generators()}
        self._reach = Reach()

    def of(self, root: Any) -> Reach:
        self._seen.pop(id(root), None)
        waiting = compound([root])
        while waiting and self._reach.complete:
            value = waiting.pop()
            if self._kind(value).is_local:
                waiting += self._visit(value)
            else:
                self._visit_whole(value)
        return self._reach

    def _visit_whole(self, root: Any) -> None:
        reach = self._reach
        was_opaque, reach.opaque = reach.opaque, False
        known, others, last_clear = len(reach.objects), len(reach.others), reach.items
        waiting = [root]
        while waiting and reach.complete and reach.items < last_clear + _ITEMS_PAST_OPAQUE:
            waiting += self._visit(waiting.pop())
            last_clear = last_clear if reach.opaque else reach.items
        if reach.opaque:
            while len(reach.objects) > known:
                self._seen.pop(id(reach.objects.popitem()[1][0]))
            reach.others[others:] = [root]
        reach.opaque |= was_opaque

    def _visit(self, value: Any) -> list[Any]:
        """Notes one object, and returns those that it holds."""
        reach = self._reach
        if id(value) in self._seen:
            return []
        self._seen[id(value)] = value
        reach.items += _ITEMS_PER_OBJECT + _item_count(value)
        reach.complete &= reach.items <= self._most_items
        if not reach.complete:
            return []
        try:
            contents = self._earlier.get(key_of(value)) or self._kind(value).look(value)
        except (UnknownStorageError, AttributeError, KeyError):
            reach.opaque = True
            reach.fragile |= _is_fragile(value)
            reach.others.append(self._seen.pop(id(value)))
            return []
        if not contents:
            return self._parts(value)
        reach.objects[key_of(value)] = value, contents
        children = [
            one for content in contents if not content.is_spilled for one in content.children()
        ]
        return children if is_list_or_dict(value) else children + self._classes(value)

    def _classes(self, value: Any) -> list[Any]:
        bases = vars(type)["__bases__"].__get__(value) if is_a(value, type) else [type(value)]
        return [base for base in bases if is_local(class_module(base))]

    def _parts(self, value: Any) -> list[Any]:
        """What an object without a state of its own leads to."""
        if type(value) is types.FunctionType and is_local(value.__module__):
            self._reach.names.add(names_in(value.__code__))
            self._reach.names.imports.add(value.__module__)
            defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
            return compound([*(value.__closure__ or ()), *defaults, vars(value)])
        if is_a(value, types.MethodType):
            return compound([value.__self__, value.__func__])
        if is_a(value, types.BuiltinMethodType):
            return compound([value.__self__])
        if is_a(value, staticmethod, classmethod):
            return compound([value.__func__])
        if is_a(value, property):
            return compound([value.fget, value.fset])
        if is_a(value, types.ModuleType, types.FunctionType) or is_database(value):
            self._reach.others.append(value)
        return compound([own_attributes(value).get("__wrapped__")])

    def _kind(self, value: Any) -> _Kind:
        if type(value) not in self._kinds:
            self._kinds[type(value)] = _kind_of(value)
        return self._kinds[type(value)]


def _global_generators() -> list[Any]:
    places = (("random", "_inst"), ("numpy.random.mtrand", "_rand"))
    return [own_attributes(sys.modules.get(module)).get(name) for module, name in places]


def _item_count(value: Any) -> int:
    base = base_of(value)
    if base:
        return 0 if base is bytearray else int(base.__len__(value))
    return _ITEMS_PER_OBJECT * len(own_attributes(value)["_mgr"].blocks) if is_pandas(value) else 0


_STATELESS = (
    *(Marker, types.FunctionType, types.MethodType, types.BuiltinMethodType),
    *(staticmethod, classmethod, property, type(functools.lru_cache(id))),
)


def _kind_of(value: Any) -> _Kind:
    cls = type(value)
    if cls is list:
        return _Kind(lambda one: [ContainerContent(one)])
    if cls is dict:
        # A module's namespace is watched name by name.
        return _Kind(lambda one: [] if "__builtins__" in one else [ContainerContent(one)])
    if is_pandas(value):
        return _Kind(lambda one: [PandasContent(one)])
    if is_a(value, *_STATELESS) or is_immutable(cls) or is_inert(cls) or is_database(value):
        return _Kind(lambda _: [])
    if is_a(value, type):
        return _Kind(_look_at_class)
    if cls is types.CellType:
        return _Kind(lambda cell: [SlotContent(cell, _CELL_SLOTS)])
    if plain_table(value) is not None:
        return _Kind(lambda one: [PolarsContent(one)])
    if is_from(value, "numpy", "ndarray"):
        return _Kind(_look_at_array)
    return _instance_kind(value)


def _look_at_class(cls: type) -> list[Content]:
    return [ClassContent(cls)] if is_local(class_module(cls)) and not is_immutable(cls) else []


def _look_at_array(array: Any) -> list[Content]:
    if is_mapped(array):
        return [ArrayContent(array)] if array.flags.writeable else []
    attributes = [AttributeContent(array, is_local=False)] if own_attributes(array) else []
    return [ArrayContent(array), *attributes]


def _instance_kind(value: Any) -> _Kind:
    cls, base = type(value), base_of(value)
    local, slots = is_local(class_module(cls)), slots_of(cls)
    native = not base and has_native_state(cls)
    has_attributes = class_attribute(value, "__dict__") is not None
    # Reading such an object would run code of the user's, or copy from a graphics card.
    unreadable = (native and local) or package_of(value) in _DEVICE_PACKAGES

    def look(one: Any) -> list[Content]:
        if unreadable or (not native and cls is not base and _is_fragile(one)):
            raise UnknownStorageError
        contents: list[Content] = [ContainerContent(one)] if base else []
        contents += [NativeContent(one)] if native else []
        contents += [SlotContent(one, slots)] if slots else []
        attributes = AttributeContent if contents else InstanceContent
        return [*contents, attributes(one, local)] if has_attributes else contents

    return _Kind(look, is_local=local or bool(base))


def _is_fragile(value: object) -> bool:
    if class_attribute(value, "__del__") is not None or package_of(value) in _DEVICE_PACKAGES:
        return True
    references = (ref for ref in weakref.getweakrefs(value) if type(ref) is weakref.ref)
    return any(is_a(ref.__callback__, weakref.finalize) for ref in references)
