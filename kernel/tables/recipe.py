"""How to read one table: the code that is shown, which is also the code that makes the preview."""

from __future__ import annotations

import ast
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..frames import Description
from ..kinds import class_package
from .packages import require

if TYPE_CHECKING:
    from .missing import Column

LINE_LENGTH = 88
COLUMNS_BEFORE_A_LOOP = 2
ENTRY_LINES = 12

_MODULES = (
    "bz2",
    "contextlib",
    "gzip",
    "io",
    "json",
    "lzma",
    "pathlib",
    "sqlite3",
    "tarfile",
    "zipfile",
)
_PACKAGES = {
    "duckdb": "duckdb",
    "pd": "pandas as pd",
    "pl": "polars as pl",
    "zstandard": "zstandard",
}
#: The names that the code may need for itself.
RESERVED = (*_MODULES, *_PACKAGES, "range", "sorted", "str")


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
class Recipe:
    function: str
    options: dict[str, Any] = field(default_factory=dict)
    argument: Code = field(default_factory=lambda: Code("{source}"))
    suffix: str = ""
    #: Code that opens the file as `_file`, if the function cannot be given its path.
    opener: Code | None = None
    steps: list[Code] = field(default_factory=list)
    #: How the file spells each column, once that is known.
    columns: list[Column] = field(default_factory=list)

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
        others = [each.name for each in self.columns if each.name not in columns]
        if self.columns and len(columns) > ENTRY_LINES + 2 * len(others):
            return Code("{df}.columns.drop({})", others) if others else Code("{df}.columns")
        return Code("{}", list(columns))

    def code(self, path: str, variable: str) -> str:
        return imports_for("\n".join(self.statements(literal(path), variable)))

    def statements(self, path: str, variable: str) -> list[str]:
        """The lines that read the file whose path the expression `path` gives."""
        if self.opener:
            lines = [f"with {self.opener.write(literal, path=path)} as _file:"]
            lines += [f"    {line}" for line in self._call(literal, variable, "_file")]
        else:
            lines = self._call(literal, variable, path)
        lines += [step.write(literal, df=variable) for step in self.steps]
        return "\n".join(lines).split("\n")

    def run(self, source: object) -> Any:
        """Reads an unpacked file, or a sample of it, as `code` reads the whole."""
        scope: dict[str, Any] = {"pd": require("pandas"), "json": json, "source": source}

        scope["pl"] = sys.modules.get("polars")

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


def imports_for(code: str) -> str:
    """The code, below the imports that it needs."""
    used = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    modules = [name for name in _MODULES if name in used]
    packages = [imported for name, imported in _PACKAGES.items() if name in used]
    blocks = ("\n".join(f"import {name}" for name in names) for names in (modules, packages))
    return "\n\n".join([*filter(None, blocks), code])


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
    if isinstance(value, type) and class_package(value) == "polars":
        return f"pl.{value}"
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
    #: The file's path, or the bytes of its sample, for another library to try.
    content: str | bytes | None = None
