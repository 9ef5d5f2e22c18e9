"""The names that compiled code can reach."""

from __future__ import annotations

import dis
import functools
import types
from dataclasses import dataclass, field

_LOADS = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")
_BINDS = ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL")
_SHAPE_ATTRIBUTES = ("shape", "ndim", "size", "dtype", "nbytes")


@dataclass
class Names:
    used: set[str] = field(default_factory=set)
    """Names whose values the code reads, and so may change in place."""
    measured: set[str] = field(default_factory=set)
    """Names of which it reads only `len` or an attribute such as `shape`."""
    bound: set[str] = field(default_factory=set)
    attributes: set[str] = field(default_factory=set)
    set_attributes: set[str] = field(default_factory=set)
    imports: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)

    def add(self, other: Names) -> None:
        for name, found in vars(other).items():
            getattr(self, name).update(found)


@functools.lru_cache(maxsize=1024)
def names_in(code: types.CodeType) -> Names:
    """Of the code and of the functions that it defines. Do not change the result."""
    names = Names()
    steps = [
        one for one in dis.get_instructions(code) if one.opname not in ("EXTENDED_ARG", "PUSH_NULL")
    ]
    for before, step, after in zip([None, *steps], steps, steps[1:]):
        if step.opname in _LOADS:
            (names.measured if _only_measures(before, after) else names.used).add(step.argval)
        elif step.opname in _BINDS:
            names.bound.add(step.argval)
        elif step.opname == "IMPORT_NAME":
            names.imports.add(step.argval)
        elif step.opname in ("STORE_ATTR", "DELETE_ATTR"):
            names.set_attributes.add(step.argval)
        elif step.opcode in dis.hasname:
            names.attributes.add(step.argval)
    for constant in code.co_consts:
        if type(constant) is types.CodeType:
            names.add(names_in(constant))
        parts = constant if type(constant) is tuple else (constant,)
        names.texts.update(part for part in parts if type(part) is str)
    return names


def is_import(code: types.CodeType) -> bool:
    """Whether the code imports and calls nothing."""
    operations = {one.opname for one in dis.get_instructions(code)} - {"CALL_INTRINSIC_1"}
    return "IMPORT_NAME" in operations and not any("CALL" in name for name in operations)


def _only_measures(before: dis.Instruction | None, after: dis.Instruction) -> bool:
    if after.opname == "LOAD_ATTR":
        return after.argval in _SHAPE_ATTRIBUTES
    follows_len = before is not None and before.opname in _LOADS and before.argval == "len"
    return follows_len and "CALL" in after.opname and after.arg == 1
