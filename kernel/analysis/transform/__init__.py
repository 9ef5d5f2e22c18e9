"""The cell of `transform_data`: one chain of methods, in the library that the table is from."""

from __future__ import annotations

import builtins
from typing import Any

from ...errors import HelperError
from ...namespace import user_namespace
from ..source import MODULES, Cell, free_suffix, is_name, literal, write_cell
from .chain import Chain
from .steps import add_step

MOST_LINES = 10


def transform_cell(data: str, steps: list[dict[str, Any]], variable: str | None = None) -> Cell:
    if variable and (not is_name(variable) or variable in (*vars(builtins), "np", "pd", "pl")):
        raise HelperError(f"{literal(variable)} cannot name the result. Choose another name.")
    chain = Chain(data)
    for number, step in enumerate(steps, 1):
        try:
            add_step(chain, step)
        except HelperError as error:
            raise HelperError(f"Step {number}: {error}") from None
    stem = f"{data}_{'grouped' if any(step.get('group') for step in steps) else 'transformed'}"
    result = variable or stem + free_suffix([stem])
    if result in user_namespace():
        chain.notes.append(f"The earlier value of {result} is replaced.")
    before = f'print("Rows before:", len({data}))'
    after = [f"print({literal(f'Rows after, in {result}:')}, len({result}))", f"{result}.head(10)"]
    links = [chain.start + chain.methods[0], *chain.methods[1:]]
    if len(links) == 1:
        return write_cell([before, f"{result} = {links[0]}", *after], chain.notes)
    imports = sum(f"\0{name}\0" in "".join(links) for name in MODULES)
    body = [f"    {line}" for line in _packed(links, MOST_LINES - 5 - imports)]
    return write_cell([before, f"{result} = (", *body, ")", *after], chain.notes, MOST_LINES)


def _packed(links: list[str], room: int) -> list[str]:
    """A line for each method, but the shortest neighbours share one where there are too many."""
    while len(links) > room:
        at = min(range(len(links) - 1), key=lambda at: len(links[at] + links[at + 1]))
        links[at : at + 2] = [links[at] + links[at + 1]]
    return links
