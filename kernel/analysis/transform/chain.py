"""A chain of methods being written, the columns at its end, and the expressions within it."""

from __future__ import annotations

import ast
import keyword
import re
from importlib.metadata import version
from typing import Any

from ...errors import HelperError
from ...kinds import is_from, is_polars
from ...namespace import lookup
from ..checks import find
from ..source import Code, fill, literal
from ..table import Table

# In the text of a pandas query: a string, a name in backticks, or a bare name that is not called.
_QUERY_TOKEN = re.compile(
    r"""(["'])(?:\\.|(?!\1).)*\1|`([^`]*)`|(?<![\w.@])([^\W\d]\w*)\b(?!\s*(?:\(|=[^=]))"""
)


class Chain:
    def __init__(self, variable: str) -> None:
        value = lookup(variable)
        self.variable = variable
        self.polars = is_polars(value)
        self.methods: list[str] = []
        self.notes: list[str] = []
        #: Levels of the index, which become columns when a step names one.
        self.levels: list[str] = []
        if self.polars:
            series = is_from(value, "polars", "Series")
            self.start = variable + ".to_frame()" * series
            schema = {value.name: value.dtype} if series else value.schema
        else:
            table = Table(variable)
            if not table.frame.columns.is_unique or {*map(type, table.labels)} - {str, int}:
                table.simplify_labels()
            self.start, self.notes, schema = table.code, table.notes, table.frame.dtypes
            self.levels = table.index_names if table.has_row_labels else []
        #: The name of each column's type, which is empty if a step computes the column.
        self.dtypes: dict[Any, str] = {label: str(dtype) for label, dtype in schema.items()}

    def add(self, in_pandas: str, in_polars: str, **slots: object) -> None:
        self.methods.append(fill(in_polars if self.polars else in_pandas, **slots))

    def column(self, name: object) -> Any:
        label = find(name, [*self.dtypes, *self.levels], "column named")
        if label in self.levels:
            self.methods.append(fill(".reset_index(names=$names)", names=self.levels))
            self.dtypes, self.levels = {**dict.fromkeys(self.levels, ""), **self.dtypes}, []
        return label

    def expression(self, text: object) -> Code | str:
        """Code for Polars or for `loc` and `assign`, or else the text of a pandas query."""
        if not isinstance(text, str):
            return fill("$pl.lit($value)" if self.polars else "$value", value=text)
        code, names = _parse(text)
        if self.polars and "pl" not in names:
            raise HelperError(
                f"{self.variable} is a Polars frame, so write a Polars expression, such as "
                f'pl.col("a") > 1 or pl.lit("text"), and not {literal(text)}.'
            )
        if not self.polars and (self.variable not in names or self.variable in self.dtypes):
            return self._query(text)
        for module in names & {"np", "pd", "pl"}:
            code = re.sub(rf"""(?<![\w."']){module}(?=\.)""", fill(f"${module}"), code)
        # Within the chain, the variable's name stands for the table as earlier steps left it.
        return Code(code if self.polars else f"lambda {self.variable}: {code}")

    def _query(self, text: str) -> str:
        if re.search(r"(?<![\w)])\([^()]*\)\.[a-z]", text) and version("pandas") < "3":
            raise HelperError(f'With pandas 2, write this as ({self.variable}["a"] / 2).round().')
        for _, quoted, bare in _QUERY_TOKEN.findall(text):
            if bare == "None" or re.search(r"(?<![\w.])round\(", text):
                raise HelperError("A query has no None and no round(a). Use a.isna() or a.round().")
            if bare in ("np", "pd") and bare not in self.dtypes:
                raise HelperError(f'With {bare}, write Python, as in {self.variable}["a"].')
            is_column = quoted or (bare and bare not in (*keyword.kwlist, "index", "inf"))
            if is_column and not isinstance(label := self.column(quoted or bare), str):
                raise HelperError(f"A query cannot name a number. Use {self.variable}[{label}].")
        return text.replace("\n", " ")


def _parse(text: str) -> tuple[str, set[str]]:
    """A single Python expression on one line, and the names in it. Other text has no names."""
    try:
        tree = ast.parse(text.strip(), mode="eval")
    except (SyntaxError, ValueError):
        return text, set()
    code = ast.unparse(tree) if re.search("[#\n\r]", text) else text.strip()
    return code, {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
