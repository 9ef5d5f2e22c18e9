"""Tells what a value is without running code of the user's.

Even `isinstance(value, …)` may run a `__class__` property, and `type(value).__name__` or
`type(value) in {…}` a metaclass.
"""

from __future__ import annotations

import sys
import types
from typing import Any

_NAME = vars(type)["__name__"]
_MODULE = vars(type)["__module__"]
_MRO = vars(type)["__mro__"]
_ATTRIBUTES = vars(type)["__dict__"]
_NUMPY_FUNCTIONS = ("ufunc", "_ArrayFunctionDispatcher")


def class_name(cls: type) -> str:
    return str.__str__(_NAME.__get__(cls))


def type_name(value: object) -> str:
    return class_name(type(value))


def class_module(cls: type) -> str:
    """The module that defines a class: `__main__` for one from a cell."""
    try:
        module = _MODULE.__get__(cls)
    except AttributeError:
        return ""
    return module if type(module) is str else ""


def class_package(cls: type) -> str:
    return class_module(cls).partition(".")[0]


def package_of(value: object) -> str:
    return class_package(type(value))


def is_a(value: object, *classes: type) -> bool:
    """Like `isinstance`, for classes that are not abstract."""
    return issubclass(type(value), classes)


def is_list_or_dict(value: object) -> bool:
    """A quick test for the two types of which there may be a hundred thousand."""
    return type(value) is dict or type(value) is list


def is_module(value: object) -> bool:
    return is_a(value, types.ModuleType)


def is_imported(value: Any) -> bool:
    """Whether this is a module, or a function or class that no cell has defined."""
    if type(value) is types.FunctionType:
        return type(value.__module__) is str and value.__module__ != "__main__"
    if type(value) is types.MethodType:
        return is_imported(value.__func__)
    if is_a(value, type):
        return class_package(value) != "__main__"
    if type(value) is types.BuiltinFunctionType:
        return value.__self__ is None or is_module(value.__self__)
    return (
        is_module(value)
        or package_of(value) in ("typing", "__future__")
        or (package_of(value) == "numpy" and type_name(value) in _NUMPY_FUNCTIONS)
    )


def loaded_class(module: str, name: str) -> Any:
    """A library's class, or None if nothing has imported the library."""
    cls = getattr(sys.modules.get(module), name, None)
    return cls if is_a(cls, type) else None


def is_from(value: object, module: str, *names: str) -> bool:
    """Whether the value is an instance of one of a library's classes. Imports nothing."""
    for name in names if module in sys.modules else ():
        cls = loaded_class(module, name)
        if cls is not None and type.__subclasscheck__(cls, type(value)):
            return True
    return False


def is_polars(table: object) -> bool:
    return is_from(table, "polars", "DataFrame", "Series")


def class_namespaces(cls: type) -> list[Any]:
    """What the class and each of its bases define."""
    return [_ATTRIBUTES.__get__(base) for base in _MRO.__get__(cls)]


def class_attribute(value: object, name: str) -> Any:
    """An attribute as the value's class defines it, or None."""
    return next((found[name] for found in class_namespaces(type(value)) if name in found), None)


def own_attributes(value: object) -> dict[str, Any]:
    """The attributes stored in an instance's `__dict__`."""
    slot = class_attribute(value, "__dict__")
    if not is_a(slot, types.GetSetDescriptorType, types.MemberDescriptorType):
        return {}
    attributes = slot.__get__(value)
    return attributes if type(attributes) is dict else {}


def plain_table(value: Any) -> Any:
    """A pandas or Polars frame or series as its base class, so that no override runs.

    It shares the value's data. None for anything else.
    """
    for library in ("pandas", "polars"):
        for name in ("DataFrame", "Series"):
            cls = loaded_class(library, name)
            if cls is None or not is_a(value, cls):
                continue
            attributes = own_attributes(value)
            if type(value) is cls and not attributes.get("_attrs"):
                return value
            plain = object.__new__(cls)
            # pandas deep-copies `attrs` into every slice.
            vars(plain).update(attributes, _attrs={})
            return plain
    return None
