"""The names that a policy may use. They are in JSON so that the page's tests can check them."""

import json
from pathlib import Path

_NAMES = json.loads(Path(__file__).with_suffix(".json").read_bytes())

GROUPS: dict[str, list[str]] = _NAMES["groups"]
TOOLS: list[str] = [*(tool for tools in GROUPS.values() for tool in tools), *_NAMES["ungrouped"]]
EFFECTS: list[str] = _NAMES["effects"]
