"""How to read one table: the code that is shown, which is also the code that makes the preview."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..frames import Description
from .packages import require
from .wording import quoted

LINE_LENGTH = 88
COLUMNS_BEFORE_A_LOOP = 2
ENTRY_LINES = 12
QUOTED_LINES = 60


@dataclass(frozen=True, init=False)
class Code:
    """Python source whose values are kept apart from it.

    A template is always Sidecell's own text. Values, which may come from a file or a model, are
    shown as literals and are passed to a preview as objects, so none of them is ever compiled.
    """

    template: str
    values: tuple[object, ...]

    def __init__(self, template: str, *values: object) -> None:
        vars(self).update(template=template, values=values)

    def __add__(self, other: Code) -> Code:
        return Code(self.template + other.template, *self.values, *other.values)

    def write(self, spell: Callable[[object], str], **names: str) -> str:
        return self.template.format(*map(spell, self.values), **names)


@dataclass
class Notes:
    """What was detected, and what the reader cannot be sure of."""

    found: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    #: The file's own words about its data, such as titles and footnotes, under headings.
    quotes: list[str] = field(default_factory=list)
    _columns: dict[tuple[str, str], tuple[int, list[object]]] = field(default_factory=dict)

    def quote(self, heading: str, lines: Sequence[str]) -> None:
        more = [f"… {len(lines) - QUOTED_LINES:,} more"] * (len(lines) > QUOTED_LINES)
        if lines:
            self.quotes += [heading, *(f"  {line}" for line in [*lines[:QUOTED_LINES], *more])]

    def doubt_column(self, before: str, name: object, after: str) -> None:
        """Says a doubt once, with the names of all the columns for which it holds."""
        at, names = self._columns.setdefault((before, after), (len(self.doubts), []))
        names.append(name)
        each = "Each of " * (not before and len(names) > 1)
        self.doubts[at : at + 1] = [f"{before}{each}{quoted(names)}{after}"]


@dataclass
class Recipe:
    function: str
    options: dict[str, Any] = field(default_factory=dict)
    argument: Code = field(default_factory=lambda: Code("{source}"))
    suffix: str = ""
    #: Code that opens the file as `_file`, if the function cannot be given its path.
    opener: Code | None = None
    imports: list[str] = field(default_factory=list)
    steps: list[Code] = field(default_factory=list)
    #: The names of all columns, once they are known.
    columns: list[object] = field(default_factory=list)

    @property
    def makes_frame(self) -> bool:
        return not self.function.endswith(".connect")

    def convert(self, columns: Sequence[object], before: str, after: Code) -> None:
        """Adds a step that replaces each column with `before`, the column, and `after`."""
        if len(columns) > COLUMNS_BEFORE_A_LOOP:
            body = Code(":\n    {df}[_column] = " + before + "{df}[_column]") + after
            self.steps.append(Code("for _column in ") + self._named(columns) + body)
            return
        for column in columns:
            self.steps.append(Code("{df}[{}] = " + before + "{df}[{}]", column, column) + after)

    def _named(self, columns: Sequence[object]) -> Code:
        """Most columns of a wide table are better named by the few that they leave."""
        others = [name for name in self.columns if name not in columns]
        if self.columns and len(columns) > ENTRY_LINES + 2 * len(others):
            return Code("{df}.columns.drop({})", others) if others else Code("{df}.columns")
        return Code("{}", list(columns))

    def code(self, path: str, variable: str) -> str:
        imports = [f"import {module}" for module in sorted(self.imports)]
        is_pandas = self.imports != ["duckdb"]
        lines = [*imports, *[""] * bool(imports), *["import pandas as pd", ""] * is_pandas]
        if self.opener:
            lines.append(f"with {self.opener.write(literal, path=literal(path))} as _file:")
            lines += [f"    {line}" for line in self._call(literal, variable, "_file")]
        else:
            lines += self._call(literal, variable, literal(path))
        lines += [step.write(literal, df=variable) for step in self.steps]
        return "\n".join(lines)

    def run(self, source: object) -> Any:
        """Reads an unpacked file, or a sample of it, as `code` reads the whole."""
        scope: dict[str, Any] = {"pd": require("pandas"), "json": json, "source": source}

        def bind(value: object) -> str:
            name = f"value{len(scope)}"
            scope[name] = value
            return name

        unpacked = {key: value for key, value in self.options.items() if key != "compression"}
        call = Recipe(self.function, unpacked, self.argument, self.suffix)
        lines = call._call(bind, "df", "source")
        exec("\n".join(lines + [step.write(bind, df="df") for step in self.steps]), scope)
        return scope["df"]

    def _call(self, spell: Callable[[object], str], variable: str, source: str) -> list[str]:
        arguments = [self.argument.write(spell, source=source)]
        arguments += [_option(name, value, spell) for name, value in self.options.items()]
        start, end = f"{variable} = {self.function}(", f"){self.suffix}"
        line = start + ", ".join(arguments) + end
        if len(line) <= LINE_LENGTH:
            return [line]
        return [start, *(f"    {argument}," for argument in arguments), end]


def _option(name: str, value: object, spell: Callable[[object], str]) -> str:
    """A long mapping gets a line for each entry, unless there are very many."""
    text = f"{name}={spell(value)}"
    if not isinstance(value, dict) or len(text) < LINE_LENGTH - 4 or len(value) > ENTRY_LINES:
        return text
    entries = "".join(f"        {spell(key)}: {spell(item)},\n" for key, item in value.items())
    return f"{name}={{\n{entries}    }}"


def literal(value: object) -> str:
    """Python source for a plain value, with the double quotes that formatters prefer."""
    if isinstance(value, str):
        if '"' in value:
            return repr(value)
        if "\\" in value and value.isprintable() and not value.endswith("\\"):
            return f'r"{value}"'
        return f'"{repr(value)[1:-1]}"'
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        pairs = (f"{literal(key)}: {literal(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if value is str:
        return "str"
    if isinstance(value, range) and value.start == 0:
        return f"range({value.stop})"
    return repr(value)


@dataclass
class Reading:
    recipe: Recipe
    #: None for a database or a view, of which there is only a `description`.
    frame: Any
    #: How much of the file `frame` holds, if not all of it.
    sampling: str | None = None
    description: Description | None = None
