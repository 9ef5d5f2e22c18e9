"""A page's connection to a channel, whose process lives only as long as the connection.

It is a websocket, because a browser has only six HTTP connections for all of Jupyter. Each frame
is a JSON object with a `type`. `src/mcp/frames.ts` lists them.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

from jupyter_core.utils import ensure_async
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..handler import RequestError
from ..translation import gettext
from .channel import LARGEST_MESSAGE, Channel, Frame

Redact = Callable[[str], str]

# The event loop holds a task only weakly, and one has work left after its handler is gone.
_serving: set[asyncio.Task[None]] = set()


class ChannelHandler(WebSocketMixin, WebSocketHandler, JupyterHandler):
    auth_resource = "sidecell"
    max_message_size = LARGEST_MESSAGE

    _channel: Channel | None = None
    _task: asyncio.Task[None] | None = None

    async def open_channel(self) -> tuple[Channel, Redact]:
        """The channel, and what masks the secrets in its last words. May raise `RequestError`."""
        raise NotImplementedError

    async def audit_frame(self, frame: Frame) -> None:
        raise NotImplementedError

    async def open(self) -> None:
        """A refusal is sent as a frame, because a page cannot read that of a handshake."""
        super().open()
        self.set_nodelay(True)
        try:
            self._channel, redact = await self.open_channel()
        except RequestError as error:
            await self._end(error.message)
            return
        if self.ws_connection:
            self._task = asyncio.create_task(self._serve(self._channel, redact))
            _serving.add(self._task)
            self._task.add_done_callback(_serving.discard)

    async def on_message(self, message: str | bytes) -> None:
        try:
            frame = json.loads(message)
            await self.audit_frame(frame)
            if self._channel and self.ws_connection:
                self._channel.receive(frame)
        except RequestError as error:
            await self._end(error.message)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            await self._end("The page sent a malformed frame.")

    def on_close(self) -> None:
        if self._task:
            self._task.cancel()

    async def require_terminals(self) -> None:
        """Whoever may write a file could otherwise run any command, though Jupyter forbids it."""
        asking = self.authorizer.is_authorized(self, self.current_user, "execute", "terminals")
        if not await ensure_async(asking):
            raise RequestError(403, gettext("You may not run commands on this Jupyter server."))

    async def send_frame(self, frame: Frame) -> None:
        with suppress(WebSocketClosedError):
            await self.write_message(json.dumps(frame))

    async def _serve(self, channel: Channel, redact: Redact) -> None:
        try:
            reason = await channel.run()
        except RequestError as error:
            reason = error.message
        await self._end(redact(reason))

    async def _end(self, reason: str) -> None:
        await self.send_frame({"type": "closed", "reason": reason})
        self.close()
