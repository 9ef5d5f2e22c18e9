"""Checks of single fields, as they come in from a form, a file or the environment."""

import re
from collections.abc import Mapping

Fields = Mapping[str, object]

HEADER_LINE = re.compile(r"([\w!#$%&'*+.^`|~-]+)\s*:\s*([ -~]+)", re.ASCII)
FIXED_HEADERS = {"connection", "content-length", "content-type", "host", "transfer-encoding"}


class InvalidProfile(ValueError):
    """Its message is for the user, and never holds a key."""


def text(fields: Fields, name: str) -> str:
    value = fields.get(name) or ""
    if not isinstance(value, str):
        raise InvalidProfile(f"'{name}' must be text.")
    return value.strip()


def flag(fields: Fields, name: str) -> bool | None:
    value = fields.get(name)
    if value is not None and not isinstance(value, bool):
        raise InvalidProfile(f"'{name}' must be true or false, not {value!r}.")
    return value


def choice(value: str, what: str, choices: tuple[str, ...]) -> str | None:
    if value and value.lower() not in choices:
        *others, last = map(repr, choices)
        raise InvalidProfile(f"{what} must be {', '.join(others)} or {last}, not {value!r}.")
    return value.lower() or None


def whole_number(value: object, what: str, unit: str, least: int, most: int) -> int | None:
    if value is None:
        return None
    if not isinstance(value, int) or isinstance(value, bool) or not least <= value <= most:
        raise InvalidProfile(
            f"{what} must be a whole number of {unit}, at least {least} and at most {most}, "
            f"not {value!r}."
        )
    return value


def api_key(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise InvalidProfile("The API key holds a character that no key has. Copy it again.")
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
                f"Line {number} of the extra headers must read 'Name: value', in ASCII."
            )
        if match[1].lower() in FIXED_HEADERS:
            raise InvalidProfile(f"Sidecell sets the header {match[1]} itself.")
        found[match[1].lower()] = match[2]
    return found
