"""Paths that the page gives from a folder of the server's."""

from pathlib import Path, PureWindowsPath

from .handler import RequestError


def parts_of(path: str) -> list[str]:
    """The parts of a path, which must not leave the folder that it starts in."""
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if "\0" in path or any(_escapes(part) for part in parts):
        raise RequestError(400, f"The path '{path}' leaves its folder.")
    return parts


def _escapes(part: str) -> bool:
    return ".." in PureWindowsPath(part).parts or bool(Path(part).anchor)
