"""The agents that Sidecell can start, and how each one's own tools are switched off."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from traitlets import Bunch, Dict, List, TraitError, Unicode, validate

from ..admin.strict import StrictConfigurable
from ..handler import RequestError
from ..models.profile import ID_PATTERN
from ..translation import gettext

# Not "sidecell": Codex skips a server whose name the user's own configuration has.
SERVER = "sidecell_task"
# A call may wait this long for the user's approval.
CALL_SECONDS = 24 * 60 * 60


@dataclass(frozen=True)
class Agent:
    name: str
    command: tuple[str, ...]
    confined: bool = False
    """Whether it is left with no way to files or programs but Sidecell's tools."""
    variables: Mapping[str, object] = field(default_factory=dict)
    """A dict is merged into the JSON that the variable holds."""
    session_meta: Mapping[str, object] = field(default_factory=dict)
    program: str = ""
    """The vendor's own program, where `command` is an adapter for it."""
    package: str = ""
    login: str = ""


CLAUDE = Agent(
    name="Claude Code",
    command=("claude-agent-acp",),
    confined=True,
    variables={
        # Even without tools, it would read the file for any @path in a message or a cell.
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        "MCP_TOOL_TIMEOUT": str(CALL_SECONDS * 1000),
    },
    session_meta={
        "claudeCode": {
            "options": {
                "tools": ["TodoWrite", "TaskCreate", "TaskUpdate"],
                "allowedTools": [f"mcp__{SERVER}"],
                "allowDangerouslySkipPermissions": False,
                "strictMcpConfig": True,
                "settingSources": ["user"],
            }
        }
    },
    program="claude",
    package="@agentclientprotocol/claude-agent-acp",
    login="claude-agent-acp --cli auth login",
)

# It keeps a tool for patches, and the MCP servers of the user's configuration.
CODEX = Agent(
    name="Codex",
    command=("codex-acp",),
    variables={
        "INITIAL_AGENT_MODE": "read-only",
        "CODEX_CONFIG": {
            "features": dict.fromkeys(("shell_tool", "unified_exec", "view_image", "apps"), False),
            "web_search": "disabled",
        },
    },
    program="codex",
    package="@agentclientprotocol/codex-acp",
    login="codex login",
)

# The rules of a mode of its own come last, so none of the user's can allow a tool again.
OPENCODE = Agent(
    name="OpenCode",
    command=("opencode", "acp"),
    confined=True,
    variables={
        "OPENCODE_CONFIG_CONTENT": {
            "default_agent": SERVER,
            "agent": {
                SERVER: {
                    "mode": "primary",
                    "permission": {"*": "deny", "todowrite": "allow", f"{SERVER}_*": "allow"},
                }
            },
            "experimental": {"mcp_timeout": CALL_SECONDS * 1000},
        }
    },
    package="opencode-ai",
    login="opencode auth login",
)

KNOWN = {"claude": CLAUDE, "codex": CODEX, "opencode": OPENCODE}


class SidecellAgents(StrictConfigurable):
    commands = Dict(
        value_trait=List(Unicode(), minlen=1),
        help="Further ACP agents by their ids, as in {'goose': ['goose', 'acp']}.",
    ).tag(config=True)

    @validate("commands")
    def _check_ids(self, proposal: Bunch) -> object:
        for name in proposal.value:
            if name in KNOWN or not re.fullmatch(ID_PATTERN, name):
                raise TraitError(
                    f"SidecellAgents.commands: '{name}' cannot be an id. Use letters, digits "
                    f"and hyphens, and none of {', '.join(KNOWN)}."
                )
        return proposal.value

    def all(self) -> dict[str, Agent]:
        return KNOWN | {name: Agent(name, tuple(given)) for name, given in self.commands.items()}

    def get(self, agent_id: str) -> Agent:
        if agent_id not in self.all():
            raise RequestError(404, gettext('This server knows no outside agent "%1".', agent_id))
        return self.all()[agent_id]
