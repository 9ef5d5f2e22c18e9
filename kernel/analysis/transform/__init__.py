"""The cell of `transform_data`: one chain of methods, in the library that the table is from."""

from __future__ import annotations

import builtins
from typing import Any

from ...errors import HelperError
from ...namespace import user_namespace
from ..source import (
    Cell,
    Code,
    fill,
    fresh_name,
    function_definition,
    indent,
    is_name,
    literal,
    statements_cell,
)
from .chain import Chain, start_chain
from .steps import add_step


def transform_cell(data: str, steps: list[dict[str, Any]], variable: str | None = None) -> Cell:
    if variable and (not is_name(variable) or variable in (*vars(builtins), "np", "pd", "pl")):
        raise HelperError(f"{literal(variable)} cannot name the result. Choose another name.")
    chain = start_chain(data)
    for number, step in enumerate(steps, 1):
        try:
            add_step(chain, step)
        except HelperError as error:
            raise HelperError(f"Step {number}: {error}") from None
    result = variable or fresh_name(data, "grouped" if chain.grouped else "transformed")
    if result in user_namespace():
        chain.notes.append(f"The earlier value of {result} is replaced.")
    direct = statements_cell(_report(data, result, _expression(chain, data)))
    if direct is not None:
        return {"source": direct, "notes": chain.notes}
    name, definition = function_definition(
        ["transform", data], [f"return {_expression(chain, 'data')}"]
    )
    source = f"{definition}\n\n\n{_report(data, result, f'{name}({data})')}"
    return {"source": source, "notes": chain.notes}


def _expression(chain: Chain, variable: str) -> str:
    start = chain.start(variable)
    if len(chain.methods) == 1:
        return start + chain.methods[0]
    return "(\n" + indent("\n".join([start, *chain.methods])) + "\n)"


def _report(data: str, result: str, expression: str) -> str:
    return fill(
        """
        print("Rows before:", $data.shape[0])
        $result = $expression
        print($after, $result.shape[0])
        $result.head(10)
        """,
        data=Code(data),
        result=Code(result),
        expression=Code(expression),
        after=f"Rows after, in {result}:",
    )
