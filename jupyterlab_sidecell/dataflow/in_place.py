"""Which variables a call changes in place, as far as its text shows."""

import ast
import re
from collections.abc import Iterator

_ALWAYS = re.compile(r"pop(item|left)?|setdefault|(partial_)?fit|fit_(transform|predict|resample)")
# Some libraries have methods of these names that return a copy, which the code would then keep.
_IF_DISCARDED = re.compile(
    r"(append|extend)(left)?|insert|remove|clear|reverse|rotate|(\w+_)?update|add|discard|subtract"
    r"|fill|resize|put|set_params|load_state_dict|load_weights|compile|train|step|[a-z]\w*[a-z]_"
    r"|add_(nodes?|edges?|traces?|rows?|columns?|argument)(_from)?|update_(layout|traces|[xy]axes)"
)
_OF_FIRST_ARGUMENT = {"shuffle", "next", "setattr", "delattr", "fill_diagonal", "copyto", "insort"}
_OF_FIRST_ARGUMENT |= {"heappush", "heappop", "heapify"}


def root_name(node: ast.expr) -> str | None:
    """`df` for `df.loc[0].x`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def changed_by(call: ast.Call, discarded: bool) -> Iterator[str]:
    """`discarded` says whether the call is a statement of its own."""
    function = call.func
    changed = [word.value for word in call.keywords if word.arg == "out"]
    if isinstance(function, ast.Attribute) and _changes_owner(call, function.attr, discarded):
        changed.append(function.value)
    if getattr(function, "attr", getattr(function, "id", None)) in _OF_FIRST_ARGUMENT:
        changed += call.args[:1]
    return filter(None, map(root_name, changed))


def _changes_owner(call: ast.Call, method: str, discarded: bool) -> bool:
    for word in call.keywords:
        if word.arg in ("inplace", "in_place"):
            return not isinstance(word.value, ast.Constant) or bool(word.value.value)
    if method == "sort":
        # Polars takes the columns, and returns a copy.
        return discarded and not call.args and all(word.arg != "by" for word in call.keywords)
    return bool(_ALWAYS.fullmatch(method) or (discarded and _IF_DISCARDED.fullmatch(method)))
