"""Tells immutable values from the rest, and measures items without running code of the user's."""

from __future__ import annotations

import _thread
import datetime
import decimal
import enum
import functools
import logging
import marshal
import pathlib
import re
import sys
import sysconfig
import types
import uuid
import weakref
from collections.abc import Sequence
from typing import Any

from ..kinds import class_name, class_package, loaded_class, own_attributes

TEXTS = frozenset((str, bytes))
ATOMS = TEXTS | {int, float, bool, complex, type(None)}
_IMMUTABLE = (
    *(str, bytes, int, float, complex, range, type(None), re.Pattern, pathlib.PurePath, enum.Enum),
    *(
        datetime.date,
        datetime.time,
        datetime.timedelta,
        datetime.tzinfo,
        decimal.Decimal,
        uuid.UUID,
    ),
)
_IMMUTABLE_FROM = {
    "numpy": ("generic", "dtype"),
    "pandas": ("DateOffset", "Period", "Interval"),
    "pandas.api.extensions": ("ExtensionDtype",),
    "pandas._libs.missing": ("NAType",),
}
# These have no state that a step could be said to change, so they count by their identity.
_INERT: tuple[type, ...] = (
    *(types.ModuleType, types.CodeType, types.MappingProxyType, types.GenericAlias, slice),
    *(types.GetSetDescriptorType, types.MemberDescriptorType, types.MethodDescriptorType),
    *(type({}.keys()), type({}.values()), type({}.items()), type(...), type(NotImplemented)),
    *(weakref.ref, logging.Logger, _thread.LockType, _thread.RLock, re.Match),
)
_INERT_FROM = {
    "numpy": ("ufunc",),
    "pandas": ("Index",),
    "polars": ("LazyFrame", "Expr", "DataType"),
    "matplotlib.backend_bases": ("RendererBase",),
    # All that changes in these is a count of the queries.
    "sklearn.neighbors": ("KDTree", "BallTree"),
    "pyarrow": ("Table", "Array", "ChunkedArray", "Schema"),
}
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_CHUNK_ITEMS = 1 << 15
_MOST_MODULES = 60
_MOST_NAMES = 3000


def is_immutable(cls: type) -> bool:
    return issubclass(cls, _IMMUTABLE) or _is_among(cls, _IMMUTABLE_FROM)


def is_inert(cls: type) -> bool:
    return (
        issubclass(cls, _INERT)
        or _is_among(cls, _INERT_FROM)
        or class_package(cls) in ("typing", "pybind11_builtins")
    )


def _is_among(cls: type, names: dict[str, tuple[str, ...]]) -> bool:
    bases = (loaded_class(module, name) for module in names for name in names[module])
    return any(base is not None and type.__subclasscheck__(base, cls) for base in bases)


def is_local(module: object) -> bool:
    """Whether the module with this name is the user's own: the cells, or a file not installed."""
    if type(module) is not str or module == "__main__":
        return module == "__main__"
    file = own_attributes(sys.modules.get(module)).get("__file__")
    if type(file) is not str or file.startswith(_STANDARD_LIBRARY) or "-packages" in file:
        return False
    return not _is_large(module.partition(".")[0], len(sys.modules))


@functools.lru_cache(maxsize=256)
def _is_large(package: str, _loaded_modules: int) -> bool:
    """A large package is a library wherever it lies, and watching all of it would take minutes."""
    loaded = sys.modules.copy().items()
    modules = [module for name, module in loaded if name.partition(".")[0] == package]
    names = sum(len(own_attributes(module)) for module in modules)
    return len(modules) > _MOST_MODULES or names > _MOST_NAMES


def compound(items: Sequence[Any]) -> list[Any]:
    """The items that are not simple values."""
    classes = {cls for cls in set(map(type, items)) - ATOMS if not is_immutable(cls)}
    return [item for item in items if type(item) in classes] if classes else []


def size_of(items: Sequence[Any]) -> int:
    """The bytes that a list of these takes, with its simple values."""
    if ATOMS.issuperset(map(type, items)):
        return 8 * len(items) + sum(map(sys.getsizeof, items))
    return sum(8 + sys.getsizeof(item) if type(item) in ATOMS else 64 for item in items)


def digest_of(items: Sequence[Any]) -> int:
    """Goes by value, so it survives a trip to the disk. A mutable item counts only by its class."""
    starts = range(0, len(items), _CHUNK_ITEMS)
    return hash(tuple(_chunk_digest(items[at : at + _CHUNK_ITEMS]) for at in starts))


def _chunk_digest(items: Sequence[Any]) -> int:
    classes = set(map(type, items))
    if classes <= TEXTS:
        return hash(tuple(items))
    if not classes.isdisjoint(TEXTS) or not classes <= ATOMS:
        tokens = {cls: _token_for(cls) for cls in classes}
        items = [tokens[type(item)](item) for item in items]
    # Unlike `hash`, this tells 1 from 1.0 and -1 from -2, and finds NaN equal to itself.
    return hash(marshal.dumps(list(items), 2))


def _token_for(cls: type) -> Any:
    if cls in ATOMS:
        return (lambda text: [hash(text)]) if cls in TEXTS else (lambda number: number)
    if is_immutable(cls):
        is_printable = class_package(cls) in ("builtins", "datetime", "decimal", "numpy", "pandas")
        return repr if is_printable else id
    if is_inert(cls) or issubclass(cls, (type, types.FunctionType)):
        return id
    name = class_name(cls)
    return lambda _: name
