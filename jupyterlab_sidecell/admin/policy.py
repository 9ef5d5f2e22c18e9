"""What an administrator allows."""

from pathlib import Path
from typing import Any, NoReturn

from traitlets import Bool, Bunch, Dict, List, TraitError, Unicode, validate

from ..translation import gettext
from .endpoints import EndpointPattern
from .locked import Locked
from .names import EFFECTS, GROUPS, TOOLS
from .strict import StrictConfigurable, check_name

NAMES = {"disabled_tools": TOOLS, "disabled_groups": list(GROUPS), "always_ask": EFFECTS}


class _Texts(List[str]):
    def from_string(self, s: str) -> list[str] | None:
        """`List` reads a single value on the command line as None, which would allow everything."""
        return self.from_string_list([s])


class _Profiles(Dict):
    def error(self, *_: Any, **__: Any) -> NoReturn:
        """Replaces the usual message, which would quote the profiles and their API keys."""
        raise TraitError("SidecellPolicy.profiles must be a dict of profiles by their ids.")


def _matches(patterns: list[str] | None, url: str) -> bool:
    return patterns is None or any(EndpointPattern.parse(text).matches(url) for text in patterns)


class SidecellPolicy(StrictConfigurable):
    profiles = _Profiles(
        help="Model profiles for everyone, by their ids. Users cannot change them."
    ).tag(config=True)

    lock_profiles = Bool(False, help="Whether users may use only those profiles.").tag(config=True)

    allowed_endpoints = _Texts(
        Unicode(),
        default_value=None,
        allow_none=True,
        help="Where users' profiles may point, as in 'https://*.example.org'. None for anywhere.",
    ).tag(config=True)

    allowed_mcp_servers = _Texts(
        Unicode(),
        default_value=None,
        allow_none=True,
        help="Where remote MCP servers may be, written as allowed_endpoints is. None for anywhere.",
    ).tag(config=True)

    mcp_server = Bool(
        None,
        allow_none=True,
        help="Whether outside agents may call `sidecell mcp`. None allows it unless models are "
        "limited or their requests are logged in full.",
    ).tag(config=True)

    allowed_agents = _Texts(
        Unicode(),
        default_value=None,
        allow_none=True,
        help="The outside agents that users may run, by their ids. None for all, unless this "
        "policy has a limit that an agent would escape.",
    ).tag(config=True)

    disabled_tools = _Texts(Unicode(), help="Tools to switch off.").tag(config=True)

    disabled_groups = _Texts(Unicode(), help="Groups to switch off, such as 'mcp'.").tag(
        config=True
    )

    always_ask = _Texts(Unicode(), help="Effects that users cannot approve in advance.").tag(
        config=True
    )

    rules = Unicode(help="Instructions that the model gets in every task.").tag(config=True)

    reason = Unicode(help="Shown beside whatever is locked: why, and whom to ask.").tag(config=True)

    audit_log = Unicode(help="The absolute path of a file to log requests in.").tag(config=True)

    audit_bodies = Bool(False, help="Whether to log all that is sent to models.").tag(config=True)

    @validate(*NAMES)
    def _check_names(self, proposal: Bunch) -> object:
        option = proposal.trait.name
        for name in proposal.value:
            check_name(f"SidecellPolicy.{option}", name, NAMES[option])
        return proposal.value

    @validate("allowed_endpoints", "allowed_mcp_servers")
    def _check_endpoints(self, proposal: Bunch) -> object:
        for number, text in enumerate(proposal.value or [], 1):
            try:
                EndpointPattern.parse(text)
            except ValueError as error:
                message = f"SidecellPolicy.{proposal.trait.name}: entry {number} {error}."
                raise TraitError(message) from error
        return proposal.value

    @validate("lock_profiles")
    def _check_lock(self, proposal: Bunch) -> object:
        if proposal.value and not self.profiles:
            raise TraitError("SidecellPolicy.lock_profiles is set, but there are no profiles.")
        return proposal.value

    @validate("audit_log")
    def _check_audit_log(self, proposal: Bunch) -> object:
        if proposal.value and not Path(proposal.value).is_absolute():
            raise TraitError("SidecellPolicy.audit_log must be an absolute path.")
        return proposal.value

    @validate("audit_bodies")
    def _check_audit_bodies(self, proposal: Bunch) -> object:
        if proposal.value and not self.audit_log:
            raise TraitError("SidecellPolicy.audit_bodies is set, but there is no audit_log.")
        return proposal.value

    def allows_endpoint(self, base_url: str) -> bool:
        """Whether a user's own profile may point to this URL."""
        return not self.lock_profiles and _matches(self.allowed_endpoints, base_url)

    def require_endpoint(self, base_url: str) -> None:
        if self.lock_profiles:
            raise self.refusal(
                gettext("Your administrator allows only the models that they provide.")
            )
        if not self.allows_endpoint(base_url):
            raise self.refusal(gettext("Your administrator does not allow models at %1.", base_url))

    def require_mcp_address(self, url: str) -> None:
        """The refusal does not quote the address, which may hold a secret."""
        if not _matches(self.allowed_mcp_servers, url.partition("?")[0]):
            allowed = ", ".join(self.allowed_mcp_servers or ["none"])
            raise self.refusal(
                gettext(
                    "Your administrator does not allow an MCP server there. Allowed: %1.", allowed
                )
            )

    def allows_mcp_server(self) -> bool:
        """An outside agent sends results to a model that this policy cannot limit or log."""
        if self.mcp_server is not None:
            return self.mcp_server
        return not (self.lock_profiles or self.allowed_endpoints is not None or self.audit_bodies)

    def require_mcp_server(self) -> None:
        if not self.allows_mcp_server():
            raise self.refusal(
                gettext("Your administrator does not let outside agents use Sidecell.")
            )

    def allows_agent(self, agent_id: str) -> bool:
        """An agent reaches its model by itself, and may have tools of its own."""
        if self.allowed_agents is not None:
            return agent_id in self.allowed_agents
        limits_models = self.lock_profiles or self.allowed_endpoints is not None
        limits_tools = self.disabled_tools or self.disabled_groups or self.always_ask
        return self.allows_mcp_server() and not (limits_models or limits_tools or self.audit_bodies)

    def require_agent(self, agent_id: str) -> None:
        if not self.allows_agent(agent_id):
            raise self.refusal(
                gettext('Your administrator does not allow the outside agent "%1".', agent_id)
            )

    def allows_group(self, group: str) -> bool:
        return group not in self.disabled_groups

    def require_group(self, group: str) -> None:
        if not self.allows_group(group):
            raise self.refusal(gettext("Your administrator has switched off the %1 tools.", group))

    def require_tool(self, *names: str) -> None:
        """Refuses a route once all the tools that it serves are switched off."""
        if set(names) <= self.tools_off():
            raise self.refusal(gettext("Your administrator has switched off %1.", ", ".join(names)))

    def tools_off(self) -> set[str]:
        return {*self.disabled_tools, *(t for group in self.disabled_groups for t in GROUPS[group])}

    def refusal(self, message: str) -> Locked:
        return Locked(f"{message} {self.reason}".strip())

    def for_page(self) -> dict[str, object]:
        return {
            "lockProfiles": self.lock_profiles,
            "allowedEndpoints": self.allowed_endpoints,
            "mcpServer": self.allows_mcp_server(),
            "allowedAgents": self.allowed_agents,
            "disabledTools": self.disabled_tools,
            "disabledGroups": self.disabled_groups,
            "alwaysAsk": self.always_ask,
            "rules": self.rules,
            "reason": self.reason,
            "audit": ("bodies" if self.audit_bodies else "requests") if self.audit_log else None,
        }
