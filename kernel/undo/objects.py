"""What any other object holds at one moment: instances, classes, and objects written in C."""

from __future__ import annotations

import contextlib
import io
import pickle
import struct
import types
import warnings
import weakref
from typing import Any

from ..kinds import class_namespaces, is_a, own_attributes
from .contents import ArrayContent, Content, ItemsContent, is_array
from .handles import ABSENT
from .pieces import UnknownStorageError
from .stored import PLAIN_CONTAINERS
from .values import ATOMS, digest_of

_POINTER_BYTES = struct.calcsize("P")
# Python adds these to a class by itself, or does not let them be set.
_CLASS_MACHINERY = ("__dict__", "__weakref__", "__slotnames__", "__annotations__", "_abc_impl")


class AttributeContent(ItemsContent):
    """An instance's `__dict__`."""

    def __init__(self, instance: object, is_local: bool) -> None:
        # pandas and statsmodels fill this attribute whenever a lazy property is first read.
        self._ignored: tuple[str, ...] = () if is_local else ("_cache",)
        self._look(own_attributes(instance))

    def _look(self, attributes: Any) -> None:
        names = [name for name in attributes if name not in self._ignored]
        super().__init__([*names, *(attributes[name] for name in names)])

    def _saved(self) -> dict[str, Any]:
        items = self._load()
        return dict(zip(items[: len(items) // 2], items[len(items) // 2 :]))

    def put_back(self, target: Any) -> None:
        saved, attributes = self._saved(), own_attributes(target)
        saved.update({name: attributes[name] for name in self._ignored if name in attributes})
        attributes.clear()
        attributes.update(saved)


class InstanceContent(AttributeContent):
    """An object that is no more than its `__dict__`, such as a fitted model."""

    def __init__(self, instance: object, is_local: bool) -> None:
        super().__init__(instance, is_local)
        self._class = type(instance)
        # Whoever refers to it weakly would miss it if it were built again.
        self._is_whole = not weakref.getweakrefcount(instance) and own_attributes(
            instance
        ).keys().isdisjoint(self._ignored)

    def can_rebuild(self) -> bool:
        return self._is_whole

    def rebuild(self) -> Any:
        instance: Any = object.__new__(self._class)
        self.put_back(instance)
        return instance


class ClassContent(AttributeContent):
    def __init__(self, cls: type) -> None:
        self._ignored = _CLASS_MACHINERY
        # A class does not keep the order of attributes that are deleted and set again.
        self._look(dict(sorted(class_namespaces(cls)[0].items(), key=lambda pair: pair[0])))

    def children(self) -> list[Any]:
        """Without what decorators and metaclasses keep under special names."""
        members = self._saved().items()
        own = {
            id(one) for name, one in members if name[:2] != "__" or is_a(one, types.FunctionType)
        }
        return [child for child in super().children() if id(child) in own]

    def put_back(self, target: Any) -> None:
        saved, present = self._saved(), dict(class_namespaces(target)[0])
        for name in present.keys() - saved.keys() - set(self._ignored):
            type.__delattr__(target, name)
        for name, value in saved.items():
            if present.get(name, ABSENT) is not value:
                type.__setattr__(target, name, value)


class SlotContent(ItemsContent):
    """An instance's `__slots__`, or the variable of a closure."""

    def __init__(self, instance: object, slots: list[Any]) -> None:
        self._slots = slots
        super().__init__([_read(slot, instance) for slot in slots])

    def put_back(self, target: Any) -> None:
        for slot, value in zip(self._slots, self._load()):
            if value is not ABSENT:
                slot.__set__(target, value)
            elif _read(slot, target) is not ABSENT:
                slot.__delete__(target)


def _read(slot: Any, instance: object) -> Any:
    with contextlib.suppress(AttributeError, ValueError):
        return slot.__get__(instance)
    return ABSENT


def slots_of(cls: type) -> list[Any]:
    return [
        member
        for members in class_namespaces(cls)
        if "__slots__" in members
        for member in members.values()
        if type(member) is types.MemberDescriptorType
    ]


def has_native_state(cls: type) -> bool:
    """Whether its instances have room for more than attributes and slots, as `pickle` tests it."""
    size, attributes, weak = (
        vars(type)[name].__get__(cls)
        for name in ("__basicsize__", "__dictoffset__", "__weakrefoffset__")
    )
    pointers = len(slots_of(cls)) + (attributes > 0) + (weak > 0)
    return bool(size > object.__basicsize__ + pointers * _POINTER_BYTES)


class NativeContent(Content):
    """The state that a library's object, such as a random generator, gives to `pickle`."""

    def __init__(self, value: Any) -> None:
        self._arrays: list[ArrayContent] = []
        self._children: list[Any] = []
        # Reading `__dict__` creates it, which would change the state between two looks.
        own_attributes(value)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                reduced = value.__reduce_ex__(4)
            # A string is the name of a global, such as a compiled function.
            _, arguments, state = ((None, (), None) if type(reduced) is str else (*reduced, None))[
                :3
            ]
            super().__init__(self._pickled((arguments, state)))
        except Exception as error:
            raise UnknownStorageError from error
        self.restorable = state is not None and hasattr(value, "__setstate__")
        self.copy_bytes = sum(array.copy_bytes for array in self._arrays)

    def children(self) -> list[Any]:
        return self._children

    def save(self) -> None:
        for array in self._arrays:
            array.save()
        self.copy_bytes = 0

    def spill(self) -> None:
        for array in self._arrays:
            array.spill()
        self.copy_bytes = 0

    def put_back(self, target: Any) -> None:
        unpickler = _StateUnpickler(io.BytesIO(self._data))
        unpickler.arrays, unpickler.children = self._arrays, self._children
        target.__setstate__(unpickler.load()[1])

    def _pickled(self, state: Any) -> bytes:
        file = io.BytesIO()
        pickler = _StatePickler(file, 4)
        pickler.arrays, pickler.children = self._arrays, self._children
        # Without the memo, equal states give equal bytes.
        pickler.fast = True
        pickler.dump(state)
        return file.getvalue()

    def _digest(self) -> int:
        return hash((self._data, *(array.digest() for array in self._arrays)))

    def mark(self) -> tuple[int, int]:
        """Some children are made anew for each pickle, so their identity says nothing."""
        return self._digest(), digest_of(list(map(type, self._children)))

    def _buffers(self) -> dict[int, int]:
        sizes = (size for array in self._arrays for size in array.buffers().values())
        return {self.serial: len(self._data) + sum(sizes)}


class _StatePickler(pickle.Pickler):
    """Pickles only plain values, and sets arrays and all other objects aside."""

    arrays: list[ArrayContent]
    children: list[Any]

    def persistent_id(self, value: Any) -> tuple[bool, int] | None:
        if type(value) in ATOMS or type(value) in PLAIN_CONTAINERS:
            return None
        found: list[Any] = self.arrays if is_array(value) else self.children
        found.append(ArrayContent(value) if is_array(value) else value)
        return is_array(value), len(found) - 1


class _StateUnpickler(pickle.Unpickler):
    arrays: list[ArrayContent]
    children: list[Any]

    def persistent_load(self, reference: tuple[bool, int]) -> Any:
        is_copied, index = reference
        return self.arrays[index].rebuild().copy("K") if is_copied else self.children[index]
