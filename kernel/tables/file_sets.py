"""Writes the code that reads several files into one table."""

from __future__ import annotations

import glob
import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..text import common_start
from .recipe import LINE_LENGTH, Recipe, imports_for, literal

_WORD_END = re.compile(r"[^\W_]*$")
_WORD_START = re.compile(r"^[^\W_]*")


@dataclass
class Folder:
    #: As the code should write it.
    path: str
    #: The files that the model may know of, from the folder.
    listed: Collection[str]
    #: Those of them that there was no time to look at.
    unexamined: Collection[str]

    def path_of(self, name: str) -> str:
        return name if self.path == "." else f"{self.path}/{name}"


@dataclass
class FileSet:
    """Files that one recipe reads."""

    recipe: Recipe
    names: list[str]
    #: If it is None, the code lists the names.
    pattern: str | None = None
    #: What else the pattern matches.
    skipped: Sequence[str] = ()
    #: Files that match the pattern, and are only presumed to be alike.
    presumed: Sequence[str] = ()


def find_pattern(files: FileSet, folder: Folder, may_presume: bool) -> None:
    """A pattern is shorter than a list, and also finds the files that are added later."""
    if len(files.names) < 2:
        return
    own = set(files.names)
    unexamined = set(folder.unexamined if may_presume else ())
    choices = []
    for pattern in _patterns(files.names):
        found = Path(folder.path).glob(pattern)
        matches = {path.relative_to(folder.path).as_posix() for path in found}
        others = sorted(matches - own - unexamined)
        is_known = all(name in folder.listed or _is_litter(name) for name in others)
        if own <= matches and is_known and len(others) < len(own) / 2:
            choices.append((pattern, others, sorted(matches & unexamined)))
    if choices:
        files.pattern, files.skipped, files.presumed = min(choices, key=lambda it: len(it[1]))


def code_for(sets: Sequence[FileSet], folder: Folder, variable: str, column: str, join: str) -> str:
    """`column` gets each row's file, and `join` is the call that joins `_parts`."""
    lines = ["_parts = []"]
    for files in sets:
        path = "_path.as_posix()" if files.pattern else "_path"
        if join.startswith("pl."):
            labelled = f"_part.with_columns({column}=pl.lit({path}))"
        else:
            labelled = f"_part.assign({column}={path})"
        body = [*files.recipe.statements("_path", "_part"), f"_parts.append({labelled})"]
        lines += [*_loop(files, folder), *(f"    {line}" for line in body)]
    lines += [f"{variable} = {join}", "del _part, _parts"]
    return imports_for("\n".join(lines))


def _loop(files: FileSet, folder: Folder) -> list[str]:
    if not files.pattern:
        return [f"for _path in {_listed([folder.path_of(name) for name in files.names])}:"]
    paths = f"pathlib.Path({literal(folder.path)}).glob({literal(files.pattern)})"
    lines = [f"for _path in sorted({paths}):"]
    if skipped := [Path(folder.path, name).as_posix() for name in files.skipped]:
        check = f"if _path.as_posix() in {_listed(skipped)}:\n    continue"
        lines.append(textwrap.indent(check, "    "))
    return lines


def _listed(paths: list[str]) -> str:
    if len(literal(paths)) < LINE_LENGTH - 30:
        return literal(paths)
    return "[\n" + "".join(f"    {literal(path)},\n" for path in paths) + "]"


def _is_litter(name: str) -> bool:
    """What macOS and Excel put beside a file."""
    return PurePosixPath(name).name.startswith(("._", "~$"))


def _patterns(names: Sequence[str]) -> list[str]:
    """The more general one first: sales_*.csv before sales_20*.csv."""
    parts = [name.split("/") for name in names]
    if len(set(map(len, parts))) > 1:
        return [f"**/{_pattern([each[-1] for each in parts], whole)}" for whole in (True, False)]
    return ["/".join(_pattern(level, whole) for level in zip(*parts)) for whole in (True, False)]


def _pattern(names: Sequence[str], whole_words: bool) -> str:
    if len(set(names)) == 1:
        return glob.escape(names[0])
    start = common_start(names)
    end = common_start([name[len(start) :][::-1] for name in names])[::-1]
    if whole_words:
        start, end = _WORD_END.sub("", start), _WORD_START.sub("", end)
    return f"{glob.escape(start)}*{glob.escape(end)}"
