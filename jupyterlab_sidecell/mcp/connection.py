"""A page's connection to one MCP server."""

import asyncio
import json

from jupyter_server.auth.decorator import ws_authenticated

from ..admin import audit, policy_of
from ..handler import RequestError, authorized_to
from ..models import known_keys
from ..models.keys import KnownKeys
from ..project.roots import Roots
from ..translation import gettext
from .channel import Channel, Frame
from .channel_handler import ChannelHandler, Redact
from .launch import Launch
from .remote import HttpChannel
from .servers import Configuration
from .stdio import StdioChannel

AUDITED = {"tools/call": "name", "resources/read": "uri"}


class ConnectionHandler(ChannelHandler):
    @ws_authenticated
    @authorized_to("execute")
    async def get(self) -> None:
        policy_of(self.settings).require_group("mcp")
        self._notebook, self._name, self._revision = (
            self.get_query_argument(name, strip=False)
            for name in ("notebook", "server", "revision")
        )
        await super().get()

    async def open_channel(self) -> tuple[Channel, Redact]:
        launch = await asyncio.to_thread(self._prepare, await known_keys(self.settings))
        if launch.url:
            policy_of(self.settings).require_mcp_address(launch.url)
        else:
            await self.require_terminals()
        await audit(self, "mcp", server=self._name, method="start")
        return (HttpChannel if launch.url else StdioChannel)(launch, self.send_frame), launch.redact

    async def audit_frame(self, frame: Frame) -> None:
        is_http = isinstance(self._channel, HttpChannel)
        message = json.loads(frame.get("body", "{}")) if is_http else frame["message"]
        if field := AUDITED.get(method := message.get("method", "")):
            name = message["params"][field]
            await audit(self, "mcp", server=self._name, method=method, name=name)

    def _prepare(self, keys: KnownKeys) -> Launch:
        roots = Roots.of(self.settings["serverapp"].root_dir)
        server = Configuration(roots, self._notebook).server(self._name, self._revision)
        if not server.enabled:
            raise RequestError(403, gettext('The server "%1" is switched off.', server.name))
        return Launch(server, keys)
