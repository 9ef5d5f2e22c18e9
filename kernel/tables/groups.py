"""Sorts the files of a folder into groups that have the same columns, and reads each as one."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from ..errors import HelperError
from ..frames import describe_frame
from ..text import count
from .file_sets import FileSet, Folder, code_for, find_pattern
from .grid import Grid, settle
from .notes import Notes
from .packages import require
from .polars_code import for_polars
from .reading import Request, explained, locate
from .recipe import Reading
from .wording import quoted

#: For finding the tables. Settling their types takes about as long again.
SECONDS = 10

Item = TypeVar("Item")


@dataclass
class Member:
    name: str
    found: Grid | Reading
    notes: Notes


@dataclass
class Survey:
    #: The largest first.
    groups: list[list[Member]] = field(default_factory=list)
    #: The files that cannot be read, by the reason.
    failures: dict[str, list[str]] = field(default_factory=dict)
    unexamined: list[str] = field(default_factory=list)


def survey(folder: Path, requests: dict[str, Request], closing: contextlib.ExitStack) -> Survey:
    deadline = time.monotonic() + SECONDS
    result = Survey()
    members: list[Member] = []
    places = {name: at for at, name in enumerate(requests)}
    # In strides, so that what is examined before the time is up spans all of the files.
    for name in sorted(places, key=lambda name: places[name] % 8):
        if members and time.monotonic() > deadline:
            result.unexamined.append(name)
            continue
        try:
            notes = Notes()
            found = locate(folder / name, requests[name], notes, closing)
            if isinstance(found, Reading) and found.frame is None:
                raise HelperError("A database. Give its path by itself.")
            members.append(Member(name, found, notes))
        except HelperError as error:
            result.failures.setdefault(str(error), []).append(name)
    members.sort(key=lambda member: places[member.name])
    groups = _grouped(members, lambda member: frozenset(_names(member.found)))
    result.groups = sorted(groups, key=len, reverse=True)
    return result


def read_members(members: Sequence[Member], request: Request, notes: Notes) -> list[Reading]:
    """Files that are spelled alike get their types together."""
    readings = {each.name: each.found for each in members if isinstance(each.found, Reading)}
    grids = [(each.name, each.found) for each in members if isinstance(each.found, Grid)]
    for alike in _grouped(
        grids, lambda it: (it[1].recipe.function, it[1].recipe.options.get("sep"))
    ):
        with explained(request):
            settled = settle([grid for _, grid in alike], request.given, notes)
        readings.update(zip((name for name, _ in alike), settled))
    _gather_notes(members, notes)
    ordered = [readings[member.name] for member in members]
    _doubt_types(ordered, notes)
    return for_polars(ordered, notes) if request.polars else ordered


def join(
    members: Sequence[Member],
    readings: Sequence[Reading],
    folder: Folder,
    variable: str,
    notes: Notes,
) -> tuple[Reading, str]:
    """The files as one table with a column that names each row's file, and the code for that."""
    column = next(
        name for name in ("file", "source_file", "_file") if name not in readings[0].frame.columns
    )
    pairs = [(member.name, reading) for member, reading in zip(members, readings)]
    alike = _grouped(pairs, lambda pair: pair[1].recipe.code("", "df"))
    sets = [FileSet(each[0][1].recipe, [name for name, _ in each]) for each in alike]
    largest = max(sets, key=lambda files: len(files.names))
    for files in sets:
        find_pattern(files, folder, may_presume=files is largest)
    if largest.presumed:
        presumed = count(len(largest.presumed), "more file")
        notes.doubts.append(
            f"The code also loads {presumed}, by their names. They were not examined."
        )
    frames = [(folder.path_of(name), reading.frame) for each in alike for name, reading in each]
    frame, call = _concatenate(frames, column)
    is_sample = largest.presumed or any(reading.sampling for reading in readings)
    sampling = "not all of its files were read whole" if is_sample else None
    # The files are in the title and the code already.
    described = describe_frame(frame, unlisted=column)
    reading = Reading(largest.recipe, frame, sampling, described)
    return reading, code_for(sets, folder, variable, column, call)


def _concatenate(frames: Sequence[tuple[str, Any]], column: str) -> tuple[Any, str]:
    pandas = require("pandas")
    if not isinstance(frames[0][1], pandas.DataFrame):
        polars = require("polars")
        parts = [frame.with_columns(**{column: polars.lit(path)}) for path, frame in frames]
        how = "diagonal_relaxed"
        return polars.concat(parts, how=how), f'pl.concat(_parts, how="{how}")'
    parts = [frame.assign(**{column: path}) for path, frame in frames]
    if all(isinstance(part.index, pandas.RangeIndex) for part in parts):
        return pandas.concat(parts, ignore_index=True), "pd.concat(_parts, ignore_index=True)"
    return pandas.concat(parts), "pd.concat(_parts)"


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _names(found: Grid | Reading) -> Iterable[object]:
    return found.cells if isinstance(found, Grid) else found.frame.columns


def _gather_notes(members: Sequence[Member], notes: Notes) -> None:
    """Says each note once, with its files unless it holds for all."""
    for kind in ("found", "doubts"):
        files: dict[str, list[str]] = {}
        for member in members:
            for note in getattr(member.notes, kind):
                files.setdefault(note, []).append(member.name)
        getattr(notes, kind).extend(
            note if len(names) == len(members) else f"{quoted(names, 80)}: {note}"
            for note, names in files.items()
        )
    # Titles that differ, as by a month, may hold what no column does.
    different = _grouped(members, lambda member: tuple(member.notes.quotes))
    for first, *others in different[:5]:
        if first.notes.quotes and len(different) > 1:
            notes.quotes.append(f"In {first.name}{f' and {len(others)} more' * bool(others)}:")
        notes.quotes += first.notes.quotes
    if len(different) > 5:
        notes.quotes.append("The other files have other such lines.")


def _doubt_types(readings: Sequence[Reading], notes: Notes) -> None:
    kinds: dict[object, set[str]] = {}
    for reading in readings:
        for name, column in reading.frame.items():
            if column.count():
                kinds.setdefault(name, set()).add(column.dtype.kind.replace("i", "f"))
    if mixed := [name for name, found in kinds.items() if len(found) > 1]:
        notes.doubts.append(f"The files disagree on the type of {quoted(mixed)}.")
