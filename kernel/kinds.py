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


def class_name(cls: type) -> str:
    return str.__str__(_NAME.__get__(cls))


def type_name(value: object) -> str:
    return class_name(type(value))


def package_of(value: object) -> str:
    """The top-level package that defines the value's class."""
    try:
        module = _MODULE.__get__(type(value))
    except AttributeError:
        return ""
    return module.partition(".")[0] if type(module) is str else ""


def is_a(value: object, *classes: type) -> bool:
    """Like `isinstance`, for classes that are not abstract."""
    return issubclass(type(value), classes)


def is_module(value: object) -> bool:
    return is_a(value, types.ModuleType)


def loaded_class(module: str, name: str) -> Any:
    """A library's class, or None if nothing has imported the library."""
    cls = getattr(sys.modules.get(module), name, None)
    return cls if is_a(cls, type) else None


def is_from(value: object, module: str, *names: str) -> bool:
    """Whether the value is an instance of one of a library's classes. Imports nothing."""
    classes = (loaded_class(module, name) for name in names)
    return any(cls is not None and type.__subclasscheck__(cls, type(value)) for cls in classes)


def class_attribute(value: object, name: str) -> Any:
    """An attribute as the value's class defines it, or None."""
    for cls in _MRO.__get__(type(value)):
        attributes = _ATTRIBUTES.__get__(cls)
        if name in attributes:
            return attributes[name]
    return None


def plain_table(value: Any) -> Any:
    """A pandas or Polars frame or series as its base class, so that no override runs.

    It shares the value's data. None for anything else.
    """
    for library in ("pandas", "polars"):
        for name in ("DataFrame", "Series"):
            cls = loaded_class(library, name)
            if cls is None or not is_a(value, cls):
                continue
            if type(value) is cls:
                return value
            if class_attribute(value, "__getattribute__") is not object.__getattribute__:
                return None
            plain = object.__new__(cls)
            vars(plain).update(object.__getattribute__(value, "__dict__"))
            return plain
    return None
