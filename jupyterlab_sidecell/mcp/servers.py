"""The servers that may be used with a notebook: what the files say, and what the user has said."""

import os
from dataclasses import dataclass

from ..handler import RequestError
from ..paths import parts_of
from ..project.roots import Roots
from ..secrecy.oauth_grants import grant_of
from ..translation import gettext
from .choices import Choices, Rule, Verdict, choices_for, set_choices, verdict_on
from .config import ConfigFile, Content, files_for
from .entry import Entry, digest


@dataclass(frozen=True)
class Server:
    name: str
    file: ConfigFile
    entry: Entry

    @property
    def id(self) -> str:
        return digest(str(self.file.location), self.name)

    @property
    def enabled(self) -> bool:
        chosen = self._choices().enabled
        return not self.entry.disabled if chosen is None else chosen

    def switch(self, enabled: bool) -> None:
        choices = self._choices()
        choices.enabled = enabled if enabled == self.entry.disabled else None
        set_choices(self.id, choices)

    def set_rule(self, tool: str, rule: Rule) -> None:
        choices = self._choices()
        choices.tools[tool] = rule
        if rule == self._written_rules().get(tool, "ask"):
            del choices.tools[tool]
        set_choices(self.id, choices)

    def for_page(self) -> dict[str, object]:
        """Without the command and the URL, which may hold secrets."""
        return {
            "name": self.name,
            "id": self.id,
            "revision": self.entry.revision,
            "source": {"scope": self.file.scope, "path": self.file.path},
            "transport": "http" if self.entry.url else "stdio",
            "timeout": self.entry.timeout,
            "enabled": self.enabled,
            "signedIn": grant_of(self.id) is not None,
            "rules": list((self._written_rules() | self._choices().tools).items()),
            "ignoresAlwaysAllow": self.file.scope == "project" and bool(self.entry.always_allow),
        }

    def _written_rules(self) -> dict[str, Rule]:
        # Only the user grants approval, and accepting a project's file is not that.
        allowed = self.entry.always_allow if self.file.scope == "user" else []
        rules: dict[str, Rule] = dict.fromkeys(allowed, "allow")
        for tool in self.entry.disabled_tools:
            rules[tool] = "off"
        return rules

    def _choices(self) -> Choices:
        return choices_for(self.id, self.entry.revision)


class Configuration:
    def __init__(self, roots: Roots, notebook: str) -> None:
        files = files_for(roots, parts_of(notebook)[:-1])
        self._contents = {file: file.read() for file in files if os.path.lexists(file.location)}
        self._servers = {
            name: Server(name, file, entry)
            for file, content in self._contents.items()
            if verdict_of(file, content) == "accepted"
            for name, entry in content.entries.items()
        }

    def server(self, name: str, revision: str) -> Server:
        """The server as the page knows it. One of a file that is not accepted does not exist."""
        server = self._servers.get(name)
        if not server:
            raise RequestError(404, gettext('No accepted file configures a server "%1".', name))
        if server.entry.revision != revision:
            raise RequestError(409, gettext('The entry of the server "%1" has changed.', name))
        return server

    def for_page(self) -> dict[str, object]:
        return {
            "files": [_file_for_page(*item) for item in self._contents.items()],
            "servers": [server.for_page() for server in self._servers.values()],
        }


def verdict_of(file: ConfigFile, content: Content) -> Verdict:
    return "accepted" if file.scope == "user" else verdict_on(file.location, content.revision)


def _file_for_page(file: ConfigFile, content: Content) -> dict[str, object]:
    verdict = verdict_of(file, content)
    to_review = {} if verdict == "accepted" else content.entries
    return {
        "source": {"scope": file.scope, "path": file.path},
        "revision": content.revision,
        "verdict": verdict,
        "faults": content.faults,
        "review": [{"name": name, "summary": entry.summary()} for name, entry in to_review.items()],
    }
