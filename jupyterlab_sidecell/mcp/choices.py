"""What the user has decided about files, servers and tools. No project can write here."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

from ..replacing import replace_privately
from ..storage import private_folder
from .entry import digest

Verdict = Literal["pending", "accepted", "declined"]
Rule = Literal["off", "ask", "allow"]
RULES: dict[str, Rule] = {rule: rule for rule in get_args(Rule)}


@dataclass
class Choices:
    """Where the user departs from a server's entry."""

    revision: str = ""
    """Of the entry for which tools were allowed."""
    enabled: bool | None = None
    tools: dict[str, Rule] = field(default_factory=dict)


def verdict_on(file: Path, revision: str) -> Verdict:
    stored = _load("files", str(file))
    if stored.get("revision") != revision:
        return "pending"
    return "accepted" if stored.get("accepted") is True else "declined"


def set_verdict(file: Path, revision: str, accepted: bool) -> None:
    _store("files", str(file), {"revision": revision, "accepted": accepted})


def choices_for(server_id: str, revision: str) -> Choices:
    """An approval lapses when the entry comes to name another program or address."""
    stored = _load("servers", server_id)
    same = stored.get("revision") == revision
    tools = {name: it for name, it in stored.get("tools", {}).items() if same or it != "allow"}
    return Choices(revision, stored.get("enabled"), tools)


def set_choices(server_id: str, choices: Choices) -> None:
    _store("servers", server_id, asdict(choices))


def _path(kind: str, key: str) -> Path:
    return private_folder("mcp", "v1", kind) / f"{digest(key)}.json"


def _load(kind: str, key: str) -> dict[str, Any]:
    """A damaged record grants nothing."""
    try:
        stored = json.loads(_path(kind, key).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return stored if isinstance(stored, dict) else {}


def _store(kind: str, key: str, value: dict[str, Any]) -> None:
    replace_privately(_path(kind, key), json.dumps(value).encode())
