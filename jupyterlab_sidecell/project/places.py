"""The names under which Sidecell, Roo Code and other agents keep a project's files."""

import re
from dataclasses import dataclass
from typing import Literal

Kind = Literal["rules", "agents", "modes", "system-prompt", "skills", "commands", "ignore"]

OWN_FOLDER = ".jupyter"
FOLDERS = (OWN_FOLDER, ".roo", ".agents")

MODE = r"-(?P<mode>[A-Za-z0-9-]+)"
EXTENSION = r"(\.md|\.txt)?"


@dataclass(frozen=True)
class Place:
    kind: Kind
    pattern: str
    """Matches a path relative to any folder between the server root and the notebook."""
    chain: str | None = None
    """Places in one chain are alternatives: only the first that has any text is read."""


# In reading order. If two places define the same name, the later one wins.
PLACES = (
    Place("rules", rf"\.roo/rules({MODE})?", chain="roo"),
    Place("rules", rf"\.roorules({MODE})?", chain="roo"),
    Place("rules", rf"\.clinerules({MODE})?", chain="roo"),
    Place("rules", rf"\.jupyter/rules({MODE})?{EXTENSION}"),
    Place("agents", r"AGENTS\.md", chain="agents"),
    Place("agents", r"AGENT\.md", chain="agents"),
    Place("agents", r"AGENTS\.local\.md"),
    Place("modes", r"\.roomodes"),
    Place("modes", r"\.jupyter/modes\.ya?ml"),
    Place("system-prompt", rf"\.roo/system-prompt{MODE}"),
    Place("system-prompt", rf"\.jupyter/system-prompt{MODE}{EXTENSION}"),
    Place("skills", rf"\.(agents|roo)/skills({MODE})?"),
    Place("skills", rf"\.jupyter/skills({MODE})?"),
    Place("commands", r"\.roo/commands"),
    Place("commands", r"\.jupyter/commands"),
    Place("ignore", r"\.rooignore|\.jupyter/ignore"),
)

LITTER = re.compile(
    r"[.#].*|~\$.*|.*~|desktop\.ini|thumbs\.db|__pycache__|__macosx|node_modules"
    r"|.*\.(bak|cache|crdownload|lock|log|old|orig|part|pyc|rej|sw[op]|te?mp)",
    re.IGNORECASE,
)


def as_project_name(user_name: str) -> str:
    """The name that a file in the user's config folder would have in a project."""
    return user_name if user_name.startswith("AGENT") else f"{OWN_FOLDER}/{user_name}"


def is_in_a_place(path: str) -> bool:
    """Whether a path from the server root is one of the places, or inside one."""
    return any(re.fullmatch(rf"(.*/)?({place.pattern})(/.+)?", path) for place in PLACES)
