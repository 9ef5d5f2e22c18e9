"""The routes that find, describe and start an outside agent."""

import asyncio
from contextlib import suppress

from jupyter_server.auth.decorator import authorized, ws_authenticated
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import Handler, authorized_to
from ..mcp.calls import sidebar_sessions
from ..mcp.channel import Channel, Frame
from ..mcp.channel_handler import ChannelHandler, Redact
from ..mcp.stdio import StdioChannel
from ..models import known_keys
from .catalogue import KNOWN, SidecellAgents
from .launch import Launch, find, tool_server, working_folder


class FoundHandler(Handler):
    def initialize(self, agents: SidecellAgents, finds: bool) -> None:
        self._agents = agents
        self._finds = finds

    @authenticated
    @authorized
    async def get(self) -> None:
        self.reply(await asyncio.to_thread(self._found))

    def _found(self) -> list[dict[str, object]]:
        """With those whose vendor's program is there, and that lack only their adapter."""
        policy = policy_of(self.settings)
        return [
            {"id": key, "name": agent.name, "missing": None if installed else agent.package}
            for key, agent in self._agents.all().items()
            if policy.allows_agent(key) and (self._finds or key not in KNOWN)
            if (installed := find(agent.command[0])) or (agent.program and find(agent.program))
        ]


class AgentHandler(Handler):
    def initialize(self, agents: SidecellAgents) -> None:
        self._agents = agents

    @authenticated
    @authorized
    async def get(self, agent_id: str) -> None:
        """What the page needs for a session on a notebook."""
        policy_of(self.settings).require_agent(agent_id)
        agent, notebook = (
            self._agents.get(agent_id),
            self.get_query_argument("notebook", strip=False),
        )
        self.reply(
            {
                "id": agent_id,
                "name": agent.name,
                "confined": agent.confined,
                "login": agent.login,
                "folder": str(await asyncio.to_thread(working_folder)),
                "meta": agent.session_meta,
                "server": await asyncio.to_thread(
                    tool_server, self.settings["serverapp"], notebook
                ),
            }
        )


class SocketHandler(ChannelHandler):
    def initialize(self, agents: SidecellAgents) -> None:
        self._agents = agents

    @ws_authenticated
    @authorized_to("execute")
    async def get(self, agent_id: str) -> None:
        self._id, self._session = agent_id, self.get_query_argument("session")
        await super().get()

    async def open_channel(self) -> tuple[Channel, Redact]:
        policy_of(self.settings).require_agent(self._id)
        await self.require_terminals()
        agent, keys = self._agents.get(self._id), await known_keys(self.settings)
        launch = await asyncio.to_thread(Launch, agent, keys)
        await audit(self, "acp", agent=self._id, method="start")
        if self.ws_connection:
            sidebar_sessions(self.settings).append(self._session)
        return StdioChannel(launch, self.send_frame), launch.redact

    def on_close(self) -> None:
        with suppress(ValueError):
            sidebar_sessions(self.settings).remove(self._session)
        super().on_close()

    async def audit_frame(self, frame: Frame) -> None:
        message = frame["message"]
        if message.get("method") == "session/prompt":
            body = {"body": message["params"]} if policy_of(self.settings).audit_bodies else {}
            await audit(self, "acp", agent=self._id, method="session/prompt", **body)
