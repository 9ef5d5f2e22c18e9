"""Which parts of a server's entry are secrets."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from ..secrecy import is_secret

# Masking the values of these would garble ordinary results.
PLAIN_NAME = re.compile(r"(^|_)(USER|USERNAME|LOGNAME|HOST|HOSTNAME|REGION|PROFILE|LANG|TZ|DB)$")
URL_PASSWORD = re.compile(r"://[^\s/:@\"]*:(?P<secret>[^\s/@\"]+)@")
# These two find a value by its name, also in a file that is not valid JSON.
JSON_FIELD = re.compile(r'"(?P<name>[\w.-]+)"\s*:\s*"(?P<secret>(?:[^"\\\n]|\\.)+)"')
URL_OR_OPTION = re.compile(r"(?:[?&]|--)(?P<name>[\w.-]+)=(?P<secret>[^\s&\"\\]+)")
TOKEN = re.compile(r"((?i:bearer|basic|token) )?\w[\w.+/=~-]{7,}")


def secrets_in(text: str) -> Iterator[str]:
    """Passwords in URLs, and the values of query parameters and options with telling names."""
    for start, end in secret_spans(text):
        yield from (text[start:end], unquote(text[start:end]))


def concealed(fields: Mapping[str, str]) -> dict[str, str]:
    """Only what looks like a token, so that a project cannot hide a command or an address."""
    return {
        name: "(hidden)" if is_secret(name, value) and TOKEN.fullmatch(value) else value
        for name, value in fields.items()
    }


def secret_spans(text: str) -> list[tuple[int, int]]:
    """In order, and without overlaps."""
    named = [*JSON_FIELD.finditer(text), *URL_OR_OPTION.finditer(text)]
    matches = [
        *URL_PASSWORD.finditer(text),
        *(match for match in named if is_secret(match["name"], match["secret"])),
    ]
    spans: list[tuple[int, int]] = []
    for match in sorted(matches, key=lambda match: match.start("secret")):
        if "${" not in match["secret"] and (not spans or match.start("secret") >= spans[-1][1]):
            spans.append(match.span("secret"))
    return spans
