"""What the previews of a file and of a folder have in common."""

from __future__ import annotations

import keyword
from pathlib import Path
from typing import Any

from ..errors import HelperError
from ..frames import describe_frame
from ..namespace import user_bindings
from .notes import Notes
from .recipe import RESERVED, Reading
from .shadowing import avoid_variables

SHOWN_NOTES = 14


def shown(reading: Reading, code: str, notes: Notes, variable: str | None) -> dict[str, Any]:
    described = reading.description or describe_frame(reading.frame)
    if reading.sampling:
        warning = f"A large table: {reading.sampling}. All that follows is from this sample:"
        described = described._replace(table=f"{warning}\n{described.table}")
    bindings = user_bindings()
    return {
        **described._asdict(),
        "found": _at_most(notes.found),
        "doubts": _at_most(notes.doubts),
        "quotes": "\n".join(notes.quotes),
        "code": avoid_variables(code, bindings),
        "isFrame": reading.recipe.makes_frame,
        "replaces": variable in bindings,
    }


def check_variable(name: str | None) -> None:
    if name and (not name.isidentifier() or keyword.iskeyword(name) or name in RESERVED):
        raise HelperError(f"{name[:80]!r} cannot name the table. Give a plain name, such as df.")


def path_for_code(file: Path, relative: str, notes: Notes) -> str:
    if not file.exists():
        raise HelperError(
            "The server has this file but the kernel cannot see it, so it probably runs on "
            "another machine. Copy the file there, or read the kernel's own copy in a cell."
        )
    # pandas would take "~…" for a home folder and "x:…" for a URL.
    path = f"./{relative}" if relative.startswith("~") or ":" in relative else relative
    if Path(path).exists() and file.samefile(path):
        return path
    notes.found.append("The kernel's working folder is not the notebook's, so the path is in full.")
    return file.as_posix()


def _at_most(notes: list[str]) -> list[str]:
    notes = list(dict.fromkeys(notes))
    if len(notes) <= SHOWN_NOTES:
        return notes
    return [*notes[:SHOWN_NOTES], f"{len(notes) - SHOWN_NOTES} more of the kind."]
