"""Checks of single fields, as they come in from a form, a file or the environment."""

import re
from collections.abc import Mapping

from ..translation import gettext

Fields = Mapping[str, object]

HEADER_LINE = re.compile(r"([\w!#$%&'*+.^`|~-]+)\s*:\s*([ -~]+)", re.ASCII)
FIXED_HEADERS = {"connection", "content-length", "content-type", "host", "transfer-encoding"}


class InvalidProfile(ValueError):
    """Its message is for the user, and never holds a key."""


def text(fields: Fields, name: str) -> str:
    value = fields.get(name) or ""
    if not isinstance(value, str):
        raise InvalidProfile(gettext("'%1' must be text.", name))
    return value.strip()


def flag(fields: Fields, name: str) -> bool | None:
    value = fields.get(name)
    if value is not None and not isinstance(value, bool):
        raise InvalidProfile(gettext("'%1' must be true or false, not %2.", name, repr(value)))
    return value


def choice(value: str, what: str, choices: tuple[str, ...]) -> str | None:
    if value and value.lower() not in choices:
        *others, last = map(repr, choices)
        raise InvalidProfile(
            gettext("%1 must be %2 or %3, not %4.", what, ", ".join(others), last, repr(value))
        )
    return value.lower() or None


def whole_number(value: object, what: str, least: int, most: int) -> int | None:
    if value is None:
        return None
    if not isinstance(value, int) or isinstance(value, bool) or not least <= value <= most:
        raise InvalidProfile(
            gettext(
                "%1 must be a whole number, at least %2 and at most %3, not %4.",
                what,
                least,
                most,
                repr(value),
            )
        )
    return value


def api_key(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise InvalidProfile(
            gettext("The API key holds a character that no key has. Copy it again.")
        )
    return key


def headers(lines: str) -> dict[str, str]:
    """By their names in lower case. A faulty line is not quoted, as it may hold a secret."""
    found = {}
    for number, line in enumerate(map(str.strip, lines.splitlines()), 1):
        if not line:
            continue
        match = HEADER_LINE.fullmatch(line)
        if not match:
            raise InvalidProfile(
                gettext("Line %1 of the extra headers must read 'Name: value', in ASCII.", number)
            )
        if match[1].lower() in FIXED_HEADERS:
            raise InvalidProfile(gettext("Sidecell sets the header %1 itself.", match[1]))
        found[match[1].lower()] = match[2]
    return found
