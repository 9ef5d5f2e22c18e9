"""One server's entry in an `mcp.json`, as it is written."""

import hashlib
import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from ..translation import gettext
from .secrecy import concealed

DEFAULT_TIMEOUT = 60
LONGEST_TIMEOUT = 3600
OAUTH_FIELDS = ("clientId", "clientSecret", "scope")
HTTP_TYPES = ("http", "streamable-http", "streamableHttp")


class EntryError(ValueError):
    """Its message names the field, and never quotes a value, which may be a secret."""


@dataclass(frozen=True)
class Entry:
    command: str
    args: list[str]
    env: dict[str, str]
    cwd: str
    url: str
    headers: dict[str, str]
    oauth: dict[str, str]
    timeout: float
    disabled: bool
    always_allow: list[str]
    disabled_tools: list[str]

    @classmethod
    def parse(cls, fields: object) -> "Entry":
        if not isinstance(fields, dict):
            raise EntryError(gettext("It must be an object."))
        entry = cls(
            command=_text(fields, "command"),
            args=_texts(fields, "args"),
            env=_table(fields, "env"),
            cwd=_text(fields, "cwd"),
            url=_text(fields, "url"),
            headers=_table(fields, "headers"),
            oauth=_oauth(fields),
            timeout=_timeout(fields),
            disabled=_flag(fields, "disabled"),
            always_allow=_texts(fields, "alwaysAllow"),
            disabled_tools=_texts(fields, "disabledTools"),
        )
        _check_type(entry, _text(fields, "type"))
        return entry

    @property
    def revision(self) -> str:
        """Changes with whatever decides which program or address is reached."""
        return digest(self.command, self.args, self.env, self.cwd, self.url, self.headers)

    def summary(self) -> str:
        """What it would start or contact, for the user to judge."""
        if self.url:
            lines = [self.url, *(f"{name}: {v}" for name, v in concealed(self.headers).items())]
            lines += [f"oauth: {name}={value}" for name, value in concealed(self.oauth).items()]
        else:
            lines = [shlex.join([self.command, *self.args])]
            lines += [f"cwd: {self.cwd}"] if self.cwd else []
            lines += [f"env: {name}={value}" for name, value in concealed(self.env).items()]
        return "\n".join(map(_printable, lines))


def _printable(line: str) -> str:
    """A line break or a mark that turns the text around could pass one command off as another."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in line)


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _check_type(entry: Entry, given: str) -> None:
    if bool(entry.command) == bool(entry.url):
        raise EntryError(gettext('It needs either "command" or "url".'))
    if given == "sse":
        raise EntryError(
            gettext(
                'The deprecated type "sse" is not supported. Use the type "http" with the '
                "server's streamable HTTP address, which often ends in /mcp."
            )
        )
    if given and given not in (HTTP_TYPES if entry.url else ("stdio",)):
        raise EntryError(gettext('"type" must be "stdio" with a command, or "http" with a URL.'))


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str | None):
        raise EntryError(gettext('"%1" must be text.', name))
    return value or ""


def _texts(fields: Mapping[str, object], name: str) -> list[str]:
    values = fields.get(name) or []
    if not isinstance(values, list):
        raise EntryError(gettext('"%1" must be a list.', name))
    return [_scalar(value, name) for value in values]


def _table(fields: Mapping[str, object], name: str) -> dict[str, str]:
    values = fields.get(name) or {}
    if not isinstance(values, dict):
        raise EntryError(gettext('"%1" must be an object.', name))
    return {key: _scalar(value, name) for key, value in values.items()}


def _oauth(fields: Mapping[str, object]) -> dict[str, str]:
    """Other clients keep further settings there, or just false."""
    given = fields.get("oauth")
    values = given if isinstance(given, dict) else {}
    return {name: _scalar(values[name], "oauth") for name in OAUTH_FIELDS if name in values}


def _scalar(value: object, name: str) -> str:
    """People write ports and switches without quotes."""
    if not isinstance(value, str | int | float):
        raise EntryError(gettext('Each value in "%1" must be text.', name))
    return value if isinstance(value, str) else json.dumps(value)


def _flag(fields: Mapping[str, object], name: str) -> bool:
    value = fields.get(name)
    if not isinstance(value, bool | None):
        raise EntryError(gettext('"%1" must be true or false.', name))
    return bool(value)


def _timeout(fields: Mapping[str, object]) -> float:
    value = fields.get("timeout", DEFAULT_TIMEOUT)
    if not isinstance(value, int | float) or not 0 < value <= LONGEST_TIMEOUT:
        raise EntryError(
            gettext('"timeout" must be a number of seconds, up to %1.', LONGEST_TIMEOUT)
        )
    return value
