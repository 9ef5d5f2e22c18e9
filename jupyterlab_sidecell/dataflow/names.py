"""What one cell does with the notebook's names."""

import ast
import builtins
import hashlib
import re

from .magics import parse_cell
from .walk import Walk

LONGEST_CELL = 100_000

_PROVIDED = {*vars(builtins), "display", "get_ipython", "In", "Out", "exit", "quit"}
_HISTORY = re.compile(r"_+|_i+|_i?\d+|_[dio]h|_exit_code|__\w+__")


def names_in(source: str) -> dict[str, object] | None:
    """None for a cell that is invalid, too long or too deeply nested."""
    try:
        tree = parse_cell(source) if len(source) <= LONGEST_CELL else None
        return _describe(tree) if tree else None
    except (RecursionError, ValueError, IndexError):
        return None


def _describe(tree: ast.Module) -> dict[str, object]:
    cell = Walk()
    cell.walk(tree.body[:-1])
    may_change = set(cell.may_change)
    cell.walk(tree.body[-1:])
    # The result of a last expression is thrown away only if the cell shows none.
    if not (tree.body and isinstance(tree.body[-1], ast.Expr)):
        may_change = cell.may_change
    needed = {name for name in cell.reads - _PROVIDED if not _HISTORY.fullmatch(name)}
    # Where a branch may skip an assignment, the earlier value may last.
    reads = cell.reads | cell.may_read | (cell.defines - cell.certain)
    return {
        "digest": hashlib.sha256(ast.dump(tree).encode(errors="replace")).hexdigest()[:16],
        "defines": sorted(cell.defines - cell.deletes),
        "deletes": sorted(cell.deletes),
        "imports": sorted(cell.imports),
        "reads": sorted(reads),
        "needs": sorted(needed),
        "changes": sorted(cell.changes),
        "augments": sorted(cell.augments),
        "mayChange": sorted(may_change),
        "mayChangeLast": sorted(cell.may_change - may_change),
        "functions": [
            {
                "name": name,
                "reads": sorted(body.reads | body.may_read),
                "changes": sorted(body.changes),
                "mayChange": sorted(body.may_change),
            }
            for name, body in cell.functions.items()
        ],
        "seeds": cell.seeds,
        "draws": cell.draws,
        "opaque": cell.opaque,
    }
