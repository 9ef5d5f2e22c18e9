"""Previews the files of a folder, or those that a pattern has chosen, in groups."""

from __future__ import annotations

import base64
import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import HelperError
from ..text import count
from .file_sets import Folder
from .groups import Member, join, read_members, survey
from .notes import Notes
from .previews import check_variable, path_for_code, shown
from .reading import Request, undecoded
from .wording import quoted

SHOWN_GROUPS = 12
SHOWN_FAILURES = 5


def preview(
    absolute: str,
    relative: str,
    names: list[str],
    unexamined: list[str],
    format: str | None = None,
    options: dict[str, Any] | None = None,
    variable: str | None = None,
    polars: bool = False,
    detected: dict[str, str | None] | None = None,
) -> dict[str, Any]:
    """`names` are files from the folder. Their encodings are asked for as for one file."""
    check_variable(variable)
    root, options = Path(absolute), dict(options or {})
    wanted = options.pop("group", None)
    request = Request.of(format, options, polars)
    place = Notes()
    path = path_for_code(root, relative, place)
    if detected is None and (samples := _undecoded(root, names, request)):
        return {"undecoded": samples}
    requests = {name: replace(request, detected=(detected or {}).get(name)) for name in names}
    with contextlib.ExitStack() as closing:
        found = survey(root, requests, closing)
        folder = Folder(path, {*names, *unexamined}, [*unexamined, *found.unexamined])
        numbers = _choose(found.groups, wanted, variable)
        groups = [
            _preview_group(found.groups, number, folder, request, variable) for number in numbers
        ]
    notes = [f"{quoted(files)}: {reason}" for reason, files in found.failures.items()]
    if len(notes) > SHOWN_FAILURES:
        notes[SHOWN_FAILURES:] = ["More files could not be read."]
    if rest := found.groups[SHOWN_GROUPS:] if wanted is None else []:
        notes.append(
            f"Groups {SHOWN_GROUPS + 1} and up: {quoted([it[0].name for it in rest], 600)}."
        )
    if folder.unexamined:
        notes.append(f"Not examined, for lack of time: {quoted(folder.unexamined, 60)}.")
    return {"groups": groups, "notes": [*place.found, *notes]}


def _undecoded(root: Path, names: list[str], request: Request) -> dict[str, str]:
    samples = {name: undecoded(root / name, request) for name in names}
    return {name: base64.b64encode(sample).decode() for name, sample in samples.items() if sample}


def _choose(groups: list[list[Member]], wanted: object, variable: str | None) -> list[int]:
    """The numbers of the groups to show, from 1."""
    numbers = list(range(1, len(groups) + 1))
    if wanted is None and not (variable and len(groups) > 1):
        return numbers[:SHOWN_GROUPS]
    if chosen := [number for number in numbers if str(number) == str(wanted)]:
        return chosen
    known = "; ".join(
        f"{at}: {_files(group, 80)}" for at, group in zip(numbers[:SHOWN_GROUPS], groups)
    )
    raise HelperError(
        f"The files have {count(len(groups), 'layout')}. Give the option group, or a pattern that "
        f"chooses one. {known}"
    )


def _files(members: list[Member], limit: int) -> str:
    names = quoted([member.name for member in members], limit)
    return f"{len(members)} files ({names})" if len(members) > 1 else names


def _preview_group(
    groups: list[list[Member]], number: int, folder: Folder, request: Request, variable: str | None
) -> dict[str, Any]:
    members, notes = groups[number - 1], Notes()
    readings = read_members(members, request, notes)
    if len(members) == 1:
        reading = readings[0]
        code = reading.recipe.code(folder.path_of(members[0].name), variable or "df")
    else:
        # Only the largest group may claim files that nobody has looked at.
        known = folder if number == 1 else replace(folder, unexamined=())
        reading, code = join(members, readings, known, variable or "df", notes)
    title = f"Group {number}, " * (len(groups) > 1) + _files(members, 100)
    return {**shown(reading, code, notes, variable), "title": title}
