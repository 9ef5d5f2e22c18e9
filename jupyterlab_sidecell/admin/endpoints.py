"""Patterns for the endpoints that users may reach."""

import re
from dataclasses import dataclass

import httpx

PATTERN = re.compile(
    r"(?P<scheme>https?)://(?P<below>\*\.)?(?P<host>[\w.-]+|\[[\da-f:.]+\])"
    r"(:(?P<port>\d{1,5}|\*))?(?P<path>(/[\w.~:-]+)*)/?",
    re.IGNORECASE,
)
USUAL_PORTS = {"http": 80, "https": 443}
# A server may treat escapes, backslashes, parameters and dots as ways out of the allowed path.
PLAIN_PATH = re.compile(rb"(/(?!\.+(/|$))[\w.~:@-]+)*/?")


@dataclass(frozen=True)
class EndpointPattern:
    scheme: str
    host: str
    subdomains: bool
    port: int | None
    """None allows any port."""
    path: str

    @classmethod
    def parse(cls, text: str) -> "EndpointPattern":
        """Raises `ValueError`, without quoting the text, since it may hold a password."""
        match = PATTERN.fullmatch(text)
        if not match:
            raise ValueError(
                "must read like https://llm.example.org/v1, https://*.example.org or "
                "http://127.0.0.1:*"
            )
        scheme = match["scheme"].lower()
        port = None if match["port"] == "*" else int(match["port"] or USUAL_PORTS[scheme])
        host = match["host"].lower().strip("[]")
        return cls(scheme, host, bool(match["below"]), port, match["path"])

    def matches(self, base_url: str) -> bool:
        # Parse with the library that will connect, so that the check and the request cannot
        # disagree.
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            return False
        return (
            url.scheme == self.scheme
            and (url.host.endswith(f".{self.host}") if self.subdomains else url.host == self.host)
            and self.port in (None, url.port or USUAL_PORTS[self.scheme])
            and (not self.path or self._holds(url.raw_path))
        )

    def _holds(self, path: bytes) -> bool:
        return bool(PLAIN_PATH.fullmatch(path)) and f"{path.decode()}/".startswith(f"{self.path}/")
