"""Finds and reads the `mcp.json` files that apply to a notebook."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..handler import RequestError
from ..paths import parts_of
from ..project.roots import Roots, Scope
from ..text import NotTextError, decode
from ..translation import gettext
from .entry import Entry, EntryError, digest

USER_FILE = "mcp.json"
# What comes later wins a clash.
PROJECT_FILES = (".roo/mcp.json", ".jupyter/mcp.json")
MAX_BYTES = 256 * 1024
MAX_SERVERS = 50
_STRING = r'(?P<string>"(?:[^"\\\n]|\\.)*"?)'
COMMENT = re.compile(rf"{_STRING}|//.*|/\*[\s\S]*?(?:\*/|\Z)")
TRAILING_COMMA = re.compile(rf"{_STRING}|,(?=\s*[}}\]])")
NAME = re.compile(r"[^\x00-\x1f\ud800-\udfff]{1,100}")


@dataclass(frozen=True)
class Content:
    revision: str
    """Empty if the file cannot be read."""
    entries: dict[str, Entry]
    faults: list[str]


@dataclass(frozen=True)
class ConfigFile:
    roots: Roots
    scope: Scope
    path: str
    """From the user's config folder, or from the server root."""

    @classmethod
    def named(cls, roots: Roots, scope: Scope, path: str) -> "ConfigFile":
        """A file that the page names."""
        parts = parts_of(path)
        file = cls(roots, scope, "/".join(parts))
        if file not in files_for(roots, parts[:-2]):
            raise RequestError(403, gettext("%1 is not a file that configures MCP servers.", path))
        return file

    @property
    def location(self) -> Path:
        return self.roots.base(self.scope) / self.path

    @property
    def workspace(self) -> Path:
        """The project's folder. For the user's file, the server root."""
        return self.roots.project if self.scope == "user" else self.location.parent.parent

    def read(self) -> Content:
        try:
            text = self._text()
            return Content(digest(text), *parse(text))
        except EntryError as error:
            return Content("", {}, [str(error)])
        except OSError as error:
            return Content("", {}, [gettext("It could not be read: %1.", error.strerror)])

    def _text(self) -> str:
        real = Path(os.path.realpath(self.location))
        if self.roots.objection(real):
            raise EntryError(gettext("It is a link to a place that Sidecell does not read."))
        # Opening a named pipe would wait for ever.
        if not real.is_file():
            raise EntryError(gettext("It is not a regular file."))
        if real.stat().st_size > MAX_BYTES:
            raise EntryError(gettext("It is larger than the limit of %1 KB.", MAX_BYTES // 1024))
        try:
            return decode(real.read_bytes()).text
        except NotTextError as error:
            raise EntryError(gettext("It is not a text file.")) from error


def files_for(roots: Roots, folders: list[str]) -> list[ConfigFile]:
    """The user's, then each folder's from the server root down, whether or not they exist."""
    paths = [
        "/".join([*folders[:depth], name])
        for depth in range(len(folders) + 1)
        for name in PROJECT_FILES
    ]
    own = [path for path in paths if not roots.is_user_folder((roots.project / path).parent)]
    return [ConfigFile(roots, "user", USER_FILE), *(ConfigFile(roots, "project", p) for p in own)]


def without_comments(text: str) -> str:
    return _blanked(COMMENT, text)


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Spaces replace what matches outside strings, so that a fault keeps its line number."""
    return pattern.sub(lambda match: match["string"] or re.sub(r".", " ", match[0]), text)


def document_of(text: str) -> dict[str, dict[str, object]]:
    """A whole file, which is sure to have the object `mcpServers`."""
    text = _blanked(TRAILING_COMMA, without_comments(text))
    try:
        document = json.loads(text) if text.strip() else {}
    except json.JSONDecodeError as error:
        raise EntryError(
            gettext("Line %1 is not valid JSON: %2.", error.lineno, error.msg)
        ) from error
    except (RecursionError, ValueError) as error:
        raise EntryError(gettext("It is not valid JSON.")) from error
    document = {"mcpServers": {}} if document == {} else document
    if not isinstance(document, dict) or not isinstance(document.get("mcpServers"), dict):
        raise EntryError(gettext('It must have the form {"mcpServers": {"NAME": {…}}}.'))
    return document


def parse(text: str) -> tuple[dict[str, Entry], list[str]]:
    """The servers by name, and why any other is left out."""
    servers = document_of(text)["mcpServers"]
    if len(servers) > MAX_SERVERS:
        raise EntryError(gettext("It has more than the limit of %1 servers.", MAX_SERVERS))
    entries, faults = {}, []
    for name, fields in servers.items():
        try:
            if not NAME.fullmatch(name):
                raise EntryError(gettext("A name is one line of 1 to 100 characters."))
            entries[name] = Entry.parse(fields)
        except EntryError as error:
            faults.append(gettext('The server "%1" is left out. %2', name[:100], error))
    return entries, faults
