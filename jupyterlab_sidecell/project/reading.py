"""Reads the rules, modes and skills that apply to a notebook, and records what is skipped."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..text import NotTextError, decode
from .places import FOLDERS, LITTER, PLACES, Kind, as_project_name
from .roots import Roots, Scope

MAX_BYTES = 256 * 1024
# A modes file holds the instructions of many modes.
MAX_MODES_BYTES = 2 * 1024 * 1024
MAX_FILES = 200
MAX_LINKS = 5
# Ends the walk through a huge folder that was linked or copied here by mistake.
MAX_ENTRIES = 2000


@dataclass(frozen=True)
class Item:
    """A file with its `text`, or a file or folder with the reason why it was `skipped`."""

    scope: Scope
    path: str
    folder: str
    """The folder that the file applies to, relative to the server root."""
    kind: Kind
    mode: str | None = None
    text: str | None = None
    skipped: str | None = None
    detail: str = ""


def read_project(roots: Roots, folders: list[str]) -> list[Item]:
    """The user's files, then those of each folder from the server root down to the notebook's."""
    reader = Reader(roots)
    reader.read_level("user", "")
    for depth in range(len(folders) + 1):
        reader.read_level("project", "/".join(folders[:depth]))
    return reader.items


class Reader:
    def __init__(self, roots: Roots) -> None:
        self.roots = roots
        self.items: list[Item] = []
        self._seen: dict[tuple[Kind, str | None, Path], str] = {}
        self._counts: Counter[Kind] = Counter()
        self._entries = 0

    def read_level(self, scope: Scope, folder: str) -> None:
        names = self._names(Item(scope, folder, folder, "rules"))
        chosen: dict[tuple[str, str | None], str] = {}
        for place in PLACES:
            for name, path in names.items():
                if not (match := re.fullmatch(place.pattern, name)):
                    continue
                item = Item(scope, path, folder, place.kind, match.groupdict().get("mode"))
                if place.chain and (place.chain, item.mode) in chosen:
                    self._skip(item, "superseded", chosen[place.chain, item.mode])
                elif self._read_place(item) and place.chain:
                    chosen[place.chain, item.mode] = path

    def _names(self, level: Item) -> dict[str, str]:
        """The paths in one folder, keyed by the names that `PLACES` matches."""
        listing = self._listing(level)
        if level.scope == "user":
            return {as_project_name(name): name for name in listing}
        # Filter early, because a notebook's folder may hold a great many data files.
        names = [name for name in listing if name.startswith((".", "AGENT"))]
        for name in FOLDERS:
            folder = _child(level, name)
            if name in names and not self.roots.is_user_folder(self._path(folder)):
                names += [f"{name}/{inner}" for inner in self._listing(folder)]
        return {name: _child(level, name).path for name in names}

    def _read_place(self, place: Item) -> bool:
        """Reads the files of one place, and returns whether any of them had text."""
        start = len(self.items)
        self._entries = 0
        if place.kind == "rules":
            files = sorted(self._walk(place), key=lambda file: (_name(file).lower(), file.path))
        elif place.kind == "commands":
            files = list(self._command_files(place))
        elif place.kind == "skills":
            files = list(self._skill_files(place))
        else:
            files = [place] if self._admit(place) else []
        for file in files:
            if self._counts[file.kind] >= MAX_FILES and file is not place:
                self._skip(place, "too-many", file.path)
                break
            self._read(file)
        return any(item.text for item in self.items[start:])

    def _walk(self, item: Item, links: int = 0) -> Iterator[Item]:
        if not self._admit(item):
            return
        path = self._path(item)
        links += path.is_symlink()
        if links > MAX_LINKS:
            self._skip(item, "too-deep")
        elif not path.is_dir():
            yield item
        else:
            for child in self._contents(item):
                yield from self._walk(child, links)

    def _command_files(self, place: Item) -> Iterator[Item]:
        for file in self._walk(place):
            if file.path.lower().endswith(".md"):
                yield file
            else:
                self._skip(file, "no-command")

    def _skill_files(self, place: Item) -> Iterator[Item]:
        for skill in self._contents(place) if self._admit(place) else ():
            if not self._admit(skill):
                continue
            listing = self._listing(skill)
            if name := next((name for name in listing if name.lower() == "skill.md"), None):
                yield from filter(self._admit, [_child(skill, name)])
            elif listing or not self._path(skill).is_dir():
                self._skip(skill, "no-skill")

    def _contents(self, folder: Item) -> Iterator[Item]:
        """A folder's children, without hidden, backup and system files."""
        for name in self._listing(folder):
            child = _child(folder, name)
            self._entries += 1
            if self._entries > MAX_ENTRIES:
                self._skip(folder, "too-many", child.path)
                return
            if LITTER.fullmatch(name):
                self._skip(child, "litter")
            else:
                yield child

    def _listing(self, folder: Item) -> list[str]:
        try:
            return sorted(os.listdir(self._path(folder)))  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self._skip(folder, "unreadable", error.strerror or "")
            return []

    def _admit(self, item: Item) -> bool:
        """Whether a path may be read and has not been seen before.

        This also ends loops of links.
        """
        try:
            real = self._path(item).resolve(strict=True)
        except PermissionError as error:
            return self._skip(item, "unreadable", error.strerror or "")
        except (OSError, RuntimeError):
            return self._skip(item, "broken-link")
        if objection := self.roots.objection(real):
            return self._skip(item, objection)
        if item.scope == "project" and self.roots.is_user_setting(real):
            return self._skip(item, "private")
        key = (item.kind, item.mode, real)
        if key in self._seen:
            return self._skip(item, "duplicate", self._seen[key])
        self._seen[key] = item.path
        return True

    def _read(self, file: Item) -> bool:
        path = self._path(file)
        limit = MAX_MODES_BYTES if file.kind == "modes" else MAX_BYTES
        try:
            # Opening a named pipe would wait for ever.
            if not path.is_file():
                return self._skip(file, "not-a-file")
            with path.open("rb") as stream:
                data = stream.read(limit + 1)
            if len(data) > limit:
                return self._skip(file, "too-large", str(limit // 1024))
            text = re.sub(r"\r+\n?", "\n", decode(data).text)
        except NotTextError:
            return self._skip(file, "binary")
        except OSError as error:
            return self._skip(file, "unreadable", error.strerror or "")
        if not text.strip():
            return self._skip(file, "empty")
        self._counts[file.kind] += 1
        self.items.append(replace(file, text=text))
        return True

    def _skip(self, item: Item, reason: str, detail: str = "") -> bool:
        self.items.append(replace(item, skipped=reason, detail=detail))
        return False

    def _path(self, item: Item) -> Path:
        return self.roots.base(item.scope) / item.path


def _child(folder: Item, name: str) -> Item:
    return replace(folder, path=f"{folder.path}/{name}".lstrip("/"))


def _name(item: Item) -> str:
    return item.path.rpartition("/")[2]
