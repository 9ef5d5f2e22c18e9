"""A page's connection to one server, whose process lives only as long as the connection.

It is a websocket, because a browser has only six HTTP connections for all of Jupyter. Each frame
is a JSON object with a `type`. `src/mcp/frames.ts` lists them.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any

from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import ws_authenticated
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..admin import audit, policy_of
from ..handler import RequestError, authorized_to
from ..models import known_keys
from ..models.keys import KnownKeys
from ..project.roots import Roots
from .channel import LARGEST_MESSAGE, Channel, Frame
from .launch import Launch
from .remote import HttpChannel
from .servers import Configuration
from .stdio import StdioChannel

AUDITED = {"tools/call": "name", "resources/read": "uri"}

# The event loop holds a task only weakly, and one has work left after its handler is gone.
_serving: set[asyncio.Task[None]] = set()


class ConnectionHandler(WebSocketMixin, WebSocketHandler, JupyterHandler):
    auth_resource = "sidecell"
    max_message_size = LARGEST_MESSAGE

    _channel: Channel | None = None
    _task: asyncio.Task[None] | None = None

    @ws_authenticated
    @authorized_to("execute")
    async def get(self) -> None:
        policy_of(self.settings).require_group("mcp")
        self._notebook, self._name, self._revision = (
            self.get_query_argument(name, strip=False)
            for name in ("notebook", "server", "revision")
        )
        await super().get()

    async def open(self) -> None:
        """A refusal is sent as a frame, because a page cannot read that of a handshake."""
        super().open()
        try:
            launch = await asyncio.to_thread(self._prepare, await known_keys(self.settings))
            if not launch.url:
                await self._require_terminals()
            await audit(self, "mcp", server=self._name, method="start")
            self._channel = (HttpChannel if launch.url else StdioChannel)(launch, self._send)
        except RequestError as error:
            await self._end(error.message)
            return
        if self.ws_connection:
            self._task = asyncio.create_task(self._serve(self._channel, launch))
            _serving.add(self._task)
            self._task.add_done_callback(_serving.discard)

    async def on_message(self, message: str | bytes) -> None:
        try:
            frame = json.loads(message)
            is_http = isinstance(self._channel, HttpChannel)
            await self._audit(json.loads(frame.get("body", "{}")) if is_http else frame["message"])
            if self._channel and self.ws_connection:
                self._channel.receive(frame)
        except RequestError as error:
            await self._end(error.message)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            await self._end("The page sent a malformed frame.")

    def on_close(self) -> None:
        if self._task:
            self._task.cancel()

    def _prepare(self, keys: KnownKeys) -> Launch:
        roots = Roots.of(self.settings["serverapp"].root_dir)
        server = Configuration(roots, self._notebook).server(self._name, self._revision)
        if not server.enabled:
            raise RequestError(403, f'The server "{server.name}" is switched off.')
        return Launch(server, keys)

    async def _require_terminals(self) -> None:
        """Whoever may write a file could otherwise run any command, though Jupyter forbids it."""
        asking = self.authorizer.is_authorized(self, self.current_user, "execute", "terminals")
        if not await ensure_async(asking):
            raise RequestError(403, "You may not run commands on this Jupyter server.")

    async def _serve(self, channel: Channel, launch: Launch) -> None:
        try:
            reason = await channel.run()
        except RequestError as error:
            reason = error.message
        await self._end(launch.redact(reason))

    async def _audit(self, message: dict[str, Any]) -> None:
        if field := AUDITED.get(method := message.get("method", "")):
            name = message["params"][field]
            await audit(self, "mcp", server=self._name, method=method, name=name)

    async def _send(self, frame: Frame) -> None:
        with suppress(WebSocketClosedError):
            await self.write_message(json.dumps(frame))

    async def _end(self, reason: str) -> None:
        await self._send({"type": "closed", "reason": reason})
        self.close()
