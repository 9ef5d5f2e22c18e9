"""What signing in to a remote MCP server has granted. It is stored, and masked, as keys are."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ..replacing import replace_privately
from ..storage import private_folder


@dataclass(frozen=True)
class Grant:
    audience: str
    """A digest of the only URL to which the access token may be sent."""
    client_id: str = ""
    client_secret: str = ""
    secret_in_body: bool = False
    token_url: str = ""
    resource: str = ""
    access_token: str = ""
    refresh_token: str = ""

    @property
    def secrets(self) -> list[str]:
        return [self.access_token, self.refresh_token, self.client_secret]


def grant_of(server_id: str) -> Grant | None:
    return _read(_path(server_id))


def store_grant(server_id: str, grant: Grant) -> None:
    replace_privately(_path(server_id), json.dumps(asdict(grant)).encode())


def forget_grant(server_id: str) -> None:
    _path(server_id).unlink(missing_ok=True)


def granted_secrets() -> list[str]:
    grants = filter(None, map(_read, _folder().glob("*.json")))
    return [secret for grant in grants for secret in grant.secrets]


def _folder() -> Path:
    return private_folder("mcp", "v1", "grants")


def _path(server_id: str) -> Path:
    return _folder() / f"{server_id}.json"


def _read(file: Path) -> Grant | None:
    """With a damaged record, the user signs in again."""
    try:
        return Grant(**json.loads(file.read_bytes()))
    except (OSError, TypeError, ValueError):
        return None
